//! The rest points of a group game, as values and as text.

use super::framing::Framing;
use super::input::{Input, Part};
use super::text_rest_points::define;
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::search::{GroupRestPoints, NumericalPoint};
use crate::game::Names;
use crate::models::common::PORTRAITS;
use crate::named::Named;
use crate::report::{Section, Value, prose, record};

const MOST_ROWS: usize = 16;

pub fn stability(point: &NumericalPoint) -> Stability {
    point.stability.unwrap_or(Stability::Undecided)
}

pub fn point_value(names: &Names, point: &NumericalPoint) -> Value {
    record! {
        "x" => Value::vector(names, &point.x),
        "stability" => stability(point).name(),
        "is_isolated" => point.is_isolated,
    }
}

pub fn values(names: &Names, found: &GroupRestPoints) -> Value {
    record! {
        "rest_points" => Value::set(found.points.iter().map(|point| point_value(names, point))),
        "rest_points_are_complete" => found.are_complete,
    }
}

pub fn sections(input: &Input, found: &GroupRestPoints, framing: &Framing) -> Vec<Section> {
    let (names, GroupRestPoints { points, are_complete }) = (input.game().strategies(), found);
    let mut section =
        framing.section("Rest points", input, Part::RestPoints).illustrated_by(framing.portraits(PORTRAITS));
    define(&mut section, points.iter().map(stability));
    let rows =
        points.iter().map(|point| vec![prose::shares(names, &point.x), stability(point).name().to_owned()]);
    section.table(prose::strings(["rest point, rounded", "stability"]), rows, points.len(), MOST_ROWS);
    if points.iter().any(|point| point.is_isolated == Some(false)) {
        section.text("Some rest points form a continuum: a whole line or region of them. One that lacks all but two strategies is exact, and is listed by its ends. Any other was found numerically, and is listed by one point.");
    }
    if names.len() > 2 {
        section.text("Mixes of three or more strategies were searched numerically, so the list may be incomplete. Stability was judged numerically too.");
    } else if !are_complete {
        section.text("Some rest points lie too close together to tell apart: such an entry may stand for two, or for none.");
    }
    framing.leads().then(|| answer(names, found, framing)).into_iter().chain([section]).collect()
}

fn answer(names: &Names, found: &GroupRestPoints, framing: &Framing) -> Section {
    let stable = found.points.iter().filter(|point| stability(point) == Stability::Stable);
    stable_states(stable.map(|point| prose::percentages(names, &point.x)).collect(), framing)
}

/// The answer, given the stable `states` that were found.
pub fn stable_states(states: Vec<String>, framing: &Framing) -> Section {
    let mut answer = Section::answer();
    answer.text(match &states[..] {
        [] => "No stable population was found: none that returns to the same mix after every small disturbance.".to_owned(),
        [only] => format!("A population of {only} is stable: selection restores it after any small disturbance."),
        _ => format!(
            "There are {} stable populations, so the outcome depends on the start: {}. Selection restores each of them after any small disturbance.",
            states.len(),
            prose::joined(states.iter().cloned(), "; or ")
        ),
    });
    if framing.has_other_rule {
        answer.text("That holds for the replicator equation in continuous time. Under the rule of this scenario, stability can differ.");
    }
    answer
}
