//! Tables and charts of a well-mixed population: sample paths, the stationary distribution, who invades whom.

use std::f64::consts::{LN_10, TAU};

use super::bench::Bench;
use super::portraits::{frequency_axis, triangle};
use super::series;
use crate::dynamics::{self, Model, Rule, Schedule};
use crate::error::Result;
use crate::game::{Game, Names};
use crate::math::float::largest;
use crate::math::rational::ratio;
use crate::math::{Q, Real};
use crate::population::fixation::{Fates, Fixation, listed};
use crate::population::simulation::{Path, Simulation};
use crate::population::stationary::Stationary;
use crate::population::{Fitness, Process};
use crate::report::chart::{
    Axis, Chart, Edge, Ink, Layer, Marker, Node, Outline, Raster, Scale, Stroke, Swatch,
};
use crate::report::prose;
use crate::scenario::population::PopulationRequest;

const MOST_IN_A_DIAGRAM: usize = 8;
/// Up to this size, the states of a population are drawn one by one.
const MOST_STEMS: usize = 50;
const PIXELS: usize = 900;
/// The orders of magnitude that the colours of a distribution span.
const DECADES: f64 = 6.0;

/// The replicator's time that one step stands for under weak selection, at the mean fitness of the start.
fn time_per_step(request: &PopulationRequest, counts: &[u32]) -> f64 {
    let (population, mut scores) = (&request.population, vec![0.0; counts.len()]);
    population.score(counts, &mut scores);
    let size = f64::from(population.size);
    let mean = scores.iter().zip(counts).map(|(score, &count)| score * f64::from(count) / size).sum::<f64>();
    let pace = request.selection.float()
        / if population.fitness == Fitness::Linear && mean > 0.0 { mean } else { 1.0 };
    match population.process {
        Process::Fermi => pace / (2.0 * size),
        Process::Moran => pace / size,
        Process::WrightFisher => pace,
    }
}

pub fn paths(
    bench: &mut Bench,
    game: &Game,
    request: &PopulationRequest,
    plan: &Simulation,
    paths: &[Path],
) -> Result<()> {
    let (Some(store), names, size) = (bench.store, game.strategies(), f64::from(request.population.size))
    else {
        return Ok(());
    };
    let mut table =
        store.table("paths.csv", ["run", "step"].into_iter().chain(names.iter().map(String::as_str)))?;
    for (run, path) in (1..).zip(paths) {
        path.iter().try_for_each(|(step, counts)| {
            table.row(|row| {
                counts.iter().fold(row.integer(run).integer(*step), |row, &count| row.integer(count))
            })
        })?;
    }
    table.finish()?;
    if !bench.with_charts {
        return Ok(());
    }
    let pace = time_per_step(request, &plan.initial_counts).max(1e-200);
    let schedule = Schedule::until(pace * plan.steps as f64, 1e-6);
    let start: Vec<Q> = plan
        .initial_counts
        .iter()
        .map(|&count| ratio(count.into(), request.population.size.into()))
        .collect();
    let mut curve = series::Path::new(pace * plan.steps as f64, false, names.len());
    let mut observer = |from: f64, to: f64, logs_at: dynamics::Interpolant| {
        curve.follow(from, to, logs_at);
        // The curve is only a guide: one that cycles for ever is drawn for a while.
        if curve.points.len() < 10_000 {
            Ok(())
        } else {
            Err(crate::error::Error::unfinished("the curve is long enough"))
        }
    };
    dynamics::run(
        &Model::new(game, Rule::Replicator),
        &start,
        &schedule,
        Some(&mut observer),
        &bench.control.quiet(),
    )?;
    bench.draw(|document| {
        let x = Axis::new(if request.population.process == Process::WrightFisher {
            "generation"
        } else {
            "step"
        });
        let mut chart = Chart::new("paths", &document.title, x, Axis::new("frequency").over(0.0, 1.0));
        // With two strategies, the second is the mirror of the first; with more, several runs would be a tangle.
        let is_pair = names.len() == 2;
        for (i, name) in names.iter().enumerate().take(if is_pair { 1 } else { names.len() }) {
            for (run, path) in paths.iter().enumerate().take(if is_pair { paths.len() } else { 1 }).rev() {
                let points =
                    path.iter().map(|(step, counts)| (*step as f64, f64::from(counts[i]) / size)).collect();
                chart.line(points, if run == 0 { Ink::Series(i) } else { Ink::Tint(i) }, Stroke::Thin);
            }
            chart.line(
                curve.points.iter().map(|(time, logs)| (time / pace, libm::exp(logs[i]))).collect(),
                if is_pair { Ink::Black } else { Ink::Series(i) },
                Stroke::Dashed,
            );
            chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(i));
        }
        chart.explain("replicator equation", Swatch::Line(Stroke::Dashed), Ink::Black);
        chart
    });
    Ok(())
}

pub fn stationary(bench: &mut Bench, names: &Names, solved: &Stationary) -> Result<()> {
    let Some(store) = bench.store else { return Ok(()) };
    let header = names
        .iter()
        .map(|name| format!("count.{name}"))
        .chain(prose::strings(["probability", "log10_probability"]));
    let mut table = store.table("stationary.csv", header)?;
    for (counts, chance) in solved.states.each_row().zip(&solved.chances) {
        table.row(|row| {
            counts
                .iter()
                .fold(row, |row, &count| row.integer(count))
                .float(chance.float())
                .float(chance.log() / LN_10)
        })?;
    }
    table.finish()?;
    let size = solved.states.row(0).iter().sum::<u32>() as usize;
    match names.len() {
        2 => bench.draw(|document| {
            let mut chart = Chart::new(
                "stationary",
                &document.title,
                frequency_axis(&names[0]),
                Axis::new("stationary probability"),
            );
            let points = solved
                .chances
                .iter()
                .enumerate()
                .map(|(count, chance)| (count as f64 / size as f64, chance.float()));
            if size <= MOST_STEMS {
                points
                    .clone()
                    .for_each(|top| chart.line(vec![(top.0, 0.0), top], Ink::Series(0), Stroke::Solid));
                chart.markers(points.collect(), Ink::Series(0), Marker::Disc);
            } else {
                chart.line(points.collect(), Ink::Series(0), Stroke::Solid);
            }
            chart
        }),
        3 => bench.draw(|document| on_the_simplex(&document.title, names, solved, size)),
        _ => {}
    }
    Ok(())
}

fn on_the_simplex(title: &str, names: &Names, solved: &Stationary, size: usize) -> Chart {
    let logs: Vec<f64> = solved.chances.iter().map(|chance| chance.log() / LN_10).collect();
    let top = largest(logs.iter().copied());
    let shade = |pixel: usize| {
        let third = ((pixel / PIXELS) as f64 + 0.5) / PIXELS as f64;
        let second = ((pixel % PIXELS) as f64 + 0.5) / PIXELS as f64 - third / 2.0;
        if second < 0.0 || second + third > 1.0 {
            return 251;
        }
        let first = (((1.0 - second - third) * size as f64).round() as usize).min(size);
        let second = ((second * size as f64).round() as usize).min(size - first);
        let state = first * (2 * size + 3 - first) / 2 + second;
        (250.0 * (1.0 + (logs[state] - top) / DECADES)) as u8
    };
    let inks = (0..=250).map(|k| Ink::Shade(f64::from(k) / 250.0)).chain([Ink::White]).collect();
    let raster = Raster {
        columns: PIXELS,
        cells: (0..PIXELS * PIXELS).map(shade).collect(),
        inks,
        corners: [(0.0, 0.0), (1.0, 0.75f64.sqrt())],
    };
    let mut chart = triangle("stationary", title, names);
    chart.layers.insert(0, Layer::Raster(raster));
    chart.colour_bar =
        Some(Axis { scale: Scale::Log10, ..Axis::new("stationary probability").over(top - DECADES, top) });
    chart
}

/// An arrow leads from a resident to each invader that fixes more often than a neutral one would.
pub fn invasion_diagram(bench: &mut Bench, names: &Names, size: u32, fates: &Fates, limit: Option<&[f64]>) {
    let n = names.len();
    if n > MOST_IN_A_DIAGRAM {
        return;
    }
    bench.draw(|document| {
        let node = |i: usize| {
            let angle = TAU * (i as f64 + 0.5) / n as f64;
            let share = limit.map_or(String::new(), |shares| format!(" {:.0}%", 100.0 * shares[i]));
            let label = crate::error::shorten(&names[i], 12) + &share;
            Node {
                at: (-libm::sin(angle), if n == 2 { 0.0 } else { -libm::cos(angle) }),
                label,
                outline: Outline::Circle,
                fill: Ink::Tint(i),
                border: Ink::Black,
            }
        };
        let edge = |(invader, resident, fate): (usize, usize, &Fixation)| {
            let relative = libm::exp(fate.probability) * f64::from(size);
            let (ink, stroke, label) = match relative - 1.0 {
                lead if lead > 1e-9 => (Ink::Black, Stroke::Solid, Some(prose::significant(relative, 3))),
                lead if lead > -1e-9 && invader < resident => (Ink::Grey, Stroke::Dashed, None),
                _ => return None,
            };
            Some(Edge { from: resident, to: invader, ink, stroke, has_head: label.is_some(), label })
        };
        let mut chart = Chart { has_equal_units: n > 2, ..Chart::picture("invasions", &document.title) };
        chart.layers.push(Layer::Diagram {
            nodes: (0..n).map(node).collect(),
            edges: listed(fates).filter_map(edge).collect(),
        });
        chart.explain("is replaced by (chance, times neutral)", Swatch::Line(Stroke::Solid), Ink::Black);
        chart.explain("neutral drift", Swatch::Line(Stroke::Dashed), Ink::Grey);
        chart
    });
}
