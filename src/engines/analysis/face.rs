//! A concave face of the simplex, as integer tableaux that grow by one strategy at a time.
//!
//! With a root strategy r, weights y on the others, and w_i = f_r - f_i, the game reads
//! w = q + My, and d.Ad = -y.My. So a face is concave iff M + M' is positive definite on it, and
//! x is an equilibrium iff y, w >= 0 are complementary and the root keeps a weight 1 - sum y >= 0.

use dashu_int::IBig;

use crate::math::integer::{Integer, Overflow};
use crate::math::rational::quotient;
use crate::math::{Matrix, Q};

#[derive(Clone)]
pub struct Face<T> {
    pub support: Vec<usize>,
    /// The strategies with which the face would still be concave.
    pub candidates: Vec<usize>,
    /// The Schur complement of M + M' on the candidates, times `form_scale`.
    form: Vec<T>,
    form_scale: T,
    /// For each strategy its weight (on the support) or its shortfall w, times `scale`: first
    /// the present values, then a column of slopes for each candidate.
    columns: Vec<T>,
    scale: T,
    strategies: usize,
}

impl<T: Integer> Face<T> {
    /// The vertex `root`, to be extended by later strategies only.
    pub fn vertex(a: &Matrix<IBig>, root: usize) -> Result<Self, Overflow> {
        let n = a.rows();
        let shortfalls: Vec<IBig> = (0..n).map(|i| &a[(root, root)] - &a[(i, root)]).collect();
        let slope = |i: usize, j: usize| &a[(root, j)] - &a[(i, j)] - &shortfalls[i];
        let candidates: Vec<usize> = (root + 1..n).filter(|&j| slope(j, j).order().is_gt()).collect();
        let one = T::from_big(&IBig::ONE)?;
        let mut columns = Vec::with_capacity(n * (candidates.len() + 1));
        for i in 0..n {
            columns.push(if i == root { one.clone() } else { T::from_big(&shortfalls[i])? });
        }
        let mut form = Vec::with_capacity(candidates.len().pow(2));
        for &j in &candidates {
            for i in 0..n {
                columns.push(T::from_big(&if i == root { IBig::NEG_ONE } else { slope(i, j) })?);
            }
            for &i in &candidates {
                form.push(T::from_big(&(slope(i, j) + slope(j, i)))?);
            }
        }
        Ok(Self {
            support: vec![root],
            candidates,
            form,
            form_scale: one.clone(),
            columns,
            scale: one,
            strategies: n,
        })
    }

    pub fn widened(&self) -> Result<Face<T::Wider>, Overflow> {
        let widen = |value: &T| <T::Wider>::from_big(&value.to_big());
        Ok(Face {
            support: self.support.clone(),
            candidates: self.candidates.clone(),
            form: self.form.iter().map(widen).collect::<Result<_, _>>()?,
            form_scale: widen(&self.form_scale)?,
            columns: self.columns.iter().map(widen).collect::<Result<_, _>>()?,
            scale: widen(&self.scale)?,
            strategies: self.strategies,
        })
    }

    pub fn values(&self) -> &[T] {
        &self.columns[..self.strategies]
    }

    fn slopes(&self, candidate: usize) -> &[T] {
        &self.columns[(candidate + 1) * self.strategies..][..self.strategies]
    }

    fn form(&self, i: usize, j: usize) -> &T {
        &self.form[i * self.candidates.len() + j]
    }

    /// The work that building this face took, roughly.
    pub fn cost(&self) -> usize {
        (self.columns.len() + self.form.len()) * self.scale.cost()
    }

    /// The work that finding a concave core of this `size` took, roughly.
    pub fn core_cost(&self, size: usize) -> usize {
        self.candidates.len() * size * size * self.form_scale.cost() / 2
    }

    pub fn point(&self) -> Vec<Q> {
        let (mut x, scale) = (vec![Q::ZERO; self.strategies], self.scale.to_big());
        for &i in self.support.iter() {
            x[i] = quotient(self.columns[i].to_big(), &scale);
        }
        x
    }

    /// Appends `column` as it reads once the candidate `joining` has entered the support.
    fn eliminate(
        &self,
        column: &[T],
        joining: usize,
        divisor: &T::Divisor,
        out: &mut Vec<T>,
    ) -> Result<(), Overflow> {
        let (row, slopes, start) = (self.candidates[joining], self.slopes(joining), out.len());
        for (entry, slope) in column.iter().zip(slopes) {
            out.push(T::cross(entry, &slopes[row], slope, &column[row], divisor)?);
        }
        out[start + row] = column[row].negated();
        Ok(())
    }

    /// The face with the candidate `joining` added, which keeps what it can of the candidates
    /// `later`. `None` if it is neither an equilibrium nor a way to one.
    pub fn extended(&self, joining: usize, later: &[usize]) -> Result<Option<Self>, Overflow> {
        let (form_divisor, divisor) = (self.form_scale.divisor(), self.scale.divisor());
        let form_pivot = self.form(joining, joining);
        let reduced = |i: usize, j: usize| {
            T::cross(self.form(i, j), form_pivot, self.form(joining, i), self.form(joining, j), &form_divisor)
        };
        let mut kept = Vec::new();
        for &i in later {
            if reduced(i, i)?.order().is_gt() {
                kept.push(i);
            }
        }
        let (row, slopes, values) = (self.candidates[joining], self.slopes(joining), self.values());
        if kept.is_empty() {
            // Most faces are dead ends, and one negative value shows it.
            if values[row].order().is_ge() {
                return Ok(None);
            }
            for (value, slope) in values.iter().zip(slopes) {
                if T::cross(value, &slopes[row], slope, &values[row], &divisor)?.order().is_lt() {
                    return Ok(None);
                }
            }
        }
        let size = kept.len();
        let mut form: Vec<T> = Vec::with_capacity(size * size);
        for i in 0..size {
            for j in 0..size {
                form.push(if j < i { form[j * size + i].clone() } else { reduced(kept[i], kept[j])? });
            }
        }
        let mut columns = Vec::with_capacity(self.strategies * (size + 1));
        self.eliminate(values, joining, &divisor, &mut columns)?;
        for candidate in &mut kept {
            self.eliminate(self.slopes(*candidate), joining, &divisor, &mut columns)?;
            *candidate = self.candidates[*candidate];
        }
        Ok(Some(Self {
            support: [&self.support[..], &[row]].concat(),
            candidates: kept,
            form,
            form_scale: form_pivot.clone(),
            columns,
            scale: slopes[row].clone(),
            strategies: self.strategies,
        }))
    }

    /// Splits the candidates, greedily, into those that are concave all together and the rest.
    pub fn concave_core(&self) -> Result<(Vec<usize>, Vec<usize>), Overflow> {
        let (mut core, mut rest) = (Vec::new(), Vec::new());
        // Row k holds the k-th member's entries as each earlier member was eliminated, then its pivot.
        let mut rows: Vec<Vec<T>> = Vec::new();
        let mut divisors = vec![self.form_scale.divisor()];
        let mut row: Vec<T> = Vec::new();
        for candidate in 0..self.candidates.len() {
            row.clear();
            row.extend(core.iter().chain([&candidate]).map(|&member| self.form(candidate, member).clone()));
            for step in 0..core.len() {
                for k in step + 1..=core.len() {
                    let other = rows.get(k).map_or(&row[step], |member| &member[step]);
                    row[k] = T::cross(&row[k], &rows[step][step], &row[step], other, &divisors[step])?;
                }
            }
            if row[core.len()].order().is_gt() {
                divisors.push(row[core.len()].divisor());
                rows.push(row.clone());
                core.push(candidate);
            } else {
                rest.push(candidate);
            }
        }
        Ok((core, rest))
    }

    /// The same face with only these candidates, for use by [`Self::exchange`] alone.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        let columns =
            std::iter::once(self.values()).chain(kept.iter().map(|&i| self.slopes(i))).flatten().cloned();
        Self {
            support: self.support.clone(),
            candidates: kept.iter().map(|&i| self.candidates[i]).collect(),
            form: Vec::new(),
            form_scale: self.form_scale.clone(),
            columns: columns.collect(),
            scale: self.scale.clone(),
            strategies: self.strategies,
        }
    }

    /// A principal pivot: the candidate enters the support, or leaves it again.
    pub fn exchange(&mut self, candidate: usize) -> Result<(), Overflow> {
        let (row, divisor) = (self.candidates[candidate], self.scale.divisor());
        let mut columns = Vec::with_capacity(self.columns.len());
        for (index, column) in self.columns.chunks(self.strategies).enumerate() {
            if index == candidate + 1 {
                columns.extend_from_slice(column);
            } else {
                self.eliminate(column, candidate, &divisor, &mut columns)?;
            }
        }
        std::mem::swap(&mut columns[(candidate + 1) * self.strategies + row], &mut self.scale);
        self.columns = columns;
        match self.support.iter().position(|&i| i == row) {
            Some(place) => drop(self.support.remove(place)),
            None => self.support.push(row),
        }
        Ok(())
    }
}
