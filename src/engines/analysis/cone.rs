//! The sign of a quadratic form on a cone, with a witness: copositivity.
//!
//! Free coordinates are eliminated by Schur complements. For the rest, a smallest set of
//! coordinates on which the form fails to be positive has positive definite proper subsets
//! (Cottle, Habetler and Lemke 1970; Valiaho 1986), so a search through the definite subsets finds it.

use crate::control::Control;
use crate::error::Result;
use crate::math::partition::Partition;
use crate::math::rational::unit;
use crate::math::simplex::maximise_on_cone;
use crate::math::{Matrix, Q, Real};

/// The lowest sign that the form takes on the cone without its apex, and a vector that shows it.
#[derive(Debug)]
pub enum Lowest {
    Positive,
    Zero(Vec<Q>),
    Negative(Vec<Q>),
}

/// A symmetric form, in a basis of `vectors`.
#[derive(Clone)]
pub struct Form {
    pub values: Matrix<Q>,
    pub vectors: Vec<Vec<Q>>,
}

fn combine(a: &[Q], factor: &Q, b: &[Q]) -> Vec<Q> {
    a.iter().zip(b).map(|(u, v)| if v.is_zero() { u.clone() } else { u + factor * v }).collect()
}

impl Form {
    pub fn standard(values: Matrix<Q>) -> Self {
        let vectors = (0..values.rows()).map(|i| unit(values.rows(), i)).collect();
        Self { values, vectors }
    }

    fn len(&self) -> usize {
        self.vectors.len()
    }

    fn only(&self, kept: &[usize]) -> Self {
        Self {
            values: self.values.select(kept, kept),
            vectors: kept.iter().map(|&i| self.vectors[i].clone()).collect(),
        }
    }

    /// The form on the vectors after `pivot`, each moved to its minimum along that one.
    fn after(&self, pivot: usize, control: &Control) -> Result<Self> {
        let (b, first, size) = (&self.values, pivot + 1, self.len() - pivot - 1);
        control.spend(size * size * (200 + b[(pivot, pivot)].bits()))?;
        if b[(pivot, pivot)].is_zero() {
            return Ok(self.only(&(first..self.len()).collect::<Vec<_>>()));
        }
        let factors: Vec<Q> = (first..self.len()).map(|i| -&b[(i, pivot)] / &b[(pivot, pivot)]).collect();
        Ok(Self {
            values: Matrix::from_fn(size, size, |i, j| {
                &b[(first + i, first + j)] + &factors[i] * &b[(pivot, first + j)]
            }),
            vectors: (0..size)
                .map(|i| combine(&self.vectors[first + i], &factors[i], &self.vectors[pivot]))
                .collect(),
        })
    }

    /// A vector of negative value, given that `flat` has value 0 and is not orthogonal to `other`.
    fn tilt(&self, flat: usize, other: usize) -> Vec<Q> {
        let b = &self.values;
        let factor = -(b[(other, other)].magnitude() + b[(flat, other)].magnitude()) / &b[(flat, other)];
        combine(&self.vectors[other], &factor, &self.vectors[flat])
    }

    /// The lowest sign with the first `free` coordinates of any sign, and the form that is left.
    fn eliminate(mut self, free: usize, control: &Control) -> Result<(Lowest, Self)> {
        let mut lowest = Lowest::Positive;
        for _ in 0..free {
            if self.values[(0, 0)].is_below_zero() {
                return Ok((Lowest::Negative(self.vectors[0].clone()), self));
            }
            if self.values[(0, 0)].is_zero() {
                match self.values.row(0).iter().position(|value| !value.is_zero()) {
                    Some(other) => return Ok((Lowest::Negative(self.tilt(0, other)), self)),
                    None => lowest = Lowest::Zero(self.vectors[0].clone()),
                }
            }
            self = self.after(0, control)?;
        }
        Ok((lowest, self))
    }

    /// The lowest sign where the first `free` coordinates take any sign and the rest are not negative.
    pub fn lowest(self, free: usize, control: &Control) -> Result<Lowest> {
        let (mut lowest, rest) = self.eliminate(free, control)?;
        if matches!(lowest, Lowest::Negative(_)) {
            return Ok(lowest);
        }
        // Coordinates that no negative entry links cannot help each other lower the form.
        let mut links = Partition::new(rest.len());
        for i in 0..rest.len() {
            for j in (0..i).filter(|&j| rest.values[(i, j)].is_below_zero()) {
                links.join(i, j);
            }
        }
        let classes = links.classes();
        for class in 0..classes.iter().max().map_or(0, |last| last + 1) {
            let part = rest.only(&(0..rest.len()).filter(|&i| classes[i] == class).collect::<Vec<_>>());
            let expand = |weights: Vec<Q>| {
                let zero = vec![Q::ZERO; part.vectors[0].len()];
                weights
                    .iter()
                    .zip(&part.vectors)
                    .fold(zero, |total, (weight, vector)| combine(&total, weight, vector))
            };
            match on_orthant(&part.values, control)? {
                Lowest::Negative(weights) => return Ok(Lowest::Negative(expand(weights))),
                Lowest::Zero(weights) if matches!(lowest, Lowest::Positive) => {
                    lowest = Lowest::Zero(expand(weights))
                }
                _ => {}
            }
        }
        Ok(lowest)
    }
}

fn on_orthant(b: &Matrix<Q>, control: &Control) -> Result<Lowest> {
    let n = b.rows();
    if let Some(i) = (0..n).find(|&i| b[(i, i)].is_below_zero()) {
        return Ok(Lowest::Negative(unit(n, i)));
    }
    match Form::standard(b.clone()).eliminate(n, control)?.0 {
        Lowest::Positive => Ok(Lowest::Positive),
        Lowest::Zero(_) => semidefinite_zero(b, control),
        Lowest::Negative(_) => {
            let mut lowest = Lowest::Positive;
            search(b, &Form::standard(b.clone()), &mut lowest, control)?;
            Ok(lowest)
        }
    }
}

/// A semidefinite form vanishes at z >= 0 exactly when Bz <= 0, which is a linear programme.
fn semidefinite_zero(b: &Matrix<Q>, control: &Control) -> Result<Lowest> {
    let z = maximise_on_cone(b, &vec![Q::ONE; b.rows()], control)?;
    Ok(if z.iter().any(Q::is_above_zero) { Lowest::Zero(z) } else { Lowest::Positive })
}

/// Extends a definite subset by each later coordinate, until a negative value turns up.
fn search(b: &Matrix<Q>, form: &Form, lowest: &mut Lowest, control: &Control) -> Result<()> {
    let n = b.rows();
    for i in (0..form.len()).filter(|&i| !form.values[(i, i)].is_above_zero()) {
        let z = &form.vectors[i];
        if z.iter().any(Q::is_below_zero) {
            continue;
        }
        if form.values[(i, i)].is_below_zero() {
            *lowest = Lowest::Negative(z.clone());
            return Ok(());
        }
        let slopes = b.times(z);
        if let Some(k) = slopes.iter().position(Q::is_below_zero) {
            let factor = -(&b[(k, k)] - &slopes[k]) / &slopes[k];
            *lowest = Lowest::Negative(combine(&unit(n, k), &factor, z));
            return Ok(());
        }
        *lowest = Lowest::Zero(z.clone());
    }
    // Below here the form only grows, unless some entry is negative or some pivot is zero.
    let is_harmless =
        |i: usize| form.values[(i, i)].is_above_zero() && !form.values.row(i).iter().any(Q::is_below_zero);
    if (0..form.len()).all(is_harmless) {
        return Ok(());
    }
    for i in (0..form.len()).filter(|&i| form.values[(i, i)].is_above_zero()) {
        search(b, &form.after(i, control)?, lowest, control)?;
        if matches!(lowest, Lowest::Negative(_)) {
            break;
        }
    }
    Ok(())
}
