//! The one error type: what went wrong, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// How much of a long line is shown on each side of the fault.
const CONTEXT_CHARACTERS: usize = 50;

/// The broad cause of an [`Error`].
///
/// ```
/// let error = egtlab::Scenario::from_toml("[gaem]").unwrap_err();
/// assert_eq!(error.kind(), egtlab::ErrorKind::Input);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed or makes no sense.
    Input,
    /// The input is past a stated limit.
    Limit,
    /// The work started but could not be finished.
    Unfinished,
    /// The work was cancelled.
    Cancelled,
    /// A result could not be written.
    Output,
}

/// Anything that can go wrong in egtlab. Its `Display` form shows the offending line and the cure.
///
/// ```
/// let error = egtlab::Scenario::from_toml("\n[gaem]").unwrap_err();
/// assert_eq!(error.line(), Some(2));
/// assert!(error.to_string().contains("did you mean `game`?"));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Option<Place>,
}

/// A stretch of one line of an input.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: String,
    line: usize,
    /// In bytes, from the start of the text that the place was found in.
    offset: usize,
    excerpt: String,
    marked: Range<usize>,
}

impl Place {
    /// The place of `span` in `text`, whose first line has the number `first_line`.
    pub(crate) fn new(file: &str, text: &str, first_line: usize, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |i| i + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |i| start + i);
        let end = text.floor_char_boundary(span.end).clamp(start, line_end);
        let before = &text[line_start..start];
        let cut = before.char_indices().rev().nth(CONTEXT_CHARACTERS).map_or(0, |(i, _)| i);
        let mut excerpt = format!("{}{}", if cut > 0 { "..." } else { "" }, printable(&before[cut..]));
        let from = excerpt.len();
        excerpt += &shorten(&text[start..end], CONTEXT_CHARACTERS);
        let marked = from..excerpt.len();
        excerpt += &shorten(&text[end..line_end], CONTEXT_CHARACTERS);
        let line = first_line + text[..line_start].matches('\n').count();
        Self { file: printable(file), line, offset: start, excerpt, marked }
    }
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), help: None, place: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// "`what` is past the limit of `limit`".
    pub(crate) fn limit(what: impl fmt::Display, limit: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, format!("{what} is past the limit of {limit}"))
    }

    pub(crate) fn unfinished(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unfinished, message)
    }

    pub(crate) fn output(what: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Output, format!("cannot write {what}: {cause}"))
    }

    /// An error for a `name` that is not among `known`, which suggests the nearest one.
    pub(crate) fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let name = shorten(name, 60);
        let known: Vec<String> = known.into_iter().take(10_000).map(|k| shorten(k.as_ref(), 60)).collect();
        let help = match (near_miss(&name, &known), nearest(&name, &known)) {
            (Some(meant), _) => format!("did you mean `{meant}`?"),
            (_, None) => "there is none to choose from".to_owned(),
            (_, Some((word, _))) if known.len() > 20 => format!("the nearest is `{word}`"),
            _ => format!("choose from `{}`", known.join("`, `")),
        };
        Self::input(format!("unknown {what} `{name}`")).help(help)
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a remark to the help.
    pub(crate) fn also(mut self, remark: &str) -> Self {
        self.0.help = Some(self.0.help.map_or(remark.to_owned(), |help| format!("{help} ({remark})")));
        self
    }

    /// Adds a place, unless a nearer one is known already.
    pub(crate) fn at(mut self, place: impl FnOnce() -> Place) -> Self {
        if self.0.place.is_none() && self.is_bad_input() {
            self.0.place = Some(place());
        }
        self
    }

    pub(crate) fn is_bad_input(&self) -> bool {
        matches!(self.kind(), ErrorKind::Input | ErrorKind::Limit)
    }

    /// The message and its cure on one line.
    pub(crate) fn brief(&self) -> String {
        match &self.0.help {
            Some(help) => format!("{}; {help}", self.0.message),
            None => self.0.message.clone(),
        }
    }

    pub(crate) fn cure(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn offset(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.offset)
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place or the cure.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name of the input that holds the fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, help, place, .. } = &*self.0;
        f.write_str(&printable(message))?;
        if let Some(place) = place {
            let snippet = Snippet::source(place.excerpt.as_str())
                .line_start(place.line)
                .annotation(AnnotationKind::Primary.span(place.marked.clone()));
            let report = [annotate_snippets::Group::with_level(Level::ERROR).element(snippet)];
            let drawn = Renderer::plain().term_width(400).render(&report);
            write!(f, "\n --> {}:{}\n{drawn}", place.file, place.line)?;
        }
        match help {
            Some(help) => write!(f, "\n  help: {}", printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// The word among `known` that takes the fewest edits to reach from `name`, and their number.
fn nearest<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let name = shorten(name, 60).to_lowercase();
    let with_edits = |word: T| {
        let edits = strsim::damerau_levenshtein(&word.as_ref().to_lowercase(), &name);
        (word, edits)
    };
    known.into_iter().map(with_edits).min_by_key(|found| found.1)
}

/// The word among `known` of which `name` is probably a misspelling.
pub(crate) fn near_miss<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    let (word, edits) = nearest(name, known)?;
    (edits <= word.as_ref().len().max(name.len()).div_ceil(3) && edits < name.len()).then_some(word)
}

/// Replaces the characters that a terminal would obey, or that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(shown).collect()
}

/// The printable start of `text`.
pub(crate) fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => printable(&text[..cut]) + "...",
        None => printable(text),
    }
}
