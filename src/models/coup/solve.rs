//! Solves the open game exactly, or bounds the value of the bluffing game.

use indexmap::IndexSet;

use super::input::{BluffInput, Input};
use crate::control::Control;
use crate::engines::coup::advice::Advice;
use crate::engines::coup::hidden::{Bounds, HiddenGame, Solver};
use crate::engines::coup::matchups::Matchups;
use crate::engines::coup::open::{Position, Solved, Turn};
use crate::engines::coup::rules::{Card, Table};
use crate::engines::coup::tally::Tally;
use crate::error::Result;
use crate::math::Q;
use crate::models::common::{Partial, keeping};

pub enum Output {
    Open(Box<OpenSolution>),
    Bluff(Box<BluffSolution>),
    /// The work stopped before it had a result, so only the settings are reported.
    Unsolved,
}

pub struct OpenSolution {
    pub matchups: Matchups,
    pub scores: [(Card, Option<Q>); Card::ALL.len()],
    /// The deal whose best line of play is shown.
    pub matchup: [Card; 2],
    pub line: Vec<Turn>,
}

pub struct BluffSolution {
    pub bounds: Bounds,
    /// The bounds after each round, up to the last.
    pub history: Vec<Bounds>,
    /// Whether they came within the gap. Otherwise the strategies are no equilibrium.
    pub has_converged: bool,
    /// What that simple policy wins in each seat against its best response.
    pub always_tax: Option<[f64; 2]>,
    pub tally: Tally,
    pub advice: Vec<Advice>,
}

pub fn solve(input: &Input, control: &Control) -> Partial<Output> {
    match input {
        Input::Open { table, matchup } => match open(table, *matchup, control) {
            Ok(solution) => Ok(Output::Open(Box::new(solution))),
            Err(cause) => keeping(Output::Unsolved, Err(cause)),
        },
        Input::Bluff(input) => bluff(input, control),
    }
}

fn open(table: &Table, matchup: Option<[Card; 2]>, control: &Control) -> Result<OpenSolution> {
    let solved = Solved::new(table, control)?;
    let matchups = Matchups::new(table, &solved, control)?;
    // By default it is the first deal of two different cards, if there is one.
    let deals = matchups.deals().map(|(cards, _)| cards);
    let matchup =
        matchup.or_else(|| deals.min_by_key(|[first, second]| first == second)).unwrap_or([Card::Duke; 2]);
    Ok(OpenSolution {
        scores: Card::ALL.map(|card| (card, matchups.score(card))),
        line: solved.line(Position { cards: matchup, coins: table.coins }),
        matchups,
        matchup,
    })
}

fn bluff(input: &BluffInput, control: &Control) -> Partial<Output> {
    let game = &input.game;
    let mut solver = Solver::new(game);
    let work = solver.solve(input.gap, input.memory.saturating_mul(1 << 20), control);
    let Some(&bounds) = solver.history.last() else { return keeping(Output::Unsolved, work) };
    // There is advice for the opening, for the answer to each first move, and wherever it is asked for.
    let mut histories = IndexSet::from([Vec::new()]);
    histories.extend((0..game.choices(&game.start()).len()).map(|index| vec![index]));
    histories.extend(input.histories.iter().cloned());
    let solution = BluffSolution {
        bounds,
        has_converged: work.is_ok(),
        always_tax: game.always_tax(),
        tally: Tally::of(game, &solver),
        advice: histories.iter().filter_map(|history| Advice::after(game, &solver, history)).collect(),
        history: solver.history,
    };
    keeping(Output::Bluff(Box::new(solution)), work)
}
