//! A solved tree as values and as text.

use super::charts::is_drawn;
use super::input::Input;
use super::solve::Output;
use crate::engines::graph::tree::{Score, Solved};
use crate::math::Real;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::report::{Section, Value, infinity, prose, record};

/// Numbered from 1.
fn best_moves(root: &Solved) -> impl Iterator<Item = usize> {
    (1..=root.children.len()).filter(|k| root.children[k - 1].value == root.value)
}

/// Whether the attractor holds exactly the positions that minimax values at infinity.
fn agrees(root: &Solved) -> bool {
    root.count(&|node| node.rank.is_some() != (node.value == Score::Infinity)) == 0
}

fn attractor_size(root: &Solved) -> usize {
    root.count(&|node| node.rank.is_some())
}

pub fn values(input: &Input, Output { root, has_attractor, .. }: &Output) -> Value {
    let (leaves, visited) = root.leaves();
    let value = match &root.value {
        Score::Finite(value) => value.into(),
        infinite => infinity(*infinite == Score::MinusInfinity),
    };
    let mut values = record! {
        "value" => value,
        "best_moves" => Value::set(best_moves(root)),
        "pruning" => input.has_pruning,
        "leaf_count" => leaves,
        "leaves_visited" => visited,
    };
    if *has_attractor {
        values.put(
            "attractor",
            record! { "size" => attractor_size(root), "rank" => root.rank, "agrees" => agrees(root) },
        );
    }
    values
}

pub fn text(input: &Input, output: &Output) -> Vec<Section> {
    let root = &output.root;
    let (mut answer, (leaves, visited)) = (Section::answer(), root.leaves());
    let moves = prose::listed(best_moves(root).map(|number| number.to_string()), "or");
    let advice = match root.value {
        _ if moves.is_empty() => moves,
        Score::MinusInfinity => {
            " The second player wins, whichever move the first player chooses.".to_owned()
        }
        _ => format!(" The first player should choose move {moves}, counting from the left."),
    };
    answer.text(format!(
        "With best play on both sides, the game ends at the value {}.{advice}",
        output.show(&root.value)
    ));
    let mut section = Section::new("The game tree").illustrated_by(&["tree"]);
    section.text("Two players move in turn until they reach a leaf, an end of the tree. The first, MAX, wants the leaf's number to be high, and the second, MIN, wants it low. Minimax works back from the leaves: a position is worth the highest value among its moves if MAX is to move, and the lowest if MIN is.");
    if !root.children.is_empty() {
        let values = prose::listed(root.children.iter().map(|child| output.show(&child.value)), "and");
        section.text(format!("From left to right, MAX's first moves are worth {values}."));
    }
    section.text(if input.has_pruning {
        format!("Alpha-beta pruning finds the same value, but skips the branches that cannot change it. Here it looks at {visited} of the {leaves} leaves.")
    } else {
        format!("Without pruning, the search looks at every leaf, of which this tree has {leaves}.")
    });
    if !is_drawn(root) {
        section.text("The tree is too large for a picture.");
    }
    [answer, section].into_iter().chain(output.has_attractor.then(|| attractor_section(root))).collect()
}

fn attractor_section(root: &Solved) -> Section {
    let mut section = Section::new("The same tree, solved by its attractor");
    section.text("A leaf of +∞ is an outright win for MAX, and a leaf of -∞ is one for MIN. The attractor starts with the leaves of +∞. It then takes in each position of MAX from which some move leads into it, and each position of MIN from which all moves do.");
    let verdict = if agrees(root) { "are exactly" } else { "are not" };
    let start = match root.rank {
        Some(rank) => format!(
            "The start is among them, and MAX can force the win within {}.",
            prose::count(rank, "move", "moves")
        ),
        None => "The start is not among them, so MAX cannot force an outright win.".to_owned(),
    };
    section.text(format!(
        "In the end it holds {} of the {}. These {verdict} the positions to which minimax gives the value +∞. {start}",
        attractor_size(root),
        prose::count(root.count(&|_| true), "position", "positions"),
    ));
    section
}

pub fn plotted(root: &Solved) -> Plotted {
    let value = if let Score::Finite(value) = &root.value { value.float() } else { f64::NAN };
    Plotted { measures: vec![Measure::new("value", Kind::GameValue, value)], ..Plotted::default() }
}
