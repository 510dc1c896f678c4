//! The rest points of a field, as values and as text.

use super::framing::Framing;
use super::input::{Input, Part};
use super::present_group::{point_value, stability, stable_states};
use super::text_rest_points::{define, eigenvalues, explain_eigenvalues};
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::field::search::{FieldPoint, FieldRestPoints};
use crate::game::FieldGame;
use crate::models::common::{PORTRAITS, variables};
use crate::named::Named;
use crate::report::{Section, Value, prose, record};
use crate::sorting::Sorting;

const MOST_ROWS: usize = 16;

pub fn values(game: &FieldGame, found: &FieldRestPoints) -> Value {
    let entry = |found: &FieldPoint| {
        let mut entry = point_value(&game.strategies, &found.point);
        entry.put("variables", variables::values(&game.variables, &found.variables));
        entry.put(
            "eigenvalues",
            Value::set(found.eigenvalues.iter().map(|z| record! { "re" => z.re, "im" => z.im })),
        );
        entry
    };
    record! { "rest_points" => Value::set(found.points.iter().map(entry)), "rest_points_are_complete" => false }
}

pub fn sections(
    game: &FieldGame,
    input: &Input,
    found: Option<&FieldRestPoints>,
    framing: &Framing,
) -> Vec<Section> {
    let mut section =
        framing.section("Rest points", input, Part::RestPoints).illustrated_by(framing.portraits(PORTRAITS));
    if game.depends_on_time() {
        section.text("The game changes with the time t, so no state need stay at rest, and rest points are not sought. A run under [dynamics] shows what happens.");
        return vec![section];
    }
    let Some(FieldRestPoints { points, has_all_faces }) = found else { return Vec::new() };
    let (names, stocks) = (&game.strategies, game.stock_names());
    let mut shown: Vec<&FieldPoint> = points.iter().rev().collect();
    if shown.len() > MOST_ROWS {
        shown.order_by_key(|found| stability(&found.point) == Stability::Unstable);
    }
    define(&mut section, shown.iter().map(|found| stability(&found.point)));
    let row = |found: &&FieldPoint| {
        let values = (!stocks.is_empty()).then(|| variables::listed(&stocks, &found.stocks));
        let state = [prose::shares(names, &found.point.x)].into_iter().chain(values);
        state.chain([stability(&found.point).name().to_owned(), eigenvalues(&found.eigenvalues)]).collect()
    };
    if !points.is_empty() {
        let header = ["rest point, rounded", "variables", "stability", "eigenvalues"];
        let header = header.into_iter().filter(|&word| word != "variables" || !stocks.is_empty());
        section.table(header.map(str::to_owned).collect(), shown.iter().map(row), points.len(), MOST_ROWS);
        explain_eigenvalues(&mut section, shown.iter().take(MOST_ROWS).flat_map(|found| &found.eigenvalues));
    }
    if points.iter().any(|found| found.point.is_isolated == Some(false)) {
        section.text("Some rest points form a continuum: a whole line or region of them. Each is listed by one of its points.");
    }
    section.text(format!(
        "The rest points were searched for numerically, so some may be missing{}. Their stability was judged numerically too. A state at which a payoff has no value is left out.",
        if *has_all_faces { "" } else { ", and in a game of this size the search covers only the states with one strategy or with all" }
    ));
    if game.program.boundaries().iter().any(|boundary| boundary.is_jump) {
        section.text("A comparison can make the payoffs jump. A population can be held at such a jump, and the search does not find that.");
    }
    let stable = points.iter().filter(|found| stability(&found.point) == Stability::Stable);
    let state = |found: &FieldPoint| {
        prose::percentages(names, &found.point.x) + &variables::beside(&stocks, &found.stocks)
    };
    vec![stable_states(stable.map(state).collect(), framing), section]
}
