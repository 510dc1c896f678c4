//! The keys of a scenario as a JSON Schema, with which editors complete and check them.

use serde_json::{Map, Value, json};

use super::keys::KEYS;
use crate::scenario::schema::{Literal, Shape};

fn literal(value: Literal) -> Value {
    match value {
        Literal::Integer(integer) => integer.into(),
        Literal::Integers(all) => all.into(),
        Literal::Decimal(digits) => digits.parse().unwrap_or_default(),
        Literal::Flag(flag) => flag.into(),
        Literal::Word(word) => word.into(),
    }
}

fn describe(shape: &Shape) -> Value {
    match shape {
        Shape::Number | Shape::Count | Shape::Name => json!({ "type": ["number", "string"] }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Choice(choices) => json!({ "enum": choices }),
        Shape::List(item) => json!({ "type": "array", "items": describe(item) }),
        Shape::Map(value) => json!({ "type": "object", "additionalProperties": describe(value) }),
        Shape::Either(shapes) => json!({ "anyOf": shapes.iter().map(describe).collect::<Vec<_>>() }),
        Shape::Anything => json!({}),
        Shape::Table(keys) => {
            let mut properties = Map::new();
            for key in *keys {
                let mut property = describe(&key.shape);
                property["description"] = key.help().into();
                if let Some(default) = key.default {
                    property["default"] = literal(default);
                }
                properties.insert(key.name.to_owned(), property);
            }
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
    }
}

pub fn text() -> String {
    let mut schema = describe(&Shape::Table(&KEYS));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "egtlab scenario".into();
    format!("{schema:#}\n")
}
