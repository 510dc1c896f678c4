//! Floats kept as logarithms. All go through `libm`, so that every machine gives the same bits.

/// ln(e^a + e^b).
pub fn log_add(a: f64, b: f64) -> f64 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low == f64::NEG_INFINITY { high } else { high + libm::log1p(libm::exp(low - high)) }
}

/// ln of the sum of exponentials.
pub fn log_sum(logs: &[f64]) -> f64 {
    let high = largest(logs.iter().copied());
    if high == f64::NEG_INFINITY {
        return high;
    }
    high + libm::log(logs.iter().map(|log| libm::exp(log - high)).sum())
}

/// Shifts logarithms so that their exponentials sum to 1.
pub fn normalise_logs(logs: &mut [f64]) {
    let total = log_sum(logs);
    for log in logs.iter_mut() {
        *log -= total;
    }
}

pub fn log_factorial(count: f64) -> f64 {
    libm::lgamma(count + 1.0)
}

pub fn exponentials(logs: &[f64]) -> Vec<f64> {
    logs.iter().map(|&log| libm::exp(log)).collect()
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// The largest difference in any coordinate.
pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |most, (u, v)| f64::max(most, (u - v).abs()))
}

/// `count` evenly spaced values, the ends included.
pub fn evenly(from: f64, to: f64, count: usize) -> impl Iterator<Item = f64> {
    (0..count)
        .map(move |i| if i + 1 == count { to } else { from + (to - from) * i as f64 / (count - 1) as f64 })
}
