//! The report as a handout: one page that needs no script and no network, for a screen or for paper.

mod appendix;
mod blocks;
mod figures;
mod formula;
#[cfg(feature = "live")]
pub mod parts;
mod sentence;
#[cfg(test)]
mod tests;

pub use figures::svg_in;

use crate::error::Error;
use crate::output::escape::escape;
use crate::report::{Document, Prominence, Section, Value, prose};
use figures::Figures;
use sentence::{Vocabulary, with_code};

const STYLE: &str = concat!(include_str!("typeset.css"), include_str!("style.css"));

/// `svgs` and `gifs` are in the order of the document's charts and animations.
pub fn render(
    document: &Document,
    stopped: Option<&Error>,
    svgs: &[impl AsRef<[u8]>],
    gifs: &[impl AsRef<[u8]>],
) -> String {
    let vocabulary = &Vocabulary::of(&document.data);
    let title = escape(&document.title);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n"
    );
    page.extend(document.description.as_deref().map(description));
    page += &warnings(document, stopped);
    page += &body(document, Figures::new(document, svgs, gifs), vocabulary);
    let seed = if let Some(Value::Integer(seed)) = document.data.get("seed") { Some(*seed) } else { None };
    page.extend(document.origin.as_ref().map(|origin| appendix::html(origin, seed)));
    page + &format!(
        "</main>\n<footer>Made with egtlab {}</footer>\n</body>\n</html>\n",
        env!("CARGO_PKG_VERSION")
    )
}

fn description(text: &str) -> String {
    let paragraph = |text: &String| format!("<p class=\"lesson\">{}</p>\n", with_code(text, escape));
    prose::paragraphs(text).iter().map(paragraph).collect()
}

fn warnings(document: &Document, stopped: Option<&Error>) -> String {
    let stop = stopped.map(|error| warning("Not complete", &error.brief()));
    stop.into_iter().chain(document.warnings.iter().map(|text| warning("Warning", text))).collect()
}

fn warning(label: &str, text: &str) -> String {
    format!("<p class=\"warning\"><strong>{label}:</strong> {}</p>\n", with_code(text, escape))
}

fn body(document: &Document, mut figures: Figures, vocabulary: &Vocabulary) -> String {
    let is_named = |name: &&str| document.sections.iter().any(|section| section.figures.contains(name));
    let unnamed: Vec<&str> = figures.waiting().filter(|name| !is_named(name)).collect();
    let (details, leading): (Vec<&Section>, Vec<&Section>) = document
        .sections
        .iter()
        .partition(|section| section.prominence == Prominence::Detail && !section.title.is_empty());
    let mut html = String::new();
    for part in leading {
        html += &(section(part, "h2", vocabulary) + &figures.show(part.figures, vocabulary));
    }
    html += &figures.show(&unnamed, vocabulary);
    if !details.is_empty() {
        html += "<section class=\"further\">\n<h2>Further results</h2>\n";
        for part in details {
            html += &(section(part, "h3", vocabulary) + &figures.show(part.figures, vocabulary));
        }
        html += "</section>\n";
    }
    html
}

fn section(section: &Section, tag: &str, vocabulary: &Vocabulary) -> String {
    let blocks = blocks::html(&section.blocks, vocabulary);
    if section.title.is_empty() {
        return format!("<div class=\"given\">\n{blocks}</div>\n");
    }
    let class = if section.prominence == Prominence::Answer { " class=\"answer\"" } else { "" };
    format!("<section{class}>\n<{tag}>{}</{tag}>\n{blocks}</section>\n", vocabulary.sentence(&section.title))
}
