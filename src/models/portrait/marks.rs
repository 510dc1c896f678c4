//! What all portraits draw alike: rest points, orbits, runs, and the flow on the edges.

use super::solve::{Nature, Portrait, RestPoint};
use crate::engines::portrait::edges::{Edges, Pull, Stretch};
use crate::math::point::{distance, part_way};
use crate::report::chart::{Chart, Clock, Ink, Layer, Marker, Point, Side, Stroke, Swatch, Track};
use crate::sorting::Sorting;

/// Along an orbit, in sides of the plane: the distance between arrowheads, and the least length that gets one.
const BETWEEN_HEADS: f64 = 0.55;
const SHORTEST_WITH_HEAD: f64 = 0.06;
/// The least distance between any two arrowheads.
const HEAD_ROOM: f64 = 0.035;
/// A run that goes round and round gets its arrowheads on the first turns.
const MOST_HEADS: usize = 6;
/// Up to this many starts are numbered, as the panels of the frequencies over time are.
pub const MOST_NUMBERED: usize = 9;
/// More runs than this are a crowd.
const MOST_THIN: usize = 40;

/// The more runs share a picture, the finer are their lines.
pub fn stroke_of_runs(count: usize) -> Stroke {
    match count {
        0..=MOST_NUMBERED => Stroke::Solid,
        _ if count <= MOST_THIN => Stroke::Thin,
        _ => Stroke::Hair,
    }
}

/// Gives the place of a state, or of a direction.
pub type Projection<'a> = &'a dyn Fn(&[f64]) -> Point;

pub fn rest_points<'a>(
    chart: &mut Chart,
    points: impl IntoIterator<Item = &'a RestPoint>,
    place: Projection,
) {
    for point in points {
        chart.markers(vec![place(&point.x)], Ink::Black, marker(point.nature));
    }
}

fn marker(nature: Nature) -> Marker {
    match nature {
        Nature::Ess => Marker::Star,
        Nature::Stable => Marker::Disc,
        Nature::Neutral => Marker::Target,
        Nature::Saddle => Marker::Half,
        Nature::Source | Nature::Unstable => Marker::Ring,
        Nature::Undecided | Nature::Unassessed => Marker::Diamond,
    }
}

/// Puts the kinds of these points into the legend, and says in the caption what they mean.
pub fn explain_rest_points<'a>(chart: &mut Chart, points: impl IntoIterator<Item = &'a RestPoint>) {
    let mut natures: Vec<Nature> = points.into_iter().map(|point| point.nature).collect();
    natures.order();
    natures.dedup();
    // Both have a ring, and a source is unstable too.
    if natures.contains(&Nature::Unstable) {
        natures.retain(|&nature| nature != Nature::Source);
    }
    let mut meanings = Vec::new();
    for nature in natures {
        let (label, meaning) = match nature {
            Nature::Ess => ("ESS (stable)", "a star is an ESS, which attracts"),
            Nature::Stable => ("stable", "a filled circle attracts"),
            Nature::Neutral => ("neutral", "a ringed dot neither attracts nor repels all that is near it"),
            Nature::Saddle => (
                "saddle (unstable)",
                "a half-filled circle attracts from some directions and repels in others",
            ),
            Nature::Source => ("source (unstable)", "an open circle repels in every direction"),
            Nature::Unstable => ("unstable", "an open circle repels"),
            Nature::Undecided => ("undecided", "the stability of a diamond could not be decided"),
            Nature::Unassessed => ("rest point", "their stability is not assessed under this rule"),
        };
        chart.explain(label, Swatch::Marker(marker(nature)), Ink::Black);
        meanings.push(meaning);
    }
    if !meanings.is_empty() {
        chart.tell(format!("The marks are rest points, where nothing changes: {}.", meanings.join("; ")));
    }
}

/// A line with arrowheads along it.
pub fn orbit(chart: &mut Chart, points: Vec<Point>, ink: Ink, stroke: Stroke) {
    let length: f64 = points.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
    let count = if length < SHORTEST_WITH_HEAD { 0 } else { (length / BETWEEN_HEADS).ceil() as usize };
    let earlier = chart.layers.iter().flat_map(|layer| match layer {
        Layer::Heads { heads, .. } => &heads[..],
        _ => &[],
    });
    let mut taken: Vec<Point> = earlier.map(|head| head.0).collect();
    let spacing = length / count.max(1) as f64;
    let (mut heads, mut travelled, mut due) = (Vec::new(), 0.0, spacing / 2.0);
    for pair in points.windows(2).filter(|pair| count > 0 && pair[0] != pair[1]) {
        let step = distance(pair[0], pair[1]);
        travelled += step;
        if travelled < due || heads.len() == MOST_HEADS {
            continue;
        }
        let at = part_way(pair[1], pair[0], ((travelled - due) / step).min(1.0));
        due = travelled;
        // Where the place is taken, the next step tries again.
        if taken.iter().all(|&other| distance(other, at) > HEAD_ROOM) {
            heads.push((at, (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)));
            taken.push(at);
            due += spacing;
        }
    }
    chart.line(points, ink, stroke);
    chart.layers.push(Layer::Heads { heads, ink, stroke });
}

pub fn sample_orbits(chart: &mut Chart, orbits: &[Vec<Vec<f64>>], place: Projection) {
    for states in orbits {
        orbit(chart, states.iter().map(|x| place(x)).collect(), Ink::Grey, Stroke::Thin);
        chart.tell("The grey lines are the paths of four sample populations.");
    }
}

pub fn clock(is_discrete: bool) -> Clock {
    Clock { run: "the dynamics", is_discrete }
}

/// Notes where each of the user's runs that is `shown` stands at each time.
pub fn tracks(chart: &mut Chart, portrait: &Portrait, place: Projection, is_shown: impl Fn(&[f64]) -> bool) {
    let runs = portrait.runs.iter().zip(&portrait.times).filter(|(run, _)| run.iter().all(|x| is_shown(x)));
    chart.tracks.extend(runs.map(|(run, times)| Track {
        clock: clock(portrait.is_discrete),
        places: times.iter().zip(run).map(|(&time, x)| (time, place(x))).collect(),
    }));
}

/// Those of the user's runs that are `shown`, each with a cross at its start.
pub fn runs(chart: &mut Chart, portrait: &Portrait, place: Projection, is_shown: impl Fn(&[f64]) -> bool) {
    let count = portrait.runs.len();
    tracks(chart, portrait, place, &is_shown);
    for (number, run) in (1..).zip(&portrait.runs).filter(|(_, run)| run.iter().all(|x| is_shown(x))) {
        let points: Vec<Point> = run.iter().map(|x| place(x)).collect();
        let Some(&start) = points.first() else { continue };
        // The number stands on the side from which the run moves away.
        let next = points.iter().find(|&&point| distance(start, point) > SHORTEST_WITH_HEAD / 2.0);
        let side = if next.is_some_and(|next| next.0 < start.0) { Side::Right } else { Side::Left };
        orbit(chart, points, Ink::Black, stroke_of_runs(count));
        chart.markers(vec![start], Ink::Black, Marker::Cross);
        if (2..=MOST_NUMBERED).contains(&count) {
            chart.label(start, number.to_string(), side);
        }
        chart.explain("start of a run", Swatch::Marker(Marker::Cross), Ink::Black);
        chart.tell(match count {
            1 => "The solid black line is the scenario's run, from the cross.",
            _ => "The solid black lines are the scenario's runs, each from its cross.",
        });
        if !portrait.has_flow {
            chart.tell("No flow is drawn, because it also depends on the time or on a variable that is not shown. A path can therefore cross itself.");
        }
    }
}

pub fn edges(chart: &mut Chart, edges: &Edges, place: Projection) {
    for Stretch { ends, pull } in &edges.at_rest {
        let (label, ink, stroke) = match pull {
            Pull::Attracts => ("rest points that attract", Ink::Black, Stroke::Bold),
            Pull::Repels => ("rest points that repel", Ink::Black, Stroke::Hollow),
            Pull::Unknown => ("rest points", Ink::Grey, Stroke::Bold),
        };
        chart.line(ends.iter().map(|x| place(x)).collect(), ink, stroke);
        chart.explain(label, Swatch::Line(stroke), ink);
        chart.tell("Every state on a thick line is at rest, so chance alone can move a population along it.");
    }
    let heads = edges.arrows.iter().map(|(x, direction)| (place(x), place(direction))).collect();
    chart.layers.push(Layer::Heads { heads, ink: Ink::Black, stroke: Stroke::Solid });
}

/// Fills each continuum of rest points whose vertices are all `shown`.
pub fn areas_at_rest(
    chart: &mut Chart,
    portrait: &Portrait,
    place: Projection,
    is_shown: impl Fn(&[f64]) -> bool,
) {
    for vertices in portrait.areas_at_rest.iter().filter(|vertices| vertices.iter().all(|x| is_shown(x))) {
        // The vertices come in no order, but the triangles that share the first one cover their hull.
        for (k, second) in vertices.iter().enumerate().skip(1) {
            for third in &vertices[k + 1..] {
                chart.area(vec![place(&vertices[0]), place(second), place(third)], Ink::Faint);
            }
        }
        chart.explain("all at rest", Swatch::Area, Ink::Faint);
    }
}
