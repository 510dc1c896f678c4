//! The rest points of a group game, as values and as text.

use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::search::{GroupRestPoints, NumericalPoint};
use crate::game::Names;
use crate::named::Named;
use crate::report::{Section, Value, prose, record};

const MOST_ROWS: usize = 16;

fn stability(point: &NumericalPoint) -> &'static str {
    point.stability.unwrap_or(Stability::Undecided).name()
}

pub fn values(names: &Names, found: &GroupRestPoints) -> Value {
    let entry = |point: &NumericalPoint| {
        record! {
            "x" => Value::vector(names, &point.x),
            "stability" => stability(point),
            "is_isolated" => point.is_isolated,
        }
    };
    record! {
        "rest_points" => Value::set(found.points.iter().map(entry)),
        "rest_points_are_complete" => found.are_complete,
    }
}

pub fn section(names: &Names, GroupRestPoints { points, are_complete }: &GroupRestPoints) -> Section {
    let mut section = Section::new("Rest points of the continuous replicator equation, rounded");
    let rows = points.iter().map(|point| vec![prose::shares(names, &point.x), stability(point).to_owned()]);
    section.table(prose::strings(["state", "stability"]), rows, points.len(), MOST_ROWS);
    if points.iter().any(|point| point.is_isolated == Some(false)) {
        section.text("Some rest points form a continuum. One along an edge is exact, and is listed by its ends; any other was found numerically, and is listed by one point.");
    }
    if names.len() > 2 {
        section.text("The inside was searched numerically, so the list may be incomplete, and stability is by numerical eigenvalues.");
    } else if !are_complete {
        section.text(
            "Some roots lie too close together to separate: such a point may stand for two, or for none.",
        );
    }
    section
}
