//! The scene as plain data: how to make things, never their vertices.
//!
//! x is right, y forward and z up. Angles are in degrees and times in seconds. Records refer to
//! each other by name, in any order.

mod look;
mod motion;
mod object;

use std::collections::HashSet;

pub use look::{Blend, Colour, Environment, Layer, Material, Pattern, Texture};
pub use motion::{CameraKey, Caption, Ease, Emitter, Key};
pub use object::{Curve, Modifier, Object, Projection, Shape, Transform};

use crate::limits;
use crate::schema::{Kind, Record, for_each_link, record};

record! {
    /// A world, its one palette, and what happens in it.
    pub struct Scene {
        /// What the scene is called.
        title: String = String::new() => Text,
        /// How long it plays, in seconds.
        duration: f32 = 10.0 => Number(0.1..=limits::SECONDS),
        /// Seconds taken to fade in from black, and out again at the end.
        fade: f32 = 0.0 => Number(0.0..=60.0),
        /// The sky and the light.
        environment: Environment = Environment::default() => Table,
        /// The camera's keys. With none, it circles the scene.
        camera: Vec<CameraKey> = Vec::new() => List(limits::KEYS),
        /// Generated textures.
        textures: Vec<Texture> = Vec::new() => List(limits::RESOURCES),
        /// What surfaces look like.
        materials: Vec<Material> = Vec::new() => List(limits::RESOURCES),
        /// The things in the world.
        objects: Vec<Object> = Vec::new() => List(limits::OBJECTS),
        /// Sources of particles.
        emitters: Vec<Emitter> = Vec::new() => List(limits::RESOURCES),
        /// Words shown over the picture.
        captions: Vec<Caption> = Vec::new() => List(limits::RESOURCES),
    }
}

impl Scene {
    /// The names of every texture, material or object, in order.
    pub fn names(&self, kind: Kind) -> Vec<&str> {
        match kind {
            Kind::Texture => self.textures.iter().map(|it| it.name.as_str()).collect(),
            Kind::Material => self.materials.iter().map(|it| it.name.as_str()).collect(),
            Kind::Object => self.objects.iter().map(|it| it.name.as_str()).collect(),
        }
    }

    /// A name that nothing of this kind has yet: `stem`, or else `stem-2`, `stem-3` and so on.
    pub fn unused_name(&self, kind: Kind, stem: &str) -> String {
        let taken: HashSet<&str> = self.names(kind).into_iter().collect();
        let mut name = stem.to_owned();
        let mut number = 1;
        while taken.contains(name.as_str()) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        name
    }

    /// Renames a texture, material or object, and every link to it.
    pub fn rename(&mut self, kind: Kind, index: usize, name: &str) {
        let own = match kind {
            Kind::Texture => &mut self.textures[index].name,
            Kind::Material => &mut self.materials[index].name,
            Kind::Object => &mut self.objects[index].name,
        };
        let old = std::mem::replace(own, name.to_owned());
        // Links mean the first thing with a name, and an empty link means nothing.
        if old.is_empty() || self.names(kind)[..index].contains(&old.as_str()) {
            return;
        }
        for_each_link(self.fields(), &mut |linked, link| {
            if linked == kind && *link == old {
                name.clone_into(link);
            }
        });
    }
}
