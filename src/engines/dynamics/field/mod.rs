//! Playing the field: payoffs that are any expressions, with variables that change beside the frequencies.

mod boundaries;
mod continuous;
mod equations;
mod motion;
mod rest;
pub mod search;
mod sliding;
mod steps;
mod system;

pub use system::FieldSystem;
