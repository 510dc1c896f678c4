//! Markov chains by state reduction (Grassmann, Taksar and Heyman 1985). Nothing is subtracted and
//! nothing underflows, so every probability has a small relative error, however deep the wells are.

use fearless_simd::{Level, dispatch};

use crate::control::Control;
use crate::error::Result;
use crate::math::extended::{Extended, power_of_two};

/// A chain after all its states but the last were eliminated in turn.
pub struct Reduced {
    /// For each state, the chances into it from the states after it, over its chance of leaving.
    inflows: Vec<Extended>,
    /// Its chances of leaving for each of those states, if they were kept.
    outflows: Vec<Extended>,
    starts: Vec<usize>,
    count: usize,
}

/// The rows within reach of the pivot, in a ring. A row holds the states within `band` of its own.
struct Window {
    mantissas: Vec<f64>,
    exponents: Vec<i64>,
    band: usize,
}

impl Window {
    #[inline(always)]
    fn place(&self, from: usize, to: usize) -> usize {
        from % (self.band + 1) * (2 * self.band + 1) + to + self.band - from
    }

    #[inline(always)]
    fn get(&self, place: usize) -> Extended {
        Extended::new(self.mantissas[place], self.exponents[place])
    }

    /// Adds `factor` times the pivot's row. Mantissas only grow a little, and are put right when read.
    #[inline(always)]
    fn add(&mut self, start: usize, factor: Extended, (mantissas, exponents): (&[f64], &[i64])) {
        let targets = self.mantissas[start..].iter_mut().zip(&mut self.exponents[start..]);
        for ((mantissa, exponent), (&m, &e)) in targets.zip(mantissas.iter().zip(exponents)) {
            let added = e + factor.exponent;
            let top = added.max(*exponent);
            *mantissa =
                *mantissa * power_of_two(*exponent - top) + m * factor.mantissa * power_of_two(added - top);
            *exponent = top;
        }
    }
}

/// Reduces a chain. `reach[k]` is the last state that any state up to k has a step to or from, and
/// `steps` shows its second argument each step out of a state.
pub fn reduce(
    reach: &[u32],
    keeps_outflows: bool,
    steps: impl Fn(usize, &mut dyn FnMut(usize, Extended)),
    control: &Control,
) -> Result<Reduced> {
    let spans = || reach.iter().enumerate().map(|(k, &last)| last as usize - k);
    let band = spans().max().unwrap_or(0);
    let cells = (band + 1) * (2 * band + 1);
    let mut window =
        Window { mantissas: vec![0.0; cells], exponents: vec![Extended::ZERO.exponent; cells], band };
    let mut reduced = Reduced {
        inflows: Vec::with_capacity(spans().sum()),
        outflows: Vec::new(),
        starts: vec![0],
        count: reach.len(),
    };
    let task = control.task("solving the chain", spans().map(|span| (span * span) as u64).sum());
    let (mut loaded, mut mantissas, mut exponents) = (0, Vec::new(), Vec::new());
    for (pivot, span) in spans().enumerate() {
        for from in loaded..=pivot + span {
            control.check()?;
            let row = window.place(from, from) - band..=window.place(from, from) + band;
            window.mantissas[row.clone()].fill(0.0);
            window.exponents[row].fill(Extended::ZERO.exponent);
            steps(from, &mut |to, chance| {
                let place = window.place(from, to);
                (window.mantissas[place], window.exponents[place]) = (chance.mantissa, chance.exponent);
            });
        }
        loaded = pivot + span + 1;
        let outflows = || (0..span).map(|k| window.get(window.place(pivot, pivot + 1) + k));
        let leaving = Extended::sum(outflows());
        if leaving.is_zero() {
            break;
        }
        mantissas.clear();
        exponents.clear();
        for chance in outflows() {
            mantissas.push(chance.mantissa);
            exponents.push(chance.exponent);
            reduced.outflows.extend(keeps_outflows.then(|| chance.over(leaving)));
        }
        dispatch!(Level::new(), _ => for from in pivot + 1..=pivot + span {
            let place = window.place(from, pivot);
            let factor = window.get(place).over(leaving);
            reduced.inflows.push(factor);
            if !factor.is_zero() {
                window.add(place + 1, factor, (&mantissas, &exponents));
            }
        });
        reduced.starts.push(reduced.inflows.len());
        if span > 16 || pivot.is_multiple_of(1024) {
            task.advance((span * span) as u64 * if span > 16 { 1 } else { 1024 })?;
        }
    }
    Ok(reduced)
}

impl Reduced {
    /// Fills in the states before `known`, last first, from those after them.
    fn substitute(&self, flows: &[Extended], values: &mut [Extended], known: usize) {
        for state in (0..known).rev() {
            let terms = flows[self.starts[state]..self.starts[state + 1]].iter().zip(&values[state + 1..]);
            values[state] = Extended::sum(terms.map(|(flow, value)| flow.times(*value)));
        }
    }

    /// The first state from which no later one can be reached. It is the last, unless the chain is reducible.
    fn closed_state(&self) -> usize {
        self.starts.len() - 1
    }

    /// The stationary distribution on the class of the closed state.
    pub fn stationary(&self) -> Vec<Extended> {
        let mut weights = vec![Extended::ZERO; self.count];
        weights[self.closed_state()] = Extended::ONE;
        self.substitute(&self.inflows, &mut weights, self.closed_state());
        let total = Extended::sum(weights.iter().copied());
        weights.iter().map(|weight| weight.over(total)).collect()
    }

    /// The stationary distribution, if there is only one: if every state leads to the closed one. `sources`
    /// gives the states that have a step to a state.
    pub fn only_stationary<I: Iterator<Item = usize>>(
        &self,
        sources: impl Fn(usize) -> I,
    ) -> Option<Vec<f64>> {
        let mut leads_there = indexmap::IndexSet::from([self.closed_state()]);
        for index in 0..self.count {
            leads_there.extend(sources(*leads_there.get_index(index)?));
        }
        Some(self.stationary().into_iter().map(Extended::float).collect())
    }

    /// The chance from each state of reaching the last state before the one before it. Needs the outflows.
    pub fn chances_of_last(&self) -> Vec<Extended> {
        let mut chances = vec![Extended::ZERO; self.count];
        chances[self.count - 1] = Extended::ONE;
        self.substitute(&self.outflows, &mut chances, self.closed_state().min(self.count - 2));
        chances
    }
}

/// The reach of a chain in which any state can follow any other.
pub fn dense(count: usize) -> Vec<u32> {
    vec![count as u32 - 1; count]
}
