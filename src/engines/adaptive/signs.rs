//! Where a function of one trait is positive, negative or zero, by splitting its range until bounds decide.

use std::cmp::Ordering;
use std::collections::VecDeque;

use crate::control::Control;
use crate::error::Result;
use crate::math::interval::Interval;
use crate::sorting::Sorting;

/// After this many cells, the rest are judged by their ends.
const MOST_CELLS: usize = 4096;
/// Cells are halved to this depth. Then the floats in them are, which reaches any scale in 64 steps.
const EVEN_SPLITS: u32 = 24;
/// Splitting is of no use once a cell's bounds are only this many times as wide as those of a point.
const NEAR_ROUNDING: f64 = 4.0;
/// A run has a sign only if its value is somewhere this many times the error of rounding. Else the
/// fringe of a stretch that is lost in rounding would break up into many false zeros.
const CLEAR_OF_ROUNDING: f64 = 32.0;

/// Bounds on a function over an interval.
pub struct Enclosure {
    pub value: Option<Interval>,
    /// `None` also where the function may not be smooth.
    pub slope: Option<Interval>,
    /// Whether it may switch between branches, so that wide bounds are not due to rounding.
    pub has_border: bool,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub from: f64,
    pub to: f64,
    /// `None` where it cannot be told, as around every root.
    pub sign: Option<Ordering>,
    is_clear: bool,
}

impl Run {
    pub fn interval(&self) -> Interval {
        Interval::new(self.from, self.to)
    }
}

pub struct Signs {
    /// They cover the range in order, and between any two that have signs lies one that has none.
    pub runs: Vec<Run>,
    /// Whether some stretch was judged by samples, and not by bounds.
    pub is_sampled: bool,
}

fn split(from: f64, to: f64, depth: u32) -> f64 {
    if depth < EVEN_SPLITS {
        from.midpoint(to)
    } else if from < 0.0 && to > 0.0 {
        0.0
    } else {
        f64::from_bits(from.abs().to_bits().midpoint(to.abs().to_bits())).copysign(from + to)
    }
}

fn is_clear(value: Option<Interval>) -> bool {
    value.is_some_and(|value| value.is_clear_of_zero(CLEAR_OF_ROUNDING))
}

/// `None` if the cell must be split.
fn by_bounds(function: &impl Fn(Interval) -> Enclosure, from: f64, middle: f64, to: f64) -> Option<Run> {
    let (cell, centre) = (Interval::new(from, to), Interval::point(middle));
    let (whole, central) = (function(cell), function(centre).value);
    let by_mean_value = whole.slope.and_then(|slope| central?.plus(slope.times(cell.minus(centre)?)?));
    let value = whole.value.zip(by_mean_value).and_then(|(a, b)| a.overlap(b)).or(whole.value)?;
    let is_lost =
        |central: Interval| central.sign().is_none() && value.is_at_most_as_wide(NEAR_ROUNDING, central);
    let run = Run { from, to, sign: value.sign(), is_clear: is_clear(central) };
    (run.sign.is_some() || !whole.has_border && central.is_some_and(is_lost)).then_some(run)
}

/// `None` if the ends differ in sign, or the function turns between them on its way to zero.
fn by_ends(function: &impl Fn(Interval) -> Enclosure, from: f64, to: f64) -> Option<Run> {
    let ends = [from, to].map(|end| function(Interval::point(end)));
    let [sign, last_sign] = ends.each_ref().map(|end| end.value.and_then(Interval::sign));
    let slopes = ends.each_ref().map(|end| end.slope.and_then(Interval::sign));
    let turns = sign.is_some_and(Ordering::is_ne)
        && slopes[0] == sign.map(Ordering::reverse)
        && slopes[1] != slopes[0];
    (sign == last_sign && !turns).then(|| Run { from, to, sign, is_clear: is_clear(ends[0].value) })
}

fn joined(cells: impl IntoIterator<Item = Run>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for cell in cells {
        match runs.last_mut() {
            Some(last) if last.sign == cell.sign => {
                (last.to, last.is_clear) = (cell.to, last.is_clear || cell.is_clear)
            }
            Some(last) if last.sign.is_some() && cell.sign.is_some() => {
                runs.extend([Run { to: cell.from, sign: None, ..cell }, cell]);
            }
            _ => runs.push(cell),
        }
    }
    runs
}

pub fn signs(
    function: impl Fn(Interval) -> Enclosure,
    (low, high): (f64, f64),
    control: &Control,
) -> Result<Signs> {
    let (mut pending, mut cells, mut tried) = (VecDeque::from([(low, high, 0)]), Vec::new(), 0);
    while let Some((from, to, depth)) = pending.pop_front() {
        control.check()?;
        tried += 1;
        let middle = split(from, to, depth);
        match if tried <= MOST_CELLS {
            by_bounds(&function, from, middle, to)
        } else {
            by_ends(&function, from, to)
        } {
            Some(cell) => cells.push(cell),
            None if middle == from || middle == to => {
                cells.push(Run { from, to, sign: None, is_clear: false })
            }
            None => pending.extend([(from, middle, depth + 1), (middle, to, depth + 1)]),
        }
    }
    cells.order_by(|a, b| a.from.total_cmp(&b.from));
    let mut runs = joined(cells);
    if runs.len() > 1 {
        for run in runs.iter_mut().filter(|run| !run.is_clear && run.sign != Some(Ordering::Equal)) {
            run.sign = None;
        }
    }
    Ok(Signs { runs: joined(runs), is_sampled: tried > MOST_CELLS })
}
