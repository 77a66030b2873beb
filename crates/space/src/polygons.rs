//! From a mesh to triangles on the screen: transform, cull, light and clip.

use std::num::NonZero;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use glam::{DAffine3, DMat3, DVec3, IVec2, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::clip::{Corner, Frustum};
use crate::fill::{Brush, Vertex};
use crate::mesh::{each, face_normal, gather};
use crate::raster::{Snapped, Speck, centres, signed_area};
use crate::{Frame, Light, Material, Mesh, Paint, Shading, View};

/// How far past the screen's edges, in pixels, a triangle may reach before it is cut. Up to there
/// it is cheaper to skip rows and columns.
const GUARD_BAND: f64 = 256.0;

/// A vertex after M.
#[derive(Clone, Copy, Debug, Default)]
struct Transformed {
    at: Snapped,
    nearness: f32,
    /// The planes of the guard band that it is outside. The rest means nothing unless this is 0.
    outcode: u32,
}

/// What is to be done with a triangle.
#[derive(Clone, Copy)]
enum Route {
    Skip,
    Speck,
    Scan,
    Clip,
}

/// How many triangles are given their routes at a time: one for each bit of a mask.
const BATCH: usize = 64;

/// Memory that is kept from one mesh to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    vertices: Vec<Transformed>,
    polygon: Vec<Corner>,
}

/// One mesh on its way to the screen.
pub(crate) struct Pass<'a> {
    mesh: &'a Mesh,
    material: &'a Material<'a>,
    light: Light,
    m: DAffine3,
    guard: Frustum,
    /// Takes the object's normals to the world.
    to_normal: Mat3A,
    /// A mirror image turns anticlockwise faces clockwise.
    mirrored: bool,
    /// The normals to shade by: none if the shading is flat.
    normals: &'a [Vec3],
    brush: Brush<'a>,
    level: Level,
    /// The id of the first triangle, if each is to have its own.
    pub first_id: Option<u32>,
}

impl<'a> Pass<'a> {
    pub fn new(
        view: &View,
        light: &Light,
        mesh: &'a Mesh,
        object: &DAffine3,
        material: &'a Material<'a>,
    ) -> Self {
        let mirrored = object.matrix3.determinant() < 0.0;
        let normals = if material.shading == Shading::Gouraud { &mesh.normals[..] } else { &[] };
        let fade = light.range.recip();
        Self {
            mesh,
            material,
            light: Light { towards: light.towards.normalize_or_zero(), ..*light },
            m: view.matrix(object),
            guard: view.frustum.widened(GUARD_BAND),
            to_normal: normal_matrix(&object.matrix3) * if mirrored { -1.0 } else { 1.0 },
            mirrored,
            normals,
            brush: Brush {
                paint: material.paint,
                fade,
                dithers: (!normals.is_empty() || fade > 0.0)
                    && !matches!(material.paint, Paint::Colour(_)),
            },
            level: Level::new(),
            first_id: None,
        }
    }

    pub fn draw(&self, frame: &mut Frame, scratch: &mut Scratch) {
        let level = self.level;
        scratch.vertices.resize(self.mesh.positions.len(), Transformed::default());
        let vertices = &mut scratch.vertices[..];
        dispatch!(level, _ => self.transform_all(vertices));
        for first in (0..self.mesh.triangles.len()).step_by(BATCH) {
            let [scanned, clipped] = dispatch!(level, simd => {
                let routes = u8x64::load_array(simd, self.routes(first, vertices, frame));
                for index in set_bits(routes.simd_eq(Route::Speck as u8).to_bitmask()) {
                    let triangle = self.begin(frame, first + index);
                    self.draw_speck(simd, frame, triangle, each(triangle, |at| vertices[at as usize]));
                }
                [routes.simd_eq(Route::Scan as u8).to_bitmask(), routes.simd_eq(Route::Clip as u8).to_bitmask()]
            });
            for index in set_bits(scanned) {
                let triangle = self.begin(frame, first + index);
                self.draw_whole(frame, triangle, each(triangle, |at| vertices[at as usize]));
            }
            for index in set_bits(clipped) {
                let triangle = self.begin(frame, first + index);
                self.draw_clipped(frame, triangle, &mut scratch.polygon);
            }
        }
    }

    #[inline(always)]
    fn transform_all(&self, vertices: &mut [Transformed]) {
        let (m, guard) = (self.m, self.guard);
        for (vertex, position) in vertices.iter_mut().zip(&self.mesh.positions) {
            let v = m.transform_point3(position.as_dvec3());
            let (at, nearness) = divide(v);
            *vertex = Transformed { at, nearness, outcode: guard.outcode(v) };
        }
    }

    /// The route of each triangle of a batch. The corners are gathered first so that the rest
    /// vectorises, with no branch for the CPU to guess at.
    #[inline(always)]
    fn routes(&self, first: usize, vertices: &[Transformed], frame: &Frame) -> [u8; BATCH] {
        let mut places = [[Snapped::default(); BATCH]; 3];
        // The planes that any corner is outside, and that all are. A missing triangle is out of sight.
        let (mut any, mut all) = ([u32::MAX; BATCH], [u32::MAX; BATCH]);
        for (index, &triangle) in (0..BATCH).zip(&self.mesh.triangles[first..]) {
            if let Some([a, b, c]) = gather(vertices, triangle) {
                (places[0][index], places[1][index], places[2][index]) = (a.at, b.at, c.at);
                any[index] = a.outcode | b.outcode | c.outcode;
                all[index] = a.outcode & b.outcode & c.outcode;
            }
        }

        let last_speck = IVec2::new(frame.width() as i32, frame.height() as i32) - Speck::SIDE;
        let mut routes = [0; BATCH];
        for (index, route) in routes.iter_mut().enumerate() {
            let corners = [places[0][index], places[1][index], places[2][index]];
            let (corner, count) = centres(corners);
            let drawn = self.is_shown(corners) & (count.min_element() > 0);
            let on_screen = corner.min(last_speck - corner).min_element() >= 0;
            let fill = if on_screen & (count.max_element() <= Speck::SIDE) {
                Route::Speck
            } else {
                Route::Scan
            };
            let whole = if drawn { fill } else { Route::Skip };
            let cut = if all[index] == 0 { Route::Clip } else { Route::Skip };
            *route = if any[index] == 0 { whole } else { cut } as u8;
        }
        routes
    }

    /// A triangle's vertices. If it has an id of its own, that becomes the frame's.
    #[inline(always)]
    fn begin(&self, frame: &mut Frame, index: usize) -> [u32; 3] {
        if let Some(first) = self.first_id {
            frame.id = first.wrapping_add(index as u32);
        }
        self.mesh.triangles[index]
    }

    #[inline(always)]
    fn draw_speck<S: Simd>(
        &self,
        simd: S,
        frame: &mut Frame,
        triangle: [u32; 3],
        corners: [Transformed; 3],
    ) {
        let places = each(corners, |corner| corner.at);
        let speck = Speck::new(places);
        for bit in set_bits(speck.covered(simd)) {
            let bit = bit as i32;
            let offset = IVec2::new(bit % Speck::SIDE, bit / Speck::SIDE);
            let weights = speck.weights(offset).as_vec3();
            let shares = weights
                * Vec3::from(each(corners, |corner| corner.nearness))
                * weights.element_sum().recip();
            let [x, y] = (speck.first + offset).as_usizevec2().to_array();
            frame.plot(
                x,
                y,
                #[inline(always)]
                |shown| {
                    self.brush.offer(
                        x,
                        y,
                        shown,
                        shares.element_sum(),
                        #[inline(always)]
                        || {
                            let [a, b, c] = self.varyings(triangle, self.is_front(places));
                            a * shares.x + b * shares.y + c * shares.z
                        },
                    )
                },
            );
        }
    }

    #[inline(always)]
    fn draw_whole(&self, frame: &mut Frame, triangle: [u32; 3], corners: [Transformed; 3]) {
        let varyings = self.varyings(triangle, self.is_front(each(corners, |corner| corner.at)));
        let vertices = each([0, 1, 2], |index| Vertex {
            at: corners[index].at,
            nearness: corners[index].nearness.into(),
            varying: varyings[index].as_dvec3(),
        });
        self.brush.fill(self.level, frame, &vertices);
    }

    fn draw_clipped(&self, frame: &mut Frame, triangle: [u32; 3], polygon: &mut Vec<Corner>) {
        let vs = each(triangle, |vertex| {
            self.m.transform_point3(self.mesh.positions[vertex as usize].as_dvec3())
        });
        // The determinant has the sign of the area on the screen, even with corners behind the eye.
        let front = (DMat3::from_cols(vs[0], vs[1], vs[2]).determinant() > 0.0) != self.mirrored;
        let varyings = self.varyings(triangle, front);
        polygon.clear();
        polygon.extend(
            vs.into_iter()
                .zip(varyings)
                .map(|(v, varying)| Corner { v, varying: varying.as_dvec3() }),
        );
        self.guard.clip_polygon(polygon);
        for last in 2..polygon.len() {
            let vertices = each([0, last - 1, last], |index| {
                let (at, nearness) = divide(polygon[index].v);
                Vertex { at, nearness: nearness.into(), varying: polygon[index].varying }
            });
            if self.is_shown(each(vertices, |vertex| vertex.at)) {
                self.brush.fill(self.level, frame, &vertices);
            }
        }
    }

    #[inline(always)]
    fn is_front(&self, corners: [Snapped; 3]) -> bool {
        (signed_area(corners) > 0) != self.mirrored
    }

    /// Whether a triangle has an area, and is not culled.
    #[inline(always)]
    fn is_shown(&self, corners: [Snapped; 3]) -> bool {
        (self.is_front(corners) | self.material.two_sided) & (signed_area(corners) != 0)
    }

    /// Each corner's texture coordinates and brightness.
    #[inline(always)]
    fn varyings(&self, triangle: [u32; 3], front: bool) -> [Vec3; 3] {
        if let Paint::Colour(_) = self.material.paint {
            return [Vec3::ZERO; 3];
        }
        let towards = Vec3A::from(if front { self.light.towards } else { -self.light.towards });
        let brightness = |normal: Vec3| {
            let normal = self.to_normal * Vec3A::from(normal);
            self.light.brightness(normal.dot(towards) / normal.length())
        };
        let lit = match gather(self.normals, triangle) {
            Some(normals) => each(normals, brightness),
            None => {
                let corners = each(triangle, |vertex| self.mesh.positions[vertex as usize]);
                [brightness(face_normal(corners)); 3]
            }
        };
        let uvs = gather(&self.mesh.uvs, triangle).unwrap_or([Vec2::ZERO; 3]);
        each([0, 1, 2], |index| uvs[index].extend(lit[index]))
    }
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}

/// The place on the screen and the nearness of V.
#[inline(always)]
fn divide(v: DVec3) -> (Snapped, f32) {
    let nearness = v.y.recip();
    (Snapped::new(v.xz() * nearness), nearness as f32)
}

/// The cofactors of a matrix, brought near to unit size. They keep a normal square to its surface
/// under any scale or shear, and unlike the inverse they exist for an object that is squashed flat.
fn normal_matrix(m: &DMat3) -> Mat3A {
    let columns = [m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis)];
    let size: f64 = columns.iter().map(|column| column.length()).sum();
    let [x, y, z] = columns.map(|column| (column / size).as_vec3a());
    Mat3A::from_cols(x, y, z)
}
