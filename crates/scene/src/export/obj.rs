//! Wavefront OBJ, with an MTL file and a PNG for each textured material.

use std::collections::HashMap;
use std::fmt::{self, Write};

use glam::Vec3;

use crate::model::Colour;
use crate::world::World;

/// The files of an OBJ export.
#[derive(Clone, Debug, Default)]
pub struct Obj {
    /// The `.obj` file.
    pub model: String,
    /// The files that it names, which belong in the same folder: each one's name and bytes.
    pub companions: Vec<(String, Vec<u8>)>,
}

impl World {
    /// The scene at `time` as OBJ. The names of the companion files begin with `stem`.
    pub fn to_obj(&self, stem: &str, time: f32) -> Obj {
        let mut obj = Obj::default();
        self.write_obj(&mut obj, &word(stem), time).expect("a string takes any write");
        obj
    }

    fn write_obj(&self, obj: &mut Obj, stem: &str, time: f32) -> fmt::Result {
        let (mut library, mut names) = (String::new(), HashMap::new());
        for (number, (index, material)) in (1..).zip(self.exported_materials()) {
            let mut name = word(&material.name);
            while names.values().any(|taken| *taken == name) {
                name.push('_');
            }
            let picture = self.texture_png(&material);
            let colour =
                if picture.is_some() { Vec3::ONE } else { Colour::blend(&material.colour, 1.0) };
            writeln!(library, "newmtl {name}\nKd {}", Triple(colour))?;
            writeln!(library, "Ks {}\nNs 32", Triple(Vec3::splat(material.shine)))?;
            if material.glow == 1.0 {
                writeln!(library, "Ke {}", Triple(colour))?;
            }
            if let Some(picture) = picture {
                let file = format!("{stem}-{number}.png");
                writeln!(library, "map_Kd {file}")?;
                obj.companions.push((file, picture));
            }
            names.insert(index, name);
        }
        obj.companions.push((format!("{stem}.mtl"), library.into_bytes()));

        let out = &mut obj.model;
        writeln!(out, "mtllib {stem}.mtl")?;
        let (mut first_position, mut first_vertex) = (1, 1);
        for model in self.models(time) {
            writeln!(out, "o {}", word(&model.name))?;
            model
                .positions
                .iter()
                .try_for_each(|&position| writeln!(out, "v {}", Triple(position)))?;
            for (material, group) in &model.groups {
                for vertex in &group.vertices {
                    writeln!(
                        out,
                        "vt {} {}\nvn {}",
                        vertex.uv.x,
                        vertex.uv.y,
                        Triple(vertex.normal)
                    )?;
                }
                writeln!(out, "usemtl {}", names[material])?;
                for triangle in group.indices.chunks_exact(3) {
                    out.push('f');
                    for &index in triangle {
                        let position = first_position + group.vertices[index as usize].position;
                        write!(out, " {position}/{0}/{0}", first_vertex + index)?;
                    }
                    out.push('\n');
                }
                first_vertex += group.vertices.len() as u32;
            }
            first_position += model.positions.len() as u32;
        }
        Ok(())
    }
}

/// A name as one word: OBJ has no quoting, so a space, a `#` or a new line would change the file.
fn word(name: &str) -> String {
    name.replace(|it: char| !it.is_alphanumeric() && !"-.".contains(it), "_")
}

struct Triple(Vec3);

impl fmt::Display for Triple {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", self.0.x, self.0.y, self.0.z)
    }
}
