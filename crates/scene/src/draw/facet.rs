//! One triangle, set up so that any ray from the eye finds its point on it cheaply.
//!
//! The ray's barycentric weights, over its depth, are linear in its direction. So is every
//! value that the weights blend, and each becomes one matrix.

use glam::{DVec3, Mat3A, Vec3A, Vec3Swizzles};

use super::looks::{Finish, Hit, Looks};
use super::shadow::Shadows;
use crate::texture::Image;
use crate::world::Part;

pub(super) struct Facet<'a> {
    finish: &'a Finish,
    /// From a ray to (u, v, 1) over the depth.
    to_uv: Mat3A,
    /// From a ray to the normal, at some length.
    to_normal: Mat3A,
    /// The texels under a pixel are this times the cube of the depth.
    texels: f32,
}

impl<'a> Facet<'a> {
    /// `pixel_area` is the area that a pixel covers at a depth of one.
    pub fn new(
        part: &Part<'_>,
        face: usize,
        looks: &'a Looks,
        eye: DVec3,
        pixel_area: f32,
    ) -> Self {
        let normals = part.piece.drawable().normals[face].map(Vec3A::from);
        let face = &part.piece.surface.faces[face];
        let finish = looks.finish(part.material(face));
        let m = part.setting.matrix.matrix3;
        let [a, b, c] = part.piece.surface.triangle(face).map(Vec3A::from);
        let origin = m * a + (part.setting.matrix.translation.as_dvec3() - eye).as_vec3a();
        let (to_b, to_c) = (m * (b - a), m * (c - a));

        let plane = to_b.cross(to_c);
        let depth = origin.dot(plane);
        let per_depth = depth.recip();
        let weights =
            Mat3A::from_cols(plane, to_c.cross(origin), origin.cross(to_b)).transpose() * per_depth;
        let blend = |[a, b, c]: [Vec3A; 3]| Mat3A::from_cols(a, b - a, c - a) * weights;

        // Cofactors carry normals through any scale. The sign turns a face's back to the eye.
        let cofactors = Mat3A::from_cols(
            m.y_axis.cross(m.z_axis),
            m.z_axis.cross(m.x_axis),
            m.x_axis.cross(m.y_axis),
        ) * -depth.signum();
        let uvs = face.uvs.map(|uv| uv * finish.tile);
        let texture_area =
            (uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]) * (Image::SIDE * Image::SIDE) as f32;
        Self {
            finish,
            to_uv: blend(uvs.map(|uv| uv.extend(1.0).into())),
            to_normal: blend(normals.map(|normal| (cofactors * normal).normalize_or_zero())),
            texels: (texture_area * pixel_area * per_depth).abs(),
        }
    }

    /// The colour and the depth of the point that `ray` meets. The ray reaches a depth of one.
    #[inline(always)]
    pub fn shade(&self, ray: Vec3A, looks: &Looks, shadows: &[Shadows<'_>]) -> (Vec3A, f32) {
        let scaled = self.to_uv * ray;
        let depth = scaled.z.recip();
        let normal = self.to_normal * ray;
        let normal = normal * normal.length_squared().max(1e-30).sqrt().recip();
        let texel = self.finish.image.as_ref().map_or(1.0, |image| {
            image.sample_area(scaled.xy() * depth, self.texels * depth * depth * depth)
        });
        let sunlit = if normal.dot(looks.light.sun) > 0.0 {
            shadows.iter().fold(1.0, |sunlit, map| sunlit * map.sunlit(ray * depth, normal))
        } else {
            0.0
        };
        let length = ray.length();
        let hit =
            Hit { sight: ray * length.recip(), distance: depth * length, normal, texel, sunlit };
        (looks.light.surface(self.finish, hit), depth)
    }
}
