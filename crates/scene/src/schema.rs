//! What the model says about itself: each record lists its fields, with their ranges.
//!
//! A field is declared once, in [`crate::model`]. Both file formats, the checks, the rebuild
//! cache and an editor's panels walk these lists, so none of them can disagree with another.
//! The order of fields and of variants is part of the packed format.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use crate::limits;
use crate::model::Colour;

/// A part of the model that is made of named fields.
pub trait Record {
    /// The fields, in file order.
    fn fields(&mut self) -> Vec<Field<'_>>;
}

/// One field of a [`Record`].
pub struct Field<'a> {
    /// Its key in a text file.
    pub key: &'static str,
    /// What it means, in a sentence or two.
    pub about: &'static str,
    /// Whether it holds its default, and so is left out of files.
    pub is_default: bool,
    /// Its value.
    pub value: Value<'a>,
}

/// A field's value, and what it may hold.
pub enum Value<'a> {
    /// On or off.
    Flag(&'a mut bool),
    /// A whole number.
    Count(&'a mut u32, RangeInclusive<u32>),
    /// A real number.
    Number(&'a mut f32, RangeInclusive<f32>),
    /// Two factors, across and down a texture.
    Pair(&'a mut Vec2),
    /// Three numbers, for x, y and z.
    Vector(&'a mut Vec3, Quantity),
    /// A channel that a key may leave alone.
    Channel(&'a mut Option<Vec3>, Quantity),
    /// The points of a curve.
    Points(&'a mut Vec<Vec3>),
    /// One colour.
    Colour(&'a mut Colour),
    /// The evenly spaced stops of a gradient.
    Gradient(&'a mut Vec<Colour>),
    /// Words for the viewer.
    Text(&'a mut String),
    /// The record's own name. The packed form leaves it out.
    Name(&'a mut String),
    /// The name of something else.
    Link(&'a mut String, Kind),
    /// The name of something else, or empty for none.
    OptionalLink(&'a mut String, Kind),
    /// The names of several things.
    Links(&'a mut Vec<String>, Kind),
    /// One of several variants, whose parameters are written beside it.
    Choice(&'a mut dyn Choice),
    /// A record whose fields are written as if they were this record's own.
    Inline(&'a mut dyn Record),
    /// A record in a table of its own.
    Table(&'a mut dyn Record),
    /// Records of one type, and how many there may be.
    List(&'a mut dyn List, usize),
}

/// What a vector measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// World units.
    Length,
    /// Degrees.
    Angle,
    /// Multipliers. One number in a file stands for all three.
    Factor,
}

impl Quantity {
    /// The range of every component of every vector, pair and point.
    pub const RANGE: RangeInclusive<f32> = -limits::NUMBER..=limits::NUMBER;

    /// The component that changes nothing.
    pub fn neutral(self) -> f32 {
        if self == Self::Factor { 1.0 } else { 0.0 }
    }
}

/// The things that have names, and so can be linked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An entry of [`crate::Scene::textures`].
    Texture,
    /// An entry of [`crate::Scene::materials`].
    Material,
    /// An entry of [`crate::Scene::objects`].
    Object,
}

impl Kind {
    /// Every kind, in the order of its discriminant.
    pub const ALL: [Self; 3] = [Self::Texture, Self::Material, Self::Object];

    /// The word for one of them.
    pub fn noun(self) -> &'static str {
        ["texture", "material", "object"][self as usize]
    }

    /// The key of the scene's list of them.
    pub fn key(self) -> &'static str {
        ["textures", "materials", "objects"][self as usize]
    }
}

/// An enum of the model.
pub trait Choice {
    /// The name of every variant.
    fn variants(&self) -> &'static [&'static str];
    /// The name of the present variant.
    fn variant(&self) -> &'static str;
    /// Becomes the named variant, with its default parameters. An unknown name changes nothing.
    fn select(&mut self, variant: &str);
    /// The fields of the present variant.
    fn parameters(&mut self) -> Vec<Field<'_>>;
}

/// A `Vec` of records, whatever their type.
pub trait List {
    /// The records.
    fn items(&mut self) -> Vec<&mut dyn Record>;
    /// Adds a default record at the end.
    fn add(&mut self) -> &mut dyn Record;
    /// Takes a record out.
    fn delete(&mut self, index: usize);
    /// Swaps two records.
    fn exchange(&mut self, a: usize, b: usize);
}

impl<T: Record + Default> List for Vec<T> {
    fn items(&mut self) -> Vec<&mut dyn Record> {
        self.iter_mut().map(|item| item as &mut dyn Record).collect()
    }

    fn add(&mut self) -> &mut dyn Record {
        self.push_mut(T::default())
    }

    fn delete(&mut self, index: usize) {
        self.remove(index);
    }

    fn exchange(&mut self, a: usize, b: usize) {
        self.swap(a, b);
    }
}

/// Calls `visit` on every name that `fields` link to, however deep.
pub fn for_each_link(fields: Vec<Field<'_>>, visit: &mut dyn FnMut(Kind, &mut String)) {
    for field in fields {
        match field.value {
            Value::Link(name, kind) => visit(kind, name),
            Value::OptionalLink(name, kind) if !name.is_empty() => visit(kind, name),
            Value::Links(names, kind) => names.iter_mut().for_each(|name| visit(kind, name)),
            Value::Choice(choice) => for_each_link(choice.parameters(), visit),
            Value::Inline(record) | Value::Table(record) => for_each_link(record.fields(), visit),
            Value::List(list, _) => {
                list.items().into_iter().for_each(|item| for_each_link(item.fields(), visit));
            }
            _ => {}
        }
    }
}

macro_rules! field {
    ($name:ident: $type:ty, [$($doc:literal)*], $default:expr, $kind:ident $(, $argument:expr)?) => {
        $crate::schema::Field {
            key: stringify!($name),
            about: concat!($($doc),*).trim_ascii(),
            is_default: <$type as PartialEq>::eq($name, &$default),
            value: $crate::schema::Value::$kind($name $(, $argument)?),
        }
    };
}

/// Declares a struct of the model. Each field is `name: Type = default => Value variant(range)`.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $record:ident {$(
        $(#[doc = $doc:literal])*
        $name:ident: $type:ty = $default:expr => $kind:ident $(($argument:expr))?,
    )*}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $record {$(
            $(#[doc = $doc])*
            pub $name: $type,
        )*}

        impl Default for $record {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        impl $crate::schema::Record for $record {
            fn fields(&mut self) -> Vec<$crate::schema::Field<'_>> {
                let Self { $($name),* } = self;
                vec![$($crate::schema::field!(
                    $name: $type, [$($doc)*], $default, $kind $(, $argument)?
                )),*]
            }
        }
    };
}

/// Declares an enum of the model. The first variant is the default; fields are as in `record!`.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $choice:ident {$(
        $(#[doc = $variant_doc:literal])*
        $variant:ident = $word:literal $({$(
            $(#[doc = $doc:literal])*
            $name:ident: $type:ty = $default:expr => $kind:ident $(($argument:expr))?,
        )*})?,
    )*}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $choice {$(
            $(#[doc = $variant_doc])*
            $variant $({$($(#[doc = $doc])* $name: $type,)*})?,
        )*}

        impl $choice {
            /// The name of every variant, as files spell it.
            pub const NAMES: &[&str] = &[$($word),*];

            /// What each of [`Self::NAMES`] is, in a sentence or two.
            pub const ABOUT: &[&str] = &[$(concat!($($variant_doc),*).trim_ascii()),*];

            /// The variant that files call `name`, with its default parameters.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($word => Some(Self::$variant $({$($name: $default),*})?),)*
                    _ => None,
                }
            }
        }

        impl Default for $choice {
            fn default() -> Self {
                Self::named(Self::NAMES[0]).expect("every name is a variant's")
            }
        }

        impl $crate::schema::Choice for $choice {
            fn variants(&self) -> &'static [&'static str] {
                Self::NAMES
            }

            fn variant(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $word,)*
                }
            }

            fn select(&mut self, variant: &str) {
                if let Some(selected) = Self::named(variant) {
                    *self = selected;
                }
            }

            fn parameters(&mut self) -> Vec<$crate::schema::Field<'_>> {
                match self {$(
                    Self::$variant $({$($name),*})? => vec![$($($crate::schema::field!(
                        $name: $type, [$($doc)*], $default, $kind $(, $argument)?
                    )),*)?],
                )*}
            }
        }

        impl $crate::schema::Record for $choice {
            fn fields(&mut self) -> Vec<$crate::schema::Field<'_>> {
                let value = $crate::schema::Value::Choice(self);
                let about = "Which kind it is.";
                vec![$crate::schema::Field { key: "kind", about, is_default: false, value }]
            }
        }
    };
}

pub(crate) use {choice, field, record};
