//! What is known of a document's pictures before any is drawn: their files, and what to warn of.

use super::chart;
use crate::report::Document;

pub const PAGE: &str = "report.html";

/// The extensions of the files of one chart.
pub const CHART_FORMATS: &[&str] = if cfg!(feature = "png") { &["svg", "png"] } else { &["svg"] };

/// The files of the charts and animations, and the page that shows them.
pub fn file_names(document: &Document) -> Vec<String> {
    let mut names = vec![PAGE.to_owned()];
    for chart in &document.charts {
        names.extend(document.style.formats.iter().map(|format| format.file_name(chart.name)));
    }
    names.extend(document.animations.iter().map(|animation| format!("{}.gif", animation.name)));
    names
}

/// The charts that have a file of every format among `file_names`.
pub fn charts_among(file_names: &[String]) -> Vec<String> {
    let is_whole =
        |stem: &&str| CHART_FORMATS.iter().all(|format| file_names.contains(&format!("{stem}.{format}")));
    let stems = file_names.iter().filter_map(|name| name.strip_suffix(".svg"));
    stems.filter(is_whole).map(str::to_owned).collect()
}

pub fn warnings(document: &Document) -> Vec<String> {
    let Document { charts, style, .. } = document;
    let mut warnings = Vec::new();
    if let Some(first) = charts.first()
        && style.log_y
        && !first.allows_log_y()
    {
        warnings.push(format!(
            "`log_y` was not applied, because the first chart, `{}`, cannot have a logarithmic axis; a chart of frequencies over time can",
            first.name
        ));
    }
    let idle = chart::idle_words(charts, style);
    if !idle.is_empty() && !charts.is_empty() {
        let idle = idle.join("`, `");
        warnings.push(format!("`charts.words` replaces `{idle}`, which no chart says; case matters"));
    }
    #[cfg(feature = "png")]
    if charts.iter().enumerate().any(|(index, chart)| chart::lacks_glyphs(chart, style, index == 0)) {
        warnings.push(
            "no font here has some letters of the labels, so the PNG lacks them; the SVG keeps them"
                .to_owned(),
        );
    }
    warnings
}
