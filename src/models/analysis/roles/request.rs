//! What the analysis of roles is given, by a run or by an export.

use crate::control::Control;
use crate::models::common::Wanted;
use crate::scenario::field::Field;
use crate::scenario::source::Inputs;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub root: Field<'a>,
    pub inputs: &'a Inputs,
    pub wanted: Wanted<'a>,
    /// Whether a sweep draws the rest points, even if it does not report them.
    pub is_drawn: bool,
    pub control: &'a Control,
}
