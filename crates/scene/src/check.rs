//! Holds every value of a scene to its range, and every link to a name that exists.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::{Error, Problem, Step, clipped, remedy};
use crate::limits;
use crate::model::Scene;
use crate::schema::{Field, Kind, Quantity, Record, Value};

/// Only the first few unknown names get a suggestion, since each is a search of every name.
const SUGGESTIONS: usize = 8;

/// Finds textures, materials and objects by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names([HashMap<String, usize>; 3]);

impl Names {
    pub fn of(scene: &Scene) -> Self {
        Self(Kind::ALL.map(|kind| {
            // Reversed, so that the first of two namesakes wins.
            let names = scene.names(kind).into_iter().enumerate().rev();
            let named = names.filter(|(_, name)| !name.is_empty());
            named.map(|(index, name)| (name.to_owned(), index)).collect()
        }))
    }

    pub fn find(&self, kind: Kind, name: &str) -> Option<usize> {
        self.0[kind as usize].get(name).copied()
    }

    fn in_order(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let mut names: Vec<(&String, &usize)> = self.0[kind as usize].iter().collect();
        names.sort_by_key(|&(_, index)| index);
        names.into_iter().map(|(name, _)| name.as_str())
    }
}

impl Scene {
    /// An error at `path`, which says what holds it.
    pub(crate) fn error(&self, path: Vec<Step>, problem: Problem) -> Error {
        let subject = match path[..] {
            [Step::Key(list), Step::Index(index), ..] => {
                let (noun, name) = match list {
                    "textures" => ("texture", self.textures[index].name.as_str()),
                    "materials" => ("material", self.materials[index].name.as_str()),
                    "objects" => ("object", self.objects[index].name.as_str()),
                    "camera" => ("camera key", ""),
                    _ => (list.trim_end_matches('s'), ""),
                };
                match name {
                    "" => format!("{noun} {}", index + 1),
                    _ => format!("{noun} `{name}`"),
                }
            }
            _ => String::new(),
        };
        Error { path, subject, problem }
    }
}

/// Reports each faulty value and brings it into range. Links that lead nowhere are left as they are.
pub(crate) fn repair(scene: &mut Scene) -> (Names, Vec<Error>) {
    let names = Names::of(scene);
    let mut checker = Checker { names: &names, path: Vec::new(), found: Vec::new() };
    checker.fields(scene.fields());
    let mut found = checker.found;

    let entry = |list, index, key| vec![Step::Key(list), Step::Index(index), Step::Key(key)];
    for kind in Kind::ALL {
        for (index, name) in scene.names(kind).into_iter().enumerate() {
            if names.find(kind, name).is_some_and(|first| first != index) {
                found.push((entry(kind.key(), index, "name"), Problem::DuplicateName(kind)));
            }
        }
    }
    let mut particles = 0;
    for (index, emitter) in scene.emitters.iter_mut().enumerate() {
        particles += emitter.count;
        if particles > limits::PARTICLES {
            found.push((entry("emitters", index, "count"), Problem::TooManyParticles));
            emitter.count = 1;
        }
    }
    let errors = found.into_iter().map(|(path, problem)| scene.error(path, problem)).collect();
    // A list that was too long has been cut, and its last names with it.
    (Names::of(scene), errors)
}

struct Checker<'a> {
    names: &'a Names,
    path: Vec<Step>,
    found: Vec<(Vec<Step>, Problem)>,
}

impl Checker<'_> {
    fn fields(&mut self, fields: Vec<Field<'_>>) {
        for Field { key, value, .. } in fields {
            self.value(key, value);
        }
    }

    fn value(&mut self, key: &'static str, value: Value<'_>) {
        match value {
            Value::Flag(_) | Value::Colour(_) | Value::Channel(None, _) => {}
            Value::Count(count, range) => self.range(key, count, range),
            Value::Number(number, range) => self.range(key, number, range),
            Value::Pair(pair) => self.components(key, pair.as_mut()),
            Value::Vector(vector, _) | Value::Channel(Some(vector), _) => {
                self.components(key, vector.as_mut());
            }
            Value::Points(points) => {
                let length = self.length(key, points.len(), "points", 2..=limits::POINTS);
                points.resize(length, glam::Vec3::ZERO);
                points.iter_mut().for_each(|point| self.components(key, point.as_mut()));
            }
            Value::Gradient(stops) => {
                let length = self.length(key, stops.len(), "colours", 1..=limits::STACK);
                stops.resize(length, crate::model::Colour::hex(0));
            }
            Value::Text(text) | Value::Name(text) => {
                let length = self.length(key, text.len(), "bytes", 0..=limits::TEXT);
                text.truncate(text.floor_char_boundary(length));
            }
            Value::OptionalLink(name, _) if name.is_empty() => {}
            Value::Link(name, kind) | Value::OptionalLink(name, kind) => self.link(key, name, kind),
            Value::Links(names, kind) => {
                names.truncate(self.length(key, names.len(), "names", 1..=limits::OBJECTS));
                names.iter().for_each(|name| self.link(key, name, kind));
            }
            Value::Choice(choice) => self.fields(choice.parameters()),
            Value::Inline(record) => self.fields(record.fields()),
            Value::Table(record) => self.within(Step::Key(key), |it| it.fields(record.fields())),
            Value::List(list, most) => {
                let length = list.items().len();
                let kept = self.length(key, length, "entries", 0..=most);
                (kept..length).rev().for_each(|index| list.delete(index));
                self.within(Step::Key(key), |checker| {
                    for (index, item) in list.items().into_iter().enumerate() {
                        checker.within(Step::Index(index), |it| it.fields(item.fields()));
                    }
                });
            }
        }
    }

    fn within(&mut self, step: Step, check: impl FnOnce(&mut Self)) {
        self.path.push(step);
        check(self);
        self.path.pop();
    }

    fn report(&mut self, key: &'static str, problem: Problem) {
        self.found.push(([&self.path[..], &[Step::Key(key)]].concat(), problem));
    }

    fn range<T>(&mut self, key: &'static str, value: &mut T, range: RangeInclusive<T>)
    where
        T: Copy + Display + PartialOrd,
    {
        if !range.contains(value) {
            let (least, most) = range.into_inner();
            let wrong = std::mem::replace(value, if *value > most { most } else { least });
            let range = format!("{least} to {most}");
            self.report(key, Problem::OutOfRange { key, value: wrong.to_string(), range });
        }
    }

    fn components(&mut self, key: &'static str, components: &mut [f32]) {
        components.iter_mut().for_each(|component| self.range(key, component, Quantity::RANGE));
    }

    /// The nearest length that is allowed.
    fn length(
        &mut self,
        key: &'static str,
        length: usize,
        unit: &'static str,
        range: RangeInclusive<usize>,
    ) -> usize {
        let (least, most) = range.into_inner();
        let allowed = length.clamp(least, most);
        if allowed != length {
            self.report(key, Problem::WrongLength { key, length, unit, least, most });
        }
        allowed
    }

    fn link(&mut self, key: &'static str, name: &str, kind: Kind) {
        if name.is_empty() {
            self.report(key, Problem::MissingLink { key, kind });
        } else if self.names.find(kind, name).is_none() {
            let known = (self.found.len() < SUGGESTIONS).then(|| self.names.in_order(kind));
            let remedy = remedy(name, known.into_iter().flatten());
            self.report(key, Problem::UnknownName { kind, name: clipped(name).to_owned(), remedy });
        }
    }
}
