//! Finding positions by the names that a scenario gives them.

use std::borrow::Cow;

use crate::control::Control;
use crate::engines::graph::stretches;
use crate::error::{Error, Result};
use crate::scenario::field::Field;
use crate::scenario::import::edge_list::NameSet;
use crate::scenario::import::pgsolver::Parity;
use crate::scenario::node::Kind;

/// Gives a name the spelling that it has in the arena.
pub type Spelling = fn(&str) -> Cow<str>;

pub fn name_of(field: Field, spelling: Spelling) -> Result<String> {
    match &field.node.kind {
        Kind::Number(number) => Ok(number.to_string()),
        _ => Ok(spelling(field.text()?).into_owned()),
    }
}

/// The positions with these names, in one pass over the arena.
pub fn find_all(
    graph: &Parity,
    fields: &[Field],
    spelling: Spelling,
    control: &Control,
) -> Result<Vec<usize>> {
    let wanted: NameSet = fields.iter().map(|&field| name_of(field, spelling)).collect::<Result<_>>()?;
    let names = || (0..graph.arena.len()).map(|position| graph.names.get(position));
    // For each name: its position, and a position that has it as a label that others share.
    let (mut found, mut shared) = (vec![None; wanted.len()], vec![None; wanted.len()]);
    let task = control.task("finding the named positions", graph.arena.len() as u64);
    stretches::each(names().enumerate(), &task, |(position, name)| {
        if let Some(k) = wanted.get_index_of(&*name) {
            found[k] = Some(position);
        } else if let Some(k) =
            graph.names.shared_label(position).and_then(|label| wanted.get_index_of(label))
        {
            shared[k].get_or_insert(position);
        }
    })?;
    let position = |&field: &Field| {
        let name = name_of(field, spelling)?;
        let k = wanted.get_index_of(&*name).unwrap_or(0);
        match (found[k], shared[k]) {
            (Some(position), None) => Ok(position),
            (_, Some(position)) => Err(field.error(
                format!("several positions are named `{name}`"),
                format!("put the vertex's number before its label, as in \"{}\"", graph.names.get(position)),
            )),
            _ => Err(field.locate(Error::unknown("position", &name, names()))),
        }
    };
    fields.iter().map(position).collect()
}
