//! The frames in which the states of a population are drawn.

use crate::engines::portrait::Plane;
use crate::report::chart::{Axis, Chart, Ink, Side, States, Stroke};
use crate::report::prose;

pub fn frequency_axis(name: &str) -> Axis {
    Axis::new(format!("frequency of {}", prose::name(name))).over(0.0, 1.0)
}

/// Three digits, with the minus sign that the axes have.
pub fn short_number(value: f64) -> String {
    prose::significant(value, 3).replace('-', "\u{2212}")
}

/// An empty simplex, with the three `names` at its corners.
pub fn triangle(name: &'static str, title: &str, names: &[String]) -> Chart {
    let mut chart = Chart { has_equal_units: true, ..Chart::picture(name, title) };
    chart.tell("Each point of the triangle is a mix of the three strategies. A corner is a population that plays only one, and the nearer a point is to a corner, the commoner that strategy is.");
    chart.states = Some(States::Triangle(names.iter().map(|name| prose::name(name)).collect()));
    let corners = Plane::SIMPLEX.corners();
    chart.line(corners.iter().cycle().take(4).copied().collect(), Ink::Black, Stroke::Thin);
    for (i, side) in [Side::Below, Side::Below, Side::Above].into_iter().enumerate() {
        chart.strategy_label(corners[i], prose::name(&names[i]), side, i);
    }
    chart
}
