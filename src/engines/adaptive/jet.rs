//! G and its derivatives over a box of traits, by automatic differentiation with error bounds.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use super::Trait;
use super::quantity::Quantity;
use crate::error::{Error, Result};
use crate::expr::{Algebra, Function, Operator};
use crate::math::Q;
use crate::math::interval::Interval;
use crate::math::rational::ratio;

/// A box that more branches of G may meet in is left unknown.
const MOST_BRANCHES: usize = 256;
/// Orders of vanishing that differ by less than this are equal.
const ORDER_ROUNDING: f64 = 1e-12;

/// A value with the derivatives that adaptive dynamics needs.
#[derive(Clone, Copy, Debug)]
pub struct Jet {
    pub value: Quantity,
    pub x: Quantity,
    pub y: Quantity,
    pub xx: Quantity,
    pub xy: Quantity,
    /// If the value is zero wherever x = y, it grows no faster than |x - y| to this power.
    order: f64,
}

impl Jet {
    fn constant(value: Quantity) -> Self {
        let (zero, order) = (Quantity::ZERO, if value.is_always_zero() { f64::INFINITY } else { 0.0 });
        Self { value, x: zero, y: zero, xx: zero, xy: zero, order }
    }

    fn is_constant(&self) -> bool {
        [self.x, self.y, self.xx, self.xy].iter().all(|derivative| derivative.is_always_zero())
    }

    /// The chain rule gives infinity times zero for |x - y|^1.5, but the order shows that its slope is 0.
    fn with_order(mut self, order: f64) -> Self {
        if !self.value.is_always_zero() {
            return Self { order: 0.0, ..self };
        }
        let by_derivatives =
            if self.x.is_always_zero() && self.xx.is_defined() { 2 } else { self.x.is_defined().into() };
        self.order = order.max(by_derivatives.into());
        if self.order > 1.0 + ORDER_ROUNDING {
            (self.x, self.y) = (Quantity::ZERO, Quantity::ZERO);
        }
        if self.order > 2.0 + ORDER_ROUNDING {
            (self.xx, self.xy) = (Quantity::ZERO, Quantity::ZERO);
        }
        self
    }

    /// A sum or a difference.
    fn linear(&self, o: &Self, combine: fn(Quantity, Quantity) -> Quantity) -> Self {
        let sum = Self {
            value: combine(self.value, o.value),
            x: combine(self.x, o.x),
            y: combine(self.y, o.y),
            xx: combine(self.xx, o.xx),
            xy: combine(self.xy, o.xy),
            order: 0.0,
        };
        sum.with_order(self.order.min(o.order))
    }

    // Inlining the product rule and the chain rule at each use costs seconds of every build.
    #[inline(never)]
    fn times(&self, o: &Self) -> Self {
        let (both_x, crossed) = (self.x.times(o.x), self.x.times(o.y).plus(self.y.times(o.x)));
        let product = Self {
            value: self.value.times(o.value),
            x: self.x.times(o.value).plus(self.value.times(o.x)),
            y: self.y.times(o.value).plus(self.value.times(o.y)),
            xx: self.xx.times(o.value).plus(both_x.plus(both_x)).plus(self.value.times(o.xx)),
            xy: self.xy.times(o.value).plus(crossed).plus(self.value.times(o.xy)),
            order: 0.0,
        };
        product.with_order(self.order + o.order)
    }

    /// The chain rule, given a function's value and two derivatives, and the order of the result.
    #[inline(never)]
    fn through(&self, [value, first, second]: [Quantity; 3], order: f64) -> Self {
        let composed = Self {
            value,
            x: first.times(self.x),
            y: first.times(self.y),
            xx: first.times(self.xx).plus(second.times(self.x.times(self.x))),
            xy: first.times(self.xy).plus(second.times(self.x.times(self.y))),
            order,
        };
        composed.with_order(order)
    }

    fn power(&self, p: Quantity) -> Self {
        let [value, once, twice] = self.value.falling_powers(p);
        let term = |factor: Quantity, power: Quantity| {
            if factor.is_always_zero() { factor } else { factor.times(power) }
        };
        let (first, second) = (term(p, once), term(p.times(p.minus(Quantity::integer(1))), twice));
        self.through([value, first, second], self.order * p.bounds.map_or(0.0, Interval::middle))
    }

    fn call(&self, function: Function) -> Self {
        match function {
            Function::Exp => self.through([self.value.exp(); 3], 0.0),
            Function::Ln => {
                let bend = Quantity::ZERO.minus(self.value.whole_power(-2));
                self.through([self.value.ln(), self.value.whole_power(-1), bend], 0.0)
            }
            Function::Sqrt => self.power(Quantity::number(&ratio(1, 2))),
        }
    }
}

/// Which branches count where the two sides of a comparison can be equal.
#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    /// Those on either side of the tie, which give the one-sided derivatives.
    Sides,
    /// That of the tie itself, which gives the value.
    Exact,
}

/// The branches of G that may apply somewhere in a box.
pub struct Branches {
    /// Empty if they are too many.
    pub jets: Vec<Jet>,
    /// Whether G may switch between them within the box.
    pub has_border: bool,
}

impl Branches {
    /// Bounds that hold for all branches.
    pub fn bounds(&self, part: impl Fn(&Jet) -> Quantity) -> Option<Interval> {
        self.jets.iter().map(|jet| part(jet).bounds).reduce(|a, b| Some(a?.hull(b?)))?
    }

    /// The same for a slope, which says nothing across a border.
    pub fn smooth_bounds(&self, part: impl Fn(&Jet) -> Quantity) -> Option<Interval> {
        if self.has_border { None } else { self.bounds(part) }
    }

    /// Whether all branches may have the same value of this part.
    pub fn may_agree(&self, part: impl Fn(&Jet) -> Quantity) -> bool {
        let mut known = self.jets.iter().filter_map(|jet| part(jet).bounds);
        known.next().is_none_or(|first| known.try_fold(first, Interval::overlap).is_some())
    }
}

struct Jets<'a> {
    model: &'a Trait,
    x: Jet,
    y: Jet,
    ties: Ties,
    /// For each open comparison, in the order they are met, the outcomes still to try; the last is in use.
    choices: RefCell<Vec<Vec<Ordering>>>,
    choices_met: Cell<usize>,
    has_border: Cell<bool>,
}

impl Algebra for Jets<'_> {
    type Value = Jet;

    fn number(&self, value: &Q) -> Jet {
        Jet::constant(Quantity::number(value))
    }

    fn name(&self, name: &str) -> Result<Jet> {
        Ok(self.model.look_up(name, self.x, self.y, |value| self.number(value)))
    }

    fn apply(&self, operator: Operator, a: Jet, b: Jet) -> Result<Jet> {
        Ok(match operator {
            Operator::Add => a.linear(&b, Quantity::plus),
            Operator::Subtract => a.linear(&b, Quantity::minus),
            Operator::Multiply => a.times(&b),
            Operator::Divide => a.times(&b.power(Quantity::integer(-1))),
            Operator::Power if b.is_constant() => a.power(b.value),
            Operator::Power => a.call(Function::Ln).times(&b).call(Function::Exp),
        })
    }

    fn call(&self, function: Function, argument: Jet) -> Result<Jet> {
        Ok(argument.call(function))
    }

    fn compare(&self, a: &Jet, b: &Jet) -> Result<Ordering> {
        use Ordering::{Equal, Greater, Less};
        let gap = a.linear(b, Quantity::minus);
        let mut outcomes = match gap.value.sign() {
            Some(Equal) if self.ties == Ties::Sides && gap.order.is_finite() => vec![Less, Greater],
            Some(sign) => return Ok(sign),
            None => [Less, Equal, Greater]
                .into_iter()
                .filter(|&sign| {
                    (sign.is_ne() || self.ties == Ties::Exact)
                        && gap.value.bounds.is_none_or(|bounds| bounds.allows(sign))
                })
                .collect(),
        };
        // A kink along the whole diagonal is no border for a box that follows the diagonal.
        self.has_border.set(self.has_border.get() || outcomes.len() > 1 && !gap.value.is_always_zero());
        let (mut choices, met) =
            (self.choices.borrow_mut(), self.choices_met.replace(self.choices_met.get() + 1));
        if met == choices.len() {
            choices.push(std::mem::take(&mut outcomes));
        }
        choices[met].last().copied().ok_or_else(|| Error::input("a comparison has no outcome"))
    }
}

impl Trait {
    /// G with the mutant in `x` and the resident in `y`.
    pub(super) fn over(&self, x: Interval, y: Interval) -> Branches {
        self.branches(Quantity::variable(0, x), Quantity::variable(1, y), Ties::Exact)
    }

    /// G where x = y, with both in `y`.
    pub(super) fn on_diagonal(&self, y: Interval, ties: Ties) -> Branches {
        self.branches(Quantity::variable(1, y), Quantity::variable(1, y), ties)
    }

    fn branches(&self, x: Quantity, y: Quantity, ties: Ties) -> Branches {
        let algebra = Jets {
            model: self,
            x: Jet { x: Quantity::integer(1), ..Jet::constant(x) },
            y: Jet { y: Quantity::integer(1), ..Jet::constant(y) },
            ties,
            choices: RefCell::default(),
            choices_met: Cell::new(0),
            has_border: Cell::new(false),
        };
        let mut jets = Vec::new();
        while let Ok(jet) = self.payoff.evaluate(&algebra)
            && jets.len() < MOST_BRANCHES
        {
            jets.push(jet);
            algebra.choices_met.set(0);
            let mut choices = algebra.choices.borrow_mut();
            while choices.pop_if(|outcomes| outcomes.len() == 1).is_some() {}
            if choices.last_mut().and_then(Vec::pop).is_none() {
                return Branches { jets, has_border: algebra.has_border.get() };
            }
        }
        Branches { jets: Vec::new(), has_border: true }
    }
}
