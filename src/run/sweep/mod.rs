//! `[sweep]`: runs the whole scenario at each point of a grid. Its tables come from report values alone,
//! and its charts from what the models offer, so a new model needs no code here.

mod answer;
mod charts;
mod checkpoint;
mod chunk;
mod evaluate;
mod flatten;
mod gather;
mod labels;
mod layout;
mod look_up;
mod plan;
mod plot;
mod present;
pub mod ranges;
mod report;
mod rows;
mod sample;

pub use checkpoint::discard;
pub use plan::Plan;
pub use report::{Begun, run};
