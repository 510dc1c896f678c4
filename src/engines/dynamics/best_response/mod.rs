//! The best-response dynamic, x' = BR(x) - x (Gilboa and Matsui 1991; Hofbauer 1995).
//!
//! The population heads straight for its best reply, until another strategy becomes as good. If each of two is
//! better where the other would lead, it slides along their tie.

mod crowding;
pub mod curved;
mod glide;
pub mod straight;
mod targets;
#[cfg(test)]
mod tests;
