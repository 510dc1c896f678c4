//! A picture of the arena, with a column for each layer of the attractor.

use super::input::Input;
use super::solve::marked_moves;
use crate::engines::graph::arena::Arena;
use crate::engines::graph::attractor::Attractor;
use crate::report::chart::{Chart, Edge, Ink, Layer, Node, Outline, Point, Side, Stroke, Swatch};
use crate::sorting::Sorting;

const MOST_DRAWN: usize = 60;
const MOST_HEADINGS: usize = 10;
const LONGEST_NAME: usize = 20;

pub fn is_drawn(input: &Input) -> bool {
    (1..=MOST_DRAWN).contains(&input.graph.arena.len())
}

/// The layers and then the positions outside them, with the most that a column may hold.
fn columns(arena: &Arena, found: &Attractor) -> (Vec<Vec<usize>>, usize) {
    let of_rank =
        |rank: Option<u32>| (0..arena.len()).filter(|&v| found.rank(v) == rank).collect::<Vec<usize>>();
    let mut columns: Vec<Vec<usize>> =
        (0..found.layers.len() as u32).map(|rank| of_rank(Some(rank))).collect();
    let outside = of_rank(None);
    let tallest = found.layers.iter().copied().max().unwrap_or(0).max(outside.len().isqrt() + 1);
    columns.extend(outside.chunks(tallest).map(<[usize]>::to_vec));
    (columns, tallest)
}

fn places(arena: &Arena, found: &Attractor, columns: Vec<Vec<usize>>) -> Vec<Point> {
    let mut places = vec![(0.0, 0.5f64); arena.len()];
    for (index, mut column) in columns.into_iter().enumerate() {
        // Standing level with the position it moves to keeps the strategy's edges from crossing.
        let level = |v: usize| {
            found
                .winning_move(arena, v)
                .or(arena.moves.of(v).first().map(|&to| to as usize))
                .map_or(0.5, |to| places[to].1)
        };
        column.order_by(|&u, &v| level(u).total_cmp(&level(v)));
        let count = column.len() as f64;
        // Many narrow columns stand on alternate levels, which leaves room for their arrows.
        let offset = if found.layers.len() > MOST_HEADINGS { [0.25, 0.65][index % 2] } else { 0.5 };
        for (k, v) in column.into_iter().enumerate() {
            places[v] = (index as f64, (k as f64 + offset) / count);
        }
    }
    places
}

pub fn picture(title: &str, input: &Input, found: &Attractor) -> Chart {
    let (arena, shown, depth) = (&input.graph.arena, input.short_names(LONGEST_NAME), found.layers.len());
    let (columns, tallest) = columns(arena, found);
    let mut chart = Chart::picture("arena", title);
    chart.tell("The positions of the game, with an arrow for each move. The shape of a position shows who moves there. The coloured positions are the attractor, from which player 0 can force the play into the target, and a rank is the number of moves that this takes at most. Thick arrows are each player's strategy.");
    chart.y.range = (tallest == 1).then_some((0.0, 1.0));
    for index in (0..columns.len().min(depth + 1)).step_by(depth.div_ceil(MOST_HEADINGS).max(1)) {
        let heading = match index {
            _ if index == depth => "outside".to_owned(),
            0 => "target".to_owned(),
            _ => format!("rank {index}"),
        };
        chart.label((index as f64, 1.0 - 0.2 / tallest as f64), heading, Side::Above);
    }
    let places = places(arena, found, columns);
    let outlines = [Outline::Circle, Outline::Square];
    let node = |v: usize| Node {
        at: places[v],
        label: shown[v].clone(),
        outline: outlines[usize::from(arena.owners[v])],
        fill: found.rank(v).map_or(Ink::White, |rank| Ink::Shade(1.0 - 0.7 * f64::from(rank) / depth as f64)),
        border: Ink::Black,
    };
    let edge = |(from, to, is_chosen): (usize, usize, bool)| {
        let (ink, stroke) = if is_chosen {
            (Ink::Series(arena.owners[from].into()), Stroke::Bold)
        } else {
            (Ink::Grey, Stroke::Thin)
        };
        Edge { from, to, ink, stroke, has_head: true, label: None }
    };
    chart.layers.push(Layer::Diagram {
        nodes: (0..arena.len()).map(node).collect(),
        edges: marked_moves(input, found).into_iter().map(edge).collect(),
    });
    for player in 0..2 {
        chart.explain(format!("player {player}"), Swatch::Node(outlines[player]), Ink::White);
        chart.explain(
            format!("strategy of player {player}"),
            Swatch::Line(Stroke::Bold),
            Ink::Series(player),
        );
    }
    chart
}
