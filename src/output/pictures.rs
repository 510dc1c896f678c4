//! The files of a document's pictures: their names, their formats, and what to warn of.

use std::cell::LazyCell;

use super::chart::{self, Progress, Svg};
use super::page;
use crate::error::Result;
use crate::report::Document;
use crate::report::chart::ChartStyle;
use crate::report::formats::ChartFormat;
use crate::report::table::Store;

pub const PAGE: &str = "report.html";

/// The files of the charts and animations, and the page that shows them.
pub fn file_names(document: &Document) -> Vec<String> {
    let mut names = vec![PAGE.to_owned()];
    for chart in &document.charts {
        names.extend(document.style.formats.iter().map(|format| format.file_name(chart.name)));
    }
    names.extend(document.animations.iter().map(|animation| format!("{}.gif", animation.name)));
    names
}

/// The charts that have a file among the sorted `file_names`. A lone picture may be the user's own, so it
/// counts only if the page shows it.
pub fn charts_among(file_names: &[String], store: &Store) -> Vec<String> {
    let has = |name: String| file_names.contains(&name);
    let read = || has(PAGE.to_owned()).then(|| store.read(PAGE)).flatten().unwrap_or_default();
    let html = LazyCell::new(|| String::from_utf8_lossy(&read()).into_owned());
    let is_chart = |stem: &&str| {
        has(ChartFormat::Svg.file_name(stem)) && has(ChartFormat::Png.file_name(stem))
            || page::svg_in(&html, stem).is_some()
    };
    let mut stems: Vec<&str> =
        file_names.iter().filter_map(|name| Some(ChartFormat::split(name)?.0)).collect();
    stems.dedup();
    stems.into_iter().filter(is_chart).map(str::to_owned).collect()
}

/// The file of a chart in `format`, made from its SVG.
#[cfg_attr(not(any(feature = "png", feature = "pdf")), allow(unused_variables))]
pub fn convert(name: &str, svg: &Svg, format: ChartFormat, progress: Progress) -> Result<Vec<u8>> {
    match format {
        ChartFormat::Svg => Ok(svg.text.clone().into_bytes()),
        #[cfg(feature = "png")]
        ChartFormat::Png => chart::png(name, svg, progress),
        #[cfg(feature = "pdf")]
        ChartFormat::Pdf => chart::pdf(name, svg, progress),
        #[cfg(not(all(feature = "png", feature = "pdf")))]
        _ => Err(crate::error::Error::output(format.file_name(name), "this build lacks its format")),
    }
}

/// Otherwise what stands in for a deferred chart is enough for [`warnings`].
pub fn warnings_need_all_charts(style: &ChartStyle) -> bool {
    style.log_x || style.log_y || !style.words.is_empty()
}

pub fn warnings(document: &Document) -> Vec<String> {
    let Document { charts, style, .. } = document;
    let mut warnings = charts.first().map_or_else(Vec::new, |first| chart::logarithm_warnings(first, style));
    let idle = chart::idle_words(charts, style);
    if !idle.is_empty() && !charts.is_empty() {
        let idle = idle.join("`, `");
        warnings.push(format!("`charts.words` replaces `{idle}`, which no chart says; case matters"));
    }
    #[cfg(any(feature = "png", feature = "pdf"))]
    warnings.extend(glyph_warning(document));
    warnings
}

#[cfg(any(feature = "png", feature = "pdf"))]
fn glyph_warning(Document { charts, style, .. }: &Document) -> Option<String> {
    let harm = match [ChartFormat::Png, ChartFormat::Pdf].map(|format| style.formats.contains(&format)) {
        [false, false] => return None,
        [true, false] => "the PNG lacks",
        [false, true] => "the PDF lacks",
        [true, true] => "the PNG and the PDF lack",
    };
    let keeper = if style.formats.contains(&ChartFormat::Svg) { "SVG" } else { "page" };
    let lacks = charts.iter().enumerate().any(|(index, chart)| chart::lacks_glyphs(chart, style, index == 0));
    lacks.then(|| {
        format!("no font here has some letters of the labels, so {harm} them; the {keeper} keeps them")
    })
}
