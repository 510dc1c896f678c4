//! Bounds on the results of a program, when each input lies in an interval.

use std::cmp::Ordering;

use super::program::{Boundary, Instruction, Program, Register};
use super::tree::{Function, Operator};
use crate::math::interval::Interval;

/// `None` where no bounds are known.
pub type Bounds = Option<Interval>;

const SIGNS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

fn power(base: Interval, exponent: Interval) -> Bounds {
    if base.allows(Ordering::Less) { None } else { base.power(exponent) }
}

fn bounds_of(instruction: Instruction, known: &[Bounds]) -> Bounds {
    match instruction {
        Instruction::Input => None,
        Instruction::Constant(value) => value.is_finite().then(|| Interval::point(value)),
        Instruction::Binary(operator, a, b) => {
            let (a, b) = (known[a]?, known[b]?);
            match operator {
                Operator::Add => a.plus(b),
                Operator::Subtract => a.minus(b),
                Operator::Multiply => a.times(b),
                Operator::Divide => a.times(b.reciprocal()?),
                Operator::Power => power(a, b),
            }
        }
        Instruction::WholePower(a, exponent) => known[a]?.whole_power(exponent),
        Instruction::Call(Function::Exp, a) => known[a]?.exp(),
        Instruction::Call(Function::Ln, a) => known[a]?.ln(),
        Instruction::Call(Function::Sqrt, a) => power(known[a]?, Interval::point(0.5)),
        Instruction::Compare(comparison, a, b) => {
            let lead = known[a]?.minus(known[b]?)?;
            let truths = SIGNS.into_iter().filter(|&sign| lead.allows(sign));
            truths.map(|sign| Interval::point(comparison.holds(sign).into())).reduce(Interval::hull)
        }
        Instruction::If([test, a, b]) => match known[test]?.sign() {
            Some(Ordering::Equal) => known[b],
            Some(_) => known[a],
            None => Some(known[a]?.hull(known[b]?)),
        },
        Instruction::Abs(a) => {
            let a = known[a]?;
            match a.sign() {
                Some(Ordering::Less) => Some(a.negated()),
                Some(_) => Some(a),
                None => a.hull(a.negated()).overlap(Interval::new(0.0, f64::MAX)),
            }
        }
        Instruction::Extreme(keep, a, b) => {
            let (a, b) = (known[a]?, known[b]?);
            Some(b.minus(a)?.sign().map_or(a.hull(b), |order| if order == keep { b } else { a }))
        }
    }
}

impl Program {
    /// The registers that a boundary is made of, in order.
    pub fn up_to(&self, boundary: &Boundary) -> Vec<Register> {
        let mut is_needed = vec![false; boundary.register + 1];
        is_needed[boundary.register] = true;
        for k in (0..=boundary.register).rev() {
            for operand in if is_needed[k] { self.instructions[k].operands() } else { Vec::new() } {
                is_needed[operand] = true;
            }
        }
        (0..=boundary.register).filter(|&k| is_needed[k]).collect()
    }

    /// The bounds of the `wanted` registers, given those of the `inputs`. The others have none.
    pub fn bounds(&self, inputs: impl IntoIterator<Item = Interval>, wanted: &[Register]) -> Vec<Bounds> {
        let mut known: Vec<Bounds> = inputs.into_iter().map(Some).collect();
        let inputs = known.len();
        known.resize(wanted.last().map_or(0, |last| last + 1).max(inputs), None);
        for &k in wanted.iter().filter(|&&k| k >= inputs) {
            known[k] = bounds_of(self.instructions[k], &known);
        }
        known
    }
}

impl Boundary {
    /// The side on which all of the `bounds` lie, if that is certain.
    pub fn side(&self, bounds: &[Bounds]) -> Option<Ordering> {
        bounds[self.left]?.minus(self.right.map_or(Some(Interval::ZERO), |right| bounds[right])?)?.sign()
    }
}
