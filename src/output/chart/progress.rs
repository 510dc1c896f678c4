//! How a drawing tells its progress, and how it stops.

use crate::error::{Error, Result};

/// Told what share of a picture is done. An error from it stops the drawing.
pub type Progress<'a> = &'a dyn Fn(f64) -> Result<()>;

/// What an encoder reports, or an interruption.
pub type Cause = Box<dyn std::error::Error>;

pub fn failure(name: &str, cause: Cause) -> Error {
    match cause.downcast::<Error>() {
        Ok(interruption) => *interruption,
        Err(cause) => Error::output(format_args!("the chart `{name}`"), cause),
    }
}
