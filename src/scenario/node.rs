//! A scenario as a tree that remembers where each value stands. Expressions stay unevaluated.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::Source;
use super::syntax;
use crate::error::{Error, Place, Result};
use crate::expr::{Expr, parse_number};
use crate::math::Q;

#[derive(Debug)]
pub enum Kind {
    Flag(bool),
    Number(Q),
    /// TOML's `inf` or `-inf`, which few keys take.
    Infinite {
        is_negative: bool,
    },
    /// Parsed as an expression when first used as one.
    Text(String, OnceLock<Box<Result<Expr>>>),
    List(Vec<Node>),
    /// The entries that were written come first, and then those that hold defaults.
    Table(Vec<Entry>),
}

impl Kind {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned(), OnceLock::new())
    }
}

/// Whether a word without its sign is one of the ways to write infinity.
pub fn names_infinity(word: &str) -> bool {
    ["inf", "infinity", "∞"].iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn not_finite(path: &str, written: &str) -> Error {
    Error::input(format!("`{path}` must be finite, not {written}")).help("write a number")
}

#[derive(Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
    is_default: bool,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// The dotted key that holds it, for messages.
    pub path: Arc<str>,
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Node {
    pub fn parse_toml(source: &Arc<Source>) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| syntax::error(source, &error))?;
        Self::convert(source, "".into(), &Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    pub fn text(text: &str, path: Arc<str>, source: &Arc<Source>, span: Range<usize>) -> Self {
        Self { kind: Kind::text(text), path, source: source.clone(), span }
    }

    fn convert(source: &Arc<Source>, path: Arc<str>, value: &Spanned<DeValue>) -> Result<Self> {
        let here = |error: Error| error.at(|| source.place(value.span()));
        let kind = match value.get_ref() {
            DeValue::Boolean(flag) => Kind::Flag(*flag),
            DeValue::String(text) => Kind::text(text),
            DeValue::Integer(integer) if integer.radix() == 10 => {
                Kind::Number(parse_number(integer.as_str()).map_err(here)?)
            }
            DeValue::Integer(integer) => Kind::Number(
                u64::from_str_radix(integer.as_str(), integer.radix())
                    .map_err(|_| here(Error::limit("this integer", "64 bits").help("write it in decimal")))?
                    .into(),
            ),
            DeValue::Float(float) if float.as_str().ends_with("inf") => {
                Kind::Infinite { is_negative: float.as_str().starts_with('-') }
            }
            DeValue::Float(float) if float.as_str().ends_with("nan") => {
                return Err(here(not_finite(&path, float.as_str())));
            }
            DeValue::Float(float) => Kind::Number(parse_number(float.as_str()).map_err(here)?),
            DeValue::Datetime(_) => {
                return Err(here(
                    Error::input(format!("`{path}` cannot be a date or a time")).help("put it in quotes"),
                ));
            }
            DeValue::Array(items) => Kind::List(
                items.iter().map(|item| Self::convert(source, path.clone(), item)).collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for (key, item) in table {
                    let inner =
                        if path.is_empty() { key.to_string() } else { format!("{path}.{}", key.get_ref()) };
                    let value = Self::convert(source, crate::error::shorten(&inner, 100).into(), item)?;
                    entries.push(Entry {
                        key: key.get_ref().to_string(),
                        key_span: key.span(),
                        value,
                        is_default: false,
                    });
                }
                Kind::Table(entries)
            }
        };
        Ok(Self { kind, path, source: source.clone(), span: value.span() })
    }

    pub fn place(&self) -> Place {
        self.source.place(self.span.clone())
    }

    pub fn locate(&self, error: Error) -> Error {
        error.at(|| self.place())
    }

    /// For each comma of a list, whether it stands directly between two whole numbers, as a decimal comma would.
    pub fn commas_between_digits(&self) -> Vec<bool> {
        let Kind::List(items) = &self.kind else { return Vec::new() };
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let written = |item: &Self| &self.source.text[item.span.clone()];
        let is_joined = |pair: &[Self]| {
            pair[0].span.end + 1 == pair[1].span.start
                && is_digits(written(&pair[0]).trim_start_matches('-'))
                && is_digits(written(&pair[1]))
        };
        items.windows(2).map(is_joined).collect()
    }

    /// The entries that were written.
    pub fn entries(&self) -> &[Entry] {
        match &self.kind {
            Kind::Table(entries) => &entries[..entries.partition_point(|entry| !entry.is_default)],
            _ => &[],
        }
    }

    /// A value of our own, which has the place of this node.
    pub fn child(&self, key: &str, kind: Kind) -> Self {
        let path = if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) };
        Self { kind, path: path.into(), source: self.source.clone(), span: self.span.clone() }
    }

    pub fn add_default(&mut self, key: &str, kind: Kind) {
        let value = self.child(key, kind);
        if let Kind::Table(entries) = &mut self.kind {
            entries.push(Entry {
                key: key.to_owned(),
                key_span: value.span.clone(),
                value,
                is_default: true,
            });
        }
    }

    /// The value of `key`, or else its default.
    pub fn setting(&self, key: &str) -> Option<&Self> {
        let Kind::Table(entries) = &self.kind else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text, _) => Some(text),
            _ => None,
        }
    }

    /// The expression in a string; `None` for any other kind of value.
    pub fn expression(&self) -> Result<Option<&Expr>> {
        let Kind::Text(text, parsed) = &self.kind else { return Ok(None) };
        parsed
            .get_or_init(|| Box::new(Expr::parse(text)))
            .as_ref()
            .as_ref()
            .map(Some)
            .map_err(|error| self.locate(error.clone()))
    }

    pub fn mismatch(&self, wanted: &str) -> Error {
        let found = match self.kind {
            Kind::Flag(_) => "true or false",
            Kind::Number(_) => "a number",
            Kind::Infinite { is_negative } => {
                return self.locate(not_finite(&self.path, if is_negative { "-inf" } else { "inf" }));
            }
            Kind::Text(..) => "a string",
            Kind::List(_) => "a list",
            Kind::Table(_) => "a table",
        };
        self.locate(Error::input(format!("`{}` has {found} where it needs {wanted}", self.path)))
    }
}

impl Entry {
    pub fn locate(&self, error: Error) -> Error {
        error.at(|| self.value.source.place(self.key_span.clone()))
    }
}
