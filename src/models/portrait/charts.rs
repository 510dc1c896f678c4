//! Pictures of the state space: the line of two strategies, the simplex of three, and the square of two roles.

use super::solve::{Portrait, Space};
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::Curve;
use crate::game::{Game, MatrixGame};
use crate::math::float::exponentials;
use crate::math::{Q, Real};
use crate::models::common::axes::{frequency_axis, in_triangle, triangle};
use crate::named::Named;
use crate::report::chart::{Axis, Chart, Ink, Layer, Marker, Point, Stroke, Swatch};
use crate::report::prose;

/// Random starts that end alike.
pub struct Region {
    pub label: String,
    pub ink: Ink,
    pub starts: Vec<Vec<f64>>,
}

/// The flow with its rest points, and in the plane with the `curves` of some runs.
pub fn flow(title: &str, game: &Game, portrait: &Portrait, curves: &[Curve]) -> Chart {
    let name = match (portrait.space, game) {
        (Space::Line, Game::Matrix(game)) => return payoff_lines(title, game, portrait),
        (Space::Line, _) => return gradient(title, &game.strategies()[0], portrait),
        (Space::Simplex, _) => "simplex",
        (Space::Square, _) => "square",
    };
    let (mut chart, project) = plane(name, title, game);
    let arrows = portrait.velocities.iter().map(|(x, velocity)| (project(x), project(velocity)));
    let arrows = arrows.filter(|(_, direction)| *direction != (0.0, 0.0)).collect();
    chart.layers.push(Layer::Arrows { arrows, ink: Ink::Grey });
    if portrait.space == Space::Simplex {
        for vertices in &portrait.continua {
            let outline = vertices.iter().chain(&vertices[..1]).map(|x| project(x));
            chart.line(outline.collect(), Ink::Black, Stroke::Bold);
            chart.explain("rest points", Swatch::Line(Stroke::Bold), Ink::Black);
        }
    }
    for (index, curve) in curves.iter().enumerate() {
        let points: Vec<Point> = curve.points.iter().map(|(_, logs)| project(&exponentials(logs))).collect();
        let start = points[..1].to_vec();
        chart.line(points, Ink::Series(index), Stroke::Solid);
        chart.markers(start, Ink::Series(index), Marker::Cross);
        chart.explain("start", Swatch::Marker(Marker::Cross), Ink::Black);
    }
    mark_rest_points(&mut chart, portrait, project);
    chart
}

/// Colours each random start by where it ends. The space is not a line.
pub fn basins(title: &str, game: &Game, portrait: &Portrait, regions: &[Region]) -> Chart {
    let (mut chart, project) = plane("basins", title, game);
    for Region { label, ink, starts } in regions.iter().filter(|region| !region.starts.is_empty()) {
        chart.markers(starts.iter().map(|x| project(x)).collect(), *ink, Marker::Dot);
        chart.explain(label, Swatch::Area, *ink);
    }
    mark_rest_points(&mut chart, portrait, project);
    chart
}

/// Gives the place of a state, or of a direction.
type Projection = fn(&[f64]) -> Point;

/// An empty simplex, or with two roles an empty square.
fn plane(name: &'static str, title: &str, game: &Game) -> (Chart, Projection) {
    let Some(columns) = game.columns() else {
        return (triangle(name, title, game.strategies()), in_triangle);
    };
    let axis = |role: &str, name: &str| {
        let axis = frequency_axis(name);
        Axis { label: format!("{role}: {}", axis.label), ..axis }
    };
    let square = Chart::new(name, title, axis("rows", &game.strategies()[0]), axis("columns", &columns[0]));
    (Chart { has_equal_units: true, ..square }, |x| (x[0], x[2]))
}

fn mark_rest_points(chart: &mut Chart, portrait: &Portrait, place: impl Fn(&[f64]) -> Point) {
    for point in &portrait.rest_points {
        let marker = match point.stability {
            Some(Stability::Stable) => Marker::Disc,
            Some(Stability::Unstable) => Marker::Ring,
            Some(Stability::Neutral) => Marker::Target,
            Some(Stability::Undecided) | None => Marker::Diamond,
        };
        chart.markers(vec![place(&point.x)], Ink::Black, marker);
        chart.explain(
            point.stability.map_or("rest point", Stability::name),
            Swatch::Marker(marker),
            Ink::Black,
        );
    }
}

fn gradient(title: &str, first_strategy: &str, portrait: &Portrait) -> Chart {
    let mut chart =
        Chart::new("gradient", title, frequency_axis(first_strategy), Axis::new("selection gradient"));
    chart.needs_linear_y = true;
    chart.line(vec![(0.0, 0.0), (1.0, 0.0)], Ink::Grey, Stroke::Thin);
    let points = portrait.velocities.iter().map(|(x, velocity)| (x[0], velocity[0]));
    chart.line(points.collect(), Ink::Series(0), Stroke::Solid);
    mark_rest_points(&mut chart, portrait, |x| (x[0], 0.0));
    chart
}

fn payoff_lines(title: &str, game: &MatrixGame, portrait: &Portrait) -> Chart {
    let (names, a) = (&game.strategies, &game.payoffs);
    let mut chart = Chart::new("payoffs", title, frequency_axis(&names[0]), Axis::new("payoff"));
    chart.needs_linear_y = !a.entries().iter().all(Q::is_above_zero);
    let payoff = |i: usize, q: f64| a[(i, 0)].float() * q + a[(i, 1)].float() * (1.0 - q);
    for i in 0..2 {
        chart.line(vec![(0.0, payoff(i, 0.0)), (1.0, payoff(i, 1.0))], Ink::Series(i), Stroke::Solid);
        chart.explain(&names[i], Swatch::Line(Stroke::Solid), Ink::Series(i));
    }
    let (gain, loss) = (&a[(0, 1)] - &a[(1, 1)], &a[(1, 0)] - &a[(0, 0)]);
    if (&gain * &loss).is_above_zero() {
        let crossing: Q = &gain / (&gain + loss);
        chart.layers.push(Layer::Moment {
            x: crossing.float(),
            label: format!("q\u{2091} = {}", prose::exact(&crossing)),
        });
    }
    mark_rest_points(&mut chart, portrait, |x| (x[0], x[0] * payoff(0, x[0]) + x[1] * payoff(1, x[0])));
    chart
}
