//! `[trait]`: singular points, the pairwise invasibility plot, and a simulated population.

use super::bench::Bench;
use crate::adaptive::simulation::{Plan, simulate};
use crate::adaptive::{Landscape, SingularPoint, Trait};
use crate::error::Result;
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Raster, Stroke, Swatch};
use crate::report::{Section, Value, prose, record};
use crate::scenario::adaptive::TraitRequest;

const PLOT_CELLS: usize = 500;
const SNAPSHOTS: u64 = 300;
const DOTS_PER_SNAPSHOT: usize = 40;
const MOST_TOLD: usize = 12;

pub fn run(bench: &mut Bench, request: &TraitRequest, out: &mut Value) -> Result<()> {
    let model = &request.model;
    let landscape = model.analyse(bench.control)?;
    let entry = |point: &SingularPoint| {
        record! {
            "value" => point.value,
            "is_ess" => point.is_ess,
            "condition" => point.condition,
            "is_global_ess" => point.is_global_ess,
            "is_convergence_stable" => point.is_convergence_stable,
            "class" => point.class(),
        }
    };
    out.merge(record! {
        "singular_points" => Value::set(landscape.points.iter().map(entry)),
        "attracting_ends" => Value::set(&landscape.attracting_ends),
        "is_exact" => landscape.is_exact,
        "has_neutral_stretch" => landscape.has_neutral_stretch,
    });
    bench.tell("Continuous trait", |section| tell(section, &landscape));
    bench.draw(|document| invasibility(&document.title, model, &landscape));
    request.plan.as_ref().map_or(Ok(()), |plan| {
        evolve(bench, model, plan, &landscape).map(|value| out.put("simulation", value))
    })
}

fn tell(section: &mut Section, landscape: &Landscape) {
    for point in landscape.points.iter().take(MOST_TOLD) {
        let approach = if point.is_convergence_stable {
            "selection leads to it"
        } else {
            "selection does not lead to it from both sides"
        };
        let standing = match (point.is_ess, point.condition, point.is_global_ess) {
            (None, ..) => "second derivatives do not decide whether it is an ESS".to_owned(),
            (_, Some(condition), Some(true)) => {
                format!("it is an ESS by condition {condition}, and no sampled trait in the range invades it")
            }
            (_, Some(condition), _) => {
                format!("it is an ESS by condition {condition}, but only locally: a distant mutant invades")
            }
            _ => "nearby mutants invade it".to_owned(),
        };
        section.text(format!(
            "Singular point {} ({}): {approach}; {standing}.",
            prose::decimal(point.value),
            point.class()
        ));
    }
    section.more(landscape.points.len(), MOST_TOLD);
    if landscape.has_neutral_stretch {
        section.text(
            "The selection gradient is zero over a stretch of the range: every trait there is singular.",
        );
    } else if landscape.points.is_empty() {
        section.text("No singular point was found inside the range.");
    }
    landscape
        .attracting_ends
        .iter()
        .for_each(|end| section.text(format!("Selection pushes toward the end {}.", prose::exact(end))));
    if !landscape.is_exact {
        section.text("The payoff is no small rational function, so the range was searched in floats; very close points may be missed.");
    }
}

fn invasibility(title: &str, model: &Trait, landscape: &Landscape) -> Chart {
    let ((low, high), resolution) = (model.ends(), model.resolution());
    let middle = |k: usize| low + (high - low) * (k as f64 + 0.5) / PLOT_CELLS as f64;
    let own: Vec<f64> = (0..PLOT_CELLS).map(|k| model.at(middle(k), middle(k))).collect();
    let invades = |cell: usize| {
        u8::from(
            model.at(middle(cell / PLOT_CELLS), middle(cell % PLOT_CELLS)) - own[cell % PLOT_CELLS]
                > resolution,
        )
    };
    let mut chart = Chart::new(
        "invasibility",
        title,
        Axis::new("resident trait").over(low, high),
        Axis::new("mutant trait").over(low, high),
    );
    chart.has_equal_units = true;
    let cells = (0..PLOT_CELLS * PLOT_CELLS).map(invades).collect();
    chart.layers.push(Layer::Raster(Raster {
        columns: PLOT_CELLS,
        cells,
        inks: vec![Ink::White, Ink::Tint(1)],
        corners: [(low, low), (high, high)],
    }));
    chart.line(vec![(low, low), (high, high)], Ink::Black, Stroke::Thin);
    chart.explain("the mutant invades", Swatch::Area, Ink::Tint(1));
    for point in &landscape.points {
        let marker = match point.class() {
            "css" => Marker::Disc,
            "branching" => Marker::Target,
            "repellor" => Marker::Ring,
            "garden-of-eden" => Marker::Cross,
            _ => Marker::Diamond,
        };
        chart.markers(vec![(point.value, point.value)], Ink::Black, marker);
        chart.explain(point.class(), Swatch::Marker(marker), Ink::Black);
    }
    chart
}

fn mean_and_spread(traits: &[f64]) -> (f64, f64) {
    let mean = traits.iter().sum::<f64>() / traits.len() as f64;
    (
        mean,
        (traits.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / traits.len() as f64)
            .sqrt(),
    )
}

fn evolve(bench: &mut Bench, model: &Trait, plan: &Plan, landscape: &Landscape) -> Result<Value> {
    let mut table = bench
        .store
        .map(|store| store.table("traits.csv", ["generation", "mean", "standard_deviation"]))
        .transpose()?;
    let mut dots = Vec::new();
    let watch = |generation: u64, traits: &[f64]| {
        if !generation.is_multiple_of(plan.generations.div_ceil(SNAPSHOTS)) && generation != plan.generations
        {
            return Ok(());
        }
        dots.extend(traits.iter().take(DOTS_PER_SNAPSHOT).map(|&value| (generation as f64, value)));
        let (mean, spread) = mean_and_spread(traits);
        table
            .iter_mut()
            .try_for_each(|table| table.row(|row| row.integer(generation).float(mean).float(spread)))
    };
    let mut traits = simulate(model, plan, bench.seed.named("trait"), bench.control, watch)?;
    table.map_or(Ok(()), |table| table.finish())?;
    traits.sort_by(f64::total_cmp);
    let ((low, high), (mean, spread)) = (model.ends(), mean_and_spread(&traits));
    let groups =
        traits.chunk_by(|a, b| b - a <= (high - low) / 10.0).filter(|group| 20 * group.len() >= traits.len());
    let clusters: Vec<(f64, f64)> =
        groups.map(|group| (mean_and_spread(group).0, group.len() as f64 / traits.len() as f64)).collect();
    bench.tell("One simulated population", |section| {
        let places = clusters
            .iter()
            .map(|(place, share)| format!("{} ({:.0}%)", prose::significant(*place, 3), 100.0 * share));
        section.text(format!(
            "After {} generations, its {} individuals gather around {}.",
            plan.generations,
            plan.size,
            prose::joined(places, " and ")
        ));
    });
    bench.draw(|document| {
        let mut chart = Chart::new(
            "evolution",
            &document.title,
            Axis::new("generation"),
            Axis::new("trait").over(low, high),
        );
        chart.markers(dots, Ink::Series(1), Marker::Dot);
        let level = |point: &SingularPoint| Layer::Level {
            y: point.value,
            label: point.class().to_owned(),
            ink: Ink::Black,
        };
        chart.layers.extend(landscape.points.iter().take(MOST_TOLD).map(level));
        chart
    });
    Ok(record! {
        "size" => plan.size,
        "generations" => plan.generations,
        "initial" => plan.initial,
        "mutation" => plan.mutation,
        "step" => plan.step,
        "mean" => mean,
        "standard_deviation" => spread,
        "clusters" => Value::set(clusters.iter().map(|(place, share)| record! { "mean" => place, "share" => share })),
    })
}
