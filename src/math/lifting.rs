//! Large linear systems in integers, by p-adic lifting (Dixon 1982). The matrix is factored once in
//! machine words, and each further solve gives one more word of the answer.

use dashu_base::{BitTest, DivRem, RemEuclid, UnsignedAbs};
use dashu_int::IBig;

use super::integer::Integer;
use super::rational::quotient;
use super::{Matrix, Q};
use crate::control::Control;
use crate::error::Result;

/// A prime so small that 16,000 products can be added before they are reduced.
pub const PRIME: u64 = (1 << 57) - 13;
/// The matrix is cut into slices of this many bits, whose products with digits can be added in the same way.
const SLICE_BITS: usize = 56;
/// The rough cost of one operation on integers of a few words.
const WORK_PER_INTEGER: usize = 20;

/// For each row, its columns and their entries.
pub type Sparse<T> = Vec<Vec<(usize, T)>>;

fn inverse(value: u64, modulus: u64) -> Option<u64> {
    let (mut a, mut b) = ((modulus as i64, 0), (value as i64, 1));
    while b.0 != 0 {
        let times = a.0 / b.0;
        (a, b) = (b, (a.0 - times * b.0, a.1 - times * b.1));
    }
    (a.0 == 1).then(|| a.1.rem_euclid(modulus as i64) as u64)
}

fn residue(value: &IBig, modulus: u64) -> u64 {
    match i64::try_from(value) {
        Ok(small) => small.rem_euclid(modulus as i64) as u64,
        Err(_) => u64::try_from(value.rem_euclid(IBig::from(modulus))).unwrap_or(0),
    }
}

/// The LU factors modulo a number. Entries off the diagonal are negated, so that solving only adds.
struct Factors {
    modulus: u64,
    lower: Sparse<u64>,
    upper: Sparse<u64>,
    /// For each row, the column of its pivot and that pivot's inverse.
    pivots: Vec<(usize, u64)>,
}

impl Factors {
    fn new(matrix: &Sparse<IBig>, modulus: u64, control: &Control) -> Result<Option<Self>> {
        let mut factors = Self { modulus, lower: Vec::new(), upper: Vec::new(), pivots: Vec::new() };
        let reduced = |sum: u128| (sum % u128::from(modulus)) as u64;
        for entries in matrix {
            let mut row = vec![0u128; matrix.len()];
            for (j, entry) in entries {
                row[*j] += u128::from(residue(entry, modulus));
            }
            let mut lower = Vec::new();
            for (k, &(column, inverse_pivot)) in factors.pivots.iter().enumerate() {
                if row[column] == 0 {
                    continue;
                }
                let leading = reduced(std::mem::take(&mut row[column]));
                let factor = reduced(u128::from(leading) * u128::from(inverse_pivot));
                for &(j, entry) in &factors.upper[k] {
                    row[j] += u128::from(factor) * u128::from(entry);
                }
                control.spend(factors.upper[k].len())?;
                lower.push((k, modulus - factor));
            }
            let touched = (0..row.len()).filter(|&j| row[j] != 0);
            let mut left = touched.map(|j| (j, reduced(row[j]))).filter(|entry| entry.1 != 0);
            let pivot = left.next().and_then(|(column, pivot)| Some((column, inverse(pivot, modulus)?)));
            let Some(pivot) = pivot else { return Ok(None) };
            factors.upper.push(left.map(|(j, entry)| (j, modulus - entry)).collect());
            factors.lower.push(lower);
            factors.pivots.push(pivot);
        }
        Ok(Some(factors))
    }

    fn solve(&self, mut b: Vec<u64>) -> Vec<u64> {
        let modulus = u128::from(self.modulus);
        let updated = |start: u64, row: &[(usize, u64)], x: &[u64]| {
            row.iter().fold(u128::from(start), |sum, &(j, entry)| sum + u128::from(entry) * u128::from(x[j]))
                % modulus
        };
        for i in 0..b.len() {
            b[i] = updated(b[i], &self.lower[i], &b) as u64;
        }
        let mut x = vec![0; b.len()];
        for (i, &(column, inverse_pivot)) in self.pivots.iter().enumerate().rev() {
            x[column] = (updated(b[i], &self.upper[i], &x) * u128::from(inverse_pivot) % modulus) as u64;
        }
        x
    }
}

/// The row as a sum of rows in machine words, from the most significant to the least.
fn slices<'a>(row: impl Iterator<Item = (usize, &'a IBig)>) -> Sparse<i64> {
    let mut slices: Sparse<i64> = Vec::new();
    for (j, entry) in row {
        let (mut left, sign) = (entry.unsigned_abs(), if entry.order().is_lt() { -1 } else { 1 });
        for place in 0..left.bit_len().div_ceil(SLICE_BITS) {
            slices.resize(slices.len().max(place + 1), Vec::new());
            slices[place].push((j, sign * (&left & ((1u64 << SLICE_BITS) - 1)) as i64));
            left >>= SLICE_BITS;
        }
    }
    slices.reverse();
    slices
}

/// The product of a row and a vector, both in slices.
fn product<V: AsRef<[i64]>>(row: &Sparse<i64>, vector: &[V]) -> IBig {
    let of_slices = |row: &[(usize, i64)], vector: &[i64]| -> i128 {
        row.iter().map(|&(j, entry)| i128::from(entry) * i128::from(vector[j])).sum()
    };
    let of_row = |row: &[(usize, i64)]| {
        vector.iter().fold(IBig::ZERO, |sum, slice| (sum << SLICE_BITS) + of_slices(row, slice.as_ref()))
    };
    row.iter().fold(IBig::ZERO, |sum, slice| (sum << SLICE_BITS) + of_row(slice))
}

/// The product of each row with `x`, which must be as long as they are.
pub fn products<'a>(
    rows: impl Iterator<Item = impl Iterator<Item = &'a IBig>>,
    x: &[IBig],
    control: &Control,
) -> Result<Vec<IBig>> {
    let dense = |slice: Vec<(usize, i64)>| {
        let mut entries = vec![0; x.len()];
        slice.into_iter().for_each(|(j, entry)| entries[j] = entry);
        entries
    };
    let vector: Vec<Vec<i64>> = slices(x.iter().enumerate()).into_iter().map(dense).collect();
    let of_row = |row: Sparse<i64>| {
        control.spend((row.len() * vector.len() + 1) * (x.len() + WORK_PER_INTEGER))?;
        Ok(product(&row, &vector))
    };
    rows.map(|row| of_row(slices(row.enumerate()))).collect()
}

/// The solution of `matrix x = b` in the base `modulus`, from its last digits to its first.
pub struct Lifting {
    factors: Factors,
    rows: Vec<Sparse<i64>>,
    residual: Vec<IBig>,
    /// The work of one step.
    cost: usize,
}

impl Lifting {
    /// `None` if the matrix has no inverse modulo that number.
    pub fn new(matrix: &Sparse<IBig>, b: &[IBig], modulus: u64, control: &Control) -> Result<Option<Self>> {
        let Some(factors) = Factors::new(matrix, modulus, control)? else { return Ok(None) };
        let rows: Vec<_> =
            matrix.iter().map(|row| slices(row.iter().map(|(j, entry)| (*j, entry)))).collect();
        let cost = factors.lower.iter().chain(&factors.upper).map(Vec::len).sum::<usize>()
            + rows.iter().flatten().map(|slice| slice.len() + 5 * WORK_PER_INTEGER).sum::<usize>();
        Ok(Some(Self { factors, rows, residual: b.to_vec(), cost }))
    }

    pub fn next_digits(&mut self, control: &Control) -> Result<Vec<u64>> {
        control.spend(self.cost)?;
        let modulus = self.factors.modulus;
        let digits = self.factors.solve(self.residual.iter().map(|value| residue(value, modulus)).collect());
        for (value, row) in self.residual.iter_mut().zip(&self.rows) {
            *value -= product(row, &[bytemuck::cast_slice::<u64, i64>(&digits)]);
            *value /= modulus;
        }
        Ok(digits)
    }
}

/// The fraction that equals `value` modulo `modulus`, and whose numerator has at most `bits` (Wang 1981).
pub fn fraction(value: IBig, modulus: &IBig, bits: usize, control: &Control) -> Result<Q> {
    let (mut a, mut b) = ((modulus.clone(), IBig::ZERO), (value % modulus, IBig::ONE));
    while b.0.bit_len() > bits {
        control.spend(WORK_PER_INTEGER + bits / 32)?;
        let (times, remainder) = a.0.div_rem(&b.0);
        let next = (remainder, a.1 - times * &b.1);
        a = std::mem::replace(&mut b, next);
    }
    Ok(quotient(b.0, &b.1))
}

/// The solution of the square system `a x = b`, as numerators over one positive denominator.
/// `None` if the determinant is zero, or some other multiple of [`PRIME`].
pub fn solve(a: &Matrix<IBig>, b: &[IBig], control: &Control) -> Result<Option<(Vec<IBig>, IBig)>> {
    let matrix = a.each_row().map(|row| row.iter().cloned().enumerate().collect()).collect();
    let Some(mut lifting) = Lifting::new(&matrix, b, PRIME, control)? else { return Ok(None) };
    // Hadamard's bound on the determinant, and on each numerator of Cramer's rule.
    let squared_length = |(row, b): (&[IBig], &IBig)| -> IBig { row.iter().chain([b]).map(|v| v * v).sum() };
    let bits = a.each_row().zip(b).map(|row| squared_length(row).bit_len()).sum::<usize>().div_ceil(2);
    let (mut x, mut power) = (vec![IBig::ZERO; b.len()], IBig::ONE);
    while power.bit_len() <= 2 * bits + 2 {
        control.spend(x.len() * (WORK_PER_INTEGER + power.bit_len() / 32))?;
        for (value, digit) in x.iter_mut().zip(lifting.next_digits(control)?) {
            *value += &power * digit;
        }
        power *= PRIME;
    }
    // The first fraction brings nearly all of the denominator, so the others are found in a step or two.
    let (mut numerators, mut denominator) = (Vec::<IBig>::new(), IBig::ONE);
    for value in x {
        control.spend((bits / 64).pow(2))?;
        let (numerator, factor) = fraction(value * &denominator, &power, bits, control)?.into_parts();
        if !factor.is_one() {
            numerators.iter_mut().chain([&mut denominator]).for_each(|value| *value *= &factor);
        }
        numerators.push(numerator);
    }
    Ok(Some((numerators, denominator)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::linear::solve_unique;
    use crate::math::random::Seed;
    use crate::testing::random_matrix;

    #[test]
    fn lifting_agrees_with_elimination() {
        let mut generator = Seed(1).generator();
        for round in 0..300 {
            // The spread of 1 gives zero pivots and singular matrices, and cubes need several slices.
            let (n, spread) = (1 + round % 7, [1, 100, 1 << 62][round % 3]);
            let a = random_matrix(n, n, spread, &mut generator).map(|entry| entry * entry * entry);
            let b = random_matrix(1, n, spread, &mut generator);
            let [a_whole, b_whole] = [&a, &b].map(|m| m.map(|entry| entry.numerator().clone()));
            let found = solve(&a_whole, b_whole.entries(), &Control::default()).unwrap();
            let x = found.map(|(x, scale)| x.into_iter().map(|v| quotient(v, &scale)).collect::<Vec<_>>());
            assert_eq!(x, solve_unique(&a, b.entries()), "{a:?}");
        }
    }
}
