//! From expression trees to a [`Program`]. What does not depend on the inputs is worked out exactly, once.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::exact::Exact;
use super::program::{Instruction, Nature, Program, Register};
use super::tree::{Algebra, Expr, Operator};
use crate::error::{Error, Result};
use crate::math::{Q, Real};

const MAX_INSTRUCTIONS: usize = 100_000;
/// A whole power up to this is taken by multiplying.
const HIGHEST_PRODUCT: i128 = 16;

/// What a name or a part of an expression stands for.
#[derive(Clone)]
pub enum Operand {
    Exact(Q),
    Computed(Register),
}

pub struct Compiler {
    program: Program,
    /// The register of each instruction so far, by its text, so that none is done twice.
    known: FxHashMap<String, Register>,
}

type NoNames = fn(&str) -> Result<Q>;

fn exact() -> Exact<NoNames> {
    Exact::new(|name| Err(Error::input(name)))
}

impl Compiler {
    /// The time is input 0, and `inputs` counts it.
    pub fn new(inputs: usize) -> Self {
        let nature = |k: usize| Nature { uses_time: k == 0, uses_state: k > 0 };
        let natures = (0..inputs).map(nature).collect();
        let program = Program { instructions: vec![Instruction::Input; inputs], natures };
        Self { program, known: FxHashMap::default() }
    }

    pub fn finish(self) -> Program {
        self.program
    }

    fn emit(&mut self, instruction: Instruction) -> Register {
        let Program { instructions, natures } = &mut self.program;
        *self.known.entry(format!("{instruction:?}")).or_insert_with(|| {
            let operands: Vec<Nature> = instruction.operands().into_iter().map(|k| natures[k]).collect();
            natures.push(Nature {
                uses_time: operands.iter().any(|operand| operand.uses_time),
                uses_state: operands.iter().any(|operand| operand.uses_state),
            });
            instructions.push(instruction);
            instructions.len() - 1
        })
    }

    pub fn register(&mut self, operand: Operand) -> Register {
        match operand {
            Operand::Exact(value) => self.emit(Instruction::Constant(value.float())),
            Operand::Computed(register) => register,
        }
    }

    /// An exact operation that fails is left to the run, since it may stand in a branch that is never taken.
    fn binary(&mut self, operator: Operator, a: Operand, b: Operand) -> Operand {
        if let (Operand::Exact(a), Operand::Exact(b)) = (&a, &b)
            && let Ok(value) = exact().apply(operator, a.clone(), b.clone())
        {
            return Operand::Exact(value);
        }
        let a = self.register(a);
        let whole = if let Operand::Exact(b) = &b { b.integer() } else { None };
        let instruction = match whole.filter(|power| (1..=HIGHEST_PRODUCT).contains(&power.saturating_abs()))
        {
            Some(power) if operator == Operator::Power => Instruction::WholePower(a, power as i32),
            _ => Instruction::Binary(operator, a, self.register(b)),
        };
        Operand::Computed(self.emit(instruction))
    }

    /// An operation that picks its result by the order of two operands.
    fn ordered(
        &mut self,
        [a, b]: [Operand; 2],
        of_constants: impl FnOnce(Q, Q) -> Q,
        instruction: impl FnOnce(Register, Register) -> Instruction,
    ) -> Operand {
        match (a, b) {
            (Operand::Exact(a), Operand::Exact(b)) => Operand::Exact(of_constants(a, b)),
            (a, b) => {
                let instruction = instruction(self.register(a), self.register(b));
                Operand::Computed(self.emit(instruction))
            }
        }
    }

    pub fn compile(&mut self, expr: &Expr, look_up: &dyn Fn(&str) -> Result<Operand>) -> Result<Operand> {
        if self.program.registers() > MAX_INSTRUCTIONS {
            let error =
                Error::limit("the length of these expressions", format!("{MAX_INSTRUCTIONS} operations"));
            return Err(error.help("shorten them"));
        }
        Ok(match expr {
            Expr::Number(value) => Operand::Exact(value.clone()),
            Expr::Name(name) => look_up(name)?,
            Expr::Negate(inner) => {
                let inner = self.compile(inner, look_up)?;
                self.binary(Operator::Multiply, Operand::Exact(Q::NEG_ONE), inner)
            }
            Expr::Chain(first, rest) => {
                let mut total = self.compile(first, look_up)?;
                for (operator, next) in rest {
                    let next = self.compile(next, look_up)?;
                    total = self.binary(*operator, total, next);
                }
                total
            }
            Expr::Compare(sides, comparison) => {
                let sides = [self.compile(&sides[0], look_up)?, self.compile(&sides[1], look_up)?];
                let truth = |a: Q, b: Q| Q::from(u8::from(comparison.holds(a.cmp(&b))));
                self.ordered(sides, truth, |a, b| Instruction::Compare(*comparison, a, b))
            }
            Expr::If(parts) => match self.compile(&parts[0], look_up)? {
                Operand::Exact(test) => self.compile(&parts[if test.is_zero() { 2 } else { 1 }], look_up)?,
                Operand::Computed(test) => {
                    let branches = [self.compile(&parts[1], look_up)?, self.compile(&parts[2], look_up)?];
                    let [a, b] = branches.map(|branch| self.register(branch));
                    Operand::Computed(self.emit(Instruction::If([test, a, b])))
                }
            },
            Expr::Call(function, argument) => {
                let argument = self.compile(argument, look_up)?;
                if let Operand::Exact(value) = &argument
                    && let Ok(value) = exact().call(*function, value.clone())
                {
                    return Ok(Operand::Exact(value));
                }
                let argument = self.register(argument);
                Operand::Computed(self.emit(Instruction::Call(*function, argument)))
            }
            Expr::Abs(inner) => match self.compile(inner, look_up)? {
                Operand::Exact(value) => Operand::Exact(value.magnitude()),
                Operand::Computed(inner) => Operand::Computed(self.emit(Instruction::Abs(inner))),
            },
            Expr::Extreme(keep, first, rest) => {
                let mut best = self.compile(first, look_up)?;
                for next in rest {
                    let both = [best, self.compile(next, look_up)?];
                    let kept = if *keep == Ordering::Less { Q::min } else { Q::max };
                    best = self.ordered(both, kept, |a, b| Instruction::Extreme(*keep, a, b));
                }
                best
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::interval::Interval;
    use crate::math::rational::{from_float, ratio};

    fn expression() -> impl Strategy<Value = String> {
        let leaf =
            prop_oneof![Just("t".to_owned()), Just("x".to_owned()), (0..4u8).prop_map(|k| k.to_string())];
        leaf.prop_recursive(4, 24, 3, |part| {
            let forms = [
                "(A + B)",
                "(A - B)",
                "(A * B)",
                "(A / B)",
                "(-A)",
                "(A)^2",
                "(A)^-1",
                "abs(A)",
                "min(A, B, C)",
                "max(A, B)",
                "if(A < B, C, A)",
                "if(A, B, C)",
                "(A >= B)",
                "sqrt(A)",
                "exp(min(A, 3))",
                "ln(A)",
            ];
            (prop::sample::select(forms.to_vec()), [part.clone(), part.clone(), part])
                .prop_map(|(form, [a, b, c])| form.replace('A', &a).replace('B', &b).replace('C', &c))
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1500))]

        #[test]
        fn a_program_and_its_bounds_agree_with_exact_evaluation(text in expression()) {
            let (expr, inputs) = (Expr::parse(&text).unwrap(), [0.375, -1.25]);
            let index = |name: &str| usize::from(name == "x");
            let mut compiler = Compiler::new(2);
            let result = compiler.compile(&expr, &|name| Ok(Operand::Computed(index(name)))).unwrap();
            let (result, program) = (compiler.register(result), compiler.finish());
            let mut values = inputs.to_vec();
            values.resize(program.registers(), 0.0);
            program.evaluate(&mut values, &[]);
            let Ok(value) = expr.evaluate(&Exact::new(|name: &str| Ok(from_float(inputs[index(name)])))) else {
                prop_assert!(values[result].is_nan());
                return Ok(());
            };
            let allowed = from_float(program.sizes(&values)[result]) * ratio(1, 1 << 46);
            prop_assert!((from_float(values[result]) - value).magnitude() <= allowed);
            let around = inputs.map(|input| Interval::new(input - 0.01, input + 0.01));
            if let Some(bounds) = program.bounds(around, &Vec::from_iter(0..values.len()))[result] {
                prop_assert!(bounds.overlap(Interval::point(values[result])).is_some());
            }
        }
    }
}
