//! Colours the pixels of one picture, once the rasteriser has said which triangle each shows.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{DVec2, DVec3, Vec3};
use retrace_space::{NO_ID, Renderer, dither};

use super::facet::{Facet, Fragments};
use super::lanes::{LANES, Lanes, Triple};
use super::light::Hit;
use super::looks::Looks;
use super::shadow::Shadows;
use super::sprite::{Dot, Sprite};
use super::{Owner, part_of};
use crate::world::Part;

/// A triangle is met again on the next row, so this many of the latest are kept.
const KEPT: usize = 256;

/// All that is needed to colour one picture.
pub(super) struct Shot<'a> {
    pub looks: &'a Looks,
    pub parts: &'a [Part<'a>],
    pub owners: &'a [Owner],
    pub renderer: &'a Renderer,
    pub shadows: Vec<Shadows<'a>>,
    pub sprites: Vec<Sprite>,
    pub eye: DVec3,
    pub time: f32,
}

/// Memory that a thread keeps from one band of a picture to the next.
#[derive(Default)]
pub(super) struct Scratch {
    facets: Vec<Option<(u32, Facet)>>,
    row: Fragments,
    /// The band, with each row padded to whole lanes.
    dots: Vec<Dot>,
}

impl Shot<'_> {
    /// Fills `pixels`, which are whole rows from `top` down.
    pub fn paint(&self, top: usize, scratch: &mut Scratch, pixels: &mut [u8]) {
        dispatch!(Level::new(), simd => self.paint_with(simd, top, scratch, pixels));
    }

    #[inline(always)]
    fn paint_with<S: Simd>(&self, simd: S, top: usize, scratch: &mut Scratch, pixels: &mut [u8]) {
        let width = self.renderer.frame().width();
        let (pitch, rows) = (width.next_multiple_of(LANES), top..top + pixels.len() / width);
        let ray = |x: f64, y: usize| {
            self.renderer.view().unproject(DVec2::new(x, y as f64 + 0.5), 1.0) - self.eye
        };
        let step = (ray(1.0, 0) - ray(0.0, 0)).as_vec3();
        let thresholds = |y: usize| std::array::from_fn(|x| dither(x, y));

        let Scratch { facets, row, dots } = scratch;
        facets.resize_with(KEPT, || None);
        dots.resize(pitch * rows.len(), Dot::default());
        for (y, dots) in rows.clone().zip(dots.chunks_mut(pitch)) {
            let first = ray(0.5, y).as_vec3();
            self.find_fragments(y, [first, step], facets, row);
            row.pad_to(pitch);
            let jitter = [
                Lanes::load_array(simd, thresholds(y + 1)),
                Lanes::load_array(simd, thresholds(y + 2)).reverse(),
            ];
            let mut x = Lanes::load_array(simd, std::array::from_fn(|lane| lane as f32));
            for (group, dots) in dots.as_chunks_mut().0.iter_mut().enumerate() {
                let rays = Triple::splat(simd, first) + Triple::splat(simd, step) * x;
                let (colour, depth) = self.shade(simd, row, group, rays, jitter);
                colour.store(depth, dots);
                x += LANES as f32;
            }
        }
        self.sprites.iter().for_each(|sprite| sprite.blend(dots, rows.clone(), pitch));
        for (y, (pixels, dots)) in rows.zip(pixels.chunks_mut(width).zip(dots.chunks(pitch))) {
            let threshold = Lanes::load_array(simd, thresholds(y));
            for (pixels, dots) in pixels.chunks_mut(LANES).zip(dots.as_chunks().0) {
                self.looks.palette.dither(Triple::load(simd, dots).0, threshold, pixels);
            }
        }
    }

    fn find_fragments(
        &self,
        y: usize,
        [first, step]: [Vec3; 2],
        facets: &mut [Option<(u32, Facet)>],
        row: &mut Fragments,
    ) {
        let frame = self.renderer.frame();
        let pixel_area = self.renderer.view().scale().element_product().recip() as f32;
        // A frame in which nothing was ever drawn has no ids.
        let ids = frame.ids().chunks(frame.width()).nth(y).unwrap_or_default();
        row.clear();
        for run in ids.chunk_by(u32::eq) {
            let (id, x) = (run[0], row.places.len());
            if id == NO_ID {
                row.pad_to(x + run.len());
                continue;
            }
            let facet = match &mut facets[id as usize % KEPT] {
                Some((kept, facet)) if *kept == id => facet,
                slot => {
                    let part = part_of(self.owners, id);
                    let face = (id - self.owners[part].first_id) as usize;
                    &mut slot
                        .insert((
                            id,
                            Facet::new(
                                &self.parts[part],
                                face,
                                &self.looks.light,
                                self.eye,
                                pixel_area,
                            ),
                        ))
                        .1
                }
            };
            facet.extend(row, (first + step * x as i32 as f32).into(), step.into(), run.len());
        }
    }

    /// The colours and the depths of one group of a row's pixels.
    #[inline(always)]
    fn shade<S: Simd>(
        &self,
        simd: S,
        row: &Fragments,
        group: usize,
        ray: Triple<S>,
        jitter: [Lanes<S>; 2],
    ) -> (Triple<S>, Lanes<S>) {
        let light = &self.looks.light;
        let length = ray.dot(ray).sqrt();
        let sight = ray * (1.0 / length);
        let (finish, is_surface) = Triple::load(simd, &row.finishes.as_chunks().0[group]);
        let (is_surface, far) = (is_surface.simd_gt(0.0), Lanes::splat(simd, f32::MAX));
        if !is_surface.any_true() {
            return (light.sky(simd, sight, self.time), far);
        }

        let (place, texels) = Triple::load(simd, &row.places.as_chunks().0[group]);
        let (normal, _) = Triple::load(simd, &row.normals.as_chunks().0[group]);
        let normal = normal * (1.0 / normal.dot(normal).max_precise(1e-30).sqrt());
        let depth = 1.0 / place.z;
        let mut texel = Lanes::splat(simd, 1.0);
        if finish.x.simd_gt(0.0).any_true() {
            let uv = [place.x * depth, place.y * depth];
            texel = light.atlas.sample(finish.x, uv, (texels * depth * depth * depth).abs());
        }
        let mut sunlit = Lanes::splat(simd, 1.0);
        if normal.dot(Triple::splat(simd, light.sun)).simd_gt(0.0).any_true() {
            for map in &self.shadows {
                sunlit *= map.sunlit(simd, ray * depth, normal, jitter);
            }
        }
        let hit = Hit {
            sight,
            distance: depth * length,
            normal,
            texel,
            gradient: finish.y,
            shine: finish.z,
            sunlit,
        };
        let colour = light.surface(simd, hit);
        if is_surface.all_true() {
            return (colour, depth);
        }
        (
            Triple::select(is_surface, colour, light.sky(simd, sight, self.time)),
            is_surface.select(depth, far),
        )
    }
}
