//! A small game drawn as its arena, in levels that every move goes down.

use super::input::GameName;
use crate::engines::graph::boards::Explored;
use crate::engines::graph::rules::Outcome;
use crate::report::chart::{Chart, Edge, Ink, Layer, Node, Outline, Point, Stroke, Swatch};
use crate::report::prose;
use crate::sorting::Sorting;

const START: Ink = Ink::Series(8);
/// How often the levels are sorted to untangle the moves.
const SWEEPS: usize = 4;

fn fill(outcome: Option<Outcome>) -> Ink {
    match outcome {
        Some(Outcome::Win) => Ink::Tint(1),
        Some(Outcome::Loss) => Ink::Tint(0),
        _ => Ink::White,
    }
}

/// The positions by the most moves that can lead to them. No game here returns to a position.
fn levels(count: usize, moves: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut depths = vec![0; count];
    for _ in 0..count {
        for &(from, to) in moves {
            depths[to] = depths[to].max(depths[from] + 1);
        }
    }
    let deepest = depths.iter().copied().max().unwrap_or(0);
    (0..=deepest).map(|depth| (0..count).filter(|&position| depths[position] == depth).collect()).collect()
}

/// Each position stands near the mean place of its neighbours (Sugiyama, Tagawa and Toda 1981).
fn places(count: usize, moves: &[(usize, usize)]) -> Vec<Point> {
    let (mut levels, mut places) = (levels(count, moves), vec![(0.5, 0.0); count]);
    for _ in 0..SWEEPS {
        for (depth, level) in levels.iter_mut().enumerate() {
            let mean = |position: usize| {
                let ends = moves.iter().filter(|&&(from, to)| from == position || to == position);
                ends.clone().map(|&(from, to)| places[from + to - position].0).sum::<f64>()
                    / ends.count() as f64
            };
            level.order_by(|&a, &b| mean(a).total_cmp(&mean(b)));
            for (index, &position) in level.iter().enumerate() {
                places[position] = ((index as f64 + 0.5) / level.len() as f64, depth as f64);
            }
        }
    }
    // A chart is wider than it is high, so the longer side of the graph lies across it.
    let is_deep = levels.iter().all(|level| level.len() < levels.len());
    places
        .into_iter()
        .map(|(across, depth)| if is_deep { (depth, -across) } else { (across, -depth) })
        .collect()
}

pub fn arena(title: &str, name: GameName, game: &dyn Explored) -> Chart {
    let outcome = |position: usize| game.values()[position].outcome;
    let count = game.values().len();
    let mut moves = Vec::new();
    for from in 0..count {
        moves.extend(game.exits(from).iter().map(|exit| (from, exit.next)));
    }
    moves.order_by_key(|&(_, to)| outcome(to) == Some(Outcome::Loss));
    let node = |(position, at): (usize, Point)| {
        let rows = game.marks(position);
        let (label, outline) = match name {
            GameName::Nim => {
                (prose::joined(rows.iter().map(|row| row.len().to_string()), " "), Outline::Circle)
            }
            _ => (rows.join("/"), Outline::Board),
        };
        Node {
            at,
            label,
            outline,
            fill: fill(outcome(position)),
            border: if position == 0 { START } else { Ink::Black },
        }
    };
    let edge = |&(from, to): &(usize, usize)| {
        let (ink, stroke) = if outcome(to) == Some(Outcome::Loss) {
            (Ink::Black, Stroke::Bold)
        } else {
            (Ink::Grey, Stroke::Thin)
        };
        Edge { from, to, ink, stroke, has_head: true, label: None }
    };
    let mut chart = Chart::picture("board", title);
    chart.tell("Every position that can be reached from the start, with an arrow for each move. The colour tells the result for whoever is to move there. A winning move leaves the opponent in a lost position.");
    match name {
        GameName::Nim => chart.tell("The numbers are the sizes of the heaps."),
        GameName::Chomp => chart.tell("P is the poisoned square."),
        GameName::TicTacToe | GameName::ConnectFour => {
            chart.tell("X is to move whenever both players have the same number of marks.")
        }
    }
    let nodes = places(count, &moves).into_iter().enumerate().map(node).collect();
    chart.layers.push(Layer::Diagram { nodes, edges: moves.iter().map(edge).collect() });
    for (result, verb) in [(Outcome::Win, "wins"), (Outcome::Draw, "draws"), (Outcome::Loss, "loses")] {
        if (0..count).any(|position| outcome(position) == Some(result)) {
            chart.explain(format!("the mover {verb}"), Swatch::Area, fill(Some(result)));
        }
    }
    chart.explain("winning move", Swatch::Line(Stroke::Bold), Ink::Black);
    chart.explain("start", Swatch::Border, START);
    chart
}
