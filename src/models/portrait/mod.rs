//! A picture of the state space. This model draws the replicator's for a game with no `[dynamics]`,
//! and `[dynamics]` draws its own rule with the same parts.

mod cube;
mod line;
mod marks;
mod plane;
mod scene;
mod solve;
mod tetrahedron;

use std::sync::Arc;

pub use marks::{MOST_NUMBERED, clock, stroke_of_runs};
pub use plane::{Region, basins};
use scene::Space;
pub use scene::field_rest_points;
pub use solve::{Picture, Portrait, Prepared};

use super::common::{ChartSetup, Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::control::Control;
use crate::engines::dynamics::{Engine, Rule};
use crate::error::Result;
use crate::game::Game;
use crate::report::chart::Chart;
use crate::report::{Section, Value};
use crate::scenario::field::Field;
use crate::scenario::game;

pub fn charts(title: &str, game: &Game, prepared: &Prepared) -> Vec<Chart> {
    let draft = match prepared {
        Prepared::Done(portrait) => return draw(title, game, portrait),
        Prepared::Deferred(draft) => draft.clone(),
    };
    let (own_title, names) = (title.to_owned(), game.labels(|_, name| name.to_owned()));
    let work = move || {
        let portrait = draft.portrait(&Control::default()).ok().flatten();
        portrait.iter().flat_map(|portrait| draw(&own_title, &draft.game, portrait)).collect()
    };
    vec![Chart::deferred(format!("{title} {}", names.join(" ")), work)]
}

fn draw(title: &str, game: &Game, portrait: &Portrait) -> Vec<Chart> {
    match &portrait.picture {
        Picture::Line(found) => line::charts(title, game, portrait, found),
        Picture::Plane(sheet) => vec![plane::flow(title, game, portrait, sheet)],
        Picture::Tetrahedron { faces, edges, orbits } => {
            let mut charts = vec![tetrahedron::chart(title, game.strategies(), portrait, edges, orbits)];
            charts
                .extend((!faces.is_empty()).then(|| plane::faces(title, game.strategies(), portrait, faces)));
            charts
        }
        Picture::Cube { edges, orbits } => game
            .by_outcomes()
            .iter()
            .map(|roles| cube::chart(title, roles, portrait, edges, orbits))
            .collect(),
    }
}

pub struct PortraitModel;

impl Model for PortraitModel {
    const TABLE: Table = Table::new(Role::Illustration, "portrait", &[], "a picture of the game's states");

    type Input = Arc<Game>;
    type Output = Option<Prepared>;

    fn applies(root: Field) -> bool {
        game::is_well_mixed(root) && root.get("dynamics").is_none()
    }

    fn read(_: Field, reading: &mut Reading) -> Result<Arc<Game>> {
        reading.game().cloned()
    }

    fn solve(game: &Arc<Game>, context: &Context) -> Partial<Option<Prepared>> {
        if !context.has_charts() || Space::of(game).is_none() {
            return Ok(None);
        }
        Ok(Prepared::new(
            game,
            &Engine::new(game, Rule::Replicator, 0.0, context.control)?,
            &[],
            true,
            context,
        )?)
    }

    fn values(_: &Arc<Game>, _: &Option<Prepared>, _: Wanted) -> Value {
        Value::Null
    }

    fn text(_: &Arc<Game>, _: &Option<Prepared>) -> Vec<Section> {
        Vec::new()
    }

    fn charts(game: &Arc<Game>, portrait: &Option<Prepared>, setup: &ChartSetup) -> Vec<Chart> {
        portrait.iter().flat_map(|portrait| charts(setup.well_mixed_title, game, portrait)).collect()
    }
}
