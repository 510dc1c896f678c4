//! The endgame of Coup: two players, with one live card each.

pub mod advice;
pub mod bluff;
pub mod hidden;
pub mod matchups;
pub mod open;
pub mod rules;
pub mod tally;
#[cfg(test)]
mod tests;
