//! Negamax with alpha-beta cuts (Knuth and Moore 1975), iterative deepening and a transposition table.
//! Each value remembers whether it rests on the horizon, so a guess is never taken for a proof.

use rustc_hash::FxHashMap;

use super::rules::{Analysis, Assessment, Outcome, Rules, choices};
use crate::control::{Control, Task};
use crate::error::Result;

/// The horizon of a search with no `depth`, which keeps the stack small and ends games with cycles.
pub const MAX_DEPTH: u32 = 1024;
const WIN: i32 = 1 << 30;
const LARGEST_GUESS: i32 = 1_000_000;
const TABLE_ENTRIES: usize = 3_500_000;
const NODES_BETWEEN_CHECKS: u64 = 4096;
/// A node costs about this many machine operations.
const NODE_COST: usize = 100;

#[derive(Clone, Copy)]
struct Entry {
    lower: i32,
    upper: i32,
    /// The depth that the bounds hold for; `None` if they are proved.
    depth: Option<u32>,
    best: usize,
}

#[derive(Clone, Copy)]
struct Found {
    value: i32,
    is_guess: bool,
    best: usize,
}

pub struct Minimax<'a, R: Rules> {
    rules: &'a R,
    depth: Option<u32>,
    table: FxHashMap<R::Position, Entry>,
    pub nodes: u64,
}

impl<'a, R: Rules> Minimax<'a, R> {
    pub fn new(rules: &'a R, depth: Option<u32>) -> Self {
        Self { rules, depth, table: FxHashMap::default(), nodes: 0 }
    }

    fn search(
        &mut self,
        position: &R::Position,
        depth: u32,
        (mut alpha, beta): (i32, i32),
        watch: (&Control, &Task),
    ) -> Result<Found> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            watch.0.spend(NODES_BETWEEN_CHECKS as usize * NODE_COST)?;
            watch.1.advance(NODES_BETWEEN_CHECKS)?;
        }
        let known = self.table.get(position).copied();
        if let Some(entry) = known.filter(|entry| entry.depth.is_none_or(|searched| searched == depth))
            && (entry.lower >= beta || entry.upper <= alpha || entry.lower == entry.upper)
        {
            let value = if entry.lower >= beta { entry.lower } else { entry.upper };
            return Ok(Found { value, is_guess: entry.depth.is_some(), best: entry.best });
        }
        let moves = match choices(self.rules, position) {
            Err(outcome) => return Ok(Found { value: outcome.sign() * WIN, is_guess: false, best: 0 }),
            Ok(_) if depth == 0 => {
                // A search for a proof has no use for guesses, and cuts more without them.
                let guess = if self.depth.is_some() { self.rules.heuristic(position) } else { 0 };
                return Ok(Found {
                    value: guess.clamp(-LARGEST_GUESS, LARGEST_GUESS),
                    is_guess: true,
                    best: 0,
                });
            }
            Ok(moves) => moves,
        };
        let (floor, first) = (alpha, known.map_or(0, |entry| entry.best.min(moves.len() - 1)));
        let mut found = Found { value: -WIN, is_guess: false, best: first };
        for index in std::iter::once(first).chain((0..moves.len()).filter(|&index| index != first)) {
            let reply =
                self.search(&self.rules.play(position, &moves[index]), depth - 1, (-beta, -alpha), watch)?;
            found.is_guess |= reply.is_guess;
            if -reply.value > found.value {
                (found.value, found.best) = (-reply.value, index);
                alpha = alpha.max(found.value);
            }
            if alpha >= beta {
                // A cut rests on this move alone.
                found.is_guess = reply.is_guess;
                break;
            }
        }
        found.is_guess &= found.value.abs() != WIN;
        if self.table.len() >= TABLE_ENTRIES {
            self.table.clear();
        }
        let lower = if found.value > floor { found.value } else { -WIN };
        let upper = if found.value < beta { found.value } else { WIN };
        self.table.insert(
            position.clone(),
            Entry { lower, upper, depth: found.is_guess.then_some(depth), best: found.best },
        );
        Ok(found)
    }

    /// Searches ever deeper, until the value is proved or the horizon is reached.
    fn deepen(
        &mut self,
        position: &R::Position,
        horizon: u32,
        control: &Control,
    ) -> Result<(Assessment, usize)> {
        let task = control.task("minimax positions", 0);
        let mut depth = horizon.min(1);
        loop {
            let Found { value, is_guess, best } =
                self.search(position, depth, (-WIN, WIN), (control, &task))?;
            if !is_guess {
                return Ok((Assessment::proved(Outcome::of_score(value), None), best));
            }
            if depth == horizon {
                return Ok((
                    Assessment { heuristic: self.depth.map(|_| value), ..Assessment::default() },
                    best,
                ));
            }
            depth = horizon.min(if self.depth.is_some() { depth + 1 } else { depth * 4 });
        }
    }

    /// Assesses the position, and then each move for as long as `allowance` lasts.
    pub fn analyse(
        &mut self,
        position: &R::Position,
        allowance: i64,
        control: &Control,
    ) -> Result<Analysis<R::Move>> {
        let horizon = self.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH);
        let (value, best) = self.deepen(position, horizon, control)?;
        let choices = choices(self.rules, position).unwrap_or_default();
        let mut moves = Vec::new();
        if allowance > 0 && horizon > 0 {
            control.within(allowance, |control| {
                choices.iter().try_for_each(|choice| {
                    let (reply, _) = self.deepen(&self.rules.play(position, choice), horizon - 1, control)?;
                    moves.push((choice.clone(), reply.one_move_earlier()));
                    Ok(())
                })
            })?;
        }
        Ok(Analysis::new(value, choices.get(best).cloned(), moves))
    }
}
