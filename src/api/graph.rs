use super::RunOptions;
use crate::control::Control;
use crate::engines::graph::arena::{self, Adjacency, MAX_MOVES, MAX_POSITIONS};
use crate::engines::graph::attractor;
use crate::engines::graph::minimax::Minimax;
use crate::engines::graph::rules::{Analysis, Outcome, Rules};
use crate::engines::graph::unfold::unfold;
use crate::error::{Error, Result};

/// A directed graph whose positions, numbered from 0, belong to player 0 or player 1.
///
/// ```
/// let arena = egtlab::Arena::new([0, 1, 0], [(0, 1), (0, 2), (1, 0)])?;
/// let solution = arena.solve([2], &egtlab::RunOptions::new())?;
/// assert_eq!((solution.winner(1), solution.rank(1)), (Some(0), Some(2)));
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Arena(arena::Arena);

/// Who wins from each position of an [`Arena`], and how. A position that does not exist gives `None`.
///
/// ```
/// let arena = egtlab::Arena::new([0, 1, 0], [(0, 1), (0, 2), (1, 0)])?;
/// let solution = arena.solve([2], &egtlab::RunOptions::new())?;
/// assert_eq!((solution.attractor_size(), solution.winning_move(0)), (3, Some(2)));
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ArenaSolution<'a> {
    arena: &'a arena::Arena,
    attractor: attractor::Attractor,
}

fn checked(position: usize, count: usize) -> Result<u32> {
    if position < count {
        return Ok(position as u32);
    }
    Err(Error::input(format!("there is no position {position}"))
        .help(format!("the {count} positions are numbered from 0")))
}

impl Arena {
    /// An arena from the owner of each position, and the moves as pairs of positions.
    pub fn new(
        owners: impl IntoIterator<Item = u8>,
        moves: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        let owners: Vec<u8> = owners.into_iter().take(MAX_POSITIONS + 1).collect();
        if let Some(position) = owners.iter().position(|&owner| owner > 1) {
            return Err(Error::input(format!("position {position} belongs to player {}", owners[position]))
                .help("the players are 0 and 1"));
        }
        let pairs = moves
            .into_iter()
            .take(MAX_MOVES + 1)
            .map(|(from, to)| Ok((checked(from, owners.len())?, checked(to, owners.len())?)));
        let pairs = pairs.collect::<Result<Vec<_>>>()?;
        if owners.len() > MAX_POSITIONS || pairs.len() > MAX_MOVES {
            return Err(Error::limit(
                "this arena",
                format!("{MAX_POSITIONS} positions and {MAX_MOVES} moves"),
            ));
        }
        let moves = Adjacency::from_pairs(owners.len(), pairs.iter().copied(), &Control::default())?;
        Ok(Self(arena::Arena { moves, owners }))
    }

    /// Solves the game in which player 0 wants to reach the `target`, and whoever cannot move outside it loses.
    pub fn solve(
        &self,
        target: impl IntoIterator<Item = usize>,
        options: &RunOptions,
    ) -> Result<ArenaSolution<'_>> {
        let mut is_target = vec![false; self.0.len()];
        for position in target {
            is_target[checked(position, self.0.len())? as usize] = true;
        }
        Ok(ArenaSolution { arena: &self.0, attractor: self.0.attractor(&is_target, &options.control)? })
    }
}

impl ArenaSolution<'_> {
    /// The number of positions from which player 0 wins.
    pub fn attractor_size(&self) -> usize {
        self.attractor.size()
    }

    /// The player, 0 or 1, who wins from there.
    pub fn winner(&self, position: usize) -> Option<u8> {
        (position < self.arena.len()).then(|| self.attractor.winner(position))
    }

    /// The first layer of the attractor that holds the position: 0 on the target, `None` where player 1 wins.
    pub fn rank(&self, position: usize) -> Option<usize> {
        self.winner(position).and_then(|_| self.attractor.rank(position)).map(|rank| rank as usize)
    }

    /// Where to move, if the owner wins and has to move.
    pub fn winning_move(&self, position: usize) -> Option<usize> {
        self.winner(position).and_then(|_| self.attractor.winning_move(self.arena, position))
    }
}

/// What a search found for the player to move.
///
/// ```
/// # struct Matches;
/// # impl egtlab::Rules for Matches {
/// #     type Position = u32;
/// #     type Move = u32;
/// #     fn moves(&self, left: &u32) -> Vec<u32> { (1..=3.min(*left)).collect() }
/// #     fn play(&self, left: &u32, taken: &u32) -> u32 { left - taken }
/// # }
/// // Two moves ahead is too little to see the end of a game of 21 matches.
/// let found = egtlab::solve_by_minimax(&Matches, &21, Some(2), &egtlab::RunOptions::new())?;
/// assert_eq!((found.outcome(), found.heuristic()), (None, Some(0)));
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Evaluation<M> {
    outcome: Option<Outcome>,
    heuristic: Option<i32>,
    best_moves: Vec<M>,
}

impl<M> Evaluation<M> {
    fn of(analysis: Analysis<M>) -> Self {
        Self {
            outcome: analysis.value.outcome,
            heuristic: analysis.value.heuristic,
            best_moves: analysis.best_moves,
        }
    }

    /// The outcome under best play, if it is proved.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The minimax of [`Rules::heuristic`], where a search of limited depth proved nothing.
    pub fn heuristic(&self) -> Option<i32> {
        self.heuristic
    }

    /// From the attractor, all moves that keep the outcome; from minimax, one best move. None once the game is over.
    pub fn best_moves(&self) -> &[M] {
        &self.best_moves
    }
}

/// Searches `depth` moves ahead, or with `None` until the outcome is proved, for at most 1,024 moves.
/// See [`Rules`] for an example.
pub fn solve_by_minimax<R: Rules>(
    rules: &R,
    position: &R::Position,
    depth: Option<u32>,
    options: &RunOptions,
) -> Result<Evaluation<R::Move>> {
    Minimax::new(rules, depth).analyse(position, 0, &options.control).map(Evaluation::of)
}

/// Unfolds all positions that can follow into an arena, and solves that. Endless play is a draw.
/// Past 8 million positions it gives an error.
///
/// ```
/// /// Halve the number or take one off; whoever faces 0 loses.
/// struct Countdown;
///
/// impl egtlab::Rules for Countdown {
///     type Position = u32;
///     type Move = u32;
///
///     fn moves(&self, n: &u32) -> Vec<u32> {
///         if *n == 0 { Vec::new() } else { vec![n / 2, n - 1] }
///     }
///
///     fn play(&self, _: &u32, next: &u32) -> u32 {
///         *next
///     }
/// }
///
/// let found = egtlab::solve_by_attractor(&Countdown, &2, &egtlab::RunOptions::new())?;
/// assert_eq!(found.outcome(), Some(egtlab::Outcome::Loss));
/// # Ok::<(), egtlab::Error>(())
/// ```
pub fn solve_by_attractor<R: Rules>(
    rules: &R,
    position: &R::Position,
    options: &RunOptions,
) -> Result<Evaluation<R::Move>> {
    Ok(Evaluation::of(unfold(rules, std::slice::from_ref(position), &options.control)?.analyse(position)))
}
