//! Writes a built scene for other programs: OBJ with its materials, and binary glTF.
//!
//! Both have y up and -z forward, as their readers expect, and show the scene at one moment.

mod gltf;
mod obj;

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Mat3, Vec2, Vec3};

pub use obj::Obj;

use crate::geometry::Surface;
use crate::model::{Colour, Material};
use crate::schema::Choice;
use crate::texture::Image;
use crate::world::World;

/// An object that is shown, with everything in it merged, in the exported axes.
struct Model {
    name: String,
    positions: Vec<Vec3>,
    /// The triangles of each material.
    groups: BTreeMap<Option<u8>, Group>,
}

/// Triangles whose vertices are split wherever the normal or the texture jumps.
#[derive(Default)]
struct Group {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

struct Vertex {
    /// Its index in [`Model::positions`].
    position: u32,
    normal: Vec3,
    uv: Vec2,
}

impl World {
    fn models(&self, time: f32) -> impl Iterator<Item = Model> {
        let y_up = Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y));
        let models = self.shown().map(move |index| {
            let object = &self.scene().objects[index];
            let name = name_or_number(&object.name, object.shape.variant(), index);
            let mut model = Model { name, positions: Vec::new(), groups: BTreeMap::new() };
            self.for_each_part(index, Some(time), &mut |part| {
                let mut surface = part.surface();
                surface.transform(&y_up);
                if surface.positions.iter().all(|position| position.is_finite()) {
                    model.add(&surface, part.crease(), &self.scene().materials);
                }
            });
            model
        });
        models.filter(|model| !model.groups.is_empty())
    }

    /// Every material, by the index that faces give, and then the one for faces that give none.
    fn exported_materials(&self) -> impl Iterator<Item = (Option<u8>, Material)> {
        let own = self.scene().materials.iter().enumerate().map(|(index, material)| {
            let name = name_or_number(&material.name, "material", index);
            (Some(index as u8), Material { name, ..material.clone() })
        });
        let name = self.scene().unused_name(crate::schema::Kind::Material, "default");
        own.chain([(None, Material { name, ..Material::default() })])
    }

    /// A material's texture in its colours, as a PNG file.
    fn texture_png(&self, material: &Material) -> Option<Vec<u8>> {
        let image = self.image_named(&material.texture)?;
        let colours =
            image.values().map(|value| Colour::blend(&material.colour, value) * 255.0 + 0.5);
        let bytes: Vec<u8> =
            colours.flat_map(|rgb| rgb.to_array().map(|level| level as u8)).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, Image::SIDE as u32, Image::SIDE as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&bytes));
        written.expect("the data has the size in the header, and memory takes any write");
        Some(file)
    }
}

fn name_or_number(name: &str, noun: &str, index: usize) -> String {
    if name.is_empty() { format!("{noun}-{}", index + 1) } else { name.to_owned() }
}

impl Model {
    fn add(&mut self, surface: &Surface, crease: f32, materials: &[Material]) {
        let first = self.positions.len() as u32;
        self.positions.extend(&surface.positions);
        let mut known = HashMap::new();
        for (face, normals) in surface.faces.iter().zip(surface.normals(crease)) {
            let tile = face.material.map_or(Vec2::ONE, |at| materials[usize::from(at)].tile);
            let group = self.groups.entry(face.material).or_default();
            for ((corner, uv), normal) in face.corners.into_iter().zip(face.uvs).zip(normals) {
                let key = (
                    face.material,
                    corner,
                    [uv.x, uv.y, normal.x, normal.y, normal.z].map(f32::to_bits),
                );
                group.indices.push(*known.entry(key).or_insert_with(|| {
                    group.vertices.push(Vertex { position: first + corner, normal, uv: uv * tile });
                    group.vertices.len() as u32 - 1
                }));
            }
        }
    }
}
