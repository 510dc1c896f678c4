//! A game in the formats of other programs.

use crate::game::RoleGame;
use crate::math::{Matrix, Q};
use crate::report::table::Rows;
use crate::scenario::gambit_labels::{comment, label, labels};
use crate::sorting::Sorting;

/// A symmetric game's matrix with its names; fractions stay exact.
pub fn csv(strategies: &[String], payoffs: &Matrix<Q>) -> String {
    let mut rows = Rows::default();
    rows.empty().texts(strategies).end();
    for (name, row) in strategies.iter().zip(payoffs.each_row()) {
        row.iter().fold(rows.text(name), Rows::fraction).end();
    }
    String::from_utf8_lossy(&rows.bytes).into_owned()
}

/// Gambit's payoff form, in which the first player's strategy varies fastest.
pub fn nfg(title: &str, game: &RoleGame) -> String {
    let quoted = |label: &String| format!("\"{}\"", label.replace('"', "\\\""));
    let braced = |names: &[String]| {
        format!("{{ {} }}", labels(names).iter().map(quoted).collect::<Vec<_>>().join(" "))
    };
    let mut names: Vec<&[String]> = game.strategies.iter().map(|names| &names[..]).collect();
    let lists: String = names.iter().map(|names| braced(names) + "\n").collect();
    names.extend((labels(&game.roles) != *game.roles).then_some(&game.roles[..]));
    let (title, players) = (quoted(&label(title)), braced(&game.roles));
    let mut text = format!("NFG 1 R {title} {players}\n\n{{ {lists}}}\n\"{}\"\n\n", comment(&names));
    let mut order: Vec<usize> = (0..game.outcomes.count()).collect();
    order.order_by_key(|&outcome| game.outcomes.first_role_fastest(outcome));
    let cell =
        |&outcome: &usize| game.payoffs.row(outcome).iter().map(Q::to_string).collect::<Vec<_>>().join(" ");
    for line in order.chunks(game.outcomes.size(0)) {
        text += &(line.iter().map(cell).collect::<Vec<_>>().join("  ") + "\n");
    }
    text
}
