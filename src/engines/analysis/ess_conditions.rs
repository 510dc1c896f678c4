//! The conditions on the parameters under which each support of a small game carries an ESS.
//!
//! A state x is an ESS if its shares are positive, no outsider earns more against it, and z·Az < 0 for every
//! change z of the shares that brings in only outsiders that tie (Haigh 1975; Abakuks 1980).

use super::formulas::two_strategy_conditions;
use super::rest_points::subsets;
use crate::control::Control;
use crate::error::Result;
use crate::math::Matrix;
use crate::math::conditions::{Condition, Conjunction, Signs, Simplifier};
use crate::math::formula::Formula;
use crate::math::scalar::Scalar;

pub const MOST_STRATEGIES: usize = 4;

/// The strategies that an ESS uses, and the alternatives under which it is one.
pub struct Candidate {
    pub used: Vec<usize>,
    pub when: Vec<Conjunction>,
}

impl Candidate {
    pub fn is_within(&self, support: &[usize]) -> bool {
        self.used.iter().all(|i| support.contains(i))
    }
}

pub struct EssConditions {
    /// Those that are not known to be impossible.
    pub candidates: Vec<Candidate>,
    /// Whether an ESS may be missed where an outsider ties that does not tie at all values of the parameters.
    pub omits_boundaries: bool,
}

/// `reached` is given the candidates of each size in turn, so that those can be kept if larger ones take too long.
pub fn ess_conditions(
    a: &Matrix<Formula>,
    simplifier: &mut Simplifier,
    control: &Control,
    mut reached: impl FnMut(&[Candidate], &mut Simplifier) -> Result<()>,
) -> Result<EssConditions> {
    let (n, mut candidates, mut faces) = (a.rows(), Vec::<Candidate>::new(), Vec::new());
    let task = control.task("conditions for an ESS", (1 << n) - 1);
    for size in 1..=n {
        let smaller = candidates.len();
        for used in subsets(&Vec::from_iter(0..n)).filter(|used| used.len() == size) {
            // The support of one ESS never holds that of another (the Bishop-Cannings theorem).
            let is_ruled_out =
                candidates.iter().any(|other| other.is_within(&used) && other.when[0].is_always());
            let when = if n == 2 {
                let condition = |(formula, sign)| Condition::new(formula, Signs::only(sign));
                let all = two_strategy_conditions(a, &used).into_iter();
                simplifier
                    .any_of(&all.map(|all| all.into_iter().map(condition).collect()).collect::<Vec<_>>())?
            } else if !is_ruled_out && let Some(face) = Face::new(a, &used, simplifier)? {
                let alternatives = face.alternatives(&[]);
                faces.push(face);
                simplifier.any_of(&alternatives)?
            } else {
                Vec::new()
            };
            candidates.extend((!when.is_empty()).then_some(Candidate { used, when }));
            task.advance(1)?;
        }
        reached(&candidates[smaller..], simplifier)?;
    }
    let mut omits_boundaries = false;
    for face in &faces {
        omits_boundaries = omits_boundaries || face.may_hold_on_boundary(simplifier)?;
    }
    Ok(EssConditions { candidates, omits_boundaries })
}

/// The determinant of the entries in these rows and columns, by expansion along the first row.
fn minor(a: &Matrix<Formula>, rows: &[usize], columns: &[usize]) -> Formula {
    let Some((&row, lower)) = rows.split_first() else { return Formula::one() };
    (0..columns.len()).filter(|&k| !a[(row, columns[k])].vanishes()).fold(Formula::zero(), |sum, k| {
        let term = a[(row, columns[k])].times(&minor(a, lower, &without(columns, k)));
        if k % 2 == 0 { sum.plus(&term) } else { sum.minus(&term) }
    })
}

fn without(items: &[usize], place: usize) -> Vec<usize> {
    [&items[..place], &items[place + 1..]].concat()
}

fn positive(formula: Formula) -> Condition {
    Condition::new(formula, Signs::POSITIVE)
}

/// A support. Changes of the shares are measured from its first strategy.
struct Face {
    /// The other strategies that are used.
    inner: Vec<usize>,
    /// The symmetric matrix of the form -2 z·Az.
    form: Matrix<Formula>,
    /// That the shares are positive, and that the form is positive definite on the face.
    own: Vec<Condition>,
    /// The outsiders that tie at all values.
    tied: Vec<usize>,
    /// Each other outsider, with a positive multiple of what it earns less than the residents.
    deficits: Vec<(usize, Formula)>,
}

impl Face {
    /// `None` if the support cannot carry an ESS even without outsiders.
    fn new(a: &Matrix<Formula>, used: &[usize], simplifier: &mut Simplifier) -> Result<Option<Self>> {
        let (n, first, inner) = (a.rows(), used[0], used[1..].to_vec());
        let gains = Matrix::from_fn(n, n, |i, j| a[(i, j)].minus(&a[(first, j)]));
        // The shares of the inner strategies solve m x = the first strategy's column of m.
        let m = Matrix::from_fn(n, n, |i, j| {
            if j == first { gains[(i, j)].clone() } else { gains[(i, first)].minus(&gains[(i, j)]) }
        });
        let form = Matrix::from_fn(n, n, |i, j| {
            if i == first || j == first { Formula::zero() } else { m[(i, j)].plus(&m[(j, i)]) }
        });
        let definite: Vec<Condition> =
            (1..=inner.len()).map(|k| positive(minor(&form, &inner[..k], &inner[..k]))).collect();
        // The edges are far cheaper to refute than the whole face.
        let edge = |pair: Vec<usize>| {
            let (i, j) = (pair[0], pair[1]);
            positive(a[(i, j)].plus(&a[(j, i)]).minus(&a[(i, i)]).minus(&a[(j, j)]))
        };
        let edges: Vec<Condition> = subsets(used).filter(|pair| pair.len() == 2).map(edge).collect();
        if simplifier.is_possible(&edges)? == Some(false) || simplifier.is_possible(&definite)? == Some(false)
        {
            return Ok(None);
        }
        // Where the form is definite the determinant of m is positive, so Cramer's numerators have the shares' signs.
        let numerator = |k: usize| minor(&m, &inner, &[&inner[..k], &[first], &inner[k + 1..]].concat());
        let mut weights: Vec<Formula> = (0..inner.len()).map(numerator).collect();
        weights.insert(0, minor(&m, &inner, &inner).minus(&Formula::sum(&weights)));
        let own: Vec<Condition> = weights.iter().cloned().map(positive).chain(definite).collect();
        if simplifier.is_possible(&own)? == Some(false) {
            return Ok(None);
        }
        let (mut tied, mut deficits) = (Vec::new(), Vec::new());
        for outsider in (0..n).filter(|i| !used.contains(i)) {
            let deficit =
                Formula::zero().minus(&Formula::dot(gains.select(&[outsider], used).entries(), &weights));
            if simplifier.implies(&Condition::new(deficit.clone(), Signs::ZERO))? {
                tied.push(outsider);
            } else {
                deficits.push((outsider, deficit));
            }
        }
        Ok(Some(Self { inner, form, own, tied, deficits }))
    }

    /// When the face has an ESS against which the outsiders in `also_tied` tie too, and the remaining ones earn less.
    fn alternatives(&self, also_tied: &[usize]) -> Vec<Vec<Condition>> {
        let deficit = |(outsider, deficit): &(usize, Formula)| {
            Condition::new(
                deficit.clone(),
                if also_tied.contains(outsider) { Signs::ZERO } else { Signs::POSITIVE },
            )
        };
        let mut alternatives =
            vec![self.own.iter().cloned().chain(self.deficits.iter().map(deficit)).collect()];
        for entrants in subsets(&[&self.tied, also_tied].concat()) {
            let ways = self.ways_to_resist(&entrants);
            let extended = |all: &Vec<Condition>| {
                ways.iter().map(|way| [all.clone(), vec![way.clone()]].concat()).collect::<Vec<_>>()
            };
            alternatives = alternatives.iter().flat_map(extended).collect();
        }
        alternatives
    }

    /// Outsiders can only gain in share, so the form need only be positive on a cone. If it is so for every smaller
    /// set of `entrants`, it fails for this set just when its determinant is not positive and the entrants'
    /// cofactors in one row all are (Cottle, Habetler and Lemke 1970). So one of these conditions must hold.
    fn ways_to_resist(&self, entrants: &[usize]) -> Vec<Condition> {
        let all = [entrants, &self.inner].concat();
        let cofactor = |k: usize| {
            let signs = if k.is_multiple_of(2) { Signs::NOT_POSITIVE } else { Signs::NOT_NEGATIVE };
            Condition::new(minor(&self.form, &all[1..], &without(&all, k)), signs)
        };
        // With up to two entrants, the first cofactor is positive by the smaller sets.
        let cofactors = (usize::from(entrants.len() <= 2)..entrants.len()).map(cofactor);
        cofactors.chain([positive(minor(&self.form, &all, &all))]).collect()
    }

    fn may_hold_on_boundary(&self, simplifier: &mut Simplifier) -> Result<bool> {
        let outsiders: Vec<usize> = self.deficits.iter().map(|(outsider, _)| *outsider).collect();
        for also_tied in subsets(&outsiders) {
            let is_tie = |(outsider, _): &&(usize, Formula)| also_tied.contains(outsider);
            let tie = |(_, deficit): &(usize, Formula)| Condition::new(deficit.clone(), Signs::ZERO);
            let ties: Vec<Condition> = self.deficits.iter().filter(is_tie).map(tie).collect();
            if simplifier.is_possible(&ties)? == Some(false) {
                continue;
            }
            for alternative in self.alternatives(&also_tied) {
                if simplifier.is_possible(&alternative)? != Some(false) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
