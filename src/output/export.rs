//! A game in the formats of other programs.

use crate::math::{Matrix, Q};
use crate::report::table::Rows;
use crate::scenario::gambit_labels::{comment, label, labels};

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
pub fn nfg(title: &str, names: [&[String]; 2], payoffs: [&Matrix<Q>; 2]) -> String {
    let quoted = |label: &String| format!("\"{}\"", label.replace('"', "\\\""));
    let [rows, columns] = names.map(|names| labels(names).iter().map(quoted).collect::<Vec<_>>().join(" "));
    let mut text = format!(
        "NFG 1 R {} {{ \"Row\" \"Column\" }}\n\n{{ {{ {rows} }}\n{{ {columns} }}\n}}\n\"{}\"\n\n",
        quoted(&label(title)),
        comment(names)
    );
    for j in 0..names[1].len() {
        let pairs = (0..names[0].len()).map(|i| format!("{} {}", payoffs[0][(i, j)], payoffs[1][(i, j)]));
        text += &(pairs.collect::<Vec<_>>().join("  ") + "\n");
    }
    text
}
