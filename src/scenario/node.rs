//! A scenario as a tree that remembers where each value stands. Expressions stay unevaluated.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::Source;
use crate::error::{Error, Place, Result};
use crate::expr::{Expr, parse_number};
use crate::math::Q;

#[derive(Debug)]
pub enum Kind {
    Flag(bool),
    Number(Q),
    /// Parsed as an expression when first used as one.
    Text(String, OnceLock<Result<Expr>>),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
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
        let table = DeTable::parse(&source.text).map_err(|error| syntax_error(source, &error))?;
        Self::convert(source, "".into(), &Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    pub fn text(text: &str, path: Arc<str>, source: &Arc<Source>, span: Range<usize>) -> Self {
        Self { kind: Kind::Text(text.to_owned(), OnceLock::new()), path, source: source.clone(), span }
    }

    fn convert(source: &Arc<Source>, path: Arc<str>, value: &Spanned<DeValue>) -> Result<Self> {
        let here = |error: Error| error.at(|| source.place(value.span()));
        let kind = match value.get_ref() {
            DeValue::Boolean(flag) => Kind::Flag(*flag),
            DeValue::String(text) => Kind::Text(text.to_string(), OnceLock::new()),
            DeValue::Integer(integer) if integer.radix() == 10 => {
                Kind::Number(parse_number(integer.as_str()).map_err(here)?)
            }
            DeValue::Integer(integer) => Kind::Number(
                u64::from_str_radix(integer.as_str(), integer.radix())
                    .map_err(|_| here(Error::limit("this integer", "64 bits").help("write it in decimal")))?
                    .into(),
            ),
            DeValue::Float(float) if float.as_str().ends_with(['n', 'f']) => {
                return Err(here(
                    Error::input(format!("`{path}` must be finite, not {}", float.as_str()))
                        .help("write a number"),
                ));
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
                    entries.push(Entry { key: key.get_ref().to_string(), key_span: key.span(), value });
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

    pub fn entries(&self) -> &[Entry] {
        match &self.kind {
            Kind::Table(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.value)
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
            .get_or_init(|| Expr::parse(text))
            .as_ref()
            .map(Some)
            .map_err(|error| self.locate(error.clone()))
    }

    pub fn mismatch(&self, wanted: &str) -> Error {
        let found = match self.kind {
            Kind::Flag(_) => "true or false",
            Kind::Number(_) => "a number",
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

fn syntax_error(source: &Source, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or(0..0);
    let rest = &source.text[source.text.floor_char_boundary(span.start)..];
    let error = if error.message().contains("recurs") {
        Error::limit("the nesting of this value", "80 levels")
    } else {
        Error::input(format!("this is not valid TOML: {}", error.message().trim())).help(match error.message() {
            _ if rest.starts_with(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']) => "use straight quotes: \"...\"",
            _ if rest.chars().take(2).any(|c| c == '\u{a0}') => "replace the non-breaking space by an ordinary one",
            message if message.contains("unicode") || message.contains("escape") => "write a path with `/`, or put it in 'single quotes'",
            message if message.contains("duplicate") => "give each key and each table once",
            _ => "names and expressions go in quotes, as in \"Hawk\" and \"1/3\"; decimals have a point, as in 0.5",
        })
    };
    error.at(|| source.place(span))
}
