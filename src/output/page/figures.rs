//! Charts and animations as numbered figures, each shown once.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::sentence::Vocabulary;
use crate::output::escape::escape;
use crate::report::chart::Chart;
use crate::report::{Document, prose};

const SVG: &str = "svg+xml";

struct Figure<'a> {
    name: &'a str,
    /// What it is, for a reader who cannot see it.
    alt: String,
    caption: &'a str,
    media_type: &'static str,
    bytes: &'a [u8],
}

pub struct Figures<'a> {
    waiting: Vec<Figure<'a>>,
    shown: usize,
}

impl<'a> Figures<'a> {
    pub fn new(document: &'a Document, svgs: &'a [impl AsRef<[u8]>], gifs: &'a [impl AsRef<[u8]>]) -> Self {
        let charts = document.charts.iter().zip(svgs).map(|(chart, svg)| Figure {
            name: chart.name,
            alt: describe(chart),
            caption: if chart.caption.is_empty() { &chart.title } else { &chart.caption },
            media_type: SVG,
            bytes: svg.as_ref(),
        });
        let animations = document.animations.iter().zip(gifs).map(|(animation, gif)| Figure {
            name: animation.name,
            alt: format!("An animation of {}.", prose::count(animation.frames.len(), "frame", "frames")),
            caption: &animation.caption,
            media_type: "gif",
            bytes: gif.as_ref(),
        });
        Self { waiting: charts.chain(animations).collect(), shown: 0 }
    }

    /// The names of those that have not been shown.
    pub fn waiting(&self) -> impl Iterator<Item = &'a str> {
        self.waiting.iter().map(|figure| figure.name)
    }

    /// Those of `names` that exist and have not been shown. A chart and an animation may share a name.
    pub fn show(&mut self, names: &[&str], vocabulary: &Vocabulary) -> String {
        let mut html = String::new();
        let mut chosen = Vec::new();
        for name in names {
            chosen.extend(self.waiting.extract_if(.., |figure| figure.name == *name));
        }
        for figure in chosen {
            self.shown += 1;
            html += &format!(
                "{}{}\" alt=\"{}\">\n<figcaption><strong>Figure {}.</strong> {}</figcaption>\n</figure>\n",
                opening(figure.name, figure.media_type),
                BASE64_STANDARD.encode(figure.bytes),
                escape(&figure.alt),
                self.shown,
                vocabulary.sentence(figure.caption)
            );
        }
        html
    }
}

fn opening(name: &str, media_type: &str) -> String {
    format!("<figure data-name=\"{name}\">\n<img src=\"data:image/{media_type};base64,")
}

/// The SVG of the chart `name` in a page. No text of the user's can look like a figure, since its `<` is escaped.
pub fn svg_in(page: &str, name: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(page.split_once(&opening(name, SVG))?.1.split_once('"')?.0).ok()
}

/// What a chart is, for a reader who cannot see it.
pub fn describe(chart: &Chart) -> String {
    let mut text = format!("Chart: {}.", chart.title.trim_end_matches('.'));
    if chart.has_axes && !chart.x.label.is_empty() && !chart.y.label.is_empty() {
        text += &format!(" Across: {}. Up: {}.", chart.x.label, chart.y.label);
    }
    if !chart.panels.is_empty() {
        text += &format!(
            " Its panels: {}.",
            prose::joined(chart.panels.iter().map(|panel| panel.heading.clone()), "; ")
        );
    }
    if !chart.legend.is_empty() {
        text += &format!(
            " It marks: {}.",
            prose::joined(chart.legend.iter().map(|entry| entry.label.clone()), "; ")
        );
    }
    text
}
