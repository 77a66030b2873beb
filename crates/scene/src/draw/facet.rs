//! One triangle, set up so that any ray from the eye finds its point on it cheaply.
//!
//! The ray's barycentric weights, over its depth, are linear in its direction. So is every value
//! that the weights blend, and each becomes one matrix.

use glam::{DVec3, Mat3A, Vec3A, Vec4};

use super::atlas::{AREA, Atlas};
use super::light::Light;
use crate::world::Part;

/// What a row of pixels shows, before it is lit.
#[derive(Default)]
pub(super) struct Fragments {
    /// u, v and 1 over the depth; and the texels under the pixel, over the cube of the depth.
    pub places: Vec<[f32; 4]>,
    /// The normal, at some length.
    pub normals: Vec<[f32; 4]>,
    /// Where the texture and the gradient begin; the shine; and 1, or 0 for the sky.
    pub finishes: Vec<[f32; 4]>,
}

impl Fragments {
    pub fn clear(&mut self) {
        self.pad_to(0);
    }

    /// Adds sky.
    pub fn pad_to(&mut self, length: usize) {
        self.places.resize(length, [0.0, 0.0, 1.0, 0.0]);
        self.normals.resize(length, [0.0, 0.0, 1.0, 0.0]);
        self.finishes.resize(length, [0.0; 4]);
    }
}

pub(super) struct Facet {
    to_uv: Mat3A,
    to_normal: Mat3A,
    texels: f32,
    finish: [f32; 4],
}

impl Facet {
    /// `pixel_area` is the area that a pixel covers at a depth of one.
    pub fn new(part: &Part<'_>, face: usize, light: &Light, eye: DVec3, pixel_area: f32) -> Self {
        let normals = part.piece.drawable().normals[face].map(Vec3A::from);
        let face = &part.piece.surface.faces[face];
        let finish = light.finish(part.material(face));
        let m = part.setting.matrix.matrix3;
        let [a, b, c] = part.piece.surface.triangle(face).map(Vec3A::from);
        let origin = m * a + (part.setting.matrix.translation.as_dvec3() - eye).as_vec3a();
        let (to_b, to_c) = (m * (b - a), m * (c - a));

        let plane = to_b.cross(to_c);
        let per_volume = origin.dot(plane).recip();
        let weights = Mat3A::from_cols(plane, to_c.cross(origin), origin.cross(to_b)).transpose()
            * per_volume;
        let blend = |[a, b, c]: [Vec3A; 3]| Mat3A::from_cols(a, b - a, c - a) * weights;

        // Cofactors carry normals through any scale. The sign turns a face's back to the eye.
        let cofactors = Mat3A::from_cols(
            m.y_axis.cross(m.z_axis),
            m.z_axis.cross(m.x_axis),
            m.x_axis.cross(m.y_axis),
        ) * -per_volume.signum();
        let uvs = face.uvs.map(|uv| uv * finish.tile);
        let texels =
            (uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]) * AREA as f32 * pixel_area * per_volume;
        Self {
            to_uv: blend(uvs.map(|uv| uv.extend(1.0).into())),
            to_normal: blend(normals.map(|normal| (cofactors * normal).normalize_or_zero())),
            texels: if finish.texture.is_some() { texels.abs() } else { f32::INFINITY },
            finish: [finish.texture.unwrap_or(Atlas::WHITE), finish.gradient, finish.shine, 1.0],
        }
    }

    /// Adds `count` pixels, whose rays begin at `ray` and move on by `step`. Each reaches a depth of one.
    #[inline(always)]
    pub fn extend(&self, row: &mut Fragments, ray: Vec3A, step: Vec3A, count: usize) {
        let along = |matrix: &Mat3A, fourth: f32| {
            let (first, step) = ((matrix * ray).extend(fourth), (matrix * step).extend(0.0));
            (0..count as i32).map(move |nth| Vec4::to_array(&(first + step * nth as f32)))
        };
        row.places.extend(along(&self.to_uv, self.texels));
        row.normals.extend(along(&self.to_normal, 0.0));
        row.finishes.extend(std::iter::repeat_n(self.finish, count));
    }
}
