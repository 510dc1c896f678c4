//! All roots of a polynomial, by the method of Weierstrass (also named after Durand and Kerner), in as
//! many digits as it takes for the real and the imaginary part of each to be right.
//!
//! The correction W_i = p(z_i) / prod (z_i - z_j) also bounds the error: the discs of radius n |W_i|
//! about the z_i hold all n roots (Braess and Hadeler 1973). Magnitudes are kept as logarithms to base 2.

use dashu_base::EstimatedLog2;
use dashu_float::FBig;
use dashu_float::round::mode::Zero;

use super::Q;
use super::float::largest;
use super::polynomial::Polynomial;
use crate::control::Control;
use crate::error::Result;
use crate::sorting::Sorting;

const FIRST_PRECISION: usize = 120;
/// Each part of a root is found to this many bits.
const WANTED_BITS: f64 = 36.0;
/// An error below this is past the smallest float.
const LOG_OF_INVISIBLE: f64 = -1100.0;

type Float = FBig<Zero, 2>;

#[derive(Clone)]
struct Complex {
    re: Float,
    im: Float,
}

fn log2(value: &Float) -> f64 {
    if value.repr().significand().is_zero() { f64::NEG_INFINITY } else { value.log2_est().into() }
}

impl Complex {
    /// (re + i im) 2^power.
    fn new(re: f64, im: f64, power: isize) -> Self {
        let part = |value: f64| Float::try_from(value).unwrap_or_default() << power;
        Self { re: part(re), im: part(im) }
    }

    fn with_precision(&self, bits: usize) -> Self {
        let part = |value: &Float| value.clone().with_precision(bits).value();
        Self { re: part(&self.re), im: part(&self.im) }
    }

    fn minus(&self, other: &Self) -> Self {
        Self { re: &self.re - &other.re, im: &self.im - &other.im }
    }

    fn times(&self, other: &Self) -> Self {
        Self {
            re: &self.re * &other.re - &self.im * &other.im,
            im: &self.re * &other.im + &self.im * &other.re,
        }
    }

    fn over(&self, other: &Self) -> Self {
        let norm = other.re.sqr() + other.im.sqr();
        self.times(&Self { re: &other.re / &norm, im: -&other.im / norm })
    }

    fn log2(&self) -> f64 {
        log2(&self.re).max(log2(&self.im))
    }
}

/// The coefficients from the constant upward, with the last one 1.
fn monic(polynomial: &Polynomial, bits: usize) -> Vec<Float> {
    let rounded = |c: &Q| Float::from(c.numerator().clone()).with_precision(bits).value() / c.denominator();
    let lead = rounded(&polynomial.coefficients()[polynomial.degree()]);
    polynomial.coefficients().iter().map(|c| rounded(c) / &lead).collect()
}

/// Points on circles of the sizes that the roots have, which the upper hull of the coefficients'
/// logarithms shows (Bini 1996).
fn starts_by_size(coefficients: &[Float]) -> Vec<Complex> {
    let logs: Vec<f64> = coefficients.iter().map(log2).collect();
    let mut starts = Vec::new();
    while starts.len() + 1 < logs.len() {
        let from = starts.len();
        let slope = |to: &usize| (logs[*to] - logs[from]) / (to - from) as f64;
        let to = (from + 1..logs.len()).max_by(|a, b| slope(a).total_cmp(&slope(b))).unwrap_or(from + 1);
        for k in from..to {
            let (sin, cos) =
                libm::sincos(std::f64::consts::TAU * k as f64 / (to - from) as f64 + 0.7 + from as f64);
            starts.push(Complex::new(cos, sin, -slope(&to).round() as isize));
        }
    }
    starts
}

struct Iteration<'a> {
    polynomial: &'a Polynomial,
    coefficients: Vec<Float>,
    roots: Vec<Complex>,
    bits: usize,
}

impl Iteration<'_> {
    fn set_precision(&mut self, bits: usize) {
        (self.bits, self.coefficients) = (bits, monic(self.polynomial, bits));
        self.roots = self.roots.iter().map(|root| root.with_precision(bits)).collect();
    }

    /// Improves root `i`. Gives the radius of its disc, and whether rounding is all that is left of p(z).
    fn improve(&mut self, i: usize) -> (f64, bool) {
        let (z, n) = (&self.roots[i], self.roots.len());
        let one = Complex { re: self.coefficients[n].clone(), im: Float::ZERO };
        let (mut value, mut product) = (one.clone(), one);
        for k in (0..n).rev() {
            value = value.times(z);
            value.re += &self.coefficients[k];
            if k != i {
                product = product.times(&z.minus(&self.roots[k]));
            }
        }
        if product.log2() == f64::NEG_INFINITY {
            self.roots[i] = z.times(&Complex::new(1.0, 0.001, 0));
            return (f64::INFINITY, false);
        }
        let terms = self.coefficients.iter().enumerate().map(|(k, c)| log2(c) + k as f64 * (z.log2() + 0.5));
        let rounding = largest(terms) + 2.0 * libm::log2(2.0 * n as f64) - self.bits as f64;
        let radius = value.log2().max(rounding) - product.log2() + libm::log2(4.0 * n as f64);
        self.roots[i] = z.minus(&value.over(&product));
        (radius, value.log2() <= rounding)
    }

    /// Iterates until each root is known well, and so is its real part, unless it is one of the `imaginary`.
    fn converge(&mut self, imaginary: usize, most_rounds: usize, control: &Control) -> Result<bool> {
        self.set_precision(FIRST_PRECISION);
        for _ in 0..most_rounds {
            control.spend(self.roots.len().pow(2) * (2000 + self.bits * self.bits / 200))?;
            let (mut vague_parts, mut is_vague, mut needs_digits) = (0, false, true);
            for i in 0..self.roots.len() {
                let (radius, is_rounding) = self.improve(i);
                let is_unknown = |part: f64| radius > (part - WANTED_BITS).max(LOG_OF_INVISIBLE);
                is_vague |= is_unknown(self.roots[i].log2());
                if is_unknown(log2(&self.roots[i].re)) {
                    vague_parts += 1;
                    needs_digits &= is_rounding;
                }
            }
            if !is_vague && vague_parts <= imaginary {
                return Ok(true);
            }
            if needs_digits {
                self.set_precision(2 * self.bits);
            }
        }
        Ok(false)
    }

    /// The roots as floats, with the `imaginary` ones on their axis, and the complex ones in exact pairs.
    fn floats(mut self, imaginary: usize) -> Vec<(f64, f64)> {
        let steepness = |z: &Complex| log2(&z.im) - log2(&z.re);
        self.roots.order_by(|a, b| steepness(b).total_cmp(&steepness(a)));
        let n = self.roots.len();
        let paired = self.roots.iter().filter(|z| steepness(z) > 2.0 - WANTED_BITS).count() / 2 * 2;
        let mut roots = Vec::with_capacity(n);
        for (k, z) in
            self.roots[..paired].iter().enumerate().filter(|(_, z)| z.im > Float::ZERO).take(paired / 2)
        {
            let (re, im) = (if k < imaginary { 0.0 } else { z.re.to_f64().value() }, z.im.to_f64().value());
            roots.extend([(re, im), (re, -im)]);
        }
        roots.extend(self.roots[roots.len()..].iter().map(|z| (z.re.to_f64().value(), 0.0)));
        roots
    }
}

impl Polynomial {
    /// The roots as (re, im), if at most `most_rounds` of iteration find them. Zero must not be one, and
    /// `imaginary` of them must have no real part. The `guesses`, if any, are to be multiplied by 2^power.
    pub fn complex_roots(
        &self,
        imaginary: usize,
        guesses: Option<(&[(f64, f64)], isize)>,
        most_rounds: usize,
        control: &Control,
    ) -> Result<Option<Vec<(f64, f64)>>> {
        let roots = match guesses {
            Some((guesses, power)) => guesses.iter().map(|&(re, im)| Complex::new(re, im, power)).collect(),
            None => starts_by_size(&monic(self, FIRST_PRECISION)),
        };
        let mut iteration = Iteration { polynomial: self, coefficients: Vec::new(), roots, bits: 0 };
        Ok(iteration.converge(imaginary, most_rounds, control)?.then(|| iteration.floats(imaginary)))
    }
}
