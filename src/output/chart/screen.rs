//! A chart on the live page. It keeps its geometry, to say what lies under the pointer and to mark a moment.

use super::canvas::{Canvas, PIXELATED, Pen};
use super::palette::{BLACK, GREY, WHITE};
use super::plot::Plot;
use super::progress::{Progress, failure};
use super::readout::{self, HIGHLIGHT, Readout};
use super::{layout, restyle};
use crate::error::Result;
use crate::math::point::part_way;
use crate::report::chart::{Chart, ChartStyle, Clock, Ink, Layer, Marker, Point, Scale, States, Track};

/// In pixels, how far outside a plot the pointer still reads its edge.
const REACH: f64 = 10.0;
/// In units of the canvas.
const BEAD_RADIUS: f64 = 5.5;
/// A run is played in this many steps, or in one for each generation if it has fewer.
const MOST_STEPS: usize = 200;
/// Past this many starts, their marks would hide the phase line.
const MOST_STARTS_MARKED: usize = 50;

pub struct Screen {
    pub chart: Chart,
    style: ChartStyle,
    /// The chart's plot, or those of its panels.
    plots: Vec<Plot>,
}

pub struct Reading {
    pub readout: Readout,
    /// A transparent SVG to lay over the chart.
    pub overlay: String,
}

impl Screen {
    /// Gives the SVG too.
    pub fn draw(
        chart: &Chart,
        style: ChartStyle,
        is_first: bool,
        progress: Progress,
    ) -> Result<(Self, String)> {
        let mut chart = restyle::apply(chart, &style, is_first);
        // On paper a phase line shows no runs, but here a click has to leave its mark.
        if matches!(chart.states, Some(States::Line)) && chart.tracks.len() <= MOST_STARTS_MARKED {
            let starts = chart.tracks.iter().filter_map(|track| Some(track.places.first()?.1)).collect();
            chart.markers(starts, Ink::Black, Marker::Cross);
        }
        let mut canvas = Canvas::new(&style);
        let plots =
            layout::compose(&mut canvas, &chart, progress).map_err(|cause| failure(chart.name, cause))?;
        if let Some(Plot { x, y, .. }) = plots.first() {
            (chart.x.range, chart.y.range) = (Some((x.from, x.to)), Some((y.from, y.to)));
        }
        // The page's security policy allows no inline style, and its stylesheet says the same.
        Ok((Self { chart, style, plots }, canvas.finish().text.replace(PIXELATED, "")))
    }

    fn layers(&self, plot: usize) -> &[Layer] {
        self.chart.panels.get(plot).map_or(&self.chart.layers, |panel| &panel.layers)
    }

    /// What the chart shows at a place, which is given in shares of its width and height from the top left.
    pub fn read(&self, (across, down): Point) -> Option<Reading> {
        let mut canvas = Canvas::transparent(&self.style);
        let pointer = (across * canvas.page.width(), down * canvas.page.height());
        let within = |reach: f64| self.plots.iter().position(|plot| plot.area.grown(reach).contains(pointer));
        let index = within(0.0).or_else(|| within(REACH))?;
        let plot = &self.plots[index];
        let alone = self.chart.has_separate_panels().then(|| self.chart.alone(&self.chart.panels[index]));
        let readout = readout::at(
            alone.as_ref().unwrap_or(&self.chart),
            self.layers(index),
            plot.point_at(plot.area.nearest(pointer)),
        )?;
        mark(&mut canvas, plot, &readout);
        Some(Reading { readout, overlay: canvas.finish().text })
    }

    /// The times at which to show a run, evenly spaced along this chart's time axis.
    pub fn times(&self) -> Vec<f64> {
        let (Some(clock), Some(Plot { x, .. })) = (self.chart.clock, self.plots.first()) else {
            return Vec::new();
        };
        let time = |step: usize| {
            let along = x.at(step as f64 / MOST_STEPS as f64);
            let time = match self.chart.x.scale {
                // The left end of a logarithmic axis stands for the start.
                Scale::Log10 if step == 0 => 0.0,
                Scale::Log10 => libm::exp10(along),
                _ => along.max(0.0),
            };
            if clock.is_discrete { time.round() } else { time }
        };
        let mut times: Vec<f64> = (0..=MOST_STEPS).map(time).collect();
        times.dedup();
        times
    }

    /// The state of a run at one time, if this chart shows that run. The readout is that of the first panel.
    pub fn moment(&self, clock: Clock, time: f64) -> Option<Reading> {
        let mut canvas = Canvas::transparent(&self.style);
        let mut first = None;
        if self.chart.clock == Some(clock) {
            for (index, plot) in self.plots.iter().enumerate() {
                let along = if self.chart.x.scale == Scale::Log10 { libm::log10(time) } else { time };
                let readout =
                    readout::column(&self.chart, self.layers(index), (along.max(plot.x.from), plot.y.to));
                mark(&mut canvas, plot, &readout);
                first.get_or_insert(readout);
            }
        }
        for track in self.chart.tracks.iter().filter(|track| track.clock == clock) {
            let beads = place_at(track, time).map(|point| (point, HIGHLIGHT)).into_iter().collect();
            mark(&mut canvas, self.plots.first()?, &Readout { beads, ..Readout::default() });
            first.get_or_insert_default();
        }
        Some(Reading { readout: first?, overlay: canvas.finish().text })
    }
}

fn place_at(Track { places, .. }: &Track, time: f64) -> Option<Point> {
    let next = places.partition_point(|place| place.0 <= time);
    let (before, from) = *places.get(next.saturating_sub(1))?;
    Some(match places.get(next).filter(|_| next > 0) {
        Some(&(after, to)) => part_way(from, to, (time - before) / (after - before)),
        None => from,
    })
}

fn mark(canvas: &mut Canvas, plot: &Plot, readout: &Readout) {
    let unit = canvas.unit;
    if let Some(x) = readout.rule {
        canvas
            .line(&[plot.frame.top, plot.frame.bottom].map(|y| (plot.across(x), y)), Pen::solid(GREY, unit));
    }
    for &(point, ink) in &readout.beads {
        let Some(centre) = plot.place_if_shown(point) else { continue };
        canvas.disc(centre, (BEAD_RADIUS + 2.8) * unit, BLACK);
        canvas.disc(centre, (BEAD_RADIUS + 1.8) * unit, WHITE);
        canvas.disc(centre, BEAD_RADIUS * unit, canvas.palette.colour(ink));
    }
}
