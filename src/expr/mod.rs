//! Arithmetic expressions: parsed once, then evaluated over any kind of number.

mod bounds;
mod compile;
mod exact;
mod parse;
mod program;
mod symbolic;
mod tree;

pub use compile::{Compiler, Operand};
pub use exact::{Exact, ROUNDED_DIGITS, check_size, rounded, to_digits};
pub use parse::{is_name, parse_number};
pub use program::{Boundary, Decision, Program, Register};
pub use symbolic::Symbolic;
pub use tree::{Algebra, Comparison, Expr, Function, Operator};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::{Error, Result};

    fn value(text: &str) -> Result<(String, bool)> {
        let algebra = Exact::new(|name: &str| Err(Error::input(name)));
        Ok((Expr::parse(text)?.evaluate(&algebra)?.to_string(), algebra.has_rounded()))
    }

    #[test]
    fn exact_values() {
        for (text, expected) in [
            ("-2^2", "-4"),
            ("2^3^2", "512"),
            ("2^-1", "1/2"),
            ("0.1 + 0.2", "3/10"),
            ("\u{2212}3 \u{d7} 2", "-6"),
            ("1 - 2 - 3", "-4"),
            ("12/2/3", "2"),
            ("if(1 > 2, 1/0, 1e-2)", "1/100"),
            ("min(3, 1, 2) + max(1, 5) + abs(-1)", "7"),
            ("sqrt(9/4) + 8^(2/3) + (-27)^(1/3)", "5/2"),
            ("exp(0) + ln(1) + (1 != 2) + (2 <= 1)", "2"),
            ("1^(10^30) + (-1)^(10^30 + 1)", "0"),
        ] {
            assert_eq!(value(text).unwrap(), (expected.to_owned(), false), "{text}");
        }
    }

    #[test]
    fn irrational_values_are_rounded_and_say_so() {
        for (text, digits) in [
            ("sqrt(2)", "141421356237309504880168872421"),
            ("exp(1)", "271828182845904523536028747135"),
            ("ln(10)", "230258509299404568401799145468"),
            ("ln(1 + 1/3e50) * 3e50 * 3", "299999999999999999999999999999"),
        ] {
            let (found, has_rounded) = value(&format!("abs(({text}) * 1e29 - {digits}) < 1")).unwrap();
            assert_eq!((found.as_str(), has_rounded), ("1", true), "{text}");
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        let deep = "(".repeat(500) + "1";
        for (text, word) in [
            ("1/0", "zero"),
            ("0^-1", "zero"),
            ("ln(0)", "positive"),
            ("sqrt(-1)", "negative"),
            ("10^10^10", "limit"),
            ("1e999999999999", "limit"),
            ("exp(1e9)", "limit"),
            (deep.as_str(), "limit"),
            ("2R", "`*`"),
            ("1,5", "point"),
            ("1 < 2 < 3", "chain"),
            ("sin(1)", "function"),
        ] {
            let message = value(text).unwrap_err().brief();
            assert!(message.contains(word), "{text}: {message}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_text_is_a_value_or_an_error(text in r"([0-9.e+*/^(), <=é−-]|if\(|min\(|exp\(|ln\(|sqrt\(){0,16}") {
            if let Err(error) = value(&text) {
                prop_assert!(error.is_bad_input());
            }
        }
    }
}
