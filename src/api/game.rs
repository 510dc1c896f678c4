use super::{Rational, RunOptions};
use crate::engines::analysis::ess::all_ess;
use crate::error::{Error, Result};
use crate::math::{Matrix, Q};
use crate::scenario::field::MAX_STRATEGIES;

/// A symmetric two-player game.
///
/// ```
/// let hawk_dove = egtlab::Game::new([[-3, 4], [0, 2]])?;
/// let ess = hawk_dove.ess(&egtlab::RunOptions::new())?;
/// assert_eq!(format!("{ess:?}"), "[[2/5, 3/5]]");
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    payoffs: Matrix<Q>,
}

impl Game {
    /// A game from the rows of a square matrix: what the row earns against the column.
    pub fn new(
        payoffs: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Rational>>>,
    ) -> Result<Self> {
        let rows: Vec<Vec<Q>> =
            payoffs.into_iter().map(|row| row.into_iter().map(|entry| entry.into().0).collect()).collect();
        let n = rows.len();
        if n == 0 || rows.iter().any(|row| row.len() != n) {
            return Err(Error::input("the payoffs are not a square matrix")
                .help("give a row and a column for each strategy"));
        }
        if n > MAX_STRATEGIES {
            return Err(Error::limit("the number of strategies", MAX_STRATEGIES));
        }
        Ok(Self { payoffs: Matrix::new(n, n, rows.concat()) })
    }

    /// Every evolutionarily stable strategy, in ascending order. Of the options, the threads,
    /// the progress and the cancelling apply.
    pub fn ess(&self, options: &RunOptions) -> Result<Vec<Vec<Rational>>> {
        let found = options.on_threads(|| all_ess(&self.payoffs, &options.control))?;
        Ok(found.into_iter().map(|x| x.into_iter().map(Rational).collect()).collect())
    }
}
