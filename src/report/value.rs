//! The tree of results behind `report.json`, `[expect]` and the columns of a sweep.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::math::{Matrix, Q, Real};

pub type Key = Cow<'static, str>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Flag(bool),
    Integer(i128),
    Exact(Q),
    /// Always finite.
    Float(f64),
    Text(String),
    /// Text that `[expect]` compares by its meaning, and not by its spelling.
    Algebra(Meaning, String),
    List(Vec<Value>),
    /// A list whose order carries no meaning, such as one of equilibria.
    Set(Vec<Value>),
    /// A list with an item for each of these names, usually the strategies.
    Vector(Arc<[String]>, Vec<Value>),
    Record(Vec<(Key, Value)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// An expression in the parameters.
    Formula,
    /// A comparison of two such expressions.
    Condition,
}

/// `record! { "key" => value, ... }`, for anything that converts to a [`Value`].
macro_rules! record {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::report::Value::Record(vec![$(($key.into(), $crate::report::Value::from($value))),*])
    };
}
pub(crate) use record;

impl Value {
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub fn set(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Set(items.into_iter().map(Into::into).collect())
    }

    pub fn vector(names: &Arc<[String]>, items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Vector(names.clone(), items.into_iter().map(Into::into).collect())
    }

    pub fn matrix(rows: &Arc<[String]>, columns: &Arc<[String]>, entries: &Matrix<Q>) -> Self {
        Self::vector(rows, entries.each_row().map(|row| Self::vector(columns, row)))
    }

    pub fn formula(text: impl Into<String>) -> Self {
        Self::Algebra(Meaning::Formula, text.into())
    }

    pub fn condition(text: impl Into<String>) -> Self {
        Self::Algebra(Meaning::Condition, text.into())
    }

    /// Adds a key to a record.
    pub fn put(&mut self, key: impl Into<Key>, value: impl Into<Self>) {
        if let Self::Record(entries) = self {
            entries.push((key.into(), value.into()));
        }
    }

    /// Sets a key of a record, which may have it already.
    pub fn replace(&mut self, key: &'static str, value: impl Into<Self>) {
        if let Self::Record(entries) = self {
            entries.retain(|entry| entry.0 != key);
        }
        self.put(key, value);
    }

    /// Adds the keys of another record.
    pub fn merge(&mut self, other: Self) {
        if let (Self::Record(entries), Self::Record(more)) = (self, other) {
            entries.extend(more);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Record(entries) => entries.iter().find(|(name, _)| name == key).map(|(_, value)| value),
            Self::Vector(names, items) => items.get(names.iter().position(|name| name == key)?),
            _ => None,
        }
    }

    pub fn keys(&self) -> Vec<&str> {
        match self {
            Self::Record(entries) => entries.iter().map(|(name, _)| &**name).collect(),
            Self::Vector(names, _) => names.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Set(items) | Self::Vector(_, items) => Some(items),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn float(&self) -> Option<f64> {
        match self {
            Self::Integer(value) => Some(*value as f64),
            Self::Exact(value) => Some(value.float()),
            Self::Float(value) => Some(*value),
            _ => None,
        }
    }
}

/// JSON has no infinite numbers, so an exact result that is infinite is one of these words.
pub fn infinity(is_negative: bool) -> Value {
    Value::from(if is_negative { "-inf" } else { "inf" })
}

pub fn is_infinity(value: &Value) -> bool {
    *value == infinity(true) || *value == infinity(false)
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Flag(value) => serializer.serialize_bool(*value),
            Self::Integer(value) => serializer.serialize_i128(*value),
            Self::Exact(value) => match value.integer() {
                Some(integer) => serializer.serialize_str(itoa::Buffer::new().format(integer)),
                None => serializer.collect_str(value),
            },
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::Text(value) | Self::Algebra(_, value) => serializer.serialize_str(value),
            Self::List(items) | Self::Set(items) | Self::Vector(_, items) => serializer.collect_seq(items),
            Self::Record(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

macro_rules! conversions {
    ($($source:ty => |$value:ident| $converted:expr),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from($value: $source) -> Self {
                $converted
            }
        }
    )*};
}

conversions! {
    bool => |value| Self::Flag(value),
    u8 => |value| Self::Integer(value.into()),
    u32 => |value| Self::Integer(value.into()),
    i32 => |value| Self::Integer(value.into()),
    u64 => |value| Self::Integer(value.into()),
    usize => |value| Self::Integer(value as i128),
    Q => |value| Self::Exact(value),
    &Q => |value| Self::Exact(value.clone()),
    // Adding zero turns -0 into 0.
    f64 => |value| if value.is_finite() { Self::Float(value + 0.0) } else { Self::Null },
    &f64 => |value| Self::from(*value),
    String => |value| Self::Text(value),
    &String => |value| Self::Text(value.clone()),
    &str => |value| Self::Text(value.to_owned()),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
