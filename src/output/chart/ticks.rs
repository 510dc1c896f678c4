//! Round values along an axis, and short labels for them.

use super::geometry::SLACK;
use super::plot::Span;
use crate::report::chart::Scale;

/// A tick this far outside the axis, in steps or in decades, is there only through rounding.
const ON_THE_EDGE: f64 = 1e-9;

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

/// `digits` times ten to the `exponent`, kept apart so that labels are exact at any magnitude.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i64,
    exponent: i64,
}

impl Decimal {
    fn value(self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }

    /// The power of ten of the leading digit.
    fn magnitude(self) -> Option<i64> {
        Some(self.exponent + i64::from(self.digits.unsigned_abs().checked_ilog10()?))
    }

    fn plain(self) -> String {
        let decimals = usize::try_from(-self.exponent).unwrap_or(0);
        format!("{:.decimals$}", self.value()).replace('-', "−")
    }

    fn scientific(self) -> String {
        let Some(magnitude) = self.magnitude() else { return "0".to_owned() };
        let mantissa = Self { exponent: self.exponent - magnitude, ..self }.value();
        format!("{mantissa}×{}", power_of_ten(magnitude)).replace('-', "−")
    }
}

fn power_of_ten(exponent: i64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain(exponent.to_string().chars().map(raise)).collect()
}

/// Ticks that cut `span` into at most about `parts` parts, in rising order.
pub fn choose(scale: &Scale, span: Span, parts: usize) -> Vec<Tick> {
    let (low, high, parts) = (span.from.min(span.to), span.from.max(span.to), parts.max(2) as f64);
    match scale {
        Scale::Linear => labelled(&round_numbers(low, high, parts), Decimal::value),
        Scale::Log10 => logarithmic(low, high, parts),
        Scale::Names(names) => {
            let all = names.iter().enumerate().map(|(k, name)| Tick { value: k as f64, label: name.clone() });
            let shown: Vec<Tick> = all.filter(|tick| span.holds(tick.value)).collect();
            let stride = shown.len().div_ceil(parts as usize).max(1);
            shown.into_iter().step_by(stride).collect()
        }
    }
}

/// At least two multiples of 1, 2 or 5 times a power of ten.
fn round_numbers(low: f64, high: f64, parts: f64) -> Vec<Decimal> {
    let magnitude = libm::log10(high - low).floor() as i64;
    let mut chosen = Vec::new();
    for exponent in (magnitude - 2..=magnitude).rev() {
        for digits in [5, 2, 1] {
            let step = Decimal { digits, exponent }.value();
            if chosen.len() >= 2 && (high - low) / step > parts + SLACK {
                return chosen;
            }
            let multiples =
                (low / step - ON_THE_EDGE).ceil() as i64..=(high / step + ON_THE_EDGE).floor() as i64;
            chosen = multiples.map(|k| Decimal { digits: k * digits, exponent }).collect();
        }
    }
    chosen
}

/// One notation serves all the numbers of an axis.
fn labelled(numbers: &[Decimal], position: impl Fn(Decimal) -> f64) -> Vec<Tick> {
    let magnitude = numbers.iter().filter_map(|number| number.magnitude()).max().unwrap_or(0);
    let notation = if (-3..6).contains(&magnitude) { Decimal::plain } else { Decimal::scientific };
    numbers.iter().map(|&number| Tick { value: position(number), label: notation(number) }).collect()
}

fn logarithmic(low: f64, high: f64, parts: f64) -> Vec<Tick> {
    if low.abs().max(high.abs()) > 1e9 {
        let exponents = labelled(&round_numbers(low, high, parts), Decimal::value);
        return exponents
            .into_iter()
            .map(|tick| Tick { label: format!("10^({})", tick.label), ..tick })
            .collect();
    }
    let decades = high - low;
    if decades >= 2.0 || (decades >= 1.0 && high.floor() > low.ceil() && 3.0 * decades > parts) {
        let exponents = round_numbers(low, high, parts).into_iter().map(Decimal::value);
        let whole = exponents.filter(|exponent| exponent.fract() == 0.0);
        return whole.map(|value| Tick { value, label: power_of_ten(value as i64) }).collect();
    }
    let position = |number: Decimal| libm::log10(number.digits as f64) + number.exponent as f64;
    let base = low.floor() as i64;
    let numbers: Vec<Decimal> = if decades >= 0.9 {
        let all = (base..base + 3).flat_map(|exponent| [1, 2, 5].map(|digits| Decimal { digits, exponent }));
        all.filter(|&number| (low - ON_THE_EDGE..=high + ON_THE_EDGE).contains(&position(number))).collect()
    } else {
        // The power is set aside, as it may be beyond the range of floats.
        let [from, to] = [low, high].map(|end| libm::exp10(end - base as f64));
        let restore = |number: Decimal| Decimal { exponent: number.exponent + base, ..number };
        round_numbers(from, to, parts).into_iter().map(restore).collect()
    };
    labelled(&numbers, position)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, from: f64, to: f64, parts: usize) -> String {
        let ticks = choose(&scale, Span { from, to }, parts);
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn linear_ticks_are_round_and_short_at_any_magnitude() {
        assert_eq!(labels(Scale::Linear, 0.0, 1.0, 6), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(Scale::Linear, 130.0, -70.0, 4), "−50 0 50 100");
        assert_eq!(labels(Scale::Linear, 0.0, 2e-300, 2), "0 1×10⁻³⁰⁰ 2×10⁻³⁰⁰");
        assert_eq!(labels(Scale::Linear, -1e300, 1e300, 2), "−1×10³⁰⁰ 0 1×10³⁰⁰");
    }

    #[test]
    fn logarithmic_ticks_suit_the_number_of_decades() {
        assert_eq!(labels(Scale::Log10, -4000.0, 0.0, 2), "10⁻⁴⁰⁰⁰ 10⁻²⁰⁰⁰ 10⁰");
        assert_eq!(labels(Scale::Log10, -2.1, 0.0, 8), "10⁻² 10⁻¹ 10⁰");
        assert_eq!(labels(Scale::Log10, -1.0, 0.0, 8), "0.1 0.2 0.5 1");
        assert_eq!(labels(Scale::Log10, -3999.8, -3999.5, 2), "2×10⁻⁴⁰⁰⁰ 3×10⁻⁴⁰⁰⁰");
    }
}
