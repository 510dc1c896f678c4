//! Looks for a point of the range where G is undefined. A grid would step over a pole, so boxes are
//! split for as long as interval arithmetic cannot rule one out.

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::VecDeque;

use super::Trait;
use super::payoff::power;
use crate::error::{Error, Result};
use crate::expr::{Algebra, Function, Operator};
use crate::math::float::evenly;
use crate::math::{Q, Real};

type Interval = (f64, f64);

/// Splits, of both sides in turn, after which a box that still holds a zero divisor holds a pole.
const DEPTH_OF_A_POLE: usize = 84;
/// Those after which a box on the border between two branches, or of a root's domain, is left alone.
const DEPTH_OF_A_BORDER: usize = 22;
const MOST_BOXES: usize = 50_000;

/// Why a box cannot be shown to lie in the domain of G.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    /// A divisor, or the argument of a logarithm, may be zero.
    Pole,
    /// The box may span two branches, or the edge of a root's domain.
    Border,
}

fn hull(values: &[f64]) -> Interval {
    values
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| (low.min(value), high.max(value)))
}

fn holds_zero(a: Interval) -> bool {
    a.0 <= 0.0 && a.1 >= 0.0
}

/// Interval arithmetic over a box of (x, y), which stops at its first doubt.
struct Boxed<'a> {
    model: &'a Trait,
    sides: [Interval; 2],
    doubt: Cell<Option<Doubt>>,
}

impl Boxed<'_> {
    fn stop<T>(&self, doubt: Doubt) -> Result<T> {
        self.doubt.set(Some(doubt));
        Err(Error::unfinished("the box is in doubt"))
    }

    fn away_from_zero(&self, a: Interval) -> Result<Interval> {
        if holds_zero(a) { self.stop(Doubt::Pole) } else { Ok(a) }
    }
}

impl Algebra for Boxed<'_> {
    type Value = Interval;

    fn number(&self, value: &Q) -> Interval {
        (value.float(), value.float())
    }

    fn name(&self, name: &str) -> Result<Interval> {
        Ok(self.model.look_up(name, self.sides[0], self.sides[1], |value| self.number(value)))
    }

    fn apply(&self, operator: Operator, a: Interval, b: Interval) -> Result<Interval> {
        let corners =
            |b: Interval, f: fn(f64, f64) -> f64| hull(&[f(a.0, b.0), f(a.0, b.1), f(a.1, b.0), f(a.1, b.1)]);
        Ok(match operator {
            Operator::Add => (a.0 + b.0, a.1 + b.1),
            Operator::Subtract => (a.0 - b.1, a.1 - b.0),
            Operator::Multiply => corners(b, |u, v| u * v),
            Operator::Divide => corners(self.away_from_zero(b)?, |u, v| u / v),
            Operator::Power if b.1 < 0.0 => self.away_from_zero(a).map(|_| corners(b, power))?,
            Operator::Power if a.0 < 0.0 && (b.0 != b.1 || b.0.fract() != 0.0) => {
                return self.stop(Doubt::Border);
            }
            Operator::Power => {
                let (low, high) = corners(b, power);
                if holds_zero(a) { hull(&[low, high, power(0.0, b.1)]) } else { (low, high) }
            }
        })
    }

    fn call(&self, function: Function, argument: Interval) -> Result<Interval> {
        let (low, high) = match function {
            Function::Exp => argument,
            Function::Ln => self.away_from_zero(argument)?,
            Function::Sqrt if argument.0 < 0.0 => return self.stop(Doubt::Border),
            Function::Sqrt => argument,
        };
        Ok((function.of_float(low), function.of_float(high)))
    }

    fn abs(&self, a: Interval) -> Result<Interval> {
        let (low, high) = hull(&[a.0.abs(), a.1.abs()]);
        Ok((if holds_zero(a) { 0.0 } else { low }, high))
    }

    fn compare(&self, a: &Interval, b: &Interval) -> Result<Ordering> {
        match (a.1 < b.0, a.0 > b.1) {
            (true, _) => Ok(Ordering::Less),
            (_, true) => Ok(Ordering::Greater),
            _ if a.0 == a.1 && a == b => Ok(Ordering::Equal),
            _ => self.stop(Doubt::Border),
        }
    }
}

impl Trait {
    /// A point (x, y) at or next to which G is undefined, if one is found.
    pub fn undefined_at(&self) -> Option<(f64, f64)> {
        let (low, high) = self.ends();
        let mut grid = evenly(low, high, 33).flat_map(|x| evenly(low, high, 33).map(move |y| (x, y)));
        if let Some(point) = grid.find(|&(x, y)| !self.at(x, y).is_finite()) {
            return Some(point);
        }
        let mut boxes = VecDeque::from([([(low, high); 2], 0)]);
        for _ in 0..MOST_BOXES {
            let (sides, depth) = boxes.pop_front()?;
            let algebra = Boxed { model: self, sides, doubt: Cell::new(None) };
            if self.payoff.evaluate(&algebra).is_ok() {
                continue;
            }
            let middle = sides.map(|(from, to)| (from + to) / 2.0);
            if depth >= DEPTH_OF_A_POLE || !self.at(middle[0], middle[1]).is_finite() {
                return Some((middle[0], middle[1]));
            }
            let (mut lower, mut upper) = (sides, sides);
            (lower[depth % 2].1, upper[depth % 2].0) = (middle[depth % 2], middle[depth % 2]);
            for half in [lower, upper] {
                if algebra.doubt.get() == Some(Doubt::Pole) {
                    boxes.push_front((half, depth + 1));
                } else if depth < DEPTH_OF_A_BORDER {
                    boxes.push_back((half, depth + 1));
                }
            }
        }
        None
    }
}
