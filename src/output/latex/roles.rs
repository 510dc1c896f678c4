//! The replicator equations, the corners and the other rest points of a game of roles, as LaTeX tables.

use super::names::{Labels, number, wrapped};
use super::table::{Cell, Table};
use crate::engines::analysis::roles::equations::Equation;
use crate::engines::analysis::stability::Stability;
use crate::game::RoleGame;
use crate::math::Q;
use crate::named::Named;
use crate::report::notation::Notation;

/// With more switches, the gains do not fit across a page.
const MOST_GAINS: usize = 8;
/// An equation is broken after so many characters, or after more if all of them would not fit in so many lines.
const EQUATION_WIDTH: usize = 45;
const EQUATION_LINES: usize = 16;

/// What a table of the corners has. Where letters make it too wide, gains and conditions get a table each.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Numbers,
    Letters,
    Gains,
    Conditions,
}

pub struct Corner {
    pub outcome: usize,
    pub stability: Stability,
    pub gains: Vec<String>,
    pub gain_formulas: Option<Vec<String>>,
    /// The comparisons under which it is stable; the inner `None` means that it never is.
    pub stable_if: Option<Option<Vec<String>>>,
    pub may_be_impossible: bool,
}

pub struct RestPoint {
    pub x: Vec<Q>,
    pub is_exact: bool,
    /// For each frequency.
    pub formulas: Option<Vec<String>>,
    pub stability: Stability,
}

pub struct RoleResults {
    pub game: RoleGame,
    pub equations: Vec<Equation>,
    /// Whose switch each gain is.
    pub gain_headings: Vec<String>,
    pub assumptions: Vec<String>,
    pub corners: Vec<Corner>,
    pub rest_points: Vec<RestPoint>,
}

impl RoleResults {
    pub fn tables(&self, notation: Notation) -> Vec<Table> {
        let labels: Vec<Labels> = self.game.strategies.iter().map(|names| Labels::new(names)).collect();
        let mut tables = vec![self.equations(&labels), self.corners(&labels, Shown::Numbers)];
        if self.corners.iter().any(|corner| corner.gain_formulas.is_some()) {
            match self.corners(&labels, Shown::Letters) {
                both if !both.is_wide() => tables.push(both),
                _ => {
                    tables.extend([Shown::Gains, Shown::Conditions].map(|shown| self.corners(&labels, shown)))
                }
            }
        }
        tables.push(self.rest_points(&labels, notation));
        tables.push(self.rest_points_in_letters(&labels));
        tables.retain(|table| table.rows.len() > 1 && table.columns.len() > 1);
        tables
    }

    fn equations(&self, labels: &[Labels]) -> Table {
        let roles = Labels::new(&self.game.roles).cells;
        let length: usize = self.equations.iter().map(|equation| equation.rate.len()).sum();
        let width = EQUATION_WIDTH.max(3 * length / 2 / EQUATION_LINES);
        let row = |Equation { strategy, letter, rate }: &Equation| {
            let (role, choice) = self.game.outcomes.owner(*strategy);
            vec![
                roles[role].clone(),
                labels[role].cells[choice].clone(),
                number(letter),
                wrapped(rate, width),
            ]
        };
        let header = [("Role", 'l'), ("Strategy", 'l'), ("Frequency", 'c'), ("Rate of change", 'l')];
        let caption =
            "The replicator equations. The last strategy of each role has the frequency that is left.";
        Table::listing(caption.to_owned(), &header, self.equations.iter().map(row))
    }

    fn corners(&self, labels: &[Labels], shown: Shown) -> Table {
        let (in_letters, has_verdict) = (shown != Shown::Numbers, shown != Shown::Gains);
        let (outcomes, gains) = (&self.game.outcomes, Labels::new(&self.gain_headings).cells);
        let gains =
            &gains[..if gains.len() > MOST_GAINS || shown == Shown::Conditions { 0 } else { gains.len() }];
        let row = |corner: &Corner| {
            let choices = outcomes
                .roles()
                .map(|role| labels[role].cells[outcomes.choice(corner.outcome, role)].clone());
            let values = corner.gain_formulas.as_ref().filter(|_| in_letters).unwrap_or(&corner.gains);
            let verdict = match (&corner.stable_if, corner.stability) {
                (Some(Some(all)), _) if in_letters && all.is_empty() => Cell::plain("always"),
                (Some(Some(all)), _) if in_letters => {
                    let doubt = corner.may_be_impossible.then(|| Cell::plain("(which may be impossible)"));
                    Cell::stacked(all.iter().map(|text| number(text)).chain(doubt).collect())
                }
                (Some(None), _) if in_letters => Cell::plain("never"),
                (None, _) if in_letters => Cell::plain("all are negative"),
                (_, Stability::Stable) => Cell::plain("stable (ESS)"),
                (_, other) => Cell::plain(other.name()),
            };
            let cells = values.iter().take(gains.len()).map(|text| number(text));
            [Cell::joined(&choices.collect::<Vec<_>>(), ", ")]
                .into_iter()
                .chain(cells)
                .chain(has_verdict.then_some(verdict))
                .collect()
        };
        let roles = Cell::joined(&Labels::new(&self.game.roles).cells, ", ");
        let header = [(&*roles.tex, 'l')].into_iter().chain(gains.iter().map(|cell| (&*cell.tex, 'c')));
        let header: Vec<(&str, char)> = header
            .chain(has_verdict.then_some((if in_letters { "Stable if" } else { "Stability" }, 'l')))
            .collect();
        let mut caption = format!(
            "The corners{}. Each eigenvalue is what that role gains by a switch, and a corner is stable if all are negative.",
            if in_letters { " in terms of the parameters" } else { "" }
        );
        if in_letters && has_verdict && !self.assumptions.is_empty() {
            let assumed: Vec<Cell> = self.assumptions.iter().map(|text| number(text)).collect();
            caption += &format!(" The conditions assume that {}.", Cell::joined(&assumed, ", ").tex);
        }
        Table::listing(caption, &header, self.corners.iter().map(row))
    }

    fn rest_points_in_letters(&self, labels: &[Labels]) -> Table {
        let (roles, mut rows) = (Labels::new(&self.game.roles).cells, Vec::new());
        for (k, point) in self.rest_points.iter().enumerate() {
            for (i, formula) in
                point.formulas.iter().flatten().enumerate().filter(|(i, _)| !point.x[*i].is_zero())
            {
                let (role, choice) = self.game.outcomes.owner(i);
                let share = Cell {
                    tex: super::math::display(formula),
                    more_lines: usize::from(formula.contains('/')),
                    ..number(formula)
                };
                rows.push(vec![
                    Cell::plain(k + 1),
                    roles[role].clone(),
                    labels[role].cells[choice].clone(),
                    share,
                ]);
            }
        }
        let caption = "Those rest points in terms of the parameters, numbered by their rows. Each exists wherever its frequencies lie between 0 and 1.";
        let header = [("Rest point", 'c'), ("Role", 'l'), ("Strategy", 'l'), ("Frequency", 'c')];
        Table::listing(caption.to_owned(), &header, rows.into_iter())
    }

    fn rest_points(&self, labels: &[Labels], notation: Notation) -> Table {
        let row = |RestPoint { x, is_exact, stability, .. }: &RestPoint| {
            let notation = if *is_exact { notation } else { Notation::Decimals };
            let mixes = labels
                .iter()
                .zip(&self.game.outcomes.populations)
                .map(|(labels, block)| labels.mix(&x[block.clone()], notation));
            mixes.chain([Cell::plain(stability.name())]).collect()
        };
        let roles = Labels::new(&self.game.roles).cells;
        let header: Vec<(&str, char)> =
            roles.iter().map(|role| &*role.tex).chain(["Stability"]).map(|word| (word, 'l')).collect();
        let mut caption =
            "Rest points at which some role mixes its strategies. A continuum of them is given by one point."
                .to_owned();
        if self.game.roles.len() > 2 {
            caption += " Those at which three or more roles mix were searched for numerically.";
        }
        Table::listing(caption, &header, self.rest_points.iter().map(row))
    }
}
