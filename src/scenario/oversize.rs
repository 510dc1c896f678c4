//! Refuses a huge scenario that is past a limit before its tree is built, which takes a hundred
//! times the memory of its text.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::field::MAX_STRATEGIES;
use super::node::Node;
use super::parameters::MAX_PARAMETERS;
use super::schema::{Key, Lists, Shape, unknown_key};
use super::source::Source;
use super::syntax::{self, MAX_NESTING};
use crate::error::{Error, Result};

/// A smaller text is left to the full checks, whose messages say more.
const LARGE_BYTES: usize = 1 << 20;

/// A list or an inline table that has begun.
struct Open {
    is_list: bool,
    commas: usize,
    /// How much of the path is its key.
    depth: usize,
    is_bounded: bool,
}

/// Refuses a path of keys that no scenario has, and says how long the lists at its end may be.
fn look_up(path: &[&str], top: &'static [Key]) -> Result<Lists> {
    let (mut shape, mut lists) = (&Shape::Table(top), Lists::OnePerStrategy);
    for name in path {
        while let Shape::List(inner) = shape {
            shape = inner;
        }
        shape = match shape {
            Shape::Table(keys) => {
                let key =
                    keys.iter().find(|key| key.name == *name).ok_or_else(|| unknown_key(name, keys, top))?;
                if key.lists != Lists::OnePerStrategy {
                    lists = key.lists;
                }
                &key.shape
            }
            Shape::Map(inner) => inner,
            _ => break,
        };
    }
    Ok(lists)
}

pub fn check(source: &Source, top: &'static [Key]) -> Result<()> {
    if source.text.len() < LARGE_BYTES {
        return Ok(());
    }
    let mut scanner = Scanner::new(source, top);
    for token in toml_parser::Source::new(&source.text).lex() {
        let span = token.span().start()..token.span().end();
        let here = |error: Error| error.at(|| source.place(span.clone()));
        if !scanner.take(token.kind(), span.clone()).map_err(here)? {
            // The start of the text is enough for the parser to name the fault.
            return Node::parse_toml(&Source::new(&source.name, &source.text[..span.end])).map(drop);
        }
        if scanner.open.len() > MAX_NESTING || scanner.path.len() > 2 * MAX_NESTING {
            return Err(here(syntax::too_deep()));
        }
    }
    Ok(())
}

/// Follows the keys and the lists of a text, token by token.
struct Scanner<'a> {
    source: &'a Source,
    top: &'static [Key],
    path: Vec<&'a str>,
    /// How much of the path comes from the last header.
    header_depth: usize,
    open: Vec<Open>,
    is_in_key: bool,
    is_in_header: bool,
    key_span: Range<usize>,
    parameters: usize,
    strategies: usize,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a Source, top: &'static [Key]) -> Self {
        Self {
            source,
            top,
            path: Vec::new(),
            header_depth: 0,
            open: Vec::new(),
            is_in_key: true,
            is_in_header: false,
            key_span: 0..0,
            parameters: 0,
            strategies: 0,
        }
    }

    /// Gives whether the text can still be valid.
    fn take(&mut self, kind: TokenKind, span: Range<usize>) -> Result<bool> {
        match kind {
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString if self.is_in_key => {
                return Ok(self.key(span));
            }
            TokenKind::LeftSquareBracket if self.is_in_key && self.open.is_empty() => {
                self.path.clear();
                self.is_in_header = true;
            }
            TokenKind::RightSquareBracket if self.is_in_header => {
                (self.header_depth, self.is_in_header) = (self.path.len(), false);
                self.entry().map_err(|error| self.at_key(error))?;
            }
            TokenKind::Equals if self.is_in_key => {
                self.is_in_key = false;
                self.entry().map_err(|error| self.at_key(error))?;
            }
            TokenKind::LeftSquareBracket => self.begin(true)?,
            TokenKind::LeftCurlyBracket => self.begin(false)?,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                if let Some(closed) = self.open.pop() {
                    self.path.truncate(closed.depth);
                    self.is_in_key = false;
                }
            }
            TokenKind::Comma => return self.comma(),
            TokenKind::Newline if self.open.is_empty() => {
                self.path.truncate(self.header_depth);
                (self.is_in_key, self.is_in_header) = (true, false);
            }
            _ => {}
        }
        Ok(true)
    }

    fn at_key(&self, error: Error) -> Error {
        error.at(|| self.source.place(self.key_span.clone()))
    }

    /// Two keys with only spaces between them are not valid.
    fn key(&mut self, span: Range<usize>) -> bool {
        let text = &self.source.text;
        let is_apart =
            self.key_span.is_empty() || text[self.key_span.end..span.start].bytes().any(|byte| byte != b' ');
        self.path.push(text[span.clone()].trim_matches(['"', '\'']));
        self.key_span = span;
        is_apart
    }

    fn begin(&mut self, is_list: bool) -> Result<()> {
        let is_bounded = is_list
            && match look_up(&self.path, self.top)? {
                Lists::OnePerStrategy => true,
                Lists::AnyNumberOfVectors => self.open.last().is_some_and(|outer| outer.is_list),
                Lists::AnyLength => false,
            };
        self.open.push(Open { is_list, commas: 0, depth: self.path.len(), is_bounded });
        self.is_in_key = !is_list;
        Ok(())
    }

    /// A comma outside all brackets is not valid.
    fn comma(&mut self) -> Result<bool> {
        let Some(inner) = self.open.last_mut() else { return Ok(false) };
        inner.commas += 1;
        self.path.truncate(inner.depth);
        self.is_in_key = !inner.is_list;
        if inner.is_bounded && inner.commas > MAX_STRATEGIES {
            let what = format!("the length of a list in `{}`", self.path.join("."));
            return Err(Error::limit(what, format!("{MAX_STRATEGIES} strategies or starts")));
        }
        Ok(true)
    }

    fn entry(&mut self) -> Result<()> {
        look_up(&self.path, self.top)?;
        match self.path[..] {
            ["parameters", _, ..] => self.parameters += 1,
            ["game", "mixed", _] | ["repeated", "strategies", "name"] => self.strategies += 1,
            _ => {}
        }
        if self.parameters > MAX_PARAMETERS {
            return Err(Error::limit("the number of parameters", MAX_PARAMETERS));
        }
        if self.strategies > MAX_STRATEGIES {
            return Err(Error::limit("the number of strategies", MAX_STRATEGIES));
        }
        Ok(())
    }
}
