//! Reads TOML into the model. Ranges and links are checked later, when the scene is built.

use glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Fault, TEXT_VERSION, lookup, spelling};
use crate::error::{clipped, remedy};
use crate::model::{Colour, Scene};
use crate::schema::{Field, Quantity, Record, Value};

pub(crate) fn read(text: &str) -> Result<Scene, Fault> {
    super::bulk::check(text)?;
    let root = DeTable::parse(text).map_err(|error| syntax_fault(text, &error))?;
    let root = root.get_ref();
    let Some(value) = lookup(root, "version") else {
        let message = format!("a scene must begin with `version = {TEXT_VERSION}`; add that line");
        return Err(Fault { span: 0..0, message });
    };
    let entry = Entry { key: "version", value };
    match entry.count()? {
        0 => return Err(entry.wrong("1 or more")),
        1..=TEXT_VERSION => {}
        newer => return Err(entry.fault(crate::file::too_new(newer, TEXT_VERSION))),
    }
    let mut scene = Scene::default();
    read_table(root, scene.fields(), vec!["version"])?;
    Ok(scene)
}

/// The parser's own words, unless the line has something that pasted text brings with it.
fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    const PASTED: [(&[char], &str); 3] = [
        (&['\u{A0}'], "the line has a no-break space; type a plain one"),
        (&['“', '”', '‘', '’'], "the line has curly quotes; type straight ones"),
        (&['`'], "the line has backticks; take out the code fence"),
    ];
    let span = error.span().unwrap_or_default();
    let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |at| at + 1);
    let code = text[start..].split(['\n', '#']).next().unwrap_or_default();
    let pasted = PASTED.iter().find(|(marks, _)| code.contains(*marks));
    let cause = pasted.map_or(error.message(), |(_, cause)| cause);
    Fault { span, message: format!("this is not valid TOML: {cause}") }
}

/// Fills `fields` from `table`, which may hold no other keys but those already `known`.
fn read_table(
    table: &DeTable<'_>,
    fields: Vec<Field<'_>>,
    mut known: Vec<&'static str>,
) -> Result<(), Fault> {
    let mut given: Vec<_> =
        table.iter().map(|(key, it)| (spelling(key.get_ref()), key, it)).collect();
    given.sort_by_key(|(_, key, _)| key.span().start);
    let find = |key: &str| given.iter().find(|(spelt, ..)| spelt == key).map(|&(.., value)| value);
    fill(fields, &find, &mut known)?;
    for (nth, (spelt, key, _)) in given.iter().enumerate() {
        let message = if !known.contains(&spelt.as_str()) {
            format!("there is no key `{}` here; {}", clipped(key.get_ref()), remedy(spelt, known))
        } else if given[..nth].iter().any(|(earlier, ..)| earlier == spelt) {
            format!("`{spelt}` is given twice; keep one")
        } else {
            continue;
        };
        return Err(Fault { span: key.span(), message });
    }
    Ok(())
}

fn fill<'a>(
    fields: Vec<Field<'_>>,
    find: &dyn Fn(&str) -> Option<&'a Spanned<DeValue<'a>>>,
    known: &mut Vec<&'static str>,
) -> Result<(), Fault> {
    for Field { key, mut value, .. } in fields {
        if let Value::Inline(record) = value {
            fill(record.fields(), find, known)?;
            continue;
        }
        known.push(key);
        if let Some(given) = find(key) {
            Entry { key, value: given }.read_into(&mut value)?;
        }
        if let Value::Choice(choice) = value {
            fill(choice.parameters(), find, known)?;
        }
    }
    Ok(())
}

/// A value in the text, and the key that it was given for.
#[derive(Clone, Copy)]
struct Entry<'a> {
    key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    fn read_into(self, value: &mut Value<'_>) -> Result<(), Fault> {
        match value {
            Value::Flag(flag) => {
                **flag =
                    self.value.get_ref().as_bool().ok_or_else(|| self.wrong("true or false"))?;
            }
            Value::Count(count, _) => **count = self.count()?,
            Value::Number(number, _) => **number = self.number()? as f32,
            Value::Pair(pair) => {
                **pair = self.numbers(&[1, 2], "a number, or [across, up]")?.truncate()
            }
            Value::Vector(vector, quantity) => **vector = self.vector(*quantity)?,
            Value::Channel(channel, quantity) => **channel = Some(self.vector(*quantity)?),
            Value::Points(points) => {
                **points = self.each(|it| it.numbers(&[2, 3], "a list of [x, y] or [x, y, z]"))?;
            }
            Value::Colour(colour) => **colour = self.colour()?,
            Value::Gradient(stops) => **stops = self.each(Self::colour)?,
            Value::Text(text) => **text = self.string()?.replace("\r\n", "\n"),
            Value::Name(name) | Value::Link(name, _) | Value::OptionalLink(name, _) => {
                **name = self.string()?;
            }
            Value::Links(names, _) => **names = self.each(Self::string)?,
            Value::Choice(choice) => {
                let word = spelling(clipped(&self.string()?));
                if !choice.variants().contains(&word.as_str()) {
                    let remedy = remedy(&word, choice.variants().iter().copied());
                    return Err(self.fault(format!("there is no {} `{word}`; {remedy}", self.key)));
                }
                choice.select(&word);
            }
            Value::Inline(record) | Value::Table(record) => self.record(*record)?,
            Value::List(list, most) => {
                if let Some(extra) = self.items().nth(*most) {
                    return Err(
                        extra.fault(format!("`{}` may have at most {most} entries", self.key))
                    );
                }
                self.items().try_for_each(|item| item.record(list.add()))?;
            }
        }
        Ok(())
    }

    fn fault(self, message: String) -> Fault {
        Fault { span: self.value.span(), message }
    }

    fn wrong(self, expected: &str) -> Fault {
        self.fault(format!("`{}` must be {expected}", self.key))
    }

    /// The entries of a list. Anything else stands for a list of one.
    fn items(self) -> impl Iterator<Item = Self> {
        let values = match self.value.get_ref() {
            DeValue::Array(array) => &array[..],
            _ => std::slice::from_ref(self.value),
        };
        values.iter().map(move |value| Self { value, ..self })
    }

    fn each<T>(self, read: impl Fn(Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.items().map(read).collect()
    }

    fn record(self, record: &mut dyn Record) -> Result<(), Fault> {
        match self.value.get_ref() {
            DeValue::Table(table) => read_table(table, record.fields(), Vec::new()),
            _ => Err(self.wrong("written with tables, as in `{ key = value }`")),
        }
    }

    fn string(self) -> Result<String, Fault> {
        let text = self.value.get_ref().as_str();
        text.map(str::to_owned).ok_or_else(|| self.wrong("text in quotes"))
    }

    fn colour(self) -> Result<Colour, Fault> {
        let colour = self.value.get_ref().as_str().and_then(Colour::parse);
        colour.ok_or_else(|| self.wrong("a colour in quotes, such as \"#ff8800\""))
    }

    fn number(self) -> Result<f64, Fault> {
        let number = match self.value.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(whole) => {
                i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            _ => None,
        };
        number.ok_or_else(|| self.wrong("a number, without quotes"))
    }

    fn count(self) -> Result<u32, Fault> {
        let number = self.number()?;
        let whole = number as u32;
        (f64::from(whole) == number)
            .then_some(whole)
            .ok_or_else(|| self.wrong("a whole number from 0 to 4294967295"))
    }

    fn vector(self, quantity: Quantity) -> Result<Vec3, Fault> {
        match quantity {
            Quantity::Factor => self.numbers(&[1, 3], "a number, or [x, y, z]"),
            Quantity::Length | Quantity::Angle => self.numbers(&[3], "[x, y, z]"),
        }
    }

    /// One of `lengths` numbers. One alone stands for all three, and two leave z at 0.
    fn numbers(self, lengths: &[usize], expected: &str) -> Result<Vec3, Fault> {
        if !lengths.contains(&self.items().count()) {
            return Err(self.wrong(expected));
        }
        let numbers = self.each(|item| Ok(item.number()? as f32))?;
        Ok(match numbers[..] {
            [all] => Vec3::splat(all),
            [x, y] => Vec3::new(x, y, 0.0),
            _ => Vec3::from_slice(&numbers),
        })
    }
}
