//! Reads back the JSON that egtlab wrote.

use std::fmt;

use dashu_int::{IBig, UBig};
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{FORMAT, Value, is_infinity, labels, newer_format};
use crate::error::{Error, Result};
use crate::math::Q;

#[derive(Deserialize)]
struct Stamp {
    format: u64,
}

fn damaged(what: &str, cause: impl fmt::Display) -> Error {
    Error::input(format!("{what} is damaged: {cause}")).help("make it afresh")
}

/// Looks at the `format` before anything else.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    let Stamp { format } = serde_json::from_slice(bytes).map_err(|cause| damaged(what, cause))?;
    if format > FORMAT.into() {
        return Err(newer_format(what, format));
    }
    serde_json::from_slice(bytes).map_err(|cause| damaged(what, cause))
}

/// The values of a `report.json`. Under the `exact` paths, which have no list positions, a string is a fraction.
pub fn parse_report(bytes: &[u8], what: &str, exact: &[String]) -> Result<Value> {
    let mut data: Value = parse(bytes, what)?;
    if !matches!(data.get("complete"), Some(Value::Flag(_))) {
        return Err(damaged(what, "it has no key `complete`"));
    }
    restore_exact(&mut data, "", exact, false)
        .map_err(|key| damaged(what, format!("`{key}` holds something other than a fraction")))?;
    labels::restore(&mut data);
    Ok(data)
}

fn fraction(text: &str) -> Option<Q> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let denominator = denominator.parse::<UBig>().ok().filter(|denominator| !denominator.is_zero())?;
    Some(Q::from_parts(numerator.parse::<IBig>().ok()?, denominator))
}

/// Fails with the key of a string that should be a fraction.
fn restore_exact(value: &mut Value, path: &str, exact: &[String], is_exact: bool) -> Result<(), String> {
    match value {
        _ if is_infinity(value) => {}
        Value::Text(text) if is_exact => *value = Value::Exact(fraction(text).ok_or(path)?),
        Value::List(items) => {
            items.iter_mut().try_for_each(|item| restore_exact(item, path, exact, is_exact))?
        }
        Value::Record(entries) => {
            for (key, item) in entries {
                let inner = if path.is_empty() { key.to_string() } else { format!("{path}.{key}") };
                restore_exact(item, &inner, exact, is_exact || exact.contains(&inner))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Keeps the order of keys, and takes every string for text.
struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value of a report")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(Value::Integer(integer.into()))
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        Ok(float.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Record)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}
