//! The keys of `[analysis]`: which exact results to compute, and which strategies to judge.

use super::assumptions;
use crate::error::Result;
use crate::game::Game;
use crate::math::Q;
use crate::models::common::Reading;
use crate::named::{Named, named_enum};
use crate::scenario::field::Field;
use crate::scenario::game::Definition;
use crate::scenario::schema::{Key, Lists, MATRIX, Shape, key};

named_enum! {
    /// The results that `compute` can name.
    pub enum Part {
        Ess = "ess",
        RestPoints = "rest_points",
        Formulas = "formulas",
        Nash = "nash",
        Pareto = "pareto",
        Dominance = "dominance",
        ZeroSum = "zero_sum",
        PureStates = "pure_states",
    }
}

impl Part {
    pub fn is_of_two_roles(self) -> bool {
        matches!(self, Self::Nash | Self::Pareto | Self::Dominance | Self::ZeroSum)
    }
}

pub const KEYS: &[Key] = &[
    key(
        "compute",
        Shape::List(&Shape::Choice(Part::NAMES)),
        "the results to compute; left out, all that are quick",
    ),
    Key {
        lists: Lists::AnyNumberOfVectors,
        ..key("test", MATRIX, "mixed strategies to judge, as in [[0.5, 0.5]]")
    },
    key(
        "assume",
        Shape::List(&Shape::Text),
        "comparisons that the parameters satisfy, as in [\"R > 0\", \"P > 0\"]",
    ),
];

pub struct Input {
    pub definition: Definition,
    /// `None` asks for all that applies and is quick.
    pub compute: Option<Vec<Part>>,
    pub tests: Vec<Vec<Q>>,
    /// Whether the scenario is about a finite population, so that these results must not lead.
    pub is_comparison: bool,
}

impl Input {
    pub fn game(&self) -> &Game {
        &self.definition.game
    }

    /// Whether `compute` names such a part.
    pub fn asks_for(&self, is_such: impl Fn(Part) -> bool) -> bool {
        self.compute.iter().flatten().any(|&part| is_such(part))
    }
}

pub fn read(table: Field, reading: &mut Reading) -> Result<Input> {
    assumptions::check(table)?;
    let definition = reading.definition()?.clone();
    let (game, has_assortment) = (&*definition.game, definition.assortment.is_some());
    let mut compute =
        table.optional("compute", |list| list.each(|part| read_part(part, game, has_assortment)))?;
    // Formulas are those of the rest points and the corners.
    if let Some(parts) = &mut compute
        && parts.contains(&Part::Formulas)
    {
        parts.push(Part::RestPoints);
        parts.extend(game.has_roles().then_some(Part::PureStates));
    }
    if !matches!(game, Game::Matrix(_)) {
        table.forbid(&["test"], "judges strategies of a symmetric two-player game only")?;
    }
    let n = game.strategies().len();
    let tests = table.optional("test", |list| list.each(|x| x.weights(n, &mut reading.warnings)))?;
    Ok(Input {
        definition,
        compute,
        tests: tests.unwrap_or_default(),
        is_comparison: reading.has_finite_population,
    })
}

/// Refuses a part that this game does not have.
fn read_part(field: Field, game: &Game, has_assortment: bool) -> Result<Part> {
    const CONSTANT_SUM: &str = "payoffs whose sum is the same in every outcome";
    let part: Part = field.variant()?;
    let lacks = match game {
        _ if has_assortment && part.is_of_two_roles() => {
            "two separate players, but `assortment` pairs the members of one population"
        }
        Game::Matrix(_) | Game::Group(_) | Game::Field(_) if part == Part::PureStates => "a game of roles",
        Game::Group(_) | Game::Field(_) if part != Part::RestPoints => "a two-player game",
        Game::Field(game) if game.depends_on_time() => "a game that does not depend on the time t",
        Game::Roles(game) if part.is_of_two_roles() => match game.as_two_roles() {
            None => "exactly two roles",
            Some(pair) => return read_part(field, &Game::TwoRoles(pair.into()), false),
        },
        Game::TwoRoles(game) if part == Part::ZeroSum && game.constant_sum().is_none() => CONSTANT_SUM,
        Game::Matrix(game) if part == Part::ZeroSum && game.in_two_roles().constant_sum().is_none() => {
            CONSTANT_SUM
        }
        _ => return Ok(part),
    };
    Err(field.error(format!("`{}` needs {lacks}", part.name()), "remove it from `compute`"))
}
