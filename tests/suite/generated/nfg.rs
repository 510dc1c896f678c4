//! Gambit's strategic form.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::damage::damage;
use crate::input::seeded;
use crate::{Desk, run};

const SCENARIO: &str = "game.file = 'g.nfg'\nanalysis.compute = []";
const ROWS: [&str; 6] = ["Up", "tit for tat", "a \"b\"", "{", "c\\d", "\u{e9}t\u{e9}"];
const COLUMNS: [&str; 6] = ["Left", "x, y", "}", "7", "ends in \\", "# 1"];

/// A numerator and a denominator.
type Payoff = (i32, i32);

#[derive(Clone, Debug)]
struct Game {
    rows: Vec<String>,
    columns: Vec<String>,
    /// The payoffs of both players, by row and by column.
    cells: Vec<Vec<[Payoff; 2]>>,
    is_named: bool,
}

#[derive(Clone, Copy, Debug)]
enum Notation {
    Fraction,
    Decimal,
    Exponent,
}

#[derive(Clone, Debug)]
struct Style {
    has_outcomes: bool,
    has_comment: bool,
    notation: Notation,
    start: &'static str,
    space: &'static str,
    between_payoffs: &'static str,
    line_end: &'static str,
}

fn games() -> impl Strategy<Value = Game> {
    let payoff = prop_oneof![Just((0, 1)), (-30..30, select(&[1, 2, 3, 8][..]))];
    let cells = vec(vec([payoff.clone(), payoff], 4), 4);
    let names = (subsequence(&ROWS[..], 1..=4), subsequence(&COLUMNS[..], 1..=4));
    (names, cells, any::<bool>(), prop::bool::weighted(0.25)).prop_map(
        |((rows, columns), cells, is_named, is_symmetric)| {
            let columns = if is_symmetric { rows.clone() } else { columns };
            let cell = |i: usize, j: usize| [cells[i][j][0], cells[j][i][usize::from(!is_symmetric)]];
            let cells = (0..rows.len()).map(|i| (0..columns.len()).map(|j| cell(i, j)).collect()).collect();
            let name = |(k, name): (usize, &str)| if is_named { name.into() } else { (k + 1).to_string() };
            let [rows, columns] =
                [rows, columns].map(|names| names.into_iter().enumerate().map(name).collect());
            Game { rows, columns, cells, is_named }
        },
    )
}

prop_compose! {
    fn styles()(
        has_outcomes: bool,
        has_comment: bool,
        notation in select(&[Notation::Fraction, Notation::Decimal, Notation::Exponent][..]),
        start in select(&["NFG 1 R", "NFG 1 D", "\u{feff}NFG 1 R", "\n NFG\t1 R"][..]),
        space in select(&[" ", "", "\t", "\n"][..]),
        between_payoffs in select(&[" ", ", ", ","][..]),
        line_end in select(&["\n", "\r\n", " ", "\n\n"][..]),
    ) -> Style {
        Style { has_outcomes, has_comment, notation, start, space, between_payoffs, line_end }
    }
}

impl Style {
    fn number(&self, (numerator, denominator): Payoff) -> String {
        let decimal = f64::from(numerator) / f64::from(denominator);
        match self.notation {
            Notation::Decimal if denominator != 3 => decimal.to_string(),
            Notation::Exponent if denominator != 3 => format!("{decimal:e}"),
            _ => format!("{numerator}/{denominator}"),
        }
    }

    fn pair(&self, cell: [Payoff; 2]) -> String {
        cell.map(|payoff| self.number(payoff)).join(self.between_payoffs)
    }

    fn braced(&self, items: &[String]) -> String {
        format!("{{{0}{1}{0}}}", self.space, items.join(self.space))
    }

    /// Equal cells share an outcome, and the outcome 0 pays nothing.
    fn outcome_form(&self, cells: &[[Payoff; 2]]) -> String {
        let mut outcomes = cells.to_vec();
        outcomes.retain(|&cell| cell != [(0, 1); 2]);
        outcomes.sort_unstable();
        outcomes.dedup();
        let number = |cell| outcomes.binary_search(cell).map_or(0, |index| index + 1).to_string();
        let numbers: Vec<String> = cells.iter().map(number).collect();
        let listed = |&cell| self.braced(&["\"\"".into(), self.pair(cell)]) + self.line_end;
        let listed: Vec<String> = outcomes.iter().map(listed).collect();
        [self.braced(&listed), numbers.join(" ")].join(self.line_end)
    }
}

impl Game {
    fn to_nfg(&self, style: &Style) -> String {
        let quoted = |name: &String| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
        let strategies = [&self.rows, &self.columns].map(|names| match self.is_named {
            true => style.braced(&names.iter().map(quoted).collect::<Vec<_>>()),
            false => format!(" {} ", names.len()),
        });
        let players = style.braced(&["\"Player 1\"".into(), "\"\"".into()]);
        let mut lines = vec![format!("{} \"A {{title}}\" {players}", style.start), style.braced(&strategies)];
        if style.has_comment {
            lines.push("\"A \\\"comment\\\",\nof 2 lines\"".into());
        }
        let cells: Vec<_> =
            (0..self.columns.len()).flat_map(|j| self.cells.iter().map(move |row| row[j])).collect();
        match style.has_outcomes {
            true => lines.push(style.outcome_form(&cells)),
            false => lines.extend(cells.iter().map(|&cell| style.pair(cell))),
        }
        lines.join(style.line_end)
    }

    fn is_symmetric(&self) -> bool {
        let size = self.rows.len();
        let are_equal = |(a, b): Payoff, (c, d): Payoff| a * d == b * c;
        size == self.columns.len()
            && (0..size).all(|i| (0..size).all(|j| are_equal(self.cells[i][j][0], self.cells[j][i][1])))
    }

    fn to_toml(&self) -> String {
        let [payoffs, column_payoffs] = [0, 1].map(|player| {
            let text = |cell: &[Payoff; 2]| format!("{}/{}", cell[player].0, cell[player].1);
            self.cells.iter().map(|row| row.iter().map(text).collect()).collect::<Vec<Vec<String>>>()
        });
        let Self { rows, columns, .. } = self;
        let roles = match self.is_symmetric() {
            true => format!("strategies = {rows:?}"),
            false => format!("rows = {rows:?}\ncolumns = {columns:?}\ncolumn_payoffs = {column_payoffs:?}"),
        };
        format!("analysis.compute = []\n[game]\npayoffs = {payoffs:?}\n{roles}")
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_game_reads_back(game in games(), style in styles()) {
        let text = game.to_nfg(&style);
        let report = Desk::with_file("g.nfg", &text, SCENARIO).unwrap_or_else(|error| panic!("{text}\n{error}"));
        prop_assert_eq!(report.get("game").unwrap(), run(&game.to_toml()).get("game").unwrap(), "{}", text);
    }

    #[test]
    fn a_damaged_game_is_read_or_refused(game in games(), style in styles(), damage in damage()) {
        damage.assert_read_or_refused("g.nfg", &game.to_nfg(&style), SCENARIO, "game.payoffs.0.0");
    }
}
