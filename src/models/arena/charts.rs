//! Pictures of the arena, with a column for each layer of the attractor: the solution, and its growth.

use super::input::Input;
use super::reasons::{self, Reason};
use super::solve::marked_moves;
use crate::engines::graph::arena::Arena;
use crate::engines::graph::attractor::Attractor;
use crate::report::chart::{
    Chart, Edge, Frame, Ink, Layer, Node, Outline, Panel, Point, Side, Stroke, Swatch,
};
use crate::report::prose;
use crate::sorting::Sorting;

const MOST_DRAWN: usize = 60;
const MOST_HEADINGS: usize = 10;
const LONGEST_NAME: usize = 20;
/// In small panels, more positions or layers than these could not be read.
const MOST_IN_PANELS: usize = 24;
const MOST_PANELS: usize = 9;
const OUTLINES: [Outline; 2] = [Outline::Circle, Outline::Square];
const START: Ink = Ink::Series(4);
const JOINING: Ink = Ink::Shade(1.0);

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

pub fn all(title: &str, input: &Input, found: &Attractor) -> Vec<Chart> {
    let (columns, tallest) = columns(&input.graph.arena, found);
    let drawing = Drawing {
        input,
        found,
        names: input.short_names(LONGEST_NAME),
        column_count: columns.len(),
        places: places(&input.graph.arena, found, columns),
        moves: marked_moves(input, found),
        tallest,
    };
    let mut solution = drawing.solution(title);
    let mut steps: Vec<Chart> = (0..found.layers.len() as u32).map(|layer| drawing.step(layer)).collect();
    let growth =
        (steps.len() > 1 && drawing.places.len() <= MOST_IN_PANELS).then(|| drawing.growth(title, &steps));
    let caption =
        "Nothing more can join, so the attractor is complete. The thick arrows are the winning strategies.";
    steps.push(Chart { title: "The end".to_owned(), caption: caption.to_owned(), ..solution.clone() });
    solution.steps = steps;
    std::iter::once(solution).chain(growth).collect()
}

struct Drawing<'a> {
    input: &'a Input,
    found: &'a Attractor,
    names: Vec<String>,
    places: Vec<Point>,
    moves: Vec<(usize, usize, bool)>,
    column_count: usize,
    tallest: usize,
}

impl Drawing<'_> {
    /// `style` is given the position that a move leaves, and whether the move belongs to a winning strategy.
    fn diagram(
        &self,
        fill: &dyn Fn(Option<u32>) -> Ink,
        style: &dyn Fn(usize, bool) -> (Ink, Stroke),
    ) -> Layer {
        let node = |v: usize| Node {
            at: self.places[v],
            label: self.names[v].clone(),
            outline: OUTLINES[usize::from(self.input.graph.arena.owners[v])],
            fill: fill(self.found.rank(v)),
            border: if self.input.start == Some(v) { START } else { Ink::Black },
        };
        let edge = |(from, to, is_chosen): (usize, usize, bool)| {
            let (ink, stroke) = style(from, is_chosen);
            Edge { from, to, ink, stroke, has_head: true, label: None }
        };
        let mut edges: Vec<Edge> = self.moves.iter().copied().map(edge).collect();
        edges.order_by_key(|edge| edge.stroke == Stroke::Bold);
        Layer::Diagram { nodes: (0..self.places.len()).map(node).collect(), edges }
    }

    /// A picture whose legend has the players and the start.
    fn blank(&self, name: &'static str, title: &str) -> Chart {
        let mut chart = Chart::picture(name, title);
        chart.y.range = (self.tallest == 1).then_some((0.0, 1.0));
        for player in 0..2 {
            chart.explain(format!("player {player}"), Swatch::Node(OUTLINES[player]), Ink::White);
        }
        if self.input.start.is_some() {
            chart.explain("start", Swatch::Border, START);
        }
        chart
    }

    fn add_headings(&self, chart: &mut Chart) {
        let depth = self.found.layers.len();
        for index in (0..self.column_count.min(depth + 1)).step_by(depth.div_ceil(MOST_HEADINGS).max(1)) {
            let heading = match index {
                _ if index == depth => "outside".to_owned(),
                0 => "target".to_owned(),
                _ => format!("rank {index}"),
            };
            chart.label((index as f64, 1.0 - 0.2 / self.tallest as f64), heading, Side::Above);
        }
    }

    fn solution(&self, title: &str) -> Chart {
        let (mut chart, depth) = (self.blank("arena", title), self.found.layers.len() as f64);
        chart.tell("The positions of the game, with an arrow for each move. The shape of a position shows who moves there. The coloured positions are the attractor, from which player 0 can force the play into the target, and a rank is the number of moves that this takes at most. Thick arrows are each player's strategy.");
        self.add_headings(&mut chart);
        chart.layers.push(self.diagram(
            &|rank| rank.map_or(Ink::White, |rank| Ink::Shade(1.0 - 0.7 * f64::from(rank) / depth)),
            &|from, is_chosen| match is_chosen {
                true => (Ink::Series(self.input.graph.arena.owners[from].into()), Stroke::Bold),
                false => (Ink::Grey, Stroke::Thin),
            },
        ));
        // An outline alone is easily missed on a dark position.
        if let (Some(start), Some(Layer::Diagram { nodes, .. })) = (self.input.start, chart.layers.last_mut())
            && nodes.len() <= MOST_IN_PANELS
            && !nodes[start].label.eq_ignore_ascii_case("start")
        {
            nodes[start].label += " (start)";
        }
        for player in 0..2 {
            chart.explain(
                format!("strategy of player {player}"),
                Swatch::Line(Stroke::Bold),
                Ink::Series(player),
            );
        }
        chart
    }

    /// The attractor as one layer joins it, with the moves that bring each position in.
    fn step(&self, layer: u32) -> Chart {
        let arena = &self.input.graph.arena;
        let mut chart = self.blank("arena", &format!("Layer {layer}"));
        chart.tell(reasons::sentences(arena, self.found, &self.names, layer));
        chart.layers.push(self.diagram(
            &|rank| match rank {
                Some(rank) if rank == layer => JOINING,
                Some(rank) if rank < layer => Ink::Faint,
                _ => Ink::White,
            },
            &|from, is_chosen| {
                match Reason::of(arena, self.found, from).filter(|_| self.found.rank(from) == Some(layer)) {
                    Some(Reason::SomeMove) if is_chosen => (Ink::Series(0), Stroke::Bold),
                    Some(Reason::AllMoves) => (Ink::Series(1), Stroke::Bold),
                    _ => (Ink::Grey, Stroke::Thin),
                }
            },
        ));
        chart.explain("joins now", Swatch::Area, JOINING);
        chart.explain("joined earlier", Swatch::Area, Ink::Faint);
        for (player, reason) in [Reason::SomeMove, Reason::AllMoves].into_iter().enumerate() {
            chart.explain(reason.phrase(), Swatch::Line(Stroke::Bold), Ink::Series(player));
        }
        chart
    }

    /// A panel for each of the `steps`, or for the first ones and the last.
    fn growth(&self, title: &str, steps: &[Chart]) -> Chart {
        let mut chart = self.blank("layers", &format!("{title}: how the attractor grows"));
        (chart.is_supplement, chart.legend) = (true, steps[0].legend.clone());
        chart.tell("Each panel adds one layer to the attractor. A position of player 0 joins if some move leads into the earlier layers, and a position of player 1 joins if all its moves do. The thick arrows are those moves.");
        if steps.len() > MOST_PANELS {
            chart.tell(format!(
                "Of the {} layers, only the first {} and the last are shown.",
                steps.len(),
                MOST_PANELS - 1
            ));
        }
        let is_shown = |&(layer, _): &(usize, &Chart)| layer + 1 < MOST_PANELS || layer + 1 == steps.len();
        for (layer, step) in steps.iter().enumerate().filter(is_shown) {
            let joiners = reasons::joiners(&self.input.graph.arena, self.found, &self.names, layer as u32);
            let parts =
                joiners.iter().map(|(reason, names)| format!("{} ({})", names.join(", "), reason.word()));
            chart.panels.push(Panel {
                heading: format!("{}: {}", step.title, prose::joined(parts, "; ")),
                layers: step.layers.clone(),
                frame: Some(Frame { x: step.x.clone(), y: step.y.clone(), colour_bar: None }),
            });
        }
        chart
    }
}
