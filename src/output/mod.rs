//! A report as text, files and pictures. Nothing here computes a result.

pub mod chart;
pub mod drawing;
mod escape;
pub mod export;
pub mod folder;
pub mod json;
pub mod latex;
pub mod on_demand;
pub mod page;
pub mod pictures;
pub mod summary;
mod typeset;
