//! What the solvers need to know of a game of alternating turns.

use std::hash::Hash;

/// How a game ends for the player to move. `Loss < Draw < Win`.
///
/// ```
/// assert_eq!(egtlab::Outcome::Win.for_opponent(), egtlab::Outcome::Loss);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The opponent wins.
    Loss,
    /// Neither wins; endless play counts as this too.
    Draw,
    /// The player to move wins.
    Win,
}

impl Outcome {
    /// The same end, seen from the other side.
    #[must_use]
    pub fn for_opponent(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }

    /// The payoff of the player to move: -1, 0 or 1.
    pub(crate) fn sign(self) -> i32 {
        match self {
            Self::Loss => -1,
            Self::Draw => 0,
            Self::Win => 1,
        }
    }

    pub(crate) fn of_score(score: i32) -> Self {
        match score {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

/// A game of your own, for two players who alternate and see everything.
///
/// ```
/// use egtlab::{Outcome, Rules, RunOptions};
///
/// /// Take one, two or three matches; whoever takes the last wins.
/// struct Matches;
///
/// impl Rules for Matches {
///     type Position = u32;
///     type Move = u32;
///
///     fn moves(&self, left: &u32) -> Vec<u32> {
///         (1..=3.min(*left)).collect()
///     }
///
///     fn play(&self, left: &u32, taken: &u32) -> u32 {
///         left - taken
///     }
/// }
///
/// let found = egtlab::solve_by_minimax(&Matches, &21, None, &RunOptions::new())?;
/// assert_eq!((found.outcome(), found.best_moves()), (Some(Outcome::Win), &[1][..]));
/// # Ok::<(), egtlab::Error>(())
/// ```
pub trait Rules {
    /// All that the player to move needs to know. Equal positions are solved once.
    type Position: Clone + Eq + Hash;
    /// One choice of the player to move.
    type Move: Clone;

    /// The legal moves of a game that is not over, the likeliest to be good first. A player who has none loses.
    fn moves(&self, position: &Self::Position) -> Vec<Self::Move>;

    /// The position that the opponent faces after a legal move.
    fn play(&self, position: &Self::Position, choice: &Self::Move) -> Self::Position;

    /// The result for the player to move, if the game is over. By default it goes on while there are moves.
    fn ending(&self, _position: &Self::Position) -> Option<Outcome> {
        None
    }

    /// A guess at how good the position is for the player to move, for searches of limited depth.
    /// It is kept within a million of zero.
    fn heuristic(&self, _position: &Self::Position) -> i32 {
        0
    }
}

/// The moves of a position, or how the game has ended.
pub(crate) fn choices<R: Rules>(rules: &R, position: &R::Position) -> Result<Vec<R::Move>, Outcome> {
    rules.ending(position).map_or(Ok(()), Err)?;
    Some(rules.moves(position)).filter(|moves| !moves.is_empty()).ok_or(Outcome::Loss)
}

/// What is known of a position, for the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Assessment {
    /// `None` unless it is proved.
    pub outcome: Option<Outcome>,
    /// The minimax of the heuristic, where nothing is proved.
    pub heuristic: Option<i32>,
    /// The moves of both players until a win or a loss, under best play.
    pub plies: Option<u32>,
}

impl Assessment {
    pub fn proved(outcome: Outcome, plies: Option<u32>) -> Self {
        Self { outcome: Some(outcome), heuristic: None, plies: plies.filter(|_| outcome != Outcome::Draw) }
    }

    /// The worth of the move that leads to this position.
    pub fn one_move_earlier(self) -> Self {
        Self {
            outcome: self.outcome.map(Outcome::for_opponent),
            heuristic: self.heuristic.map(|h| -h),
            plies: self.plies.map(|p| p + 1),
        }
    }
}

/// A position, its best moves, and as many of its moves as were assessed one by one.
pub(crate) struct Analysis<M> {
    pub value: Assessment,
    pub best_moves: Vec<M>,
    pub moves: Vec<(M, Assessment)>,
}

impl<M: Clone> Analysis<M> {
    /// Where every move is assessed, the best are all that keep the outcome; else `one_best` stands.
    pub fn new(value: Assessment, one_best: Option<M>, moves: Vec<(M, Assessment)>) -> Self {
        let keeps = |found: &Assessment| (found.outcome, found.heuristic) == (value.outcome, value.heuristic);
        let mut best_moves: Vec<M> =
            moves.iter().filter(|(_, found)| keeps(found)).map(|(choice, _)| choice.clone()).collect();
        if best_moves.is_empty() {
            best_moves.extend(one_best);
        }
        Self { value, best_moves, moves }
    }
}
