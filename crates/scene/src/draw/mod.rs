//! Draws a world into palette indices.
//!
//! The rasteriser only finds which triangle each pixel shows. Each pixel is then lit once, in full
//! colour, particles are blended over it, and the result is dithered into the scene's palette.

mod facet;
mod looks;
mod palette;
mod shadow;
mod sprite;

use glam::{DVec2, DVec3, Vec2, Vec3A};
use rayon::prelude::*;
use retrace_space::{Bounds, Camera, Lens, Renderer, View, dither};

pub(crate) use looks::Looks;
pub(crate) use shadow::ShadowMap;

use crate::world::{Part, World};
use facet::Facet;
use shadow::Shadows;
use sprite::{Dot, Sprite};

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
            return (Camera::framing(&self.extent(0.0).unwrap_or(unit), direction, &lens), lens);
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
    /// For each part that was drawn, the id of its first triangle and the object that showed it.
    owners: Vec<(u32, usize)>,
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
                self.owners.push((next_id, object));
                next_id += part.piece.surface.faces.len() as u32;
                parts.push(part);
            });
        }
        let looks = world.looks();
        let cast = |moving: bool, side: usize| {
            let casts = |part: &&Part<'_>| {
                part.setting.moves == moving && world.scene().environment.shadows
            };
            ShadowMap::cast(&parts.iter().filter(casts).collect::<Vec<_>>(), looks.light.sun, side)
        };
        let still = world.still_shadows.get_or_init(|| cast(false, STILL_SHADOWS));
        let moving = cast(true, MOVING_SHADOWS);
        self.rasterise(&parts, camera, lens);

        let (frame, view, eye) = (self.renderer.frame(), self.renderer.view(), camera.location);
        let size = Vec2::new(frame.width() as f32, frame.height() as f32);
        let shot = Shot {
            looks,
            parts: &parts,
            owners: &self.owners,
            renderer: &self.renderer,
            shadows: still.iter().chain(&moving).map(|map| map.seen_from(eye)).collect(),
            sprites: Sprite::all(world, view, eye, size, time),
            eye,
            time,
        };
        let bands = self.pixels.par_chunks_mut(BAND * frame.width()).enumerate();
        bands.for_each_init(Vec::new, |dots, (band, pixels)| shot.paint(band * BAND, dots, pixels));
    }

    fn rasterise(&mut self, parts: &[Part<'_>], camera: &Camera, lens: &Lens) {
        self.renderer.look(camera, lens);
        self.renderer.clear(0);
        let frame = self.renderer.frame();
        let size = DVec2::new(frame.width() as f64, frame.height() as f64);
        for (part, &(first_id, _)) in parts.iter().zip(&self.owners) {
            let matrix = part.setting.matrix.as_daffine3();
            let to_screen = self.renderer.view().matrix(&matrix);
            let corners = part.piece.bounds.corners().map(|at| to_screen.transform_point3(at));
            let margins =
                corners.map(|v| glam::dvec4(v.x, v.z, size.x * v.y - v.x, size.y * v.y - v.z));
            if margins
                .into_iter()
                .reduce(glam::DVec4::max)
                .is_some_and(|most| most.min_element() >= 0.0)
            {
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
        Some(self.owners[part_of(&self.owners, self.renderer.frame().id_at(x, y)?)].1)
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

fn part_of(owners: &[(u32, usize)], id: u32) -> usize {
    owners.partition_point(|&(first_id, _)| first_id <= id) - 1
}

/// All that is needed to colour the pixels of one picture.
struct Shot<'a> {
    looks: &'a Looks,
    parts: &'a [Part<'a>],
    owners: &'a [(u32, usize)],
    renderer: &'a Renderer,
    shadows: Vec<Shadows<'a>>,
    sprites: Vec<Sprite>,
    eye: DVec3,
    time: f32,
}

impl Shot<'_> {
    /// Fills `pixels`, which are whole rows from `top` down.
    fn paint(&self, top: usize, dots: &mut Vec<Dot>, pixels: &mut [u8]) {
        /// A triangle is met again on the next row, so the latest ones are kept.
        const KEPT: usize = 128;
        let (frame, view) = (self.renderer.frame(), self.renderer.view());
        let (width, rows) = (frame.width(), top..top + pixels.len() / frame.width());
        let ray = |x: f64, y: usize| view.unproject(DVec2::new(x, y as f64 + 0.5), 1.0) - self.eye;
        let step = (ray(1.0, 0) - ray(0.0, 0)).as_vec3a();
        let pixel_area = view.scale().element_product().recip() as f32;

        let mut facets: [Option<(u32, Facet<'_>)>; KEPT] = [const { None }; KEPT];
        dots.clear();
        for y in rows.clone() {
            let first: Vec3A = ray(0.5, y).as_vec3a();
            dots.extend((0..width).map(|x| {
                let ray = first + step * x as i32 as f32;
                let Some(id) = frame.id_at(x, y) else {
                    return Dot {
                        colour: self.looks.light.sky(ray.normalize(), self.time),
                        depth: f32::MAX,
                    };
                };
                let facet = match &mut facets[id as usize % KEPT] {
                    Some((kept, facet)) if *kept == id => facet,
                    slot => &mut slot.insert((id, self.facet(id, pixel_area))).1,
                };
                let (colour, depth) = facet.shade(ray, self.looks, &self.shadows);
                Dot { colour, depth }
            }));
        }
        self.sprites.iter().for_each(|sprite| sprite.blend(dots, rows.clone(), width));
        for (y, (pixels, dots)) in rows.zip(pixels.chunks_mut(width).zip(dots.chunks(width))) {
            for (x, (pixel, dot)) in pixels.iter_mut().zip(dots).enumerate() {
                *pixel = self.looks.palette.index(dot.colour, dither(x, y));
            }
        }
    }

    #[inline(never)]
    fn facet(&self, id: u32, pixel_area: f32) -> Facet<'_> {
        let part = part_of(self.owners, id);
        let face = (id - self.owners[part].0) as usize;
        Facet::new(&self.parts[part], face, self.looks, self.eye, pixel_area)
    }
}
