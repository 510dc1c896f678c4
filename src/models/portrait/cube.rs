//! The states of three roles with two strategies each, as a cube seen from one side.

use super::marks;
use super::solve::Portrait;
use crate::engines::portrait::edges::Edges;
use crate::game::RoleGame;
use crate::math::rational::floats;
use crate::report::chart::{Chart, Ink, Point, Side, Stroke};
use crate::report::prose;

/// Where the frequency of each role's first strategy leads: to the right, to the back, and up.
const AXES: [Point; 3] = [(1.0, -0.1), (0.46, 0.32), (0.0, 0.95)];
/// The outcome whose corner is behind the others.
const HIDDEN: usize = 0b101;
/// For each outcome, where its name is clear of the edges.
const SIDES: [Side; 8] =
    [Side::Right, Side::Right, Side::Right, Side::Below, Side::Above, Side::Left, Side::Left, Side::Left];

fn place(x: &[f64]) -> Point {
    AXES.iter()
        .zip(x.iter().step_by(2))
        .fold((0.0, 0.0), |sum, (axis, share)| (sum.0 + share * axis.0, sum.1 + share * axis.1))
}

pub fn chart(
    title: &str,
    game: &RoleGame,
    portrait: &Portrait,
    edges: &Edges,
    orbits: &[Vec<Vec<f64>>],
) -> Chart {
    let mut chart = Chart { has_equal_units: true, ..Chart::picture("cube", title) };
    let [right, back, up] = [0, 1, 2].map(|role| {
        format!("{} ({})", prose::name(&game.strategies[role][0]), prose::name(&game.roles[role]))
    });
    chart.tell(format!(
        "Each point of the cube is a state of the three populations, and each corner is an outcome. {right} becomes commoner to the right, {back} towards the back, and {up} upwards. The picture is flat, so lines that seem to cross may pass at different depths."
    ));
    marks::explain_rest_points(&mut chart, &portrait.rest_points);
    let corner = |outcome: usize| place(&floats(&game.outcomes.state(outcome)));
    let edge = |ends: [usize; 2]| ends.map(corner).to_vec();
    for ends in game.outcomes.edges().filter(|ends| ends.contains(&HIDDEN)) {
        chart.line(edge(ends), Ink::Faint, Stroke::Dashed);
    }
    marks::sample_orbits(&mut chart, orbits, &place);
    for ends in game.outcomes.edges().filter(|ends| !ends.contains(&HIDDEN)) {
        chart.line(edge(ends), Ink::Black, Stroke::Thin);
    }
    marks::edges(&mut chart, edges, &place);
    marks::runs(&mut chart, portrait, &place, |_| true);
    marks::rest_points(&mut chart, &portrait.rest_points, &place);
    for (outcome, side) in SIDES.into_iter().enumerate() {
        let names: Vec<String> = game.names_in(outcome).map(|name| prose::name(name)).collect();
        chart.label(corner(outcome), names.join(", "), side);
    }
    chart
}
