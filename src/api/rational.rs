use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::expr::parse_number;
use crate::math::{Q, Real};

/// An exact fraction of any size, always in lowest terms.
///
/// ```
/// let share: egtlab::Rational = "0.4".parse()?;
/// assert_eq!(share.to_string(), "2/5");
/// assert_eq!(share.to_f64(), 0.4);
/// # Ok::<(), egtlab::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(pub(crate) Q);

impl Rational {
    /// The nearest float; infinite past the largest.
    pub fn to_f64(&self) -> f64 {
        self.0.float()
    }
}

impl From<i64> for Rational {
    fn from(integer: i64) -> Self {
        Self(integer.into())
    }
}

impl FromStr for Rational {
    type Err = Error;

    /// Reads an integer, a decimal or a fraction, exactly.
    fn from_str(text: &str) -> Result<Self, Error> {
        parse_number(text).map(Self)
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
