//! The analysis of a game in which each role is a population: its corners, its ESS, and its other rest points.

pub mod letters;
pub mod present;
mod request;
mod solve;
pub mod tables;
pub mod text;

pub use request::Request;
pub use solve::Roles;
