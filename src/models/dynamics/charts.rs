//! The charts of a run: its frequencies over time, its portrait, and the basins.

use super::basins::{self, Sampled};
use super::input::Input;
use super::solve::Output;
use super::{timeline, variables};
use crate::engines::portrait::Plane;
use crate::models::common::ChartSetup;
use crate::models::portrait::{self, Picture, Region};
use crate::report::chart::{Chart, Ink};

pub fn all(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
    let mut charts = vec![timeline::chart(input, output, setup)];
    charts.extend(variables::chart(input, output, setup));
    let Some(prepared) = &output.portrait else { return charts };
    let title = timeline::title(input, output.curves.len(), setup);
    charts.extend(portrait::charts(&title, &input.game, prepared));
    let Some(found) = prepared.done() else { return charts };
    if let (Some(sampled), Picture::Plane(sheet), None) = (&output.basins, &found.picture, found.window) {
        let regions = regions(&timeline::legend_names(&input.game), sampled, sheet.plane);
        charts.push(portrait::basins(setup.well_mixed_title, &input.game, found, sheet, regions));
    }
    charts
}

/// A basin whose end is a pure population has that strategy's colour.
fn regions(names: &[String], Sampled { tally, outlines, .. }: &Sampled, plane: Plane) -> Vec<Region> {
    let mut regions = Vec::new();
    if tally.unsettled + tally.scattered > 0 || outlines.len() < tally.basins.len() {
        let (label, outlines) = ("unsettled or elsewhere".to_owned(), vec![plane.corners().to_vec()]);
        regions.push(Region { label, ink: Ink::Faint, outlines });
    }
    let mut mixes = 0..;
    for (index, outlines) in outlines {
        let basin = &tally.basins[*index];
        let pure = basins::rounded(&basin.x)
            .iter()
            .position(|&share| share == 1.0)
            .filter(|_| plane != Plane::Square);
        let ink = pure.map_or_else(|| Ink::Category(mixes.next().unwrap_or(0)), Ink::Tint);
        regions.push(Region { label: basins::label(names, basin), ink, outlines: outlines.clone() });
    }
    regions
}
