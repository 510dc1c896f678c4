//! Solves a game by unfolding it into an arena. Each position appears twice, with player 0 and with
//! player 1 to move, so one attractor tells both who wins and who loses; the rest are draws.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::arena::{Adjacency, Arena};
use super::attractor::Attractor;
use super::rules::{Analysis, Assessment, Outcome, Rules, choices};
use super::stretches::STRETCH;
use crate::control::Control;
use crate::error::{Error, Result};

pub const MAX_POSITIONS: usize = 8_000_000;
pub const MAX_MOVES: usize = 30_000_000;

pub struct Unfolded<'a, R: Rules> {
    rules: &'a R,
    pub positions: IndexSet<R::Position, FxBuildHasher>,
    attractor: Attractor,
}

pub fn unfold<'a, R: Rules>(
    rules: &'a R,
    starts: &[R::Position],
    control: &Control,
) -> Result<Unfolded<'a, R>> {
    unfold_within(rules, starts, MAX_POSITIONS, MAX_MOVES, control)?.ok_or_else(|| {
        Error::limit("the graph of this game", format!("{MAX_POSITIONS} positions and {MAX_MOVES} moves"))
            .help("use `method = \"minimax\"`, which searches without storing the graph")
    })
}

/// `None` if the game has more positions or moves than these.
pub fn unfold_within<'a, R: Rules>(
    rules: &'a R,
    starts: &[R::Position],
    most_positions: usize,
    most_moves: usize,
    control: &Control,
) -> Result<Option<Unfolded<'a, R>>> {
    let mut positions: IndexSet<R::Position, FxBuildHasher> = starts.iter().cloned().collect();
    let (mut moves, mut is_target) = (Adjacency::default(), Vec::new());
    let task = control.task("unfolding positions", 0);
    let (mut after, mut due, mut reported) = (Vec::<u32>::new(), 0, 0);
    while let Some(position) = positions.get_index(is_target.len() / 2).cloned() {
        let choices = choices(rules, &position);
        after.clear();
        after.extend(
            choices
                .iter()
                .flatten()
                .map(|choice| positions.insert_full(rules.play(&position, choice)).0 as u32),
        );
        for (mover, goal) in [(0, Outcome::Win), (1, Outcome::Loss)] {
            moves.items.extend(after.iter().map(|next| 2 * next + 1 - mover));
            // A finished game loops on itself, so that nobody loses for want of a move.
            moves.items.extend(after.is_empty().then_some(is_target.len() as u32));
            moves.close();
            is_target.push(choices.as_ref().err() == Some(&goal));
        }
        if positions.len() > most_positions || moves.items.len() > 2 * most_moves {
            return Ok(None);
        }
        // A position may have thousands of moves, so it is the moves that are counted.
        if moves.items.len() >= due {
            due = moves.items.len() + STRETCH;
            task.advance((positions.len() - std::mem::replace(&mut reported, positions.len())) as u64)?;
        }
    }
    let arena = Arena { owners: (0..is_target.len()).map(|v| v as u8 & 1).collect(), moves };
    Ok(Some(Unfolded { rules, attractor: arena.attractor(&is_target, control)?, positions }))
}

impl<R: Rules> Unfolded<'_, R> {
    /// Nothing is known of a position that was not reached.
    pub fn assess(&self, position: &R::Position) -> Assessment {
        let Some(index) = self.positions.get_index_of(position) else { return Assessment::default() };
        match (self.attractor.rank(2 * index), self.attractor.rank(2 * index + 1)) {
            (Some(rank), _) => Assessment::proved(Outcome::Win, Some(rank)),
            (_, Some(rank)) => Assessment::proved(Outcome::Loss, Some(rank)),
            _ => Assessment::proved(Outcome::Draw, None),
        }
    }

    pub fn analyse(&self, position: &R::Position) -> Analysis<R::Move> {
        let worth = |choice: R::Move| {
            (choice.clone(), self.assess(&self.rules.play(position, &choice)).one_move_earlier())
        };
        Analysis::new(
            self.assess(position),
            None,
            choices(self.rules, position).into_iter().flatten().map(worth).collect(),
        )
    }
}
