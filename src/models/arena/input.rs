//! The keys of `[arena]`: a reachability game, written out, as an edge list, or in PGSolver's syntax.

use std::sync::Arc;

use super::listed;
use super::names::{Spelling, find_all};
use crate::error::{Result, shorten};
use crate::report::prose;
use crate::scenario::field::Field;
use crate::scenario::import::edge_list::{self, Reading, names};
use crate::scenario::import::pgsolver::{self, Parity};
use crate::scenario::schema::{Key, Shape, key};
use crate::scenario::source::Inputs;

const NAMES: Shape = Shape::List(&Shape::Name);

pub const KEYS: &[Key] = &[
    key("player0", NAMES, "the positions of the player who wants to reach the target"),
    key("player1", NAMES, "the positions of the player who wants to avoid it"),
    key("edges", Shape::List(&NAMES), "the moves, as in [[\"a\", \"b\"], [\"b\", \"a\"]]"),
    key("target", NAMES, "the positions that player 0 wants to reach"),
    key("start", Shape::Name, "the position whose winner is reported"),
    key("file", Shape::Text, "an arena in PGSolver's syntax, or with player0 or player1 an edge list"),
    key("target_priority", Shape::Count, "the priority of the target vertices in a PGSolver file"),
    edge_list::HEADER_KEY,
    edge_list::COLUMNS_KEY,
    edge_list::LAYOUT_KEY,
];

pub struct Input {
    pub graph: Arc<Parity>,
    pub is_target: Vec<bool>,
    pub start: Option<usize>,
    /// How the edge list was read, if the moves come from one.
    pub reading: Option<Reading>,
}

impl Input {
    /// The names cut to `length`. Those that then look alike get their row in positions.csv.
    pub fn short_names(&self, length: usize) -> Vec<String> {
        let cut: Vec<String> =
            (0..self.graph.arena.len()).map(|v| shorten(&self.graph.names.get(v), length)).collect();
        let is_alike = |name: &String| cut.iter().filter(|other| *other == name).count() > 1;
        (1..)
            .zip(&cut)
            .map(|(row, name)| if is_alike(name) { format!("{name} (row {row})") } else { name.clone() })
            .collect()
    }
}

pub fn read(table: Field, inputs: &Inputs, warnings: &mut Vec<String>) -> Result<Input> {
    let has_owners = listed::has_owners(table);
    let spelling: Spelling =
        if has_owners && table.get("file").is_some() { names::plain } else { names::composed };
    let (graph, reading) = match table.get("file") {
        Some(file) if !has_owners => (read_pgsolver(table, file, inputs)?, None),
        _ => {
            table.forbid(
                &["target_priority"],
                "is for a file in PGSolver's syntax, which names the owners itself",
            )?;
            let (graph, reading) = listed::read(table, spelling, inputs, warnings)?;
            (Arc::new(graph), reading)
        }
    };
    if let Some(vertex) = graph.names.first_renamed {
        warnings.push(format!(
            "some vertices share a label, so each of them is named by its number too, as in `{}`",
            prose::name(&graph.names.get(vertex))
        ));
    }
    let is_target = read_target(table, &graph, spelling, warnings)?;
    let start = table
        .optional("start", |start| Ok(find_all(&graph, &[start], spelling, &table.scope.control)?[0]))?;
    Ok(Input { start: start.or(graph.start), graph, is_target, reading })
}

fn read_pgsolver(table: Field, file: Field, inputs: &Inputs) -> Result<Arc<Parity>> {
    table.forbid(&["edges"], "cannot stand beside `file`")?;
    let name = file.text()?;
    if name.to_lowercase().ends_with(".csv") || edge_list::OPTIONS.iter().any(|key| table.get(key).is_some())
    {
        return Err(file.error(
            "an edge list does not say who owns each position",
            "list the positions of one player as `player0` or `player1`",
        ));
    }
    inputs
        .cached(name, || pgsolver::read(inputs, name, &table.scope.control))
        .map_err(|error| file.locate(error))
}

fn read_target(
    table: Field,
    graph: &Parity,
    spelling: Spelling,
    warnings: &mut Vec<String>,
) -> Result<Vec<bool>> {
    if let Some(priority) =
        table.optional("target_priority", |priority| priority.count(0..=u32::MAX.into()))?
    {
        table.forbid(&["target"], "cannot stand beside `target_priority`")?;
        let is_target: Vec<bool> = graph.priorities.iter().map(|&own| u64::from(own) == priority).collect();
        if !is_target.contains(&true) {
            warnings.push(format!("no vertex has the priority {priority}, so the target is empty"));
        }
        return Ok(is_target);
    }
    let (key, example) =
        if graph.priorities.is_empty() { ("target", "[\"goal\"]") } else { ("target_priority", "2") };
    let target = table.get("target").map_or_else(|| table.require(key, example), Ok)?;
    let mut is_target = vec![false; graph.arena.len()];
    for position in find_all(graph, &target.each(Ok)?, spelling, &table.scope.control)? {
        is_target[position] = true;
    }
    Ok(is_target)
}
