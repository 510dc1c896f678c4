//! The signs that cells hold the payoffs of both players, and not one number each.

use super::cell;
use super::lines::Line;
use crate::error::{Error, Result};
use crate::math::Matrix;
use crate::scenario::source::Source;
use crate::slips::PAIR_CURE;

/// Whether each player gets what the other would in their place, as in a symmetric game.
fn is_mirrored(pairs: &Matrix<[&str; 2]>) -> bool {
    pairs.rows() > 1 && pairs.map(|&[own, other]| [other, own]).transpose() == *pairs
}

/// Whether cells that read as fractions, differences or thousands are more likely pairs of payoffs.
pub fn hides_pairs(cells: &Matrix<(&Line, usize)>) -> bool {
    ['/', '-', ' '].into_iter().any(|mark| {
        let Ok(pairs) =
            cells.try_map(|&(line, column)| cell::split_pair(line.text(column), &[mark]).ok_or(()))
        else {
            return false;
        };
        let is_odd_fraction = |[above, below]: &[&str; 2]| below.starts_with('-') || above == below;
        is_mirrored(&pairs) || mark == '-' || mark == '/' && pairs.entries().iter().any(is_odd_fraction)
    })
}

/// Refuses pairs of payoffs that would pass for decimal commas. Gives whether they still may be pairs.
pub fn check_pairs(source: &Source, cells: &Matrix<(&Line, usize)>) -> Result<bool> {
    let Ok(pairs) = cells.try_map(|&(line, column)| cell::as_pair(line.text(column)).ok_or(())) else {
        return Ok(false);
    };
    if is_mirrored(&pairs) {
        let (line, column) = cells[(0, 0)];
        let error = Error::input("the cells look like pairs of payoffs, not decimals").help(PAIR_CURE);
        return Err(line.locate(column, source, error));
    }
    Ok(pairs.entries().iter().all(|[_, second]| second.len() < 3))
}
