//! Pictures of a network's results: its frequencies over time, the lattice itself, and the chances of fixation.

use super::answer::neutral_size;
use super::graph_chart;
use super::input::Input;
use super::solve::Output;
use crate::engines::population::network::grid::{Lattice, Neighbourhood};
use crate::engines::population::network::history::{History, Snapshot};
use crate::models::common::series::{Layout, Series, line_of};
use crate::models::common::{ChartSetup, bars};
use crate::report::chart::{
    Animation, Axis, Chart, Clock, Ink, Layer, LegendEntry, Raster, Side, Stroke, Swatch,
};
use crate::report::prose;

const CLOCK: Clock = Clock { run: "the network", is_discrete: true };
/// With more strategies, the lines of several runs would be a tangle.
const MOST_STRATEGIES_OF_SEVERAL_RUNS: usize = 3;
/// Up to this side, the rows of a hexagonal lattice are drawn half a cell apart.
const LONGEST_STAGGERED_SIDE: usize = 250;

pub fn all(input: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
    let (Some(graph), names) = (output.graph, &input.names) else { return Vec::new() };
    let mut charts =
        Vec::from_iter(output.runs().map(|runs| frequencies(setup, names, graph.size, &runs.histories)));
    if let Some((lattice, snapshots)) = lattice_snapshots(input, output) {
        charts.push(side_by_side(setup.title, names, &lattice, snapshots));
    }
    charts.extend(fixation(setup.title, input, output, neutral_size(input, graph)));
    charts.extend(graph_chart::chart(setup.title, input, output));
    charts
}

/// The computed chance of one invader, beside those that it is compared with.
fn fixation(title: &str, input: &Input, output: &Output, neutral_size: Option<usize>) -> Option<Chart> {
    let found = input.invasions.and_then(|plan| output.fixation_of(&plan)).or(output.fixation.first())?;
    let place = if found.chances.count > 1 { "mean of the networks" } else { "this network" };
    let bars = [
        (place, Some(found.chances.mean)),
        ("sampled", output.invasions.map(|estimate| estimate.probability)),
        ("well mixed", found.well_mixed.map(|chance| chance.value)),
        ("neutral mutant", neutral_size.map(|size| (size as f64).recip())),
    ];
    let (labels, chances): (Vec<String>, Vec<f64>) =
        bars.into_iter().filter_map(|(label, chance)| Some((label.to_owned(), chance?))).unzip();
    let [invader, resident] = [found.invader, found.resident].map(|i| prose::name(&input.names[i]));
    let axis = format!("chance that one {invader} takes over from {resident}");
    let on_network = 1 + usize::from(output.invasions.is_some());
    let ink = |bar: usize| match bar {
        0 => Ink::Series(found.invader),
        _ if bar < on_network => Ink::Tint(found.invader),
        _ => Ink::Grey,
    };
    let interval = |bar: usize| output.invasions.filter(|_| bar == 1).map(|estimate| estimate.interval);
    let mut chart = bars::with_labels("fixation", title, &labels, &chances, &axis, ink, interval);
    chart.tell("The chance that a single mutant at a random node takes over the whole network. Grey bars show what to compare it with.");
    if output.invasions.is_some() {
        chart.tell("The black line is the 95% confidence interval of the sampled chance.");
    }
    Some(Chart { is_supplement: false, ..chart })
}

pub fn animation(input: &Input, output: &Output) -> Option<Animation> {
    let (lattice, snapshots) = lattice_snapshots(input, output)?;
    let frame = |snapshot| raster(snapshot, &lattice, input.names.len(), 0.0);
    let caption = "The lattice from one generation to the next.".to_owned();
    Some(Animation {
        name: "lattice",
        caption,
        frames: snapshots.iter().map(frame).collect(),
        clock: Some(CLOCK),
        times: snapshots.iter().map(|snapshot| snapshot.generation as f64).collect(),
        legend: legend(&input.names),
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
    let snapshots = &output.runs()?.histories[0].snapshots;
    input.habitat.lattice().filter(|_| !snapshots.is_empty()).map(|lattice| (lattice, &snapshots[..]))
}

fn frequencies(setup: &ChartSetup, names: &[String], size: usize, histories: &[History]) -> Chart {
    let mut chart =
        Chart::new("network", setup.title, Axis::new("generation"), Axis::new("frequency").over(0.0, 1.0));
    chart.clock = Some(CLOCK);
    let shares = |counts: &[u64]| counts.iter().map(|&count| count as f64 / size as f64).collect();
    let series = |history: &History| -> Series {
        history.series.iter().map(|(generation, counts)| (*generation as f64, shares(counts))).collect()
    };
    let runs: Vec<Series> = histories.iter().map(series).collect();
    chart.tell("The frequency of each strategy over the generations, in one simulated run on the network.");
    if runs.len() > 1 && names.len() <= MOST_STRATEGIES_OF_SEVERAL_RUNS {
        chart.tell(format!("The pale lines show {}.", prose::count(runs.len() - 1, "more run", "more runs")));
        chart.title += " (the first run, with others pale)";
        for other in &runs[1..] {
            (0..names.len()).for_each(|i| chart.line(line_of(other, i), Ink::Tint(i), Stroke::Thin));
        }
    }
    Layout::suiting(&runs[..1], names.len(), !setup.style.log_y).draw(&mut chart, names, &runs[0]);
    chart
}

fn is_staggered(lattice: &Lattice) -> bool {
    lattice.neighbourhood == Neighbourhood::Hexagonal
        && lattice.width.max(lattice.height) <= LONGEST_STAGGERED_SIDE
}

/// In cells. Shifted rows that do not wrap form a rhombus.
fn drawn_width(lattice: &Lattice) -> f64 {
    let shifts = if is_staggered(lattice) && !lattice.wraps { lattice.height - 1 } else { 0 };
    lattice.width as f64 + shifts as f64 / 2.0
}

fn raster(snapshot: &Snapshot, lattice: &Lattice, strategies: usize, left: f64) -> Raster {
    let (mut columns, mut cells) = (snapshot.columns, snapshot.cells.clone());
    if is_staggered(lattice) {
        // Each cell is two pixels each way.
        columns = (2.0 * drawn_width(lattice)) as usize;
        let cell = |x: usize, y: usize| {
            let row = &snapshot.cells[y * lattice.width..][..lattice.width];
            row.get((x + columns - y % columns) % columns / 2).copied().unwrap_or(strategies as u8)
        };
        cells = (0..2 * lattice.height * columns)
            .map(|pixel| cell(pixel % columns, pixel / columns / 2))
            .collect();
    }
    Raster {
        columns,
        cells,
        inks: (0..strategies).map(Ink::Series).chain([Ink::White]).collect(),
        corners: [(left, 0.0), (left + drawn_width(lattice), lattice.height as f64)],
        values: Vec::new(),
    }
}

/// An early, a middle and the last generation.
fn side_by_side(title: &str, names: &[String], lattice: &Lattice, snapshots: &[Snapshot]) -> Chart {
    let mut chart = Chart { has_equal_units: true, is_strip: true, ..Chart::picture("lattice", title) };
    chart.tell("The lattice early in the run, halfway through it and at its end. Each cell is one individual, in the colour of its strategy.");
    if lattice.neighbourhood == Neighbourhood::Hexagonal && !is_staggered(lattice) {
        chart.tell("The hexagons are drawn as squares, so a cell's neighbours are the four beside it and those at its upper left and lower right.");
    }
    let mut chosen = vec![snapshots.len() / 8, snapshots.len() / 2, snapshots.len() - 1];
    chosen.dedup();
    let width = drawn_width(lattice);
    for (place, snapshot) in chosen.into_iter().map(|index| &snapshots[index]).enumerate() {
        let left = 1.05 * width * place as f64;
        chart.layers.push(Layer::Raster(raster(snapshot, lattice, names.len(), left)));
        chart.label((left + width / 2.0, 0.0), format!("generation {}", snapshot.generation), Side::Below);
    }
    Chart { legend: legend(names), ..chart }
}
