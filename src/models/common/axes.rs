//! The frames in which the states of a population are drawn.

use crate::report::chart::{Axis, Chart, Ink, Point, Side, Stroke};
use crate::report::prose;

pub fn frequency_axis(name: &str) -> Axis {
    Axis::new(format!("frequency of {}", prose::name(name))).over(0.0, 1.0)
}

/// A state, or a direction, of three strategies in the plane: the first at the left, the third on top.
pub fn in_triangle(x: &[f64]) -> Point {
    (x[1] + x[2] / 2.0, x[2] * 0.75f64.sqrt())
}

/// An empty simplex, with the three `names` at its corners.
pub fn triangle(name: &'static str, title: &str, names: &[String]) -> Chart {
    let mut chart = Chart { has_equal_units: true, ..Chart::picture(name, title) };
    let corners =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|x| in_triangle(&x));
    chart.line(corners.to_vec(), Ink::Black, Stroke::Thin);
    for ((corner, name), side) in corners.into_iter().zip(names).zip([Side::Below, Side::Below, Side::Above])
    {
        chart.label(corner, prose::name(name), side);
    }
    chart
}
