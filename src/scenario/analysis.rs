//! `[analysis]`: which exact results to compute, and which strategies to judge.

use super::field::Field;
use super::schema::{Key, MATRIX, Shape, key};
use crate::error::Result;
use crate::game::Game;
use crate::math::Q;

const PARTS: &[&str] = &["ess", "rest_points", "formulas", "nash", "pareto", "dominance", "zero_sum"];
pub const TWO_ROLE_PARTS: &[&str] = &["nash", "pareto", "dominance", "zero_sum"];

const CONSTANT_SUM: &str = "payoffs whose sum is the same in every outcome";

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
    let mut compute = table.optional("compute", |list| list.each(|part| applicable(part, game)))?;
    // Formulas are those of the rest points.
    compute
        .iter_mut()
        .filter(|parts| parts.contains(&"formulas"))
        .for_each(|parts| parts.push("rest_points"));
    if !matches!(game, Game::Matrix(_)) {
        table.forbid(&["test"], "judges strategies of a symmetric two-player game only")?;
    }
    let tests = table.optional("test", |list| list.each(|x| x.weights(game.strategies().len(), warnings)))?;
    Ok(AnalysisRequest { compute, tests: tests.unwrap_or_default() })
}

fn applicable<'a>(field: Field<'a>, game: &Game) -> Result<&'a str> {
    let part = field.text()?;
    let lacks = match game {
        Game::Group(_) if part != "rest_points" => "a two-player game",
        Game::TwoRoles(_) if !TWO_ROLE_PARTS.contains(&part) => "a symmetric game, given by `strategies`",
        Game::TwoRoles(game) if part == "zero_sum" && game.constant_sum().is_none() => CONSTANT_SUM,
        Game::Matrix(game) if part == "zero_sum" && game.in_two_roles().constant_sum().is_none() => {
            CONSTANT_SUM
        }
        _ => return Ok(part),
    };
    Err(field.error(format!("`{part}` needs {lacks}"), "remove it from `compute`"))
}
