//! Pictures of a run on a network: its frequencies over time, and the lattice itself.

use super::input::Input;
use super::solve::Output;
use crate::engines::population::network::graphs::Lattice;
use crate::engines::population::network::history::{History, Snapshot};
use crate::models::common::ChartSetup;
use crate::models::common::series::{Layout, Series};
use crate::report::chart::{Animation, Axis, Chart, Clock, Ink, Layer, LegendEntry, Raster, Side, Swatch};

const CLOCK: Clock = Clock { run: "the network", is_discrete: true };

pub fn all(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
    let (Some(graph), Some(history)) = (output.graph, &output.history) else { return Vec::new() };
    let names = &input.game.strategies;
    let mut charts = vec![frequencies(setup, names, graph.size, history)];
    if let Some((lattice, snapshots)) = lattice_snapshots(input, output) {
        charts.push(side_by_side(setup.title, names, &lattice, snapshots));
    }
    charts
}

pub fn animation(input: &Input, output: &Output) -> Option<Animation> {
    let (lattice, snapshots) = lattice_snapshots(input, output)?;
    let frame = |snapshot| raster(snapshot, &lattice, input.game.strategies.len(), 0.0);
    let caption = "The lattice from one generation to the next.".to_owned();
    Some(Animation {
        name: "lattice",
        caption,
        frames: snapshots.iter().map(frame).collect(),
        clock: Some(CLOCK),
        times: snapshots.iter().map(|snapshot| snapshot.generation as f64).collect(),
        legend: legend(&input.game.strategies),
    })
}

fn legend(names: &[String]) -> Vec<LegendEntry> {
    let entry = |(i, name): (usize, &String)| LegendEntry {
        label: name.clone(),
        swatch: Swatch::Area,
        ink: Ink::Series(i),
    };
    names.iter().enumerate().map(entry).collect()
}

/// The lattice with its snapshots, if there are any.
fn lattice_snapshots<'a>(input: &Input, output: &'a Output) -> Option<(Lattice, &'a [Snapshot])> {
    let snapshots = &output.history.as_ref()?.snapshots;
    input.habitat.lattice().filter(|_| !snapshots.is_empty()).map(|lattice| (lattice, &snapshots[..]))
}

fn frequencies(setup: &ChartSetup, names: &[String], size: usize, history: &History) -> Chart {
    let mut chart =
        Chart::new("network", setup.title, Axis::new("generation"), Axis::new("frequency").over(0.0, 1.0));
    chart.clock = Some(CLOCK);
    chart.tell("The frequency of each strategy over the generations, in one simulated run on the network.");
    let series: Series = (history.series.iter())
        .map(|(generation, counts)| {
            (*generation as f64, counts.iter().map(|&count| count as f64 / size as f64).collect())
        })
        .collect();
    Layout::suiting(std::slice::from_ref(&series), names.len(), !setup.style.log_y)
        .draw(&mut chart, names, &series);
    chart
}

fn raster(snapshot: &Snapshot, lattice: &Lattice, strategies: usize, left: f64) -> Raster {
    Raster {
        columns: snapshot.columns,
        cells: snapshot.cells.clone(),
        inks: (0..strategies).map(Ink::Series).collect(),
        corners: [(left, 0.0), (left + lattice.width as f64, lattice.height as f64)],
    }
}

/// An early, a middle and the last generation.
fn side_by_side(title: &str, names: &[String], lattice: &Lattice, snapshots: &[Snapshot]) -> Chart {
    let mut chart = Chart { has_equal_units: true, is_strip: true, ..Chart::picture("lattice", title) };
    chart.tell("The lattice early in the run, halfway through it and at its end. Each cell is one individual, in the colour of its strategy.");
    let mut chosen = vec![snapshots.len() / 8, snapshots.len() / 2, snapshots.len() - 1];
    chosen.dedup();
    let width = lattice.width as f64;
    for (place, snapshot) in chosen.into_iter().map(|index| &snapshots[index]).enumerate() {
        let left = 1.05 * width * place as f64;
        chart.layers.push(Layer::Raster(raster(snapshot, lattice, names.len(), left)));
        chart.label((left + width / 2.0, 0.0), format!("generation {}", snapshot.generation), Side::Below);
    }
    Chart { legend: legend(names), ..chart }
}
