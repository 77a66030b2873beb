//! From a mesh to triangles on the screen: transform, cull, light and clip.

use glam::{DAffine3, DMat3, DVec3, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::clip::{Corner, Frustum};
use crate::fill::{Brush, Vertex};
use crate::mesh::{each, face_normal, gather};
use crate::raster::{Snapped, may_cover, signed_area};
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
    outcode: u8,
}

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
                dithers: !normals.is_empty() || fade > 0.0,
            },
            first_id: None,
        }
    }

    pub fn draw(&self, frame: &mut Frame, scratch: &mut Scratch) {
        scratch.vertices.clear();
        scratch.vertices.extend(self.mesh.positions.iter().map(|&position| {
            let v = self.transform(position);
            let (at, nearness) = divide(v);
            Transformed { at, nearness, outcode: self.guard.outcode(v) }
        }));
        for (index, &triangle) in (0..).zip(&self.mesh.triangles) {
            let Some(corners @ [a, b, c]) = gather(&scratch.vertices, triangle) else { continue };
            if let Some(first) = self.first_id {
                frame.id = first.wrapping_add(index);
            }
            if a.outcode | b.outcode | c.outcode == 0 {
                self.draw_whole(frame, triangle, corners);
            } else if a.outcode & b.outcode & c.outcode == 0 {
                self.draw_clipped(frame, triangle, &mut scratch.polygon);
            }
        }
    }

    #[inline(always)]
    fn transform(&self, position: Vec3) -> DVec3 {
        self.m.transform_point3(position.as_dvec3())
    }

    #[inline(always)]
    fn draw_whole(&self, frame: &mut Frame, triangle: [u32; 3], corners: [Transformed; 3]) {
        let Some(front) = self.side_shown(each(corners, |corner| corner.at)) else { return };
        let varyings = self.varyings(triangle, front);
        let vertices = each([0, 1, 2], |index| Vertex {
            at: corners[index].at,
            nearness: corners[index].nearness.into(),
            varying: varyings[index],
        });
        self.brush.fill(frame, &vertices);
    }

    #[inline(never)]
    fn draw_clipped(&self, frame: &mut Frame, triangle: [u32; 3], polygon: &mut Vec<Corner>) {
        let vs = each(triangle, |vertex| self.transform(self.mesh.positions[vertex as usize]));
        // The determinant has the sign of the area on the screen, even with corners behind the eye.
        let front = (DMat3::from_cols(vs[0], vs[1], vs[2]).determinant() > 0.0) != self.mirrored;
        let varyings = self.varyings(triangle, front);
        polygon.clear();
        polygon.extend(vs.into_iter().zip(varyings).map(|(v, varying)| Corner { v, varying }));
        self.guard.clip_polygon(polygon);
        for last in 2..polygon.len() {
            let vertices = each([0, last - 1, last], |index| {
                let (at, nearness) = divide(polygon[index].v);
                Vertex { at, nearness: nearness.into(), varying: polygon[index].varying }
            });
            if self.side_shown(each(vertices, |vertex| vertex.at)).is_some() {
                self.brush.fill(frame, &vertices);
            }
        }
    }

    /// Whether a triangle shows its front, or `None` if there is nothing to draw.
    #[inline(always)]
    fn side_shown(&self, corners: [Snapped; 3]) -> Option<bool> {
        let area = signed_area(corners);
        let front = (area > 0) != self.mirrored;
        ((front | self.material.two_sided) & (area != 0) & may_cover(corners)).then_some(front)
    }

    /// Each corner's texture coordinates and brightness.
    #[inline(always)]
    fn varyings(&self, triangle: [u32; 3], front: bool) -> [DVec3; 3] {
        if let Paint::Colour(_) = self.material.paint {
            return [DVec3::ZERO; 3];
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
        each([0, 1, 2], |index| uvs[index].extend(lit[index]).as_dvec3())
    }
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
