//! Stamps: hashes of everything that a result was made from, which key the rebuild cache.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::schema::{Field, Value};

#[derive(Default)]
pub(super) struct Stamp(DefaultHasher);

impl Stamp {
    pub fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.0);
    }

    pub fn add_numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.add(number.to_bits()));
    }

    /// Adds every value but names, which change nothing. The caller adds what links lead to.
    pub fn add_fields(&mut self, fields: Vec<Field<'_>>) {
        for Field { is_default, value, .. } in fields {
            if matches!(value, Value::Name(_)) {
                continue;
            }
            self.add(is_default);
            match value {
                _ if is_default => {}
                Value::Name(_) | Value::Link(..) | Value::OptionalLink(..) | Value::Links(..) => {}
                Value::Flag(flag) => self.add(flag),
                Value::Count(count, _) => self.add(count),
                Value::Number(number, _) => self.add_numbers(&[*number]),
                Value::Pair(pair) => self.add_numbers(&pair.to_array()),
                Value::Vector(vector, _) => self.add_numbers(&vector.to_array()),
                Value::Channel(channel, _) => {
                    self.add_numbers(&channel.unwrap_or_default().to_array())
                }
                Value::Points(points) => {
                    self.add(points.len());
                    points.iter().for_each(|point| self.add_numbers(&point.to_array()));
                }
                Value::Colour(colour) => self.add(colour),
                Value::Gradient(stops) => self.add(stops),
                Value::Text(text) => self.add(text),
                Value::Choice(choice) => {
                    self.add(choice.variant());
                    self.add_fields(choice.parameters());
                }
                Value::Inline(record) | Value::Table(record) => self.add_fields(record.fields()),
                Value::List(list, _) => {
                    let items = list.items();
                    self.add(items.len());
                    items.into_iter().for_each(|item| self.add_fields(item.fields()));
                }
            }
        }
    }

    pub fn finish(self) -> u64 {
        self.0.finish()
    }
}
