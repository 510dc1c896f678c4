//! Which keys a scenario may hold.

use super::node::{Kind, Node};
use crate::error::{Error, Result};

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

pub const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

pub enum Shape {
    /// A number, or an expression in a string.
    Number,
    Text,
    /// A string, or a number that stands for its digits.
    Name,
    Flag,
    Choice(&'static [&'static str]),
    List(&'static Shape),
    Table(&'static [Key]),
    /// A table whose keys the user chooses.
    Map(&'static Shape),
    Either(&'static [Shape]),
    Anything,
}

pub const NAMES: Shape = Shape::List(&Shape::Text);
pub const NUMBERS: Shape = Shape::List(&Shape::Number);
pub const MATRIX: Shape = Shape::List(&NUMBERS);

impl Shape {
    fn admits(&self, kind: &Kind) -> bool {
        match (self, kind) {
            (Self::Either(shapes), _) => shapes.iter().any(|shape| shape.admits(kind)),
            (Self::Anything, _)
            | (Self::Number | Self::Name, Kind::Number(_))
            | (Self::Number | Self::Text | Self::Name | Self::Choice(_), Kind::Text(..))
            | (Self::Flag, Kind::Flag(_))
            | (Self::List(_), Kind::List(_))
            | (Self::Table(_) | Self::Map(_), Kind::Table(_)) => true,
            _ => false,
        }
    }

    fn wanted(&self) -> String {
        match self {
            Self::Number => "a number or a quoted expression".into(),
            Self::Text | Self::Name | Self::Choice(_) | Self::Anything => "a string in quotes".into(),
            Self::Flag => "true or false".into(),
            Self::List(Self::Table(_)) => {
                "a list of tables, each under a header in [[double brackets]]".into()
            }
            Self::List(_) => "a list in [brackets]".into(),
            Self::Table(_) | Self::Map(_) => "a table".into(),
            Self::Either(shapes) => shapes.iter().map(Self::wanted).collect::<Vec<_>>().join(", or "),
        }
    }

    /// Refuses unknown keys and values of the wrong kind, whatever the parameters may be.
    pub fn check(&self, node: &Node, top: &[Key], about: &str) -> Result<()> {
        if !self.admits(&node.kind) {
            return Err(node.mismatch(&self.wanted()).help(about));
        }
        match (self, &node.kind) {
            (Self::Either(shapes), kind) => shapes
                .iter()
                .find(|shape| shape.admits(kind))
                .map_or(Ok(()), |shape| shape.check(node, top, about)),
            (Self::Number, _) => node.expression().map(drop),
            (Self::Choice(choices), Kind::Text(text, _)) if !choices.contains(&text.as_str()) => {
                Err(node.locate(Error::unknown(&format!("value of `{}`:", node.path), text, *choices)))
            }
            (Self::List(shape), Kind::List(items)) => {
                items.iter().try_for_each(|item| shape.check(item, top, about))
            }
            (Self::Map(shape), _) => {
                node.entries().iter().try_for_each(|entry| shape.check(&entry.value, top, about))
            }
            (Self::Table(keys), _) => {
                node.entries().iter().try_for_each(|entry| match keys.iter().find(|k| k.name == entry.key) {
                    Some(key) => key.shape.check(&entry.value, top, key.about),
                    None => Err(entry.locate(unknown_key(&entry.key, keys, top))),
                })
            }
            _ => Ok(()),
        }
    }
}

fn unknown_key(name: &str, keys: &[Key], top: &[Key]) -> Error {
    let error = Error::unknown("key", name, keys.iter().map(|key| key.name));
    let holds_it =
        |table: &&Key| matches!(table.shape, Shape::Table(inner) if inner.iter().any(|key| key.name == name));
    let homes: Vec<String> = top.iter().filter(holds_it).map(|table| format!("[{}]", table.name)).collect();
    if top.iter().any(|key| key.name == name) {
        error.help("it belongs at the top level, above the first [table] header")
    } else if homes.is_empty() {
        error
    } else {
        error.also(&format!("`{name}` is a key of {}", homes.join(" and ")))
    }
}
