//! Scenes made from a seed, for the tests and the benchmarks.

use glam::{Vec2, Vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use retrace_scene::Scene;
use retrace_scene::model::{Colour, Material, Object, Shape, Transform};
use retrace_scene::schema::{Field, Kind, Record, Value};

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 7))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * (self.0.next_u32() as f32 / u32::MAX as f32)
    }

    pub fn vector(&mut self, least: f32, most: f32) -> Vec3 {
        [(); 3].map(|()| self.between(least, most)).into()
    }

    /// Round numbers, tiny ones, huge ones and ordinary ones.
    fn number(&mut self) -> f32 {
        match self.below(12) {
            0 => 0.0,
            1 => 1.0,
            2 => self.between(-1e5, 1e5),
            3 => self.between(-1e-6, 1e-6),
            4..=6 => self.between(-400.0, 400.0).round() / 100.0,
            _ => self.between(-3.0, 3.0),
        }
    }

    fn numbers(&mut self) -> Vec3 {
        [(); 3].map(|()| self.number()).into()
    }

    fn colour(&mut self) -> Colour {
        Colour::hex(self.0.next_u32())
    }

    fn link(&mut self, kind: Kind) -> String {
        format!("{} {}", kind.noun(), self.below(EACH))
    }

    /// Gives most fields any value that they may hold, with counts kept small.
    fn fill(&mut self, fields: Vec<Field<'_>>) {
        for Field { value, .. } in fields {
            let is_needed = matches!(value, Value::Link(..) | Value::Links(..) | Value::Choice(_));
            if !is_needed && self.below(3) == 0 {
                continue;
            }
            match value {
                Value::Name(_) => {}
                Value::Flag(flag) => *flag = !*flag,
                Value::Count(count, range) => *count = range.start() + self.below(2) as u32,
                Value::Number(number, range) => {
                    *number = self.number().abs().clamp(*range.start(), *range.end());
                }
                Value::Pair(pair) => *pair = Vec2::new(self.number(), self.number()),
                Value::Vector(vector, _) => *vector = self.numbers(),
                Value::Channel(channel, _) => *channel = Some(self.numbers()),
                Value::Points(points) => {
                    *points = (0..2 + self.below(4)).map(|_| self.numbers()).collect();
                }
                Value::Colour(colour) => *colour = self.colour(),
                Value::Gradient(stops) => {
                    *stops = (0..=self.below(3)).map(|_| self.colour()).collect()
                }
                Value::Text(text) => *text = "\"Größe\" \\ # [x]\n'\t\u{1}".to_owned(),
                Value::Link(name, kind) | Value::OptionalLink(name, kind) => {
                    *name = self.link(kind)
                }
                Value::Links(names, kind) => {
                    *names = (0..=self.below(2)).map(|_| self.link(kind)).collect()
                }
                Value::Choice(choice) => {
                    choice.select(choice.variants()[self.below(choice.variants().len())]);
                    self.fill(choice.parameters());
                }
                Value::Inline(record) | Value::Table(record) => self.fill(record.fields()),
                Value::List(list, _) => {
                    (0..self.below(3)).for_each(|_| self.fill(list.add().fields()))
                }
            }
        }
    }

    fn several<T: Record + Default>(
        &mut self,
        kind: Kind,
        name: fn(&mut T) -> &mut String,
    ) -> Vec<T> {
        let one = |index| {
            let mut record = T::default();
            self.fill(record.fields());
            *name(&mut record) = format!("{} {index}", kind.noun());
            record
        };
        (0..EACH).map(one).collect()
    }
}

const EACH: usize = 5;

/// Any scene whose values are in range and whose links lead somewhere. It may have cycles.
pub fn anything(seed: u64) -> Scene {
    let mut dice = Dice::new(seed);
    let mut scene = Scene::default();
    dice.fill(scene.fields());
    scene.textures =
        dice.several(Kind::Texture, |it: &mut retrace_scene::model::Texture| &mut it.name);
    scene.materials = dice.several(Kind::Material, |it: &mut Material| &mut it.name);
    scene.objects = dice.several(Kind::Object, |it: &mut Object| &mut it.name);
    scene
}

/// Primitives of every kind and detail within `reach` of the origin, each with a material and nine
/// numbers of its own that are not round.
pub fn rubble(seed: u64, count: usize, reach: f32) -> Scene {
    let mut dice = Dice::new(seed);
    let material = |index| Material { name: format!("m{index}"), ..Material::default() };
    let object = |index| {
        let (segments, rings) = (3 + dice.below(30) as u32, 2 + dice.below(10) as u32);
        let shape = match dice.below(5) {
            0 => Shape::Box { detail: 1 },
            1 => Shape::Sphere { segments, rings },
            2 => Shape::Tube { segments, rings: 1, hole: dice.between(0.1, 0.9) },
            3 => Shape::Cone { segments, rings: 1, top: 0.0 },
            _ => Shape::Grid { columns: segments, rows: rings },
        };
        let transform = Transform {
            position: dice.vector(-reach, reach),
            rotation: dice.vector(0.0, 360.0),
            scale: dice.vector(0.2, 4.0),
        };
        let material = format!("m{}", dice.below(8));
        Object { transform, material, ..Object::new(format!("o{index}"), shape) }
    };
    let objects = (0..count).map(object).collect();
    Scene { objects, materials: (0..8).map(material).collect(), ..Scene::default() }
}
