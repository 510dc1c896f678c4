//! The states of four strategies, as a tetrahedron seen from one side.

use super::marks;
use super::solve::Portrait;
use crate::engines::portrait::edges::Edges;
use crate::report::chart::{Chart, Ink, Point, Side, Stroke};
use crate::report::prose;

/// The edge from the first corner to the third runs behind.
const CORNERS: [(Point, Side); 4] = [
    ((0.0, 0.2), Side::Left),
    ((0.78, 0.0), Side::Below),
    ((1.14, 0.38), Side::Right),
    ((0.52, 1.05), Side::Above),
];

fn place(x: &[f64]) -> Point {
    CORNERS
        .iter()
        .zip(x)
        .fold((0.0, 0.0), |sum, ((corner, _), share)| (sum.0 + share * corner.0, sum.1 + share * corner.1))
}

pub fn chart(
    title: &str,
    names: &[String],
    portrait: &Portrait,
    edges: &Edges,
    orbits: &[Vec<Vec<f64>>],
) -> Chart {
    let mut chart =
        Chart { has_equal_units: true, is_supplement: true, ..Chart::picture("tetrahedron", title) };
    chart.tell("Each point of the tetrahedron is a mix of the four strategies, and each corner is a population that plays only one. The picture is flat, so lines that seem to cross may pass at different depths.");
    marks::explain_rest_points(&mut chart, &portrait.rest_points);
    marks::areas_at_rest(&mut chart, portrait, &place, |_| true);
    chart.line(vec![CORNERS[0].0, CORNERS[2].0], Ink::Faint, Stroke::Dashed);
    marks::sample_orbits(&mut chart, orbits, &place);
    chart.line([1, 0, 3, 1, 2, 3].map(|i| CORNERS[i].0).to_vec(), Ink::Black, Stroke::Thin);
    for (i, (corner, side)) in CORNERS.into_iter().enumerate() {
        chart.strategy_label(corner, prose::name(&names[i]), side, i);
    }
    marks::edges(&mut chart, edges, &place);
    marks::runs(&mut chart, portrait, &place, |_| true);
    marks::rest_points(&mut chart, &portrait.rest_points, &place);
    chart
}
