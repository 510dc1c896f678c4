//! The mathematics: typed input, typed result, no files and no prose.

pub mod adaptive;
pub mod analysis;
pub mod coup;
pub mod dynamics;
pub mod graph;
pub mod population;
pub mod portrait;
