//! A simplex tableau in floats, with a proven bound on its errors. It finds the way, and integers give the answers.

use fearless_simd::{f64x4, prelude::*};

/// Rows are padded with zeros to a multiple of this many entries.
const LANES: usize = 4;

/// The layout is that of a [`super::tableau::Tableau`] with a scale of 1.
#[derive(Clone, Default)]
pub struct FloatTableau {
    entries: Vec<f64>,
    width: usize,
    pub basic: Vec<usize>,
    pub nonbasic: Vec<usize>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64], at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &values[at..at + LANES])
}

impl FloatTableau {
    /// Goes to the origin of { x >= 0 : A x <= 1 }, for minimising `cost` times the sum of x.
    #[inline(always)]
    pub fn reset(&mut self, m: usize, n: usize, a: impl Fn(usize, usize) -> f64, cost: f64) {
        self.width = (n + 1).next_multiple_of(LANES);
        self.entries.clear();
        self.entries.resize((m + 1) * self.width, 0.0);
        for (i, row) in self.entries.chunks_exact_mut(self.width).enumerate() {
            for (j, entry) in row[..n].iter_mut().enumerate() {
                *entry = if i < m { a(i, j) } else { cost };
            }
            row[n] = f64::from(i < m);
        }
        self.basic.clear();
        self.basic.extend(n..n + m);
        self.nonbasic.clear();
        self.nonbasic.extend(0..n);
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
        self.basic.clone_from(&other.basic);
        self.nonbasic.clone_from(&other.nonbasic);
        self.width = other.width;
    }

    #[inline(always)]
    pub fn entry(&self, row: usize, column: usize) -> f64 {
        self.entries[row * self.width + column]
    }

    /// The entries of the nonbasic variables.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.width..][..self.nonbasic.len()]
    }

    #[inline(always)]
    pub fn costs(&self) -> &[f64] {
        self.row(self.basic.len())
    }

    #[inline(always)]
    pub fn level(&self, row: usize) -> f64 {
        self.entry(row, self.nonbasic.len())
    }

    pub fn level_mut(&mut self, row: usize) -> &mut f64 {
        &mut self.entries[row * self.width + self.nonbasic.len()]
    }

    /// Lets the variables of `row` and `column` change places.
    #[inline(always)]
    pub fn pivot<S: Simd>(&mut self, simd: S, row: usize, column: usize) {
        let (width, inverse) = (self.width, 1.0 / self.entry(row, column));
        let (above, rest) = self.entries.split_at_mut(row * width);
        let (own, below) = rest.split_at_mut(width);
        for at in (0..width).step_by(LANES) {
            (load(simd, own, at) * inverse).store_slice(&mut own[at..at + LANES]);
        }
        for part in [above, below] {
            for other in part.chunks_exact_mut(width) {
                let factor = other[column];
                for (entries, own) in other.chunks_exact_mut(LANES).zip(own.chunks_exact(LANES)) {
                    (load(simd, entries, 0) - load(simd, own, 0) * factor).store_slice(entries);
                }
                other[column] = -factor * inverse;
            }
        }
        own[column] = inverse;
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }

    /// How far any entry can be from the exact one at this basis; infinite if that cannot be shown. The entries of
    /// the `origin` must be at most 1 in size, and be the true ones rounded.
    ///
    /// The exact tableau T solves B T = N, where B and N are the origin's basic and nonbasic columns. So the error is
    /// B^-1 R for the residual R = N - B T. The tableau holds a near inverse X of B, and I - B X is a part of R.
    /// Hence |B^-1| <= |X| / (1 - |I - B X|) in the norm of row sums (Higham 2002, chapter 14).
    #[inline(always)]
    pub fn error_bound<S: Simd>(&self, simd: S, origin: &Self, scratch: &mut Scratch) -> f64 {
        let (m, n, width) = (self.basic.len(), self.nonbasic.len(), self.width);
        let Scratch { residual, entered } = scratch;
        residual.clear();
        residual.resize(self.entries.len(), 0.0);
        for (j, &variable) in self.nonbasic.iter().chain([&(n + m)]).enumerate() {
            if (n..n + m).contains(&variable) {
                residual[(variable - n) * width + j] = 1.0;
                continue;
            }
            let column = variable.min(n);
            for (row, source) in residual.chunks_exact_mut(width).zip(origin.entries.chunks_exact(width)) {
                row[j] = source[column];
            }
        }
        entered.clear();
        let mut largest = f64x4::splat(simd, 1.0);
        // The costs are a row like any other, whose slack is always basic.
        for (row, &variable) in self.entries.chunks_exact(width).zip(self.basic.iter().chain([&(n + m)])) {
            for at in (0..width).step_by(LANES) {
                largest = largest.max(load(simd, row, at).abs());
            }
            if let Some(constraint) = variable.checked_sub(n) {
                let own = &mut residual[constraint * width..][..width];
                for (own, row) in own.chunks_exact_mut(LANES).zip(row.chunks_exact(LANES)) {
                    (load(simd, own, 0) - load(simd, row, 0)).store_slice(own);
                }
            }
        }
        entered.extend((0..m).filter(|&i| self.basic[i] < n).map(|i| (i * width, self.basic[i])));
        // A sum and not a maximum, so that a not-a-number cannot get lost.
        let mut total = f64x4::splat(simd, 0.0);
        for (row, source) in residual.chunks_exact(width).zip(origin.entries.chunks_exact(width)) {
            for at in (0..width).step_by(LANES) {
                let mut left = load(simd, row, at);
                for &(start, variable) in entered.iter() {
                    left -= load(simd, &self.entries, start + at) * source[variable];
                }
                total += left.abs();
            }
        }
        let k = entered.len() as f64;
        let largest = largest.as_slice().iter().fold(1.0, |most: f64, &entry| most.max(entry));
        // The k + 2 terms of an entry of R have each been rounded up to k + 3 times, by half of `EPSILON`.
        let rounding = (k + 3.0) * f64::EPSILON * (k + 2.0) * largest;
        let residual = total.as_slice().iter().sum::<f64>() + rounding;
        if k * residual < 0.25 { 2.0 * (1.0 + k * largest) * residual } else { f64::INFINITY }
    }
}

/// Memory that [`FloatTableau::error_bound`] reuses.
#[derive(Default)]
pub struct Scratch {
    residual: Vec<f64>,
    /// For each variable of x that is basic: where its row starts, and its number.
    entered: Vec<(usize, usize)>,
}

#[cfg(test)]
mod tests {
    use dashu_int::IBig;
    use fearless_simd::{Level, dispatch};
    use rand::RngExt;

    use super::*;
    use crate::math::random::Seed;
    use crate::math::rational::{from_float, quotient};
    use crate::math::tableau::Tableau;
    use crate::math::{Matrix, Real};

    #[test]
    fn the_error_bound_holds_however_bad_the_pivots_are() {
        let (mut generator, mut proven) = (Seed(1).generator(), 0);
        for round in 0..200 {
            // The nearer the entries are to each other, the worse every basis is conditioned.
            let (m, n, top) = (2 + round % 5, 2 + round % 7, 3i64.pow(2 + round as u32 % 36));
            let a = Matrix::from_fn(m, n, |_, _| IBig::from(top - generator.random_range(0..9)));
            let ones = vec![IBig::from(top); m.max(n)];
            let mut exact = Tableau::<IBig>::new(&a, &ones, &ones).unwrap();
            let mut origin = FloatTableau::default();
            origin.reset(m, n, |i, j| quotient(a[(i, j)].clone(), &ones[0]).float(), 1.0);
            let mut rough = origin.clone();
            for _ in 0..12 {
                let (row, column) = (generator.random_range(0..m), generator.random_range(0..n));
                if exact.entries[(row, column)].is_zero() {
                    continue;
                }
                exact = exact.pivoted(row, column, &exact.scale).unwrap();
                let bound = dispatch!(Level::new(), simd => {
                    rough.pivot(simd, row, column);
                    rough.error_bound(simd, &origin, &mut Scratch::default())
                });
                if bound.is_infinite() {
                    continue;
                }
                proven += 1;
                // The slacks of the integer tableau are `top` times those of the other.
                let unit = |variable: Option<&usize>| if variable.is_some_and(|&v| v < n) { 1 } else { top };
                for (i, j) in (0..=m).flat_map(|i| (0..=n).map(move |j| (i, j))) {
                    let above = if j < n { unit(exact.nonbasic.get(j)) } else { 1 };
                    let below = &exact.scale * unit(exact.basic.get(i));
                    let entry = quotient(&exact.entries[(i, j)] * above, &below);
                    assert!((entry - from_float(rough.entry(i, j))).float().abs() <= bound, "{a:?}");
                }
            }
        }
        assert!(proven > 800, "{proven}");
    }
}
