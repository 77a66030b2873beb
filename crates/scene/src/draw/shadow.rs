//! Shadows: the scene's depth as the sun sees it.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::{Affine3, DAffine3, DVec3, Vec3};
use retrace_space::{Bounds, Camera, Lens, Material, Paint, Renderer};

use super::lanes::{LANES, Lanes, Triple};
use crate::world::Part;

/// The sun is drawn as a lamp this many radii away. Further off, depths would be too coarse.
const SUN_DISTANCE: f64 = 24.0;

/// Where parts would cover the whole map more times than this, it is made coarser to match.
const MOST_LAYERS: f64 = 64.0;

#[derive(Debug)]
pub(crate) struct ShadowMap {
    renderer: Renderer,
    /// The width of one of its pixels, in the world.
    grain: f32,
}

impl ShadowMap {
    /// A map, up to `side` pixels square, of the shadows that `parts` cast, if there are any parts.
    pub fn cast(parts: &[&Part<'_>], sun: Vec3, side: usize) -> Option<Self> {
        // Floors and seas are often vast and shade nothing: the map is spent on what stands on them.
        let stands = |bounds: &Bounds| bounds.max.z - bounds.min.z > bounds.diagonal() / 50.0;
        let all = || parts.iter().map(|part| part.bounds());
        let bounds = all().filter(stands).reduce(Bounds::union).or(all().reduce(Bounds::union))?;
        let radius = bounds.diagonal() / 2.0;
        let distance = radius * SUN_DISTANCE;
        let camera = Camera::new(bounds.centre() + sun.as_dvec3() * distance, bounds.centre());
        let field_of_view = 2.0 * libm::asin(1.0 / SUN_DISTANCE);

        let is_floor = |it: Bounds| {
            !stands(&it) && it.diagonal() > 2.0 * radius && it.max.z < bounds.centre().z
        };
        let casters = || parts.iter().filter(|part| !is_floor(part.bounds()));
        let share = |part: &&Part<'_>| f64::from(part.area_along(sun)) / (4.0 * radius * radius);
        let layers: f64 = casters().map(|part| share(part).min(1.0)).sum();
        let side = (side as f64 * (MOST_LAYERS / layers).min(1.0).sqrt()).ceil() as usize;

        let mut renderer = Renderer::new(side, side);
        renderer.look(&camera, &Lens { field_of_view, pixel_aspect: 1.0, near: radius.max(1e-9) });
        for part in casters() {
            let drawable = part.piece.drawable();
            let material =
                Material { two_sided: drawable.is_open, ..Material::flat(Paint::Colour(0)) };
            renderer.draw_mesh(&drawable.mesh, &part.setting.matrix.as_daffine3(), &material);
        }
        Some(Self { renderer, grain: (2.0 * radius / side as f64) as f32 })
    }

    /// The map, ready for points that are measured from `eye`.
    pub(super) fn seen_from(&self, eye: DVec3) -> Shadows<'_> {
        let to_map = self.renderer.view().matrix(&DAffine3::from_translation(eye)).as_affine3();
        Shadows { map: self, to_map }
    }
}

pub(super) struct Shadows<'a> {
    map: &'a ShadowMap,
    to_map: Affine3,
}

impl Shadows<'_> {
    /// 1 for each point that sees the sun, and 0 for the rest. `jitter` runs from 0 to 1, and picks
    /// between the map's four nearest pixels, which dithers a shadow's edge.
    #[inline(always)]
    pub fn sunlit<S: Simd>(
        &self,
        simd: S,
        point: Triple<S>,
        normal: Triple<S>,
        jitter: [Lanes<S>; 2],
    ) -> Lanes<S> {
        // Lifted off its surface, which would otherwise shade itself in stripes.
        let point = point + normal * Lanes::splat(simd, 1.8 * self.map.grain);
        let Affine3 { matrix3: m, translation } = self.to_map;
        let v = Triple::splat(simd, m.x_axis) * point.x
            + Triple::splat(simd, m.y_axis) * point.y
            + Triple::splat(simd, m.z_axis) * point.z
            + Triple::splat(simd, translation);
        let nearness = 1.0 / v.y;
        let (x, y) = (v.x * nearness + jitter[0] - 0.5, v.z * nearness + jitter[1] - 0.5);
        let frame = self.map.renderer.frame();
        let side = frame.width() as i32 as f32;
        let is_mapped = x.simd_gt(0.0)
            & y.simd_gt(0.0)
            & x.simd_lt(side)
            & y.simd_lt(side)
            & nearness.simd_gt(0.0);
        let mut casters = [0.0; LANES];
        if is_mapped.any_true() {
            let (x, y) = (x.to_int::<i32x8<S>>().to_array(), y.to_int::<i32x8<S>>().to_array());
            for (lane, caster) in casters.iter_mut().enumerate() {
                *caster = frame.nearness_at(x[lane] as usize, y[lane] as usize);
            }
        }
        let is_hidden = is_mapped & Lanes::load_array(simd, casters).simd_gt(nearness);
        is_hidden.select(Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0))
    }
}
