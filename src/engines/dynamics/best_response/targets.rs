//! Where a population can head when several strategies are best: to a Nash equilibrium of the game among just
//! those, since any other mix of them stops being a best reply at once (Hofbauer 1995).

use std::ops::Range;

use dashu_int::IBig;

use crate::control::Control;
use crate::engines::analysis::nash::positive_integers;
use crate::engines::analysis::rest_points::embed;
use crate::engines::analysis::vertices::{Labels, vertices};
use crate::error::{Error, Result};
use crate::math::integer::Integer;
use crate::math::rational::{dot, floats, normalised, sum, support};
use crate::math::tableau::Tableau;
use crate::math::{Matrix, Q, Real};
use crate::sorting::distinct;

/// With more tied strategies, only one equilibrium is sought.
const MOST_ENUMERATED: usize = 8;

pub struct Target {
    pub mix: Vec<f64>,
    /// For each strategy, one of its population that the mix uses.
    pub references: Vec<usize>,
    /// What each strategy earns against the mix, less what its reference does. Zero is exact.
    pub leads: Vec<f64>,
}

pub struct Targets {
    pub all: Vec<Target>,
    /// Whether the game among the tied strategies was seen to have several equilibria.
    pub is_fork: bool,
}

/// A solution z of z >= 0, Az <= 1 and z.(1 - Az) = 0 other than 0, by dropping the first label (Lemke and Howson 1964).
fn lemke_howson(a: &Matrix<IBig>, control: &Control) -> Result<Vec<Q>> {
    let (n, ones) = (a.rows(), vec![IBig::ONE; a.rows()]);
    let (mut tableau, mut entering) = (Tableau::<IBig>::new(a, &ones, &ones)?, 0);
    loop {
        control.check()?;
        let column = tableau.nonbasic.iter().position(|&variable| variable == entering);
        let pivot = column.and_then(|column| Some((tableau.leaving_row(column)?, column)));
        let (row, column) =
            pivot.ok_or_else(|| Error::unfinished("no best reply was found among tied ones"))?;
        let leaving = tableau.basic[row];
        tableau = tableau.pivoted(row, column, &tableau.scale.divisor())?;
        if leaving.is_multiple_of(n) {
            return Ok(tableau.point());
        }
        entering = (leaving + n) % (2 * n);
    }
}

/// All such solutions that are vertices, in a small game; otherwise one.
fn equilibria(a: &Matrix<IBig>, control: &Control) -> Result<Vec<Vec<Q>>> {
    if a.rows() > MOST_ENUMERATED {
        return Ok(vec![lemke_howson(a, control)?]);
    }
    let is_solution =
        |Labels { used, tight }: &Labels| !used.is_empty() && used.iter().all(|i| tight.contains(i));
    let found = vertices(a, &|| Box::new(is_solution), &control.quiet())?;
    Ok(distinct(found.into_iter().map(|vertex| vertex.point)))
}

/// The game `a` is among the strategies of one population, or of two that meet only each other.
pub struct Among<'a> {
    pub a: &'a Matrix<Q>,
    pub populations: &'a [Range<usize>],
    /// The unit of the leads.
    pub scale: &'a Q,
}

impl Among<'_> {
    fn population(&self, strategy: usize) -> &Range<usize> {
        &self.populations[usize::from(strategy >= self.populations[0].end)]
    }

    /// `None` if one of the `tied` strategies earns more against the `mix` than one that it uses.
    fn target(&self, mix: &[Q], tied: &[usize]) -> Option<Target> {
        let used = support(mix);
        let weights: Vec<Q> = used.iter().map(|&j| mix[j].clone()).collect();
        let earned = self.a.select(&Vec::from_iter(0..mix.len()), &used);
        let earned: Vec<Q> = earned.each_row().map(|row| dot(row, &weights)).collect();
        let reference = |i: usize| used.iter().copied().find(|j| self.population(i).contains(j));
        let references: Vec<usize> = (0..mix.len()).map(reference).collect::<Option<_>>()?;
        let leads: Vec<Q> =
            (0..mix.len()).map(|i| (&earned[i] - &earned[references[i]]) / self.scale).collect();
        let is_nash =
            used.iter().all(|&i| leads[i].is_zero()) && !tied.iter().any(|&i| leads[i].is_above_zero());
        is_nash.then(|| Target { mix: floats(mix), references, leads: floats(&leads) })
    }

    /// If the mean of the equilibria that are found is one too, as between copies of a strategy, only that is given.
    pub fn targets(&self, tied: &[usize], control: &Control) -> Result<Targets> {
        let (n, mut positive) = (self.a.rows(), positive_integers(&self.a.select(tied, tied), control)?);
        for (i, j) in (0..tied.len()).flat_map(|i| (0..tied.len()).map(move |j| (i, j))) {
            if self.populations.len() > 1 && self.population(tied[i]).contains(&tied[j]) {
                positive[(i, j)] = IBig::ZERO;
            }
        }
        let scaled = |z: Vec<Q>| -> Vec<Q> {
            self.populations.iter().flat_map(|block| normalised(&z[block.clone()])).collect()
        };
        let mixes: Vec<Vec<Q>> =
            equilibria(&positive, control)?.into_iter().map(|z| scaled(embed(n, tied, z))).collect();
        let mean = scaled((0..n).map(|i| sum(mixes.iter().map(|mix| &mix[i]))).collect());
        let all = match self.target(&mean, tied) {
            Some(target) => vec![target],
            None => mixes.iter().filter_map(|mix| self.target(mix, tied)).collect(),
        };
        Ok(Targets { all, is_fork: mixes.len() > 1 })
    }
}
