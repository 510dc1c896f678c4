//! Reading a scenario and the files that it names. Every value keeps its place, for messages.

pub mod charts;
pub mod examples;
pub mod field;
pub mod game;
pub mod grid;
pub mod import;
pub mod node;
pub mod oversize;
pub mod parameters;
mod role_limits;
pub mod schema;
pub mod sliders;
pub mod source;
pub mod symbolic;
mod syntax;
pub mod typed;
pub mod values;

pub use import::gambit_labels;
