//! What a scene's objects would take in the two layouts of BoyC's article on a.D.D.i.c.t.
//! ("Behind the magic"), as a yardstick for the packed form.
//!
//! The article gives the sizes of matrices, headers and object numbers. Where it is silent, the
//! second layout is given the smallest whole number of bytes that would do.

use crate::model::Scene;
use crate::schema::{Field, Kind, Record, Value};

/// Bytes for all of a scene's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArticleSizes {
    /// The first layout: a 64-byte matrix and every field, with four bytes to a number.
    pub first: usize,
    /// The second: a four-byte header, a 36-byte matrix, three bytes to a float and no defaults.
    pub optimised: usize,
}

impl Scene {
    /// The size of the objects in the article's layouts.
    pub fn article_sizes(&self) -> ArticleSizes {
        let first = Layout { header: 1, matrix: 64, float: 4, count: 4, keeps_defaults: true };
        let second = Layout { header: 4, matrix: 36, float: 3, count: 1, keeps_defaults: false };
        let [first, optimised] = [first, second].map(|layout| {
            let objects = self.objects.iter().cloned();
            objects.map(|mut object| layout.header + layout.size(object.fields())).sum()
        });
        ArticleSizes { first, optimised }
    }
}

struct Layout {
    /// The header holds the kind of primitive and, in the second layout, the flags.
    header: usize,
    matrix: usize,
    float: usize,
    count: usize,
    keeps_defaults: bool,
}

impl Layout {
    fn size(&self, fields: Vec<Field<'_>>) -> usize {
        const OBJECT_NUMBER: usize = 2;
        let stored = fields.into_iter().filter(|field| self.keeps_defaults || !field.is_default);
        let size = |field: Field<'_>| match field.value {
            Value::Name(_) => 0,
            Value::Flag(_) => usize::from(self.keeps_defaults),
            Value::Count(..) => self.count,
            Value::Number(..) => self.float,
            Value::Pair(_) => 2 * self.float,
            Value::Vector(..) | Value::Channel(..) => 3 * self.float,
            Value::Points(points) => 1 + points.len() * 3 * self.float,
            Value::Colour(_) => 3,
            Value::Gradient(stops) => 1 + 3 * stops.len(),
            Value::Text(text) => 1 + text.len(),
            Value::Link(_, Kind::Object) | Value::OptionalLink(_, Kind::Object) => OBJECT_NUMBER,
            Value::Link(..) | Value::OptionalLink(..) => self.count,
            Value::Links(names, _) => (1 + names.len()) * OBJECT_NUMBER,
            Value::Choice(choice) => self.size(choice.parameters()),
            Value::Inline(_) => self.matrix,
            Value::Table(record) => 1 + self.size(record.fields()),
            Value::List(list, _) => {
                1 + list.items().into_iter().map(|item| 1 + self.size(item.fields())).sum::<usize>()
            }
        };
        stored.map(size).sum()
    }
}
