//! A solved tree as values and as text.

use super::charts::is_drawn;
use crate::engines::graph::tree::Solved;
use crate::math::Real;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::report::notation::Notation;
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

pub fn text(root: &Solved, notation: Notation) -> Vec<Section> {
    let (mut answer, (leaves, visited)) = (Section::answer(), root.leaves());
    let moves = prose::listed(best_moves(root).map(|number| number.to_string()), "or");
    let advice = if moves.is_empty() {
        moves
    } else {
        format!(" The first player should choose move {moves}, counting from the left.")
    };
    answer.text(format!(
        "With best play on both sides, the game ends at the value {}.{advice}",
        notation.show(&root.value)
    ));
    let mut section = Section::new("The game tree").illustrated_by(&["tree"]);
    section.text("Two players move in turn until they reach a leaf, an end of the tree. The first, MAX, wants the leaf's number to be high, and the second, MIN, wants it low. Minimax works back from the leaves: a position is worth the highest value among its moves if MAX is to move, and the lowest if MIN is.");
    if !root.children.is_empty() {
        let values = prose::listed(root.children.iter().map(|child| notation.show(&child.value)), "and");
        section.text(format!("From left to right, MAX's first moves are worth {values}."));
    }
    section.text(format!(
        "Alpha-beta pruning finds the same value, but skips the branches that cannot change it. Here it looks at {visited} of the {leaves} leaves."
    ));
    if !is_drawn(root) {
        section.text("The tree is too large for a picture.");
    }
    vec![answer, section]
}

pub fn plotted(root: &Solved) -> Plotted {
    Plotted {
        measures: vec![Measure::new("value", Kind::GameValue, root.value.float())],
        ..Plotted::default()
    }
}
