//! Draws a world into palette indices.
//!
//! The rasteriser only finds which triangle each pixel shows. Each pixel is then lit once, in full
//! colour, particles are blended over it, and the result is dithered into the scene's palette.

mod atlas;
mod facet;
mod lanes;
mod light;
mod looks;
mod palette;
mod shadow;
mod shot;
mod sprite;

use glam::{DVec2, DVec3, DVec4, Vec2};
use rayon::prelude::*;
use retrace_space::{Bounds, Camera, Lens, Renderer, View};

pub(crate) use looks::Looks;
pub(crate) use shadow::ShadowMap;

use crate::world::{Part, World};
use shot::{Scratch, Shot};
use sprite::Sprite;

/// Rows that are lit, blended and dithered together, while they are in the cache.
const BAND: usize = 8;
/// The sides of the shadow maps for what stands still and for what moves.
const STILL_SHADOWS: usize = 1024;
const MOVING_SHADOWS: usize = 384;

impl World {
    /// The scene's own camera at `time`, for square pixels. With no keys it circles the scene once.
    pub fn camera(&self, time: f32) -> (Camera, Lens) {
        let lens = Lens { near: 0.001, ..Lens::default() };
        let Some(key) = self.scene().camera_at(time) else {
            let unit = Bounds { min: DVec3::splat(-0.5), max: DVec3::splat(0.5) };
            let turn = std::f64::consts::TAU * f64::from(time / self.scene().duration);
            let direction = DVec2::from_angle(2.1 + turn).extend(-0.5);
            let extent = self.first_extent.get_or_init(|| self.extent(0.0)).unwrap_or(unit);
            return (Camera::framing(&extent, direction, &lens), lens);
        };
        let mut camera = Camera::new(key.position.as_dvec3(), key.target.as_dvec3());
        camera.turn_local(DVec3::Y, f64::from(key.roll).to_radians());
        (camera, Lens { field_of_view: f64::from(key.fov).to_radians(), ..lens })
    }
}

/// A picture of a [`World`], which remembers what is at each pixel.
#[derive(Clone, Debug)]
pub struct Stage {
    renderer: Renderer,
    pixels: Vec<u8>,
    owners: Vec<Owner>,
}

/// What a part that was drawn belongs to.
#[derive(Clone, Copy, Debug)]
struct Owner {
    /// The id of its first triangle.
    first_id: u32,
    object: usize,
}

impl Stage {
    /// A blank picture. Each side is held between 1 and [`retrace_space::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Self {
        let renderer = Renderer::new(width, height);
        let pixels = vec![0; renderer.frame().width() * renderer.frame().height()];
        Self { renderer, pixels, owners: Vec::new() }
    }

    /// Draws the world as it is at `time`.
    pub fn draw(&mut self, world: &World, camera: &Camera, lens: &Lens, time: f32) {
        let mut parts = Vec::new();
        self.owners.clear();
        let mut next_id = 0;
        for object in world.shown() {
            world.for_each_part(object, Some(time), &mut |part| {
                self.owners.push(Owner { first_id: next_id, object });
                next_id += part.piece.surface.faces.len() as u32;
                parts.push(part);
            });
        }
        self.renderer.look(camera, lens);
        let (view, eye) = (*self.renderer.view(), camera.location);
        let (width, height) = (self.renderer.frame().width(), self.renderer.frame().height());
        let size = Vec2::new(width as f32, height as f32);
        let looks = world.looks();
        let cast = |moving: bool, side: usize| {
            let casts = |part: &&Part<'_>| {
                part.setting.moves == moving && world.scene().environment.shadows
            };
            ShadowMap::cast(&parts.iter().filter(casts).collect::<Vec<_>>(), looks.light.sun, side)
        };
        let still = world.still_shadows.get_or_init(|| cast(false, STILL_SHADOWS));
        let ((), (moving, sprites)) = rayon::join(
            || self.rasterise(&parts, size.as_dvec2()),
            || (cast(true, MOVING_SHADOWS), Sprite::all(world, &view, eye, size, time)),
        );

        let shot = Shot {
            looks,
            parts: &parts,
            owners: &self.owners,
            renderer: &self.renderer,
            shadows: still.iter().chain(&moving).map(|map| map.seen_from(eye)).collect(),
            sprites,
            eye,
            time,
        };
        let bands = self.pixels.par_chunks_mut(BAND * width).enumerate();
        bands.for_each_init(Scratch::default, |scratch, (band, pixels)| {
            shot.paint(band * BAND, scratch, pixels)
        });
    }

    /// Finds the triangle at each pixel, skipping parts that are wholly past one edge of the picture.
    fn rasterise(&mut self, parts: &[Part<'_>], size: DVec2) {
        self.renderer.clear(0);
        for (part, &Owner { first_id, .. }) in parts.iter().zip(&self.owners) {
            let matrix = part.setting.matrix.as_daffine3();
            let to_screen = self.renderer.view().matrix(&matrix);
            let corners = part.piece.bounds.corners().map(|at| to_screen.transform_point3(at));
            let margins =
                corners.map(|v| DVec4::new(v.x, v.z, size.x * v.y - v.x, size.y * v.y - v.z));
            let widest = margins.into_iter().fold(DVec4::MIN, DVec4::max);
            if widest.min_element() >= 0.0 {
                let drawable = part.piece.drawable();
                self.renderer.draw_faces(&drawable.mesh, &matrix, first_id, drawable.is_open);
            }
        }
    }

    /// The picture, row by row from the top, as indices into [`World::palette`].
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The object that a pixel shows. For something in a clone, that is the outermost clone.
    pub fn object_at(&self, x: usize, y: usize) -> Option<usize> {
        Some(self.owners[part_of(&self.owners, self.renderer.frame().id_at(x, y)?)].object)
    }

    /// How far ahead of the eye a pixel's surface is, unless it shows the sky.
    pub fn depth_at(&self, x: usize, y: usize) -> Option<f32> {
        self.renderer.frame().depth_at(x, y)
    }

    /// The view that was drawn, for going between the world and pixels.
    pub fn view(&self) -> &View {
        self.renderer.view()
    }
}

/// The part that a triangle belongs to.
fn part_of(owners: &[Owner], id: u32) -> usize {
    owners.partition_point(|owner| owner.first_id <= id) - 1
}
