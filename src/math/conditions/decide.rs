//! Whether a system of constraints has a real solution. Every step is exact, and running out of work gives `Unknown`.

use std::collections::BTreeMap;

use super::constraint::{Constraint, Point, value_at};
use super::signs::Signs;
use super::system::{independent, singles, solvable, tidied, variables_of};
use super::{cells, linear, search};
use crate::math::Q;
use crate::math::algebraic::Root;
use crate::math::multivariate::{Meter, Multivariate, WORK_PER_TERM};
use crate::sorting::Sorting;

/// With more variables a decomposition is hopeless.
const MOST_VARIABLES_TO_DECOMPOSE: usize = 6;
/// With fewer variables it is quicker than a search or a relaxation.
const FEWEST_VARIABLES_TO_SEARCH: usize = 3;
/// From this degree on, a search is worth trying with any number of variables.
const LOWEST_DEGREE_TO_SEARCH: usize = 8;
/// This keeps the recursion within any thread's stack.
const DEEPEST: usize = 40;

#[derive(Clone, Debug)]
pub enum Verdict {
    /// With a solution, unless the one that was found is irrational.
    Possible(Option<Point>),
    Impossible,
    Unknown,
}

use Verdict::{Impossible, Possible, Unknown};

#[derive(Default)]
pub struct Decider {
    meter: Meter,
    depth: usize,
    known: BTreeMap<Vec<Constraint>, Verdict>,
}

impl Decider {
    pub fn decide_within(&mut self, system: Vec<Constraint>, meter: &Meter) -> Verdict {
        self.meter = meter.clone();
        self.decide(system)
    }

    fn decide(&mut self, system: Vec<Constraint>) -> Verdict {
        let terms: usize = system.iter().flat_map(|c| &c.factors).map(|(factor, _)| 2 + factor.0.len()).sum();
        if self.depth >= DEEPEST || self.meter.spend(terms * (WORK_PER_TERM + system.len())).is_none() {
            return Unknown;
        }
        let Some(system) = tidied(system) else { return Impossible };
        let mut whole = Possible(Some(Point::new()));
        for group in independent(system) {
            let verdict = self.known.get(&group).cloned().unwrap_or_else(|| {
                self.depth += 1;
                let verdict = self.connected(&group).unwrap_or(Unknown);
                self.depth -= 1;
                if !matches!(verdict, Unknown) {
                    self.known.insert(group, verdict.clone());
                }
                verdict
            });
            whole = match (whole, verdict) {
                (_, Impossible) => return Impossible,
                (Possible(a), Possible(b)) => {
                    Possible(a.zip(b).map(|(a, b)| a.into_iter().chain(b).collect()))
                }
                _ => Unknown,
            };
        }
        whole
    }

    /// Whether any of the cases is possible.
    fn any<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        decide: impl Fn(&mut Self, T) -> Option<Verdict>,
    ) -> Verdict {
        let mut whole = Impossible;
        for case in cases {
            match decide(self, case).unwrap_or(Unknown) {
                Impossible => {}
                Unknown => whole = Unknown,
                possible => return possible,
            }
        }
        whole
    }

    /// The verdict on those constraints that are `kept`.
    fn part(&mut self, system: &[Constraint], kept: impl Fn(&Constraint) -> bool) -> Verdict {
        self.decide(system.iter().filter(|constraint| kept(constraint)).cloned().collect())
    }

    fn connected(&mut self, system: &[Constraint]) -> Option<Verdict> {
        let is_plain =
            |constraint: &Constraint| constraint.single().is_some() && constraint.signs != Signs::NOT_ZERO;
        if system.iter().all(|constraint| is_plain(constraint) && constraint.is_linear()) {
            return Some(
                linear::solution(system, &self.meter)?.map_or(Impossible, |point| Possible(Some(point))),
            );
        }
        // The easier constraints may refute the system, or happen to solve it.
        let are_plain = system.iter().all(is_plain);
        let is_easy =
            |constraint: &Constraint| if are_plain { constraint.is_linear() } else { is_plain(constraint) };
        let start = match self.part(system, is_easy) {
            Impossible => return Some(Impossible),
            Possible(Some(point)) => point,
            _ => Point::new(),
        };
        self.meter.spend(system.iter().map(Constraint::cost).sum())?;
        let Some(broken) = system.iter().rfind(|c| !c.holds_at(&start)) else {
            return Some(Possible(Some(start)));
        };
        if are_plain {
            return self.nonlinear(system, &start);
        }
        let undecided = if is_plain(broken) { system.iter().find(|c| !is_plain(c))? } else { broken };
        let factor = &undecided.factors.iter().min_by_key(|(factor, _)| factor.cost())?.0;
        Some(self.any(Signs::ANY.each(), |this, sign| {
            Some(this.decide([system, &[Constraint::on(factor, Signs::only(sign))]].concat()))
        }))
    }

    /// Each constraint is an equation or an inequality on a single polynomial.
    fn nonlinear(&mut self, system: &[Constraint], start: &Point) -> Option<Verdict> {
        let equations: Vec<&Multivariate> =
            singles(system).filter(|pair| pair.1 == Signs::ZERO).map(|pair| pair.0).collect();
        if let Some((variable, [rest, slope])) = solvable(&equations) {
            return Some(self.eliminated(system, variable, rest, slope));
        }
        let variables = variables_of(system);
        if let (&[variable], Some(equation)) = (&variables[..], equations.first()) {
            return self.at_roots(system, equation, variable);
        }
        let is_large = variables.len() >= FEWEST_VARIABLES_TO_SEARCH;
        let is_steep = singles(system).any(|(polynomial, _)| polynomial.degree() >= LOWEST_DEGREE_TO_SEARCH);
        if (is_large || is_steep)
            && equations.is_empty()
            && let Some(point) = search::witness(system, start, &self.meter)
        {
            return Some(Possible(Some(point)));
        }
        if variables.len() > 1 {
            if self.small_part_refutes(system) {
                return Some(Impossible);
            }
            if let Some(variable) = cells::shifted_variable(system, &self.meter) {
                return self.at_value(system, variable, Q::ZERO);
            }
            if let Some(variable) = cells::scaled_variable(system, &self.meter) {
                // Strict inequalities that hold at 0 also hold near it.
                let cases = if system.iter().all(|constraint| constraint.signs.is_strict()) { 2 } else { 3 };
                let values = [Q::ONE, Q::NEG_ONE, Q::ZERO].into_iter().take(cases);
                return Some(self.any(values, |this, value| this.at_value(system, variable, value)));
            }
        }
        if is_large && linear::relaxation_refutes(system, &self.meter) == Some(true) {
            return Some(Impossible);
        }
        if let Some(weak) = system.iter().find(|constraint| constraint.signs.is_weak()) {
            return Some(self.any(weak.signs.each(), |this, sign| {
                Some(this.decide([system, &[weak.with_signs(Signs::only(sign))]].concat()))
            }));
        }
        (variables.len() <= MOST_VARIABLES_TO_DECOMPOSE)
            .then(|| self.by_cells(system, &equations, &variables))?
    }

    /// Each constraint is one of the `equations`, or a strict inequality.
    fn by_cells(
        &mut self,
        system: &[Constraint],
        equations: &[&Multivariate],
        variables: &[usize],
    ) -> Option<Verdict> {
        if let [equation] = equations
            && let [variable] = Vec::from_iter(equation.variables())[..]
        {
            let strict: Vec<Constraint> =
                system.iter().filter(|one| one.signs.is_strict()).cloned().collect();
            let values = cells::stand_ins(system, equation, variable, &self.meter)?;
            let verdict = self.any(values, |this, value| this.at_value(&strict, variable, value?));
            return Some(if let Possible(_) = verdict { Possible(None) } else { verdict });
        }
        let mut line = cells::line(system, &self.meter)?;
        // An equation may hold only at a cut.
        if !equations.is_empty() {
            line.samples.append(&mut line.cuts);
        }
        let verdict = self.any(line.samples, |this, value| this.at_value(system, line.variable, value));
        let is_exhaustive = equations.is_empty() || variables.len() == 2 && !line.has_other_cuts;
        if is_exhaustive || !matches!(verdict, Impossible) {
            return Some(verdict);
        }
        // A curve in a plane goes on into the intervals beside a cut, unless its slope in the other variable is zero.
        if let ([curve], &[a, b]) = (equations, variables) {
            let slope = curve.derivative(if a == line.variable { b } else { a });
            let is_zero = Constraint::of_product(&[(slope, 1)], Signs::ZERO, &self.meter)?;
            return Some(self.decide([system, &[is_zero]].concat()));
        }
        matches!(self.part(system, |constraint| constraint.signs != Signs::ZERO), Impossible)
            .then_some(Impossible)
    }

    /// Whether some constraint already conflicts with the simpler ones on its own variables.
    fn small_part_refutes(&mut self, system: &[Constraint]) -> bool {
        let mut hard: Vec<&Constraint> = system.iter().filter(|constraint| !constraint.is_linear()).collect();
        hard.order_by_key(|constraint| (constraint.variables().len(), constraint.cost()));
        hard.into_iter().any(|chosen| {
            let own = chosen.variables();
            let is_kept = |other: &Constraint| {
                let variables = other.variables();
                variables.is_subset(&own) && (other == chosen || other.is_linear() || variables != own)
            };
            own.len() <= FEWEST_VARIABLES_TO_SEARCH
                && !system.iter().all(is_kept)
                && matches!(self.part(system, is_kept), Impossible)
        })
    }

    /// The system has the equation `slope * variable + rest = 0`.
    fn eliminated(
        &mut self,
        system: &[Constraint],
        variable: usize,
        rest: Multivariate,
        slope: Multivariate,
    ) -> Verdict {
        let fraction = [rest.negated(), slope];
        self.any([false, true], |this, is_flat| {
            let vanishing =
                |part: &Multivariate| Constraint::of_product(&[(part.clone(), 1)], Signs::ZERO, &this.meter);
            let flat = vanishing(&fraction[1])?;
            if !is_flat {
                return this.substituted(system, variable, &fraction, flat.negated());
            }
            // The equation itself then says nothing more.
            let equation =
                fraction[1].times(&Multivariate::power_of(variable, 1), &this.meter)?.plus(rest.clone());
            let others = system.iter().filter(|constraint| constraint.single() != Some(&equation)).cloned();
            let both = [flat, vanishing(&rest)?];
            Some(this.decide(others.chain(both).collect()))
        })
    }

    fn at_value(&mut self, system: &[Constraint], variable: usize, value: Q) -> Option<Verdict> {
        let (top, bottom) = value.into_parts();
        let fraction = [Multivariate::constant(top), Multivariate::constant(bottom)];
        self.substituted(system, variable, &fraction, Constraint::constant(true))
    }

    /// The verdict where `variable` is a fraction, whose denominator the `guard` keeps from zero.
    fn substituted(
        &mut self,
        system: &[Constraint],
        variable: usize,
        fraction: &[Multivariate; 2],
        guard: Constraint,
    ) -> Option<Verdict> {
        let mut reduced = vec![guard];
        for constraint in system {
            let constraint = constraint.substituted(variable, fraction, &self.meter)?;
            let Some(parts) = constraint.parts() else { return Some(Impossible) };
            reduced.extend(parts);
        }
        let mut verdict = self.decide(reduced);
        if let Possible(Some(point)) = &mut verdict {
            point.insert(variable, value_at(&fraction[0], point) / value_at(&fraction[1], point));
        }
        Some(verdict)
    }

    /// Tries each root of an equation in the only variable.
    fn at_roots(
        &mut self,
        system: &[Constraint],
        equation: &Multivariate,
        variable: usize,
    ) -> Option<Verdict> {
        let in_one = |polynomial: &Multivariate| polynomial.in_one(variable, &|_| Q::ZERO);
        // A remainder sequence has about a step for each pair of terms, on ever longer coefficients.
        let steps = |other: &Multivariate| (other.degree() + 1) * (equation.degree() + 1);
        let bits =
            |other: &Multivariate| (other.degree() + equation.degree()) * (other.bits() + equation.bits());
        let work: usize =
            singles(system).map(|(other, _)| steps(other) * (WORK_PER_TERM + bits(other))).sum();
        self.meter.spend(work)?;
        let (simple, control) =
            (in_one(equation).square_free_layers().into_iter().next()?, self.meter.control());
        for place in simple.real_roots(0, &self.meter)? {
            self.meter.spend(work)?;
            let (mut root, mut holds) = (Root::new(&simple, place), true);
            for (other, signs) in singles(system) {
                holds = holds && signs.allows(root.sign_of(&in_one(other), &control).ok()?);
            }
            if holds {
                let value = Some(root.middle()).filter(|value| simple.sign_at(value).is_eq());
                return Some(Possible(value.map(|value| Point::from([(variable, value)]))));
            }
        }
        Some(Impossible)
    }
}
