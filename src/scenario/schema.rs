//! Which keys a scenario may hold.

use std::fmt;

use super::node::{Entry, Kind, Node};
use crate::error::{Error, Result, near_miss, shorten};
use crate::expr::{Expr, is_name, parse_number};
use crate::slips::PAIR_CURE;

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    /// A default that depends on other keys is not here; `about` describes it.
    pub default: Option<Literal>,
    pub lists: Lists,
}

pub const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, default: None, lists: Lists::OnePerStrategy }
}

impl Key {
    /// The reader gets this with [`Field::setting`](super::field::Field::setting), and the help says it.
    pub const fn or(self, default: Literal) -> Self {
        Self { default: Some(default), ..self }
    }

    pub const fn with_long_lists(self) -> Self {
        Self { lists: Lists::AnyLength, ..self }
    }

    pub fn help(&self) -> String {
        match self.default {
            Some(default) => format!("{}; {default} by default", self.about),
            None => self.about.to_owned(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Literal {
    Integer(u64),
    Integers(&'static [u64]),
    /// The digits of an exact number, such as `1e-10`.
    Decimal(&'static str),
    Flag(bool),
    Word(&'static str),
}

impl Literal {
    /// The value of `key` in a `table` that leaves it out.
    fn kind(self, table: &Node, key: &str) -> Result<Kind> {
        Ok(match self {
            Self::Integer(integer) => Kind::Number(integer.into()),
            Self::Integers(all) => Kind::List(
                all.iter().map(|&integer| table.child(key, Kind::Number(integer.into()))).collect(),
            ),
            Self::Decimal(digits) => Kind::Number(parse_number(digits)?),
            Self::Flag(flag) => Kind::Flag(flag),
            Self::Word(word) => Kind::text(word),
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Integers(all) => write!(f, "{all:?}"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Decimal(text) | Self::Word(text) => text.fmt(f),
        }
    }
}

/// How long the lists under a key may be, so that a huge scenario can be refused before it is parsed.
#[derive(Clone, Copy, PartialEq)]
pub enum Lists {
    OnePerStrategy,
    /// Any number of lists, each with one item for each strategy.
    AnyNumberOfVectors,
    AnyLength,
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// A number, or an expression in a string.
    Number,
    /// The same, with a value that must be whole.
    Count,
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
pub const COUNTS: Shape = Shape::List(&Shape::Count);
pub const MATRIX: Shape = Shape::List(&NUMBERS);

impl Shape {
    fn admits(&self, kind: &Kind) -> bool {
        match (self, kind) {
            (Self::Either(shapes), _) => shapes.iter().any(|shape| shape.admits(kind)),
            (Self::Anything, _)
            | (Self::Number | Self::Count | Self::Name, Kind::Number(_))
            | (Self::Number | Self::Count | Self::Text | Self::Name | Self::Choice(_), Kind::Text(..))
            | (Self::Flag, Kind::Flag(_))
            | (Self::List(_), Kind::List(_))
            | (Self::Table(_) | Self::Map(_), Kind::Table(_)) => true,
            _ => false,
        }
    }

    fn wanted(&self) -> String {
        match self {
            Self::Number | Self::Count => "a number or a quoted expression".into(),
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

    /// The cure for a value of the wrong kind, where the slip behind it is plain.
    fn cure(&self, node: &Node, top: &[Key]) -> Option<String> {
        if let Some(name) = node.path.strip_prefix("parameters.").or(node.path.strip_prefix("sweep.grid.")) {
            let homes = homes(name, top);
            return (!homes.is_empty()).then(|| header_cure(name, &homes));
        }
        if &*node.path == "game.payoff" && matches!(node.kind, Kind::List(_)) {
            return Some("did you mean `payoffs`?".to_owned());
        }
        let is_pair = matches!((self, &node.kind), (Self::Number, Kind::List(items)) if items.len() == 2);
        (is_pair && &*node.path == "game.payoffs")
            .then(|| format!("if these are pairs of payoffs, {PAIR_CURE}"))
    }

    /// Refuses unknown keys and values of the wrong kind, whatever the parameters may be.
    pub fn check(&self, node: &Node, top: &[Key], about: &str) -> Result<()> {
        if !self.admits(&node.kind) {
            return Err(node.mismatch(&self.wanted()).help(self.cure(node, top).as_deref().unwrap_or(about)));
        }
        match (self, &node.kind) {
            (Self::Either(shapes), kind) => shapes
                .iter()
                .find(|shape| shape.admits(kind))
                .map_or(Ok(()), |shape| shape.check(node, top, about)),
            (Self::Number | Self::Count, _) => node.expression().map(drop),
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
                    Some(key) => key.shape.check(&entry.value, top, &key.help()),
                    None => Err(stray_entry(entry, keys, top)),
                })
            }
            _ => Ok(()),
        }
    }

    /// The values in and under `node` that must be whole numbers.
    pub fn counts<'a>(&self, node: &'a Node) -> Vec<&'a Node> {
        match (self, &node.kind) {
            (Self::Count, _) => vec![node],
            (Self::Either(shapes), _) => shapes.iter().flat_map(|shape| shape.counts(node)).collect(),
            (Self::List(shape), Kind::List(items)) => {
                items.iter().flat_map(|item| shape.counts(item)).collect()
            }
            (Self::Table(keys), _) => {
                keys.iter().filter_map(|key| Some(key.shape.counts(node.get(key.name)?))).flatten().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Gives each table in a checked `node` the defaults of its keys.
    pub fn add_defaults(&self, node: &mut Node) -> Result<()> {
        match (self, &mut node.kind) {
            (Self::Either(shapes), kind) => {
                if let Some(shape) = shapes.iter().find(|shape| shape.admits(kind)) {
                    shape.add_defaults(node)?;
                }
            }
            (Self::List(shape @ (Self::Table(_) | Self::Either(_))), Kind::List(items)) => {
                for item in items {
                    shape.add_defaults(item)?;
                }
            }
            (Self::Table(keys), Kind::Table(entries)) => {
                for entry in entries {
                    if let Some(key) = keys.iter().find(|key| key.name == entry.key) {
                        key.shape.add_defaults(&mut entry.value)?;
                    }
                }
                for key in *keys {
                    if let Some(default) = key.default {
                        node.add_default(key.name, default.kind(node, key.name)?);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The headers of the tables that have this key.
pub fn homes(name: &str, top: &[Key]) -> Vec<String> {
    let holds_it =
        |table: &&Key| matches!(table.shape, Shape::Table(inner) if inner.iter().any(|key| key.name == name));
    top.iter().filter(holds_it).map(|table| format!("[{}]", table.name)).collect()
}

pub fn header_cure(name: &str, homes: &[String]) -> String {
    format!("`{name}` is a key of {}, so it goes below that header", homes.join(" or "))
}

pub fn unknown_key(name: &str, keys: &[Key], top: &[Key]) -> Error {
    let error = Error::unknown("key", name, keys.iter().map(|key| key.name));
    let homes = homes(name, top);
    let is_misspelt =
        keys.iter().any(|key| strsim::damerau_levenshtein(key.name, &shorten(name, 60).to_lowercase()) <= 1);
    if top.iter().any(|key| key.name == name) {
        error.help("it belongs at the top level, above the first [table] header")
    } else if homes.is_empty() {
        error
    } else if is_misspelt {
        error.also(&header_cure(name, &homes))
    } else {
        error.help(header_cure(name, &homes))
    }
}

/// A key with no home that holds a number is probably a parameter without its header.
fn stray_entry(entry: &Entry, keys: &[Key], top: &[Key]) -> Error {
    let (name, error) = (&entry.key, unknown_key(&entry.key, keys, top));
    let is_number = matches!(entry.value.kind, Kind::Number(_))
        || entry.value.expression().is_ok_and(|expr| expr.is_some_and(|expr| !matches!(expr, Expr::Name(_))));
    let is_known = |key: &Key| key.name == name;
    if keys.iter().any(|key| key.name == "count") && ["step", "by"].contains(&name.as_str()) {
        return entry
            .locate(error.help("give the number of values instead, as in { from = 0, to = 1, count = 11 }"));
    }
    let cure = "if it is a parameter, it goes below the header [parameters]";
    entry.locate(
        if !is_number || !is_name(name) || top.iter().any(is_known) || !homes(name, top).is_empty() {
            error
        } else if near_miss(name, keys.iter().map(|key| key.name)).is_none() {
            error.help(cure)
        } else if entry.value.path.contains('.') {
            error
        } else {
            error.also(cure)
        },
    )
}
