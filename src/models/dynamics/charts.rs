//! The charts of a run: its frequencies over time, its portrait, and the basins.

use super::basins::{self, Sampled};
use super::input::Input;
use super::solve::Output;
use super::timeline;
use crate::models::common::ChartSetup;
use crate::models::portrait::Space;
use crate::models::portrait::charts::{self as portrait, Region};
use crate::report::chart::{Chart, Ink};

pub fn all(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
    let mut charts = vec![timeline::chart(input, output, setup)];
    let Some(found) = &output.portrait else { return charts };
    charts.push(portrait::flow(setup.title, &input.game, found, &output.curves));
    if let Some(sampled) = &output.basins
        && !sampled.first_starts.is_empty()
        && found.space != Space::Line
    {
        charts.push(portrait::basins(setup.title, &input.game, found, &regions(&input.labels(), sampled)));
    }
    charts
}

fn regions(names: &[String], Sampled { tally, first_starts, .. }: &Sampled) -> Vec<Region> {
    let region = |label: String, ink: Ink| Region { label, ink, starts: Vec::new() };
    let named =
        tally.basins.iter().enumerate().map(|(k, basin)| region(basins::label(names, basin), Ink::Series(k)));
    let mut regions: Vec<Region> =
        named.chain([region("unsettled or elsewhere".to_owned(), Ink::Grey)]).collect();
    for (start, basin) in first_starts.iter().zip(&tally.first_basins) {
        regions[basin.unwrap_or(tally.basins.len())].starts.push(start.clone());
    }
    regions
}
