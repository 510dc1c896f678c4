//! The pairwise invasibility plot, and the traits of a population over time.

use super::present::MOST_POINTS_SHOWN;
use super::solve::{Output, Simulation};
use crate::engines::adaptive::{Class, SingularPoint};
use crate::math::Matrix;
use crate::models::common::plotted::class_label;
use crate::report::chart::{Axis, Chart, Clock, Ink, Layer, Marker, Raster, Stroke, Swatch};

pub fn all(title: &str, range: (f64, f64), output: &Output) -> Vec<Chart> {
    let points = &output.landscape.points;
    let plot = output.invasibility.iter().map(|invades| invasibility(title, range, invades, points));
    plot.chain(output.simulation.iter().map(|simulation| evolution(title, range, simulation, points)))
        .collect()
}

fn marker(class: Class) -> Marker {
    match class {
        Class::ContinuouslyStable => Marker::Disc,
        Class::Branching => Marker::Target,
        Class::Repellor => Marker::Ring,
        Class::GardenOfEden => Marker::Cross,
        Class::Undecided => Marker::Diamond,
    }
}

fn invasibility(
    title: &str,
    (low, high): (f64, f64),
    invades: &Matrix<bool>,
    points: &[SingularPoint],
) -> Chart {
    let mut chart = Chart::new(
        "invasibility",
        title,
        Axis::new("resident trait").over(low, high),
        Axis::new("mutant trait").over(low, high),
    );
    chart.has_equal_units = true;
    chart.tell("A pairwise invasibility plot. Pick a resident trait along the bottom: a rare mutant spreads if its trait lies in the shaded area above that point. Where the shading is just over the diagonal the trait evolves upwards, and where it is just under it, downwards.");
    chart.layers.push(Layer::Raster(Raster {
        columns: invades.columns(),
        cells: invades.entries().iter().copied().map(u8::from).collect(),
        inks: vec![Ink::White, Ink::Tint(1)],
        corners: [(low, low), (high, high)],
        values: Vec::new(),
    }));
    chart.line(vec![(low, low), (high, high)], Ink::Black, Stroke::Thin);
    chart.explain("the mutant invades", Swatch::Area, Ink::Tint(1));
    for point in points {
        let class = point.class();
        chart.markers(vec![(point.value, point.value)], Ink::Black, marker(class));
        chart.tell("A mark on the diagonal is a singular point, where selection pushes neither up nor down.");
        chart.explain(class_label(class), Swatch::Marker(marker(class)), Ink::Black);
    }
    chart
}

fn evolution(
    title: &str,
    (low, high): (f64, f64),
    simulation: &Simulation,
    points: &[SingularPoint],
) -> Chart {
    let mut chart =
        Chart::new("evolution", title, Axis::new("generation"), Axis::new("trait").over(low, high));
    chart.tell(
        "One simulated population with small mutations. Each dot is the trait of one sampled individual.",
    );
    chart.clock = Some(Clock { run: "the trait", is_discrete: true });
    chart.markers(simulation.sample.clone(), Ink::Series(1), Marker::Dot);
    for point in points.iter().take(MOST_POINTS_SHOWN) {
        let label = class_label(point.class()).to_owned();
        chart.tell("A dashed line is a singular point, where selection pushes neither up nor down.");
        chart.layers.push(Layer::Level { y: point.value, label, ink: Ink::Black });
    }
    chart
}
