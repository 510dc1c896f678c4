//! The handout's text in pieces of HTML, which the live page lays out around its controls.

use serde::Serialize;

pub use super::figures::describe;
use super::sentence::{Vocabulary, with_code};
use super::{description, escape, section, warnings};
use crate::error::Error;
use crate::report::{Document, Prominence, prose};

#[derive(Serialize)]
pub struct Parts {
    /// The first paragraph of the description, and the rest.
    lead: String,
    lesson: String,
    answer: String,
    warnings: String,
    working: String,
    further: String,
}

impl Parts {
    pub fn of(document: &Document, stopped: Option<&Error>) -> Self {
        let vocabulary = &Vocabulary::of(&document.data);
        // The untitled section lists the parameters, which the sliders show.
        let sections = |prominence: Prominence, tag: &str| {
            let chosen = document
                .sections
                .iter()
                .filter(|part| part.prominence == prominence && !part.title.is_empty());
            chosen.map(|part| section(part, tag, vocabulary)).collect()
        };
        let paragraphs = prose::paragraphs(document.description.as_deref().unwrap_or_default());
        Self {
            lead: paragraphs.first().map(|first| with_code(first, escape)).unwrap_or_default(),
            lesson: paragraphs.iter().skip(1).map(|paragraph| description(paragraph)).collect(),
            answer: sections(Prominence::Answer, "h2"),
            warnings: warnings(document, stopped),
            working: sections(Prominence::Main, "h2"),
            further: sections(Prominence::Detail, "h3"),
        }
    }
}

pub fn caption(document: &Document, text: &str) -> String {
    Vocabulary::of(&document.data).sentence(text)
}
