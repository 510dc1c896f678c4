//! Draws all of a document's pictures into its folder, with progress, for as long as Ctrl-C allows.

use std::cell::Cell;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::chart::{self, Progress};
use super::{page, pictures};
use crate::control::{Control, Task};
use crate::error::{Error, ErrorKind, Result};
use crate::report::Document;
use crate::report::chart::{Chart, ChartStyle};
use crate::report::table::Store;

/// After Ctrl-C, drawing goes on for this long, so that an interrupted run still shows what it reached.
const GRACE: Duration = Duration::from_millis(700);
const UNITS_PER_PICTURE: u64 = 100;
/// Roughly the share of a chart's time that goes into its SVG.
const SVG_SHARE: f64 = 0.1;

/// The progress of all pictures, and the moment at which Ctrl-C was first seen.
struct Drawing<'a> {
    task: Task<'a>,
    interrupted: OnceLock<Instant>,
}

impl Drawing<'_> {
    /// Draws one picture, and gives `None` if it was given up.
    fn picture<T>(&self, draw: impl FnOnce(Progress) -> Result<T>) -> Result<Option<T>> {
        let told = Cell::new(0);
        let progress = |share: f64| {
            let units = ((share * UNITS_PER_PICTURE as f64) as u64).max(told.get());
            match self.task.advance(units - told.replace(units)) {
                Err(_) if self.interrupted.get_or_init(Instant::now).elapsed() < GRACE => Ok(()),
                outcome => outcome,
            }
        };
        match progress(0.0).and_then(|()| draw(&progress)) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
            outcome => {
                let _ = progress(1.0);
                outcome.map(Some)
            }
        }
    }
}

struct ChartFiles {
    /// For the page, whatever the formats.
    svg: String,
    /// One for each of the style's formats.
    contents: Vec<Vec<u8>>,
}

fn draw_chart(chart: &Chart, style: &ChartStyle, is_first: bool, progress: Progress) -> Result<ChartFiles> {
    let svg = chart::svg(chart, style, is_first, &|share| progress(SVG_SHARE * share))?;
    let each = (1.0 - SVG_SHARE) / style.formats.len() as f64;
    let contents = style.formats.iter().enumerate().map(|(done, &format)| {
        pictures::convert(chart.name, &svg, format, &|share| {
            progress(SVG_SHARE + each * (done as f64 + share))
        })
    });
    Ok(ChartFiles { contents: contents.collect::<Result<_>>()?, svg: svg.text })
}

/// The pictures that were written.
#[derive(Default)]
pub struct Drawn {
    svgs: Vec<String>,
    gifs: Vec<Vec<u8>>,
    /// The names of those that Ctrl-C left no time for. They are no longer in the document.
    pub undrawn: Vec<&'static str>,
}

impl Drawn {
    pub fn write_page(&self, document: &Document, stopped: Option<&Error>, store: &Store) -> Result<()> {
        store.put(pictures::PAGE, page::render(document, stopped, &self.svgs, &self.gifs).as_bytes())
    }
}

/// Draws the charts and animations into the store.
pub fn write_pictures(document: &mut Document, store: &Store, control: &Control) -> Result<Drawn> {
    let (style, count) = (&document.style, document.charts.len() + document.animations.len());
    let task = control.task("drawing the charts", UNITS_PER_PICTURE * count as u64);
    let drawing = Drawing { task, interrupted: OnceLock::new() };
    let charts = document.charts.par_iter().enumerate();
    let outcomes = charts
        .map(|(index, chart)| drawing.picture(|progress| draw_chart(chart, style, index == 0, progress)));
    let mut drawn = Drawn::default();
    for (chart, outcome) in document.charts.iter().zip(outcomes.collect::<Result<Vec<_>>>()?) {
        let Some(files) = outcome else {
            drawn.undrawn.push(chart.name);
            continue;
        };
        for (format, bytes) in style.formats.iter().zip(&files.contents) {
            store.put(&format.file_name(chart.name), bytes)?;
        }
        drawn.svgs.push(files.svg);
    }
    document.charts.retain(|chart| !drawn.undrawn.contains(&chart.name));
    for animation in std::mem::take(&mut document.animations) {
        let Some(gif) = drawing.picture(|progress| chart::animate(&animation, style, progress))? else {
            drawn.undrawn.push(animation.name);
            continue;
        };
        store.put(&format!("{}.gif", animation.name), &gif)?;
        drawn.gifs.push(gif);
        document.animations.push(animation);
    }
    Ok(drawn)
}
