//! `[arena]`: a reachability game, written out, as an edge list, or in PGSolver's syntax.

use std::borrow::Cow;
use std::sync::Arc;

use super::field::Field;
use super::import::edge_list::{self, NameSet};
use super::import::pgsolver::{self, Parity};
use super::node::Kind;
use super::schema::{Key, Shape, key};
use super::source::Inputs;
use crate::error::{Error, Result};
use crate::graph::arena::{Adjacency, Arena};

const MOST_WARNINGS: usize = 3;
const NAMES: Shape = Shape::List(&Shape::Name);

pub const KEYS: &[Key] = &[
    key("player0", NAMES, "the positions of the player who wants to reach the target"),
    key("player1", NAMES, "the positions of the player who wants to avoid it"),
    key("edges", Shape::List(&NAMES), "the moves, as in [[\"a\", \"b\"], [\"b\", \"a\"]]"),
    key("target", NAMES, "the positions that player 0 wants to reach"),
    key("start", Shape::Name, "the position whose winner is reported"),
    key("file", Shape::Text, "an arena in PGSolver's syntax, or with player0 or player1 an edge list"),
    key("target_priority", Shape::Number, "the priority of the target vertices in a PGSolver file"),
    edge_list::HEADER_KEY,
];

pub struct ArenaRequest {
    pub graph: Arc<Parity>,
    pub is_target: Vec<bool>,
    pub start: Option<usize>,
}

fn name_of<'a>(field: Field<'a>) -> Result<Cow<'a, str>> {
    match &field.node.kind {
        Kind::Number(number) => Ok(number.to_string().into()),
        _ => field.text().map(Cow::Borrowed),
    }
}

pub fn read(table: Field, inputs: &Inputs, warnings: &mut Vec<String>) -> Result<ArenaRequest> {
    let has_owners = table.get("player0").or(table.get("player1")).is_some();
    let graph = match table.get("file") {
        Some(file) if !has_owners => {
            table.forbid(&["edges", "header"], "cannot stand beside a PGSolver `file`")?;
            let name = file.text()?;
            if name.to_lowercase().ends_with(".csv") {
                return Err(file.error(
                    "an edge list does not say who owns each position",
                    "list the positions of one player as `player0` or `player1`",
                ));
            }
            inputs.cached(name, || pgsolver::read(inputs, name)).map_err(|error| file.locate(error))?
        }
        file => {
            table.forbid(
                &["target_priority"],
                "is for a file in PGSolver's syntax, which names the owners itself",
            )?;
            Arc::new(from_lists(table, file, inputs, warnings)?)
        }
    };
    let count = graph.arena.len();
    if !has_owners && !graph.names.labels.is_empty() {
        let mut seen = rustc_hash::FxHashSet::default();
        let repeated =
            (0..count).map(|position| graph.names.get(position)).find(|name| !seen.insert(name.clone()));
        warnings.extend(repeated.map(|name| {
            format!("several vertices are named `{name}`, so a move to one of them is ambiguous")
        }));
    }
    let mut is_target = vec![false; count];
    if let Some(priority) =
        table.optional("target_priority", |priority| priority.count(0..=u32::MAX.into()))?
    {
        table.forbid(&["target"], "cannot stand beside `target_priority`")?;
        is_target = graph.priorities.iter().map(|&own| u64::from(own) == priority).collect();
        if !is_target.contains(&true) {
            warnings.push(format!("no vertex has the priority {priority}, so the target is empty"));
        }
    } else {
        let example =
            if graph.priorities.is_empty() { ("target", "[\"goal\"]") } else { ("target_priority", "2") };
        let target = table.get("target").map_or_else(|| table.require(example.0, example.1), Ok)?;
        find_all(&graph, &target.each(Ok)?)?.into_iter().for_each(|position| is_target[position] = true);
    }
    let start = table.optional("start", |start| Ok(find_all(&graph, &[start])?[0]))?.or(graph.start);
    Ok(ArenaRequest { graph, is_target, start })
}

/// The positions with these names, in one pass over the arena.
fn find_all(graph: &Parity, fields: &[Field]) -> Result<Vec<usize>> {
    let wanted: NameSet =
        fields.iter().map(|&field| Ok(name_of(field)?.into_owned())).collect::<Result<_>>()?;
    let names = || (0..graph.arena.len()).map(|position| graph.names.get(position));
    let mut found = vec![Vec::new(); wanted.len()];
    for (position, name) in names().enumerate() {
        wanted.get_index_of(&*name).into_iter().for_each(|k| found[k].push(position));
    }
    let position = |&field: &Field| {
        let name = name_of(field)?;
        match found[wanted.get_index_of(&*name).unwrap_or(0)][..] {
            [position] => Ok(position),
            [] => Err(field.locate(Error::unknown("position", &name, names()))),
            _ => Err(field
                .error(format!("several positions are named `{name}`"), "give this one a label of its own")),
        }
    };
    fields.iter().map(position).collect()
}

fn from_lists(
    table: Field,
    file: Option<Field>,
    inputs: &Inputs,
    warnings: &mut Vec<String>,
) -> Result<Parity> {
    let (mut names, mut owners) = (NameSet::default(), Vec::new());
    for (owner, key) in [(0, "player0"), (1, "player1")] {
        for field in table.optional(key, |list| list.each(Ok))?.unwrap_or_default() {
            let name = name_of(field)?;
            match names.insert_full(name.to_string()) {
                _ if name.is_empty() => return Err(field.error("a position has no name", "give it one")),
                (_, true) => owners.push(owner),
                (first, _) if owners[first] == owner => {
                    return Err(field.error(format!("`{name}` is listed twice"), "list it once"));
                }
                _ => {
                    return Err(field
                        .error(format!("`{name}` belongs to both players"), "give each position one owner"));
                }
            }
        }
    }
    let unknown = |name: &str, names: &NameSet| {
        Error::unknown("position", name, names).also("list each under `player0` or `player1`")
    };
    let edges: Vec<(u32, u32)> = if let Some(file) = file {
        table.forbid(&["edges"], "cannot stand beside `file`")?;
        let list = edge_list::read(table, file, inputs, warnings)?;
        let unlisted_owner =
            (0..2).find(|&owner| table.get(["player0", "player1"][usize::from(owner)]).is_none());
        let strangers = names.iter().filter(|name| !list.names.contains(*name)).take(MOST_WARNINGS);
        warnings.extend(strangers.map(|name| {
            let slip = Error::unknown("position", name, &list.names).brief();
            format!("a listed position is in no move of the file, and stands alone: {slip}")
        }));
        let mut places = Vec::new();
        for (node, name) in list.names.iter().enumerate() {
            if !names.contains(name) {
                owners.push(unlisted_owner.ok_or_else(|| {
                    list.locate(node, &inputs.shown(file.text().unwrap_or("")), unknown(name, &names))
                })?);
            }
            places.push(names.insert_full(name.clone()).0 as u32);
        }
        list.edges.iter().map(|&(from, to)| (places[from as usize], places[to as usize])).collect()
    } else {
        table.forbid(&["header"], "is for an edge list in a `file`")?;
        let position = |field: Field| {
            let name = name_of(field)?;
            names
                .get_index_of(&*name)
                .map(|index| index as u32)
                .ok_or_else(|| field.locate(unknown(&name, &names)))
        };
        let edge = |pair: Field| pair.exactly(2, "end of the move", position).map(|ends| (ends[0], ends[1]));
        table.require("edges", "[[\"a\", \"b\"]]")?.each(edge)?
    };
    let arena = Arena { moves: Adjacency::from_pairs(owners.len(), edges.into_iter()), owners };
    let mut graph = Parity { arena, ..Parity::default() };
    names.iter().zip(0..).for_each(|(name, number)| graph.names.push(number, name));
    Ok(graph)
}
