//! The matchups as a heat map, and the bounds as they close in.

use super::labels::card_names;
use super::solve::Output;
use crate::engines::coup::hidden::Bounds;
use crate::engines::coup::matchups::Matchups;
use crate::engines::coup::rules::{CARDS, Card};
use crate::math::Real;
use crate::report::chart::{Axis, Chart, ColourBar, Ink, Layer, Raster, Scale, Side, Stroke, Swatch};
use crate::report::prose;

pub fn all(title: &str, output: &Output) -> Vec<Chart> {
    match output {
        Output::Open(solution) => vec![heat_map(title, &solution.matchups)],
        Output::Bluff(solution) => vec![bounds(title, &solution.history)],
        Output::Unsolved => Vec::new(),
    }
}

fn heat_map(title: &str, matchups: &Matchups) -> Chart {
    let axis = |label: &str, names: Vec<String>| Axis { scale: Scale::Names(names), ..Axis::new(label) };
    let upward = card_names().iter().rev().cloned().collect();
    let mut chart = Chart::new(
        "matchups",
        title,
        axis("second player", card_names().to_vec()),
        axis("first player", upward),
    );
    chart.tell("The chance that the first player wins when both play perfectly, for each pair of last cards. The numbers are rounded.");
    // A raster's rows run upward, and the first card belongs on top.
    let row = |first: Card| Card::ALL.map(|second| matchups.first_wins(first, second).map(Real::float));
    let chances: Vec<Option<f64>> = Card::ALL.into_iter().rev().flat_map(row).collect();
    let far_edge = CARDS as f64 - 0.5;
    chart.layers.push(Layer::Raster(Raster {
        columns: CARDS,
        cells: (0..chances.len() as u8).collect(),
        inks: chances.iter().map(|chance| chance.map_or(Ink::White, Ink::Shade)).collect(),
        corners: [(-0.5, -0.5), (far_edge, far_edge)],
        values: chances.iter().map(|chance| chance.unwrap_or(f64::NAN)).collect(),
    }));
    for (cell, chance) in chances.into_iter().enumerate() {
        let label = chance.map_or("-".to_owned(), |chance| prose::significant(chance, 3));
        chart.label(((cell % CARDS) as f64, (cell / CARDS) as f64), label, Side::Centre);
    }
    Chart {
        colour_bar: Some(ColourBar::shades(Axis::new("chance that the first player wins").over(0.0, 1.0))),
        ..chart
    }
}

fn bounds(title: &str, history: &[Bounds]) -> Chart {
    let mut chart = Chart::new(
        "bounds",
        title,
        Axis { scale: Scale::Log10, ..Axis::new("iterations") },
        Axis::new("chance that the first player wins"),
    );
    chart.tell("The first player's chance of winning under perfect play lies between the two lines, which close in as the solver works.");
    // The bounds before the first iteration have no place on a logarithmic axis, unless the line needs them.
    let shown = if history.len() > 2 { &history[1..] } else { history };
    let mut add_line = |name: &str, ink: Ink, height: fn(&Bounds) -> f64| {
        let point = |bounds: &Bounds| (libm::log10(bounds.iterations.max(1) as f64), height(bounds));
        chart.line(shown.iter().map(point).collect(), ink, Stroke::Solid);
        chart.explain(name, Swatch::Line(Stroke::Solid), ink);
    };
    add_line("upper bound", Ink::Series(0), |bounds| bounds.upper);
    add_line("lower bound", Ink::Series(1), |bounds| bounds.lower);
    chart
}
