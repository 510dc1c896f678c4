//! A report as text, files and pictures. Nothing here computes a result.

mod chart;
pub mod export;
pub mod folder;
mod json;
mod page;
pub mod summary;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::report::Document;
use crate::report::table::Store;

/// Draws the charts into the store, and gives their SVG for the page.
pub fn write_charts(document: &mut Document, store: &Store) -> Result<Vec<String>> {
    let style = &document.style;
    let drawn =
        document.charts.par_iter().enumerate().map(|(index, chart)| chart::draw(chart, style, index == 0));
    let drawn = drawn.collect::<Result<Vec<_>>>()?;
    for (chart, files) in document.charts.iter().zip(&drawn) {
        store.put(&format!("{}.svg", chart.name), files.svg.as_bytes())?;
        store.put(&format!("{}.png", chart.name), &files.png)?;
    }
    for animation in &document.animations {
        store.put(&format!("{}.gif", animation.name), &chart::animate(animation, style)?)?;
    }
    let idle = chart::idle_words(&document.charts, style);
    if !idle.is_empty() && !document.charts.is_empty() {
        let idle = idle.join("`, `");
        document
            .warnings
            .push(format!("`charts.words` replaces `{idle}`, which no chart says; case matters"));
    }
    if drawn.iter().any(|files| files.missing_glyphs) {
        document.warnings.push(
            "no font here has some letters of the labels, so the PNG lacks them; the SVG keeps them"
                .to_owned(),
        );
    }
    Ok(drawn.into_iter().map(|files| files.svg).collect())
}

pub fn write_page(
    document: &Document,
    stopped: Option<&Error>,
    pictures: &[String],
    store: &Store,
) -> Result<()> {
    let animations =
        document.animations.iter().filter_map(|animation| store.read(&format!("{}.gif", animation.name)));
    store.put(
        "report.html",
        page::render(document, stopped, pictures, &animations.collect::<Vec<_>>()).as_bytes(),
    )
}

pub fn write_json(document: &Document, store: &Store) -> Result<()> {
    let mut text = Vec::new();
    json::write(&document.data, 0, &mut text).map_err(|cause| Error::output("report.json", cause))?;
    text.push(b'\n');
    store.put("report.json", &text)
}
