//! Shadows: the scene's depth as the sun sees it.

use glam::{Affine3A, DAffine3, DVec3, FloatExt, Vec3A};
use retrace_space::{Bounds, Camera, Lens, Material, Paint, Renderer};

use crate::world::Part;

/// The sun is drawn as a lamp this many radii away. Further off, depths would be too coarse.
const SUN_DISTANCE: f64 = 24.0;

#[derive(Debug)]
pub(crate) struct ShadowMap {
    renderer: Renderer,
    /// The width of one of its pixels, in the world.
    grain: f32,
}

impl ShadowMap {
    /// A map `side` pixels square of the shadows that `parts` cast, if there are any parts.
    pub fn cast(parts: &[&Part<'_>], sun: Vec3A, side: usize) -> Option<Self> {
        // Floors and seas are often vast and shade nothing: the map is spent on what stands on them.
        let stands = |bounds: &Bounds| bounds.max.z - bounds.min.z > bounds.diagonal() / 50.0;
        let all = || parts.iter().map(|part| part.bounds());
        let bounds = all().filter(stands).reduce(Bounds::union).or(all().reduce(Bounds::union))?;
        let radius = bounds.diagonal() / 2.0;
        let distance = radius * SUN_DISTANCE;
        let camera = Camera::new(bounds.centre() + sun.as_dvec3() * distance, bounds.centre());
        let field_of_view = 2.0 * libm::asin(1.0 / SUN_DISTANCE);

        let mut renderer = Renderer::new(side, side);
        renderer.look(&camera, &Lens { field_of_view, pixel_aspect: 1.0, near: radius.max(1e-9) });
        for part in parts {
            let drawable = part.piece.drawable();
            let material =
                Material { two_sided: drawable.is_open, ..Material::flat(Paint::Colour(0)) };
            renderer.draw_mesh(&drawable.mesh, &part.setting.matrix.as_daffine3(), &material);
        }
        Some(Self { renderer, grain: (2.0 * radius / side as f64) as f32 })
    }

    /// The map, ready for points that are measured from `eye`.
    pub(super) fn seen_from(&self, eye: DVec3) -> Shadows<'_> {
        let to_map = self.renderer.view().matrix(&DAffine3::from_translation(eye)).as_affine3a();
        Shadows { map: self, to_map }
    }
}

pub(super) struct Shadows<'a> {
    map: &'a ShadowMap,
    to_map: Affine3A,
}

impl Shadows<'_> {
    /// How much of the sun a point sees, blended from the map's four nearest pixels.
    #[inline(always)]
    pub fn sunlit(&self, point: Vec3A, normal: Vec3A) -> f32 {
        // Lifted off its surface, which would otherwise shade itself in stripes.
        let v = self.to_map.transform_point3a(point + normal * (1.8 * self.map.grain));
        let nearness = v.y.recip();
        let (x, y) = (v.x * nearness - 0.5, v.z * nearness - 0.5);
        let frame = self.map.renderer.frame();
        let last = frame.width() as i32 as f32;
        if !(x >= 0.0 && y >= 0.0 && x < last && y < last && nearness > 0.0) {
            return 1.0;
        }
        let (column, row) = (x as i32, y as i32);
        let sees = |right: i32, down: i32| {
            let caster = frame.nearness_at((column + right) as usize, (row + down) as usize);
            if caster > nearness { 0.0 } else { 1.0_f32 }
        };
        let across = |down: i32| sees(0, down).lerp(sees(1, down), x - column as f32);
        across(0).lerp(across(1), y - row as f32)
    }
}
