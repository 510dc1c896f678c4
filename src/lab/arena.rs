//! `[arena]`: the attractor as values, a table, a picture and Graphviz text.

use super::bench::Bench;
use crate::error::{Result, printable, shorten};
use crate::graph::arena::Attractor;
use crate::report::chart::{Chart, Edge, Ink, Layer, Node, Outline, Side, Stroke, Swatch};
use crate::report::table::{Rows, Store};
use crate::report::{Section, Value, prose, record};
use crate::scenario::arena::ArenaRequest;

const MOST_LISTED: usize = 10_000;
const MOST_DRAWN: usize = 60;
const MOST_TOLD: usize = 20;
const MOST_HEADINGS: usize = 10;

pub fn run(bench: &mut Bench, request: &ArenaRequest, out: &mut Value) -> Result<()> {
    let (arena, names) = (&request.graph.arena, &request.graph.names);
    let found = arena.attractor(&request.is_target, bench.control)?;
    let is_bipartite = arena.is_bipartite();
    out.merge(record! {
        "position_count" => arena.len(),
        "is_bipartite" => is_bipartite,
        "attractor_size" => found.size(),
        "largest_rank" => found.layers.len().checked_sub(1),
        "start" => request.start.map(|start| names.get(start).into_owned()),
        "winner" => request.start.map(|start| found.winner(start)),
    });
    if arena.len() <= MOST_LISTED && bench.wants("arena", "positions") {
        let position = |v: usize| {
            let next = found.winning_move(arena, v).map(|to| names.get(to).into_owned());
            record! { "name" => &*names.get(v), "owner" => arena.owners[v], "winner" => found.winner(v), "rank" => found.rank(v), "move" => next }
        };
        out.put("positions", Value::set((0..arena.len()).map(position)));
    }
    if let Some(store) = bench.store {
        write_positions(store, request, &found)?;
        if arena.len() <= MOST_LISTED {
            store.put("arena.dot", graphviz(request, &found).as_bytes())?;
        }
    }
    bench.tell("Reachability game", |section| tell(section, request, &found, is_bipartite));
    if (1..=MOST_DRAWN).contains(&arena.len()) {
        bench.draw(|document| picture(&document.title, request, &found));
    }
    Ok(())
}

fn write_positions(store: &Store, request: &ArenaRequest, found: &Attractor) -> Result<()> {
    let (arena, names) = (&request.graph.arena, &request.graph.names);
    let name = |row: &mut Rows, v: Option<usize>| match v.map(|v| names.label(v)) {
        Some(Ok(label)) => _ = row.text(label),
        Some(Err(number)) => _ = row.integer(number),
        None => _ = row.empty(),
    };
    let mut table = store.table("positions.csv", ["name", "owner", "winner", "rank", "move"])?;
    let mut moves = Vec::new();
    for first in (0..arena.len()).step_by(1024) {
        // Looking the moves up apart from the writing lets their cache misses overlap.
        moves.extend((first..arena.len().min(first + 1024)).map(|v| (v, found.winning_move(arena, v))));
        for (v, next) in moves.drain(..) {
            table.row(|row| {
                name(row, Some(v));
                row.integer(arena.owners[v]).integer(found.winner(v));
                match found.rank(v) {
                    Some(rank) => row.integer(rank),
                    None => row.empty(),
                };
                name(row, next);
                row
            })?;
        }
    }
    table.finish()
}

fn tell(section: &mut Section, request: &ArenaRequest, found: &Attractor, is_bipartite: bool) {
    let (arena, names) = (&request.graph.arena, &request.graph.names);
    let turns = if is_bipartite {
        "bipartite: the players alternate"
    } else {
        "not bipartite: a player can move twice in a row"
    };
    section.text(format!(
        "The arena has {} and is {turns}.",
        prose::count(arena.len(), "position", "positions")
    ));
    let layers = prose::joined(found.layers.iter().map(usize::to_string), ", ");
    section.text(format!(
        "Player 0 wins from {}, and player 1 from the other {}.",
        found.size(),
        arena.len() - found.size()
    ));
    if found.size() > 0 {
        section.text(format!("The layers of the attractor, from the target outward, hold {layers}."));
    }
    if let Some(start) = request.start {
        section.text(format!(
            "From {}, player {} wins.",
            prose::name(&names.get(start)),
            found.winner(start)
        ));
    }
    if arena.len() > MOST_TOLD {
        let picture = if arena.len() > MOST_DRAWN { " The arena is too large for a picture." } else { "" };
        return section.text(format!("The ranks and both strategies are in positions.csv.{picture}"));
    }
    let mut order: Vec<usize> = (0..arena.len()).collect();
    order.sort_by_key(|&v| found.rank(v).unwrap_or(u32::MAX));
    let row = |&v: &usize| {
        let (name, dash) = (|v: usize| prose::name(&names.get(v)), || "-".to_owned());
        let rank = found.rank(v).map_or_else(dash, |rank| rank.to_string());
        vec![
            name(v),
            arena.owners[v].to_string(),
            found.winner(v).to_string(),
            rank,
            found.winning_move(arena, v).map_or_else(dash, name),
        ]
    };
    section.table(
        prose::strings(["position", "owner", "winner", "rank", "move"]),
        order.iter().map(row),
        order.len(),
        MOST_TOLD,
    );
}

/// The distinct moves, each with whether it belongs to a winning strategy.
fn marked_moves(request: &ArenaRequest, found: &Attractor) -> Vec<(usize, usize, bool)> {
    let arena = &request.graph.arena;
    let chosen: Vec<Option<usize>> = (0..arena.len()).map(|v| found.winning_move(arena, v)).collect();
    let mut moves: Vec<_> = arena
        .moves
        .pairs()
        .map(|(from, to)| (from as usize, to as usize, chosen[from as usize] == Some(to as usize)))
        .collect();
    moves.sort_by_key(|&(from, to, is_chosen)| (is_chosen, from, to));
    moves.dedup();
    moves
}

fn graphviz(request: &ArenaRequest, found: &Attractor) -> String {
    let (arena, names) = (&request.graph.arena, &request.graph.names);
    let mut text = "digraph arena {\n  rankdir=RL;\n  node [style=filled];\n".to_owned();
    let mut layers = vec![String::new(); found.layers.len()];
    for v in 0..arena.len() {
        let label = printable(&names.get(v)).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let depth = found.rank(v).map_or(0.0, |rank| 0.7 - 0.6 * f64::from(rank) / found.layers.len() as f64);
        let shape = ["circle", "square"][usize::from(arena.owners[v])];
        text += &format!("  p{v} [label=\"{label}\", shape={shape}, fillcolor=\"0.07 {depth:.2} 1\"];\n");
        found.rank(v).into_iter().for_each(|rank| layers[rank as usize] += &format!(" p{v};"));
    }
    text.extend(layers.iter().map(|members| format!("  {{ rank=same;{members} }}\n")));
    for (from, to, is_chosen) in marked_moves(request, found) {
        let colour =
            if is_chosen { ["#d55e00", "#0072b2"][usize::from(arena.owners[from])] } else { "#999999" };
        text += &format!(
            "  p{from} -> p{to} [color=\"{colour}\", penwidth={}];\n",
            if is_chosen { 3 } else { 1 }
        );
    }
    text + "}\n"
}

fn picture(title: &str, request: &ArenaRequest, found: &Attractor) -> Chart {
    let (arena, names) = (&request.graph.arena, &request.graph.names);
    let depth = found.layers.len();
    let mut columns: Vec<Vec<usize>> = (0..depth as u32)
        .map(|rank| (0..arena.len()).filter(|&v| found.rank(v) == Some(rank)).collect())
        .collect();
    let outside: Vec<usize> = (0..arena.len()).filter(|&v| found.rank(v).is_none()).collect();
    let tallest = found.layers.iter().copied().max().unwrap_or(0).max(outside.len().isqrt() + 1);
    columns.extend(outside.chunks(tallest).map(<[usize]>::to_vec));
    let mut chart = Chart::picture("arena", title);
    chart.y.range = (tallest == 1).then_some((0.0, 1.0));
    let mut places = vec![(0.0, 0.5f64); arena.len()];
    for (index, column) in columns.iter_mut().enumerate() {
        // Standing level with the position it moves to keeps the strategy's edges from crossing.
        let level = |v: usize| {
            found
                .winning_move(arena, v)
                .or(arena.moves.of(v).first().map(|&to| to as usize))
                .map_or(0.5, |to| places[to].1)
        };
        column.sort_by(|&u, &v| level(u).total_cmp(&level(v)));
        let count = column.len() as f64;
        // Many narrow columns stand on alternate levels, which leaves room for their arrows.
        let offset = if depth > MOST_HEADINGS { [0.25, 0.65][index % 2] } else { 0.5 };
        column.iter().enumerate().for_each(|(k, &v)| places[v] = (index as f64, (k as f64 + offset) / count));
        if index <= depth && index.is_multiple_of(depth.div_ceil(MOST_HEADINGS).max(1)) {
            let heading = if index == depth {
                "outside".to_owned()
            } else if index == 0 {
                "target".to_owned()
            } else {
                format!("rank {index}")
            };
            chart.label((index as f64, 1.0 - 0.2 / tallest as f64), heading, Side::Above);
        }
    }
    let outlines = [Outline::Circle, Outline::Square];
    let node = |v: usize| Node {
        at: places[v],
        label: shorten(&names.get(v), 20),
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
        edges: marked_moves(request, found).into_iter().map(edge).collect(),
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
