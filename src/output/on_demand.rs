//! The pictures of a report that has no folder. Each is drawn when it is first asked for, and kept.

use std::sync::OnceLock;

use super::chart::{self, Progress, Svg};
use super::{page, pictures};
use crate::error::Error;
use crate::report::Document;
use crate::report::formats::ChartFormat;

const UNWATCHED: Progress = &|_| Ok(());

/// Unset until it is asked for; then `None` if it cannot be drawn.
type Slot<T> = OnceLock<Option<T>>;

/// The slots are in the order of the document's charts and animations.
pub struct OnDemand {
    svgs: Vec<Slot<Svg>>,
    pngs: Vec<Slot<Vec<u8>>>,
    pdfs: Vec<Slot<Vec<u8>>>,
    gifs: Vec<Slot<Vec<u8>>>,
    page: Slot<String>,
}

fn slots<T>(count: usize) -> Vec<Slot<T>> {
    (0..count).map(|_| Slot::new()).collect()
}

impl OnDemand {
    pub fn new(document: &Document) -> Self {
        Self {
            svgs: slots(document.charts.len()),
            pngs: slots(document.charts.len()),
            pdfs: slots(document.charts.len()),
            gifs: slots(document.animations.len()),
            page: Slot::new(),
        }
    }

    /// One of [`pictures::file_names`] of the `document` that this was made for.
    pub fn file(&self, name: &str, document: &Document, stopped: Option<&Error>) -> Option<&[u8]> {
        if name == pictures::PAGE {
            return self.page(document, stopped).map(str::as_bytes);
        }
        let Some((stem, format)) = ChartFormat::split(name) else {
            let stem = name.strip_suffix(".gif")?;
            return self
                .gif(document.animations.iter().position(|animation| animation.name == stem)?, document);
        };
        let index = document.charts.iter().position(|chart| chart.name == stem)?;
        let svg = self.svg(index, document)?;
        let slot = match format {
            ChartFormat::Svg => return Some(svg.text.as_bytes()),
            ChartFormat::Png => &self.pngs[index],
            ChartFormat::Pdf => &self.pdfs[index],
        };
        slot.get_or_init(|| pictures::convert(stem, svg, format, UNWATCHED).ok()).as_deref()
    }

    fn svg(&self, index: usize, document: &Document) -> Option<&Svg> {
        let draw = || chart::svg(&document.charts[index], &document.style, index == 0, UNWATCHED).ok();
        self.svgs[index].get_or_init(draw).as_ref()
    }

    fn gif(&self, index: usize, document: &Document) -> Option<&[u8]> {
        let draw = || chart::animate(&document.animations[index], &document.style, UNWATCHED).ok();
        self.gifs[index].get_or_init(draw).as_deref()
    }

    fn page(&self, document: &Document, stopped: Option<&Error>) -> Option<&str> {
        let draw = || {
            let svgs: Option<Vec<&str>> =
                (0..self.svgs.len()).map(|index| Some(self.svg(index, document)?.text.as_str())).collect();
            let gifs: Option<Vec<&[u8]>> =
                (0..self.gifs.len()).map(|index| self.gif(index, document)).collect();
            Some(page::render(document, stopped, &svgs?, &gifs?))
        };
        self.page.get_or_init(draw).as_deref()
    }

    /// How many SVGs, PNGs, GIFs and pages have been drawn.
    #[cfg(all(test, feature = "png"))]
    pub fn counts(&self) -> [usize; 4] {
        fn filled<T>(slots: &[Slot<T>]) -> usize {
            slots.iter().filter_map(Slot::get).count()
        }
        [filled(&self.svgs), filled(&self.pngs), filled(&self.gifs), self.page.get().iter().count()]
    }
}
