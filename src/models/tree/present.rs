//! A solved tree as values and as text.

use super::charts::is_drawn;
use crate::engines::graph::tree::Solved;
use crate::math::Real;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::report::{Section, Value, prose, record};

/// Numbered from 1.
fn best_moves(root: &Solved) -> impl Iterator<Item = usize> {
    (1..=root.children.len()).filter(|k| root.children[k - 1].value == root.value)
}

pub fn values(root: &Solved) -> Value {
    let (leaves, visited) = root.leaves();
    record! {
        "value" => &root.value,
        "best_moves" => Value::set(best_moves(root)),
        "leaf_count" => leaves,
        "leaves_visited" => visited,
    }
}

pub fn text(root: &Solved) -> Section {
    let (mut section, (leaves, visited)) = (Section::new("Game tree"), root.leaves());
    let moves = prose::joined(best_moves(root).map(|number| number.to_string()), " or ");
    section.text(format!("The value for MAX is {}, by move {moves}.", prose::exact(&root.value)));
    section.text(format!(
        "The moves are worth {}.",
        prose::joined(root.children.iter().map(|child| prose::exact(&child.value)), ", ")
    ));
    section.text(format!("Alpha-beta visits {visited} of the {leaves} leaves."));
    if !is_drawn(root) {
        section.text("The tree is too large for a picture.");
    }
    section
}

pub fn plotted(root: &Solved) -> Plotted {
    Plotted {
        measures: vec![Measure::new("value", Kind::GameValue, root.value.float())],
        ..Plotted::default()
    }
}
