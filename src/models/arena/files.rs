//! `positions.csv`, and `arena.dot` for Graphviz.

use super::input::Input;
use super::solve::{MOST_LISTED, marked_moves};
use crate::control::Control;
use crate::engines::graph::attractor::Attractor;
use crate::error::{Result, printable};
use crate::report::table::{Rows, Store};

pub fn write(input: &Input, found: &Attractor, store: &Store, control: &Control) -> Result<()> {
    write_positions(store, input, found, control)?;
    if input.graph.arena.len() <= MOST_LISTED {
        store.put("arena.dot", graphviz(input, found).as_bytes())?;
    }
    Ok(())
}

fn write_positions(store: &Store, input: &Input, found: &Attractor, control: &Control) -> Result<()> {
    let (arena, names) = (&input.graph.arena, &input.graph.names);
    let name = |row: &mut Rows, v: Option<usize>| match v.map(|v| names.label(v)) {
        Some(Ok(label)) => _ = row.text(label),
        Some(Err(number)) => _ = row.integer(number),
        None => _ = row.empty(),
    };
    let mut table = store.table("positions.csv", ["name", "owner", "winner", "rank", "move"])?;
    let task = control.task("writing positions.csv", arena.len() as u64);
    for first in (0..arena.len()).step_by(1024) {
        let positions = first..arena.len().min(first + 1024);
        task.advance(positions.len() as u64)?;
        for (v, next) in positions.clone().zip(found.winning_moves(arena, positions)) {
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

fn graphviz(input: &Input, found: &Attractor) -> String {
    let (arena, names) = (&input.graph.arena, &input.graph.names);
    let mut text = "digraph arena {\n  rankdir=RL;\n  node [style=filled];\n".to_owned();
    let mut layers = vec![String::new(); found.layers.len()];
    for v in 0..arena.len() {
        let label = printable(&names.get(v)).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let depth = found.rank(v).map_or(0.0, |rank| 0.7 - 0.6 * f64::from(rank) / found.layers.len() as f64);
        let shape = ["circle", "square"][usize::from(arena.owners[v])];
        text += &format!("  p{v} [label=\"{label}\", shape={shape}, fillcolor=\"0.07 {depth:.2} 1\"];\n");
        if let Some(rank) = found.rank(v) {
            layers[rank as usize] += &format!(" p{v};");
        }
    }
    text.extend(layers.iter().map(|members| format!("  {{ rank=same;{members} }}\n")));
    for (from, to, is_chosen) in marked_moves(input, found) {
        let colour =
            if is_chosen { ["#d55e00", "#0072b2"][usize::from(arena.owners[from])] } else { "#999999" };
        text += &format!(
            "  p{from} -> p{to} [color=\"{colour}\", penwidth={}];\n",
            if is_chosen { 3 } else { 1 }
        );
    }
    text + "}\n"
}
