//! Expressions as one flat list of instructions on floats, for work that evaluates them millions of times.
//!
//! Both branches of an `if` are computed, and one is dropped. What has no value is not-a-number, and spreads.

use std::cmp::Ordering;

use super::tree::{Comparison, Function, Operator};

/// The place of an instruction, and of its result.
pub type Register = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    Input,
    Constant(f64),
    Binary(Operator, Register, Register),
    WholePower(Register, i32),
    Call(Function, Register),
    Compare(Comparison, Register, Register),
    If([Register; 3]),
    Abs(Register),
    Extreme(Ordering, Register, Register),
}

/// What a result depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nature {
    /// The first input.
    pub uses_time: bool,
    /// Any other input.
    pub uses_state: bool,
}

/// The inputs are the first registers.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) instructions: Vec<Instruction>,
    pub(super) natures: Vec<Nature>,
}

/// Two numbers whose order decides the form of an expression. Without a `right` one, that is 0.
#[derive(Clone, Copy, Debug)]
pub struct Boundary {
    pub register: Register,
    pub left: Register,
    pub right: Option<Register>,
    /// Whether the expression jumps there, and does not just bend.
    pub is_jump: bool,
    pub uses_state: bool,
}

impl Boundary {
    /// The left number less the right one.
    pub fn lead(&self, values: &[f64]) -> f64 {
        values[self.left] - self.right.map_or(0.0, |right| values[right])
    }
}

/// The order in which comparisons are to see two numbers, whatever their values.
#[derive(Clone, Copy)]
pub struct Decision {
    pub operands: [Register; 2],
    pub order: Ordering,
}

impl Decision {
    fn of(self, a: Register, b: Register) -> Option<Ordering> {
        (self.operands == [a, b])
            .then_some(self.order)
            .or((self.operands == [b, a]).then_some(self.order.reverse()))
    }
}

impl Instruction {
    pub(super) fn operands(self) -> Vec<Register> {
        match self {
            Self::Input | Self::Constant(_) => Vec::new(),
            Self::WholePower(a, _) | Self::Call(_, a) | Self::Abs(a) => vec![a],
            Self::Binary(_, a, b) | Self::Compare(_, a, b) | Self::Extreme(_, a, b) => vec![a, b],
            Self::If(parts) => parts.to_vec(),
        }
    }
}

fn binary(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide if b == 0.0 => f64::NAN,
        Operator::Divide => a / b,
        Operator::Power if a == 0.0 && b < 0.0 || a.is_nan() || b.is_nan() => f64::NAN,
        Operator::Power => libm::pow(a, b),
    }
}

fn whole_power(base: f64, exponent: i32) -> f64 {
    let power = (1..exponent.abs()).fold(base, |power, _| power * base);
    if exponent < 0 { binary(Operator::Divide, 1.0, power) } else { power }
}

impl Program {
    pub fn registers(&self) -> usize {
        self.instructions.len()
    }

    pub fn uses_time(&self, register: Register) -> bool {
        self.natures[register].uses_time
    }

    /// Fills in all `values` after the inputs.
    pub fn evaluate(&self, values: &mut [f64], decisions: &[Decision]) {
        for (k, &instruction) in self.instructions.iter().enumerate() {
            values[k] = match instruction {
                Instruction::Input => continue,
                Instruction::Constant(value) => value,
                Instruction::Binary(operator, a, b) => binary(operator, values[a], values[b]),
                Instruction::WholePower(a, exponent) => whole_power(values[a], exponent),
                Instruction::Call(Function::Ln, a) if values[a] == 0.0 => f64::NAN,
                Instruction::Call(function, a) => function.of_float(values[a]),
                Instruction::Compare(comparison, a, b) => (decisions.iter())
                    .find_map(|decision| decision.of(a, b))
                    .or(values[a].partial_cmp(&values[b]))
                    .map_or(f64::NAN, |order| comparison.holds(order).into()),
                Instruction::If([test, a, b]) => match values[test] {
                    0.0 => values[b],
                    truth if truth.is_nan() => truth,
                    _ => values[a],
                },
                Instruction::Abs(a) => values[a].abs(),
                Instruction::Extreme(keep, a, b) => match values[b].partial_cmp(&values[a]) {
                    Some(order) => values[if order == keep { b } else { a }],
                    None => f64::NAN,
                },
            };
        }
    }

    /// For each of the `values`, the size of the terms that went into it. Its rounding error is a few
    /// roundings of that size (Higham 2002, section 3.3).
    pub fn sizes(&self, values: &[f64]) -> Vec<f64> {
        let mut sizes: Vec<f64> = Vec::with_capacity(values.len());
        for (&instruction, value) in self.instructions.iter().zip(values) {
            let own = value.abs();
            // How many times its own size the terms of a number are.
            let spread = |a: Register| if values[a] == 0.0 { 1.0 } else { sizes[a] / values[a].abs() };
            let size = match instruction {
                Instruction::Input | Instruction::Constant(_) | Instruction::Compare(..) => own,
                Instruction::Binary(Operator::Add | Operator::Subtract, a, b) => sizes[a] + sizes[b],
                Instruction::Binary(Operator::Multiply, a, b) => {
                    (sizes[a] * values[b].abs()).max(sizes[b] * values[a].abs())
                }
                Instruction::Binary(Operator::Divide, a, b) => {
                    (sizes[a] / values[b].abs()).max(own * spread(b))
                }
                Instruction::Binary(Operator::Power, a, b) => own * spread(a) * values[b].abs(),
                Instruction::WholePower(a, _) | Instruction::Call(Function::Sqrt, a) => own * spread(a),
                Instruction::Call(Function::Exp, a) => own * sizes[a],
                Instruction::Call(Function::Ln, a) => spread(a),
                Instruction::If([test, a, b]) => match values[test] {
                    0.0 => sizes[b],
                    1.0 => sizes[a],
                    _ => sizes[a].max(sizes[b]),
                },
                Instruction::Abs(a) => sizes[a],
                Instruction::Extreme(_, a, b) => sizes[if values[a] == *value { a } else { b }],
            };
            sizes.push(if size.is_finite() { size.max(own) } else { own });
        }
        sizes
    }

    /// The comparisons, the bends of `abs`, `min` and `max`, and each sum of the time alone. Where such a sum
    /// passes zero, as t - 400 does, there may be the peak of a narrow pulse.
    pub fn boundaries(&self) -> Vec<Boundary> {
        let boundary = |(register, (&instruction, nature)): (Register, (&Instruction, &Nature))| {
            let (left, right) = match instruction {
                _ if !nature.uses_time && !nature.uses_state => return None,
                Instruction::Compare(_, a, b) | Instruction::Extreme(_, a, b) => (a, Some(b)),
                Instruction::Abs(a) => (a, None),
                Instruction::Binary(Operator::Add | Operator::Subtract, ..) if !nature.uses_state => {
                    (register, None)
                }
                _ => return None,
            };
            let is_jump = matches!(instruction, Instruction::Compare(..));
            Some(Boundary { register, left, right, is_jump, uses_state: nature.uses_state })
        };
        self.instructions.iter().zip(&self.natures).enumerate().filter_map(boundary).collect()
    }

    /// Why the result in `register` is not a finite number, as in "it divides by zero".
    pub fn fault(&self, mut register: Register, values: &[f64]) -> &'static str {
        let is_faulty = |&operand: &Register| values[operand].is_nan();
        loop {
            let instruction = self.instructions[register];
            let operands = match instruction {
                Instruction::If([test, a, b]) => vec![test, if values[test] == 0.0 { b } else { a }],
                _ => instruction.operands(),
            };
            match (operands.iter().copied().find(is_faulty), instruction) {
                (Some(operand), _) => register = operand,
                _ if operands.iter().chain([&register]).any(|&k| values[k].is_infinite()) => {
                    return "it grows beyond the range of floats";
                }
                (_, Instruction::Call(Function::Ln, _)) => {
                    return "it takes ln of a number that is not positive";
                }
                (_, Instruction::Call(..)) => return "it takes sqrt of a negative number",
                (_, Instruction::Binary(Operator::Power, a, _)) if values[a] < 0.0 => {
                    return "it raises a negative number to a power that is not whole";
                }
                _ => return "it divides by zero",
            }
        }
    }
}

impl Function {
    pub fn of_float(self, value: f64) -> f64 {
        match self {
            Self::Exp => libm::exp(value),
            Self::Ln => libm::log(value),
            Self::Sqrt => value.sqrt(),
        }
    }
}
