//! Reads the packed form. Lists grow only as their entries are read, so a short file stays cheap.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::bits::{Context, Reader};
use super::{
    COUNT_ORDER, LENGTH_ORDER, MAGIC, PACKED_VERSION, Precision, UnpackError, VARIANT_ORDER,
    link_bits,
};
use crate::limits;
use crate::model::{Colour, Scene};
use crate::schema::{Choice, Field, Kind, Quantity, Record, Value, for_each_link};

impl Scene {
    /// Reads a packed file, and the precision that it was packed at.
    ///
    /// Names are made up from each thing's kind and its place in its list, such as `sphere-3`.
    pub fn unpack(bytes: &[u8]) -> Result<(Self, Precision), UnpackError> {
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(UnpackError::NotPacked);
        }
        if bytes.len() > limits::PACKED_BYTES {
            return Err(UnpackError::TooLarge);
        }
        let mut input = Reader { bytes, position: 8 * MAGIC.len() };
        match input.bits(8)? as u8 {
            0 => return Err(input.damaged("there is no version 0")),
            1..=PACKED_VERSION => {}
            newer => return Err(UnpackError::TooNew(newer)),
        }
        let code = input.bits(8)?;
        let precision = Precision::ALL.into_iter().find(|&precision| precision as u64 == code);
        let precision = precision.ok_or_else(|| input.damaged("the precision is unknown"))?;

        let mut unpacker = Unpacker { input, precision, counts: [0; 3] };
        for kind in Kind::ALL {
            unpacker.counts[kind as usize] = unpacker.length(limits::OBJECTS)?;
        }
        let mut scene = Self::default();
        unpacker.record(scene.fields())?;
        if Kind::ALL.map(|kind| scene.names(kind).len()) != unpacker.counts {
            return Err(unpacker.input.damaged("the lists do not match the header"));
        }
        if unpacker.input.position.div_ceil(8) < bytes.len() {
            return Err(unpacker.input.damaged("more bytes follow the scene"));
        }
        scene.name_everything();
        Ok((scene, precision))
    }

    /// Gives each thing a name, and puts those names in place of the indices in links.
    fn name_everything(&mut self) {
        for (number, texture) in (1..).zip(&mut self.textures) {
            texture.name = format!("texture-{number}");
        }
        for (number, material) in (1..).zip(&mut self.materials) {
            material.name = format!("material-{number}");
        }
        for (number, object) in (1..).zip(&mut self.objects) {
            object.name = format!("{}-{number}", object.shape.variant());
        }
        let names: [Vec<String>; 3] =
            Kind::ALL.map(|kind| self.names(kind).into_iter().map(str::to_owned).collect());
        for_each_link(self.fields(), &mut |kind, link| {
            if let Ok(index) = link.parse::<usize>() {
                link.clone_from(&names[kind as usize][index]);
            }
        });
    }
}

struct Unpacker<'a> {
    input: Reader<'a>,
    precision: Precision,
    counts: [usize; 3],
}

impl Unpacker<'_> {
    fn record(&mut self, mut fields: Vec<Field<'_>>) -> Result<(), UnpackError> {
        fields.retain(|field| !matches!(field.value, Value::Name(_)));
        let header = self.input.bits(fields.len() as u32)?;
        for (bit, field) in (0..fields.len()).rev().zip(fields) {
            if header >> bit & 1 == 1 {
                self.value(field.value)?;
            }
        }
        Ok(())
    }

    fn value(&mut self, value: Value<'_>) -> Result<(), UnpackError> {
        match value {
            Value::Name(_) => {}
            Value::Flag(flag) => *flag = !*flag,
            Value::Count(count, range) => {
                let read = u32::try_from(self.input.golomb(COUNT_ORDER)?).ok();
                let read = read.filter(|count| range.contains(count));
                *count = read.ok_or_else(|| self.input.damaged("a count is out of range"))?;
            }
            Value::Number(number, range) => [*number] = self.numbers(None, range)?,
            Value::Pair(pair) => {
                *pair = self.numbers(Some(Quantity::Factor), Quantity::RANGE)?.into()
            }
            Value::Vector(vector, quantity) => *vector = self.vector(quantity)?,
            Value::Channel(channel, quantity) => *channel = Some(self.vector(quantity)?),
            Value::Points(points) => {
                *points = self.each(limits::POINTS, |it| it.vector(Quantity::Length))?;
            }
            Value::Colour(colour) => *colour = self.colour()?,
            Value::Gradient(stops) => *stops = self.each(limits::STACK, Self::colour)?,
            Value::Text(text) => {
                let bytes = self.each(limits::TEXT, Self::byte)?;
                *text = String::from_utf8(bytes)
                    .map_err(|_| self.input.damaged("text is not UTF-8"))?;
            }
            Value::Link(name, kind) | Value::OptionalLink(name, kind) => *name = self.link(kind)?,
            Value::Links(names, kind) => *names = self.each(limits::OBJECTS, |it| it.link(kind))?,
            Value::Choice(choice) => {
                let variant = choice.variants().get(self.input.golomb(VARIANT_ORDER)? as usize);
                choice.select(variant.ok_or_else(|| self.input.damaged("a kind is unknown"))?);
                self.record(choice.parameters())?;
            }
            Value::Inline(record) | Value::Table(record) => self.record(record.fields())?,
            Value::List(list, most) => {
                self.each(most, |it| it.record(list.add().fields()))?;
            }
        }
        Ok(())
    }

    fn length(&mut self, most: usize) -> Result<usize, UnpackError> {
        let length = usize::try_from(self.input.golomb(LENGTH_ORDER)?).ok();
        length
            .filter(|&length| length <= most)
            .ok_or_else(|| self.input.damaged("a list is too long"))
    }

    fn each<T>(
        &mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, UnpackError>,
    ) -> Result<Vec<T>, UnpackError> {
        (0..self.length(most)?).map(|_| read(self)).collect()
    }

    fn byte(&mut self) -> Result<u8, UnpackError> {
        Ok(self.input.bits(8)? as u8)
    }

    fn colour(&mut self) -> Result<Colour, UnpackError> {
        Ok(Colour::hex(self.input.bits(24)? as u32))
    }

    /// Held to their range, which rounding may have taken them just outside.
    fn numbers<const N: usize>(
        &mut self,
        quantity: Option<Quantity>,
        range: RangeInclusive<f32>,
    ) -> Result<[f32; N], UnpackError> {
        let (mut numbers, mut context) = ([0.0; N], Context::new(self.precision, quantity));
        for number in &mut numbers {
            context.previous = self.input.number(context)?;
            *number = context.previous.clamp(*range.start(), *range.end());
        }
        Ok(numbers)
    }

    fn vector(&mut self, quantity: Quantity) -> Result<Vec3, UnpackError> {
        Ok(self.numbers(Some(quantity), Quantity::RANGE)?.into())
    }

    /// An index, as text until everything has a name.
    fn link(&mut self, kind: Kind) -> Result<String, UnpackError> {
        let count = self.counts[kind as usize];
        let index = self.input.bits(link_bits(count))?;
        if index >= count as u64 {
            return Err(self.input.damaged("a link leads nowhere"));
        }
        Ok(index.to_string())
    }
}
