//! `[analysis]`: which exact results to compute, and which strategies to judge.

use super::field::Field;
use super::schema::{Key, MATRIX, Shape, key};
use crate::error::Result;
use crate::game::Game;
use crate::math::Q;

pub const PARTS: &[&str] = &["ess", "rest_points"];

pub const KEYS: &[Key] = &[
    key(
        "compute",
        Shape::List(&Shape::Choice(PARTS)),
        "the results to compute; left out, all that are quick",
    ),
    key("test", MATRIX, "mixed strategies to judge, as in [[0.5, 0.5]]"),
];

#[derive(Default)]
pub struct AnalysisRequest<'a> {
    /// `None` asks for all that applies and is quick.
    pub compute: Option<Vec<&'a str>>,
    pub tests: Vec<Vec<Q>>,
}

pub fn read<'a>(table: Field<'a>, game: &Game, warnings: &mut Vec<String>) -> Result<AnalysisRequest<'a>> {
    let compute = table.optional("compute", |list| list.each(Field::text))?;
    let tests = table.optional("test", |list| list.each(|x| x.weights(game.strategies().len(), warnings)))?;
    Ok(AnalysisRequest { compute, tests: tests.unwrap_or_default() })
}
