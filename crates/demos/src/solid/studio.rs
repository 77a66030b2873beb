//! A place to show things in: a dusk sky, and a chequered floor that takes their shadows.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use retrace_space::{Camera, Light, Material, Mesh, Paint, Ramp, Renderer, ShadeTable, Texture};

use super::paintbox::{Paintbox, Rgb};
use super::shapes;

/// What the floor fades to, and the darkest shade of things that stand on it.
pub const DUSK: Rgb = [22, 14, 40];

/// How far the floor can be seen.
const RANGE: f32 = 30.0;

/// The plane z = 0, in squares of one unit, under a sky.
pub struct Studio {
    sky: Ramp,
    floor: Mesh,
    squares: Texture,
    lit: ShadeTable,
    shaded: ShadeTable,
}

impl Studio {
    /// Takes 48 entries of the palette.
    pub fn new(paintbox: &mut Paintbox) -> Self {
        let sky =
            paintbox.ramp(24, &[DUSK, [112, 48, 92], [64, 40, 104], [30, 30, 84], [12, 14, 44]]);
        let stone = paintbox.ramp(24, &[DUSK, [78, 70, 112], [170, 170, 200]]);
        let mut floor = shapes::panel(Vec3::ZERO, Vec3::X * 2.0 * RANGE, Vec3::Y * 2.0 * RANGE);
        floor.uvs.iter_mut().for_each(|uv| *uv *= 2.0 * RANGE);
        Self {
            sky,
            floor,
            squares: Texture::from_fn(2, 2, |x, y| stone.shade(if x == y { 1.0 } else { 0.7 })),
            lit: ShadeTable::from_ramps(&[stone]),
            shaded: ShadeTable::from_fn(|_, light| stone.shade(light * 0.3)),
        }
    }

    /// Starts a picture with the sky and the floor. The renderer must be looking through `camera`.
    pub fn draw(&self, renderer: &mut Renderer, camera: &Camera) {
        renderer.clear_to_sky(self.sky, self.sky.first);
        // The floor follows the camera two squares at a time, and so never ends.
        let under = ((camera.location / 2.0).round() * 2.0).with_z(0.0);
        let paint = Paint::ShadedTexture(&self.squares, &self.lit);
        draw_fading(
            renderer,
            &self.floor,
            DAffine3::from_translation(under),
            Material::flat(paint),
        );
    }

    /// Draws a mesh's shadow: the mesh itself, squashed onto the floor along the light. Where a
    /// `cutout` is transparent, the light gets through.
    pub fn shadow(
        &self,
        renderer: &mut Renderer,
        mesh: &Mesh,
        object: &DAffine3,
        cutout: Option<&Texture>,
    ) {
        let towards = renderer.light.towards.as_dvec3();
        let squash = DMat3::from_cols(DVec3::X, DVec3::Y, (-towards / towards.z).with_z(0.0));
        let on_floor = DAffine3::from_mat3_translation(squash, DVec3::Z * 0.01) * *object;
        let paint = cutout.map_or(Paint::Shaded(0, &self.shaded), |cutout| {
            Paint::ShadedTexture(cutout, &self.shaded)
        });
        draw_fading(renderer, mesh, on_floor, Material::flat(paint).two_sided());
    }
}

/// Draws something that is lit evenly and fades into the distance.
fn draw_fading(renderer: &mut Renderer, mesh: &Mesh, object: DAffine3, material: Material) {
    let light = renderer.light;
    renderer.light = Light { ambient: 1.0, range: RANGE, ..light };
    renderer.draw_mesh(mesh, &object, &material);
    renderer.light = light;
}
