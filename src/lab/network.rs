//! `[network]`: a run over generations with its pictures, and sampled invasions.

use std::sync::Arc;

use super::bench::Bench;
use super::population::{fitness_name, report_invasions};
use crate::error::Result;
use crate::game::Names;
use crate::math::rational::floats;
use crate::population::network::graphs::{Lattice, generate, is_connected};
use crate::population::network::{Network, Structure, Update};
use crate::report::chart::{Animation, Axis, Chart, Ink, Layer, Raster, Side, Stroke, Swatch};
use crate::report::{Value, prose, record};
use crate::scenario::network::{Evolution, Habitat, NetworkRequest, UPDATES};

const MOST_FRAMES: u64 = 80;
const MOST_POINTS: u64 = 2000;
/// A larger lattice is shown by every k-th cell.
const LONGEST_FRAME_SIDE: usize = 500;

pub fn run(bench: &mut Bench, request: &NetworkRequest, out: &mut Value) -> Result<()> {
    let structure = match request.habitat {
        Habitat::Given(ref structure) => structure.clone(),
        Habitat::Generated { family, size, degree } => Structure::Graph(Arc::new(generate(
            family,
            size,
            degree,
            &mut bench.seed.named("network.graph").generator(),
            bench.control,
        )?)),
    };
    let (network, names) =
        (Network::new(&request.game.payoffs, structure, request.rules.clone())?, &request.game.strategies);
    if network.is_rounded {
        bench.warn("the payoffs have too many digits for the network, and were rounded to 10 or more; a tie between different sums may be missed");
    }
    let mut is_in_parts = false;
    let (lattice, edges) = match &network.structure {
        Structure::Lattice(lattice) => (Some(*lattice), None),
        Structure::Graph(graph) => {
            is_in_parts = !is_connected(graph);
            if is_in_parts {
                bench.warn("the graph falls into separate parts, so no strategy can spread to all of it");
            }
            (None, Some(graph.items.len() / 2))
        }
    };
    let (rules, has_selection) = (&request.rules, request.rules.update != Update::ImitateBest);
    out.merge(record! {
        "size" => network.structure.len(),
        "edges" => edges,
        "neighbours" => lattice.map(|lattice| if lattice.has_diagonals { 8u8 } else { 4 }),
        "wrap" => lattice.map(|lattice| lattice.wraps),
        "update" => UPDATES[rules.update as usize],
        "selection" => has_selection.then_some(&rules.selection),
        "fitness" => (has_selection && rules.update != Update::Fermi).then(|| fitness_name(rules.fitness)),
        "self_play" => rules.self_play,
    });
    if let Some(plan) = &request.evolution {
        evolve(bench, &network, lattice, names, plan, out)?;
    }
    if let Some(plan) = &request.invasions {
        let tally = network.invade(plan, bench.seed.named("network.invasion"), bench.control)?;
        out.put(
            "invasion",
            report_invasions(bench, names, plan, tally, is_in_parts.then_some(f64::NEG_INFINITY)),
        );
        bench.document.sections.last_mut().filter(|_| !is_in_parts).into_iter().for_each(|section| {
            section.text(format!("Without selection it would be 1/{}.", network.structure.len()));
        });
    }
    Ok(())
}

fn frame(lattice: &Lattice, cells: &[u8], strategies: usize) -> Raster {
    let stride = lattice.width.max(lattice.height).div_ceil(LONGEST_FRAME_SIDE);
    Raster {
        columns: lattice.width.div_ceil(stride),
        cells: cells
            .chunks(lattice.width)
            .step_by(stride)
            .flat_map(|row| row.iter().step_by(stride).copied())
            .collect(),
        inks: (0..strategies).map(Ink::Series).collect(),
        corners: [(0.0, 0.0), (lattice.width as f64, lattice.height as f64)],
    }
}

fn evolve(
    bench: &mut Bench,
    network: &Network,
    lattice: Option<Lattice>,
    names: &Names,
    plan: &Evolution,
    out: &mut Value,
) -> Result<()> {
    let mut generator = bench.seed.named("network").generator();
    let mut cells = network.scatter(&floats(&plan.initial), &mut generator);
    if let Some((strategy, lattice)) = plan.centre.zip(lattice) {
        cells[lattice.height / 2 * lattice.width + lattice.width / 2] = strategy as u8;
    }
    let header = std::iter::once("generation").chain(names.iter().map(String::as_str));
    let mut table = bench.store.map(|store| store.table("network.csv", header)).transpose()?;
    let (size, with_charts) = (cells.len() as f64, bench.with_charts);
    let (mut reached, mut last, mut sums) = (0, Vec::new(), vec![0u128; names.len()]);
    let (mut series, mut frames) = (Vec::new(), Vec::new());
    let watch = |generation: u64, cells: &[u8], counts: &[u64]| {
        let is_due = |most: u64| {
            with_charts
                && (generation.is_multiple_of(plan.generations.div_ceil(most).max(1))
                    || generation == plan.generations)
        };
        series.extend(is_due(MOST_POINTS).then(|| (generation, counts.to_vec())));
        frames.extend(
            lattice
                .filter(|_| is_due(MOST_FRAMES))
                .map(|lattice| (generation, frame(&lattice, cells, names.len()))),
        );
        if generation > plan.burn_in || plan.generations == 0 {
            sums.iter_mut().zip(counts).for_each(|(sum, &count)| *sum += u128::from(count));
        }
        (reached, last) = (generation, counts.to_vec());
        table.iter_mut().try_for_each(|table| {
            table.row(|row| counts.iter().fold(row.integer(generation), |row, &count| row.integer(count)))
        })
    };
    let result = network.evolve(cells, plan.generations, generator, bench.control, watch);
    table.map_or(Ok(()), |table| table.finish())?;
    let mean: Vec<f64> = sums.iter().map(|&sum| sum as f64 / sums.iter().sum::<u128>() as f64).collect();
    out.merge(record! {
        "initial" => Value::vector(names, &plan.initial),
        "centre" => plan.centre.map(|strategy| &names[strategy]),
        "generations" => reached,
        "burn_in" => plan.burn_in,
        "final_counts" => Value::vector(names, last.iter().copied()),
        "mean" => Value::vector(names, &mean),
    });
    bench.tell(
        &format!("Network of {size} nodes, {}: one run", UPDATES[network.rules.update as usize]),
        |section| {
            let counts =
                names.iter().zip(&last).map(|(name, count)| format!("{} {count}", prose::name(name)));
            section.text(format!(
                "After {}: {}.",
                prose::count(reached, "generation", "generations"),
                prose::joined(counts, ", ")
            ));
            section.text(format!(
                "Mean frequencies after generation {}: {}.",
                plan.burn_in,
                prose::shares(names, &mean)
            ));
        },
    );
    bench.draw(|document| {
        let mut chart = Chart::new(
            "network",
            &document.title,
            Axis::new("generation"),
            Axis::new("frequency").over(0.0, 1.0),
        );
        for (i, name) in names.iter().enumerate() {
            chart.line(
                series
                    .iter()
                    .map(|(generation, counts)| (*generation as f64, counts[i] as f64 / size))
                    .collect(),
                Ink::Series(i),
                Stroke::Solid,
            );
            chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(i));
        }
        chart
    });
    if !frames.is_empty() {
        bench.draw(|document| snapshots(&document.title, names, &frames));
        bench.document.animations.push(Animation {
            name: "lattice",
            frames: frames.into_iter().map(|(_, frame)| frame).collect(),
        });
    }
    result
}

/// An early, a middle and the last generation, side by side.
fn snapshots(title: &str, names: &Names, frames: &[(u64, Raster)]) -> Chart {
    let mut chart = Chart { has_equal_units: true, ..Chart::picture("lattice", title) };
    let mut chosen = vec![frames.len() / 8, frames.len() / 2, frames.len() - 1];
    chosen.dedup();
    for (place, (generation, frame)) in chosen.into_iter().map(|index| &frames[index]).enumerate() {
        let (width, height) = frame.corners[1];
        let left = 1.05 * width * place as f64;
        chart
            .layers
            .push(Layer::Raster(Raster { corners: [(left, 0.0), (left + width, height)], ..frame.clone() }));
        chart.label((left + width / 2.0, 0.0), format!("generation {generation}"), Side::Below);
    }
    names.iter().enumerate().for_each(|(i, name)| chart.explain(name, Swatch::Area, Ink::Series(i)));
    chart
}
