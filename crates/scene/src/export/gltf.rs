//! Binary glTF 2.0: one file, with the textures inside.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use serde_json::{Value, json};

use super::{Group, Model};
use crate::model::{Colour, Material};
use crate::world::World;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

impl World {
    /// The scene at `time` as a `.glb` file.
    pub fn to_glb(&self, time: f32) -> Vec<u8> {
        let mut file = Document::default();
        let materials: HashMap<Option<u8>, usize> = self
            .exported_materials()
            .map(|(index, material)| {
                (index, file.add_material(&material, self.texture_png(&material)))
            })
            .collect();
        let mut nodes = Vec::new();
        for model in self.models(time) {
            let groups = model.groups.iter();
            let primitives: Vec<Value> = groups
                .map(|(index, group)| file.primitive(&model, group, materials[index]))
                .collect();
            let mesh = file.add("meshes", json!({ "name": model.name, "primitives": primitives }));
            nodes.push(file.add("nodes", json!({ "name": model.name, "mesh": mesh })));
        }
        file.add("scenes", if nodes.is_empty() { json!({}) } else { json!({ "nodes": nodes }) });
        file.finish()
    }
}

#[derive(Default)]
struct Document {
    /// glTF forbids empty lists, so each is made by its first entry. Entries are kept as text,
    /// which takes a tenth of the memory.
    lists: BTreeMap<&'static str, Vec<String>>,
    binary: Vec<u8>,
}

impl Document {
    fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry.to_string());
        list.len() - 1
    }

    fn add_view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        view["buffer"] = 0.into();
        view["byteOffset"] = self.binary.len().into();
        view["byteLength"] = bytes.len().into();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn add_material(&mut self, material: &Material, picture: Option<Vec<u8>>) -> usize {
        let mut entry = json!({
            "name": material.name,
            "doubleSided": true,
            "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 1.0 - 0.7 * material.shine },
        });
        let mut colour = Colour::blend(&material.colour, 1.0).map(linear);
        if let Some(picture) = picture {
            let view = self.add_view(&picture, json!({}));
            let image = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
            let texture = json!({ "index": self.add("textures", json!({ "source": image })) });
            if material.glow == 1.0 {
                entry["emissiveTexture"] = texture.clone();
            }
            entry["pbrMetallicRoughness"]["baseColorTexture"] = texture;
            colour = Vec3::ONE;
        }
        entry["pbrMetallicRoughness"]["baseColorFactor"] = json!(colour.extend(1.0).to_array());
        if material.glow == 1.0 {
            entry["emissiveFactor"] = json!(colour.to_array());
        }
        self.add("materials", entry)
    }

    fn add_attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        let values: Vec<[f32; N]> = values.collect();
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<Option<f32>> {
            (0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
        };
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let accessor = json!({
            "bufferView": self.add_view(&bytes, json!({ "target": ARRAY_BUFFER })),
            "componentType": FLOAT,
            "type": format!("VEC{N}"),
            "count": values.len(),
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        });
        self.add("accessors", accessor)
    }

    fn primitive(&mut self, model: &Model, group: &Group, material: usize) -> Value {
        let bytes: Vec<u8> = group.indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let indices = json!({
            "bufferView": self.add_view(&bytes, json!({ "target": ELEMENT_ARRAY_BUFFER })),
            "componentType": UNSIGNED_INT,
            "type": "SCALAR",
            "count": group.indices.len(),
        });
        let vertices = || group.vertices.iter();
        let positions = vertices().map(|it| model.positions[it.position as usize].to_array());
        json!({
            "material": material,
            "indices": self.add("accessors", indices),
            "attributes": {
                "POSITION": self.add_attribute(positions),
                "NORMAL": self.add_attribute(vertices().map(|it| it.normal.to_array())),
                // glTF measures a texture from its top.
                "TEXCOORD_0": self.add_attribute(vertices().map(|it| [it.uv.x, 1.0 - it.uv.y])),
            },
        })
    }

    fn finish(mut self) -> Vec<u8> {
        if !self.binary.is_empty() {
            self.add("buffers", json!({ "byteLength": self.binary.len() }));
        }
        let mut text = r#"{"asset":{"version":"2.0","generator":"Retrace"},"scene":0"#.to_owned();
        for (list, entries) in self.lists {
            text += &format!(r#","{list}":[{}]"#, entries.join(","));
        }
        let mut text = (text + "}").into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let mut chunks = Vec::new();
        for (kind, bytes) in [(b"JSON", text), (b"BIN\0", self.binary)] {
            if !bytes.is_empty() {
                chunks.extend(length(bytes.len()).iter().chain(kind).chain(&bytes));
            }
        }
        [b"glTF", &2_u32.to_le_bytes(), &length(12 + chunks.len()), &chunks[..]].concat()
    }
}

/// glTF's colour factors are linear light; a scene's colours are sRGB.
fn linear(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4).min(1.0) }
}
