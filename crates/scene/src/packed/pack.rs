//! Writes the packed form.

use super::bits::{Context, Writer};
use super::{
    COUNT_ORDER, LENGTH_ORDER, MAGIC, PACKED_VERSION, Precision, VARIANT_ORDER, link_bits,
};
use crate::check::{Names, repair};
use crate::error::{Error, Problem};
use crate::limits;
use crate::model::{Colour, Scene};
use crate::schema::{Field, Kind, Quantity, Record, Value};

/// How many bytes a scene packs into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// The whole file.
    pub total: usize,
    /// Its objects, with their modifiers and keys.
    pub objects: usize,
}

impl Scene {
    /// The scene as a packed file, unless a value is out of range or a link leads nowhere.
    pub fn pack(&self, precision: Precision) -> Result<Vec<u8>, Error> {
        let (packer, errors) = Packer::run(self, precision);
        let bytes = packer.out.bytes;
        let too_large = bytes.len() > limits::PACKED_BYTES;
        let too_large = too_large.then(|| self.error(Vec::new(), Problem::TooLargeToPack));
        errors.into_iter().next().or(too_large).map_or(Ok(bytes), Err)
    }

    /// The size of [`Scene::pack`]'s result, or what it would be once any errors were put right.
    pub fn packed_sizes(&self, precision: Precision) -> Sizes {
        let (packer, _) = Packer::run(self, precision);
        Sizes { total: packer.out.bytes.len(), objects: packer.object_bits.div_ceil(8) }
    }
}

struct Packer {
    out: Writer,
    precision: Precision,
    names: Names,
    counts: [usize; 3],
    object_bits: usize,
}

impl Packer {
    fn run(scene: &Scene, precision: Precision) -> (Self, Vec<Error>) {
        let mut scene = scene.clone();
        let (names, errors) = repair(&mut scene);
        let counts = Kind::ALL.map(|kind| scene.names(kind).len());
        let mut packer = Self { out: Writer::default(), precision, names, counts, object_bits: 0 };
        packer.bytes(MAGIC);
        packer.bytes(&[PACKED_VERSION, precision as u8]);
        counts.iter().for_each(|&count| packer.length(count));
        packer.record(scene.fields());
        (packer, errors)
    }

    fn record(&mut self, mut fields: Vec<Field<'_>>) {
        fields.retain(|field| !matches!(field.value, Value::Name(_)));
        fields.iter().for_each(|field| self.out.bits((!field.is_default).into(), 1));
        for field in fields.into_iter().filter(|field| !field.is_default) {
            let start = self.out.length;
            self.value(field.value);
            if field.key == Kind::Object.key() {
                self.object_bits = self.out.length - start;
            }
        }
    }

    fn value(&mut self, value: Value<'_>) {
        match value {
            // A flag's header bit has said that it is not its default.
            Value::Flag(_) | Value::Name(_) | Value::Channel(None, _) => {}
            Value::Count(count, _) => self.out.golomb((*count).into(), COUNT_ORDER),
            Value::Number(number, _) => self.numbers(&[*number], None),
            Value::Pair(pair) => self.numbers(&pair.to_array(), Some(Quantity::Factor)),
            Value::Vector(vector, quantity) | Value::Channel(Some(vector), quantity) => {
                self.numbers(&vector.to_array(), Some(quantity));
            }
            Value::Points(points) => {
                self.length(points.len());
                points
                    .iter()
                    .for_each(|point| self.numbers(&point.to_array(), Some(Quantity::Length)));
            }
            Value::Colour(Colour(levels)) => self.bytes(levels),
            Value::Gradient(stops) => {
                self.length(stops.len());
                stops.iter().for_each(|Colour(levels)| self.bytes(levels));
            }
            Value::Text(text) => {
                self.length(text.len());
                self.bytes(text.as_bytes());
            }
            Value::Link(name, kind) | Value::OptionalLink(name, kind) => self.link(name, kind),
            Value::Links(names, kind) => {
                self.length(names.len());
                names.iter().for_each(|name| self.link(name, kind));
            }
            Value::Choice(choice) => {
                let variant = choice.variants().iter().take_while(|&&it| it != choice.variant());
                self.out.golomb(variant.count() as u64, VARIANT_ORDER);
                self.record(choice.parameters());
            }
            Value::Inline(record) | Value::Table(record) => self.record(record.fields()),
            Value::List(list, _) => {
                let items = list.items();
                self.length(items.len());
                items.into_iter().for_each(|item| self.record(item.fields()));
            }
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.out.bits(byte.into(), 8));
    }

    fn length(&mut self, length: usize) {
        self.out.golomb(length as u64, LENGTH_ORDER);
    }

    fn numbers(&mut self, numbers: &[f32], quantity: Option<Quantity>) {
        let mut context = Context::new(self.precision, quantity);
        for &number in numbers {
            self.out.number(number, context);
            context.previous = number;
        }
    }

    fn link(&mut self, name: &str, kind: Kind) {
        let index = self.names.find(kind, name).unwrap_or_default();
        self.out.bits(index as u64, link_bits(self.counts[kind as usize]));
    }
}
