//! The endgame of Coup: two players, with one live card each.

pub mod bluff;
pub mod hidden;
pub mod open;
pub mod rules;
#[cfg(test)]
mod tests;
