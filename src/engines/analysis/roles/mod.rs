//! Games in which each role is a population of its own (Hofbauer and Sigmund 1998, chapters 10 and 11).

pub mod corners;
pub mod equations;
pub mod mixed;
#[cfg(test)]
mod tests;
