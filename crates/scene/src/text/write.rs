//! Writes the model as TOML: a table for each record, a line for each value, no defaults.

use glam::Vec3;
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::TEXT_VERSION;
use crate::model::Scene;
use crate::schema::{Field, Quantity, Record, Value};

/// A list longer than this is written an entry to a line.
const LINE: usize = 80;

impl Scene {
    /// The scene as text. Reading it back gives the same scene, even one with errors in it.
    pub fn to_toml(&self) -> String {
        let mut scene = self.clone();
        let (mut top, mut tables) = (Vec::new(), String::new());
        let mut add_table = |header: String, record: &mut dyn Record| {
            tables += &format!("\n{header}\n{}", lines(record.fields()));
        };
        for field in scene.fields().into_iter().filter(|field| !field.is_default) {
            match field.value {
                Value::Table(record) => add_table(format!("[{}]", field.key), record),
                Value::List(list, _) => {
                    for item in list.items() {
                        add_table(format!("[[{}]]", field.key), item);
                    }
                }
                _ => top.push(field),
            }
        }
        format!("version = {TEXT_VERSION}\n{}{tables}", lines(top))
    }
}

fn lines(fields: Vec<Field<'_>>) -> String {
    pairs(fields).into_iter().map(|pair| pair + "\n").collect()
}

/// `key = value` for each field that is worth writing.
fn pairs(fields: Vec<Field<'_>>) -> Vec<String> {
    let mut all = Vec::new();
    for Field { key, is_default, value, .. } in fields {
        let mut parameters = Vec::new();
        let written = match value {
            Value::Choice(choice) => {
                // What kind of thing a record is gets said even when it is the default.
                if is_default && choice.parameters().is_empty() {
                    continue;
                }
                parameters = pairs(choice.parameters());
                string(choice.variant())
            }
            _ if is_default => continue,
            Value::Channel(None, _) => continue,
            Value::Inline(record) => {
                all.extend(pairs(record.fields()));
                continue;
            }
            Value::Flag(flag) => flag.to_string(),
            Value::Count(count, _) => count.to_string(),
            Value::Number(value, _) => number(*value),
            Value::Pair(pair) => factors(&pair.to_array()),
            Value::Vector(value, quantity) | Value::Channel(Some(value), quantity) => {
                match quantity {
                    Quantity::Factor => factors(&value.to_array()),
                    Quantity::Length | Quantity::Angle => numbers(&value.to_array()),
                }
            }
            Value::Points(points) => {
                let axes = if points.iter().all(|point| point.z == 0.0) { 2 } else { 3 };
                list(points.iter().map(|point: &Vec3| numbers(&point.to_array()[..axes])))
            }
            Value::Colour(colour) => string(colour),
            Value::Gradient(stops) if stops.len() == 1 => string(stops[0]),
            Value::Gradient(stops) => list(stops.iter().map(string)),
            Value::Text(text) | Value::Name(text) => string(text),
            Value::Link(name, _) | Value::OptionalLink(name, _) => string(name),
            Value::Links(names, _) => list(names.iter().map(string)),
            Value::Table(record) => table(record),
            Value::List(items, _) => list(items.items().into_iter().map(table)),
        };
        all.push(format!("{key} = {written}"));
        all.append(&mut parameters);
    }
    all
}

fn table(record: &mut dyn Record) -> String {
    format!("{{ {} }}", pairs(record.fields()).join(", "))
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    let together = items.join(", ");
    if together.len() <= LINE {
        format!("[{together}]")
    } else {
        format!("[\n    {},\n]", items.join(",\n    "))
    }
}

fn string(text: impl ToString) -> String {
    TomlStringBuilder::new(&text.to_string()).as_basic().to_toml_value()
}

fn number(value: f32) -> String {
    // Adding zero drops the sign of -0, which rotations often leave behind.
    let value = value + 0.0;
    // The reader goes by way of `f64`. The very few shortest forms that this would round twice,
    // and whatever is not an ordinary number, are written in full.
    let shortest = value.to_string();
    let is_exact = shortest.parse::<f64>().is_ok_and(|read| read as f32 == value);
    if is_exact && value.abs() < 1e15 {
        shortest
    } else {
        format!("{:e}", f64::from(value)).to_lowercase()
    }
}

fn numbers(values: &[f32]) -> String {
    list(values.iter().copied().map(number))
}

fn factors(values: &[f32]) -> String {
    if values.iter().all(|&value| value == values[0]) { number(values[0]) } else { numbers(values) }
}
