//! The rest points of a game of roles at which some role mixes: exact where at most two do, and searched for elsewhere.

use super::rule::Rule;
use super::search::{NumericalPoint, inside_face};
use super::system::System;
use crate::control::Control;
use crate::engines::analysis::rest_points::subsets;
use crate::engines::analysis::roles::mixed::{Face, mixing_roles, on_face};
use crate::error::Result;
use crate::game::{Game, Outcomes, RoleGame};
use crate::math::Q;
use crate::math::rational::floats;
use crate::sorting::Sorting;

/// With more faces, only the one that uses every strategy is examined: by default, and with patience.
const MOST_FACES: [f64; 2] = [1000.0, 100_000.0];

pub struct MixedPoint {
    pub point: NumericalPoint,
    pub exact: Option<Vec<Q>>,
    pub face: Face,
}

pub struct MixedPoints {
    pub points: Vec<MixedPoint>,
    pub has_all_faces: bool,
    /// Whether some face was searched numerically.
    pub is_searched: bool,
}

fn faces(outcomes: &Outcomes, is_patient: bool) -> (Vec<Face>, bool) {
    let all = |role: usize| Vec::from_iter(0..outcomes.size(role));
    let count: f64 = outcomes.roles().map(|role| libm::exp2(outcomes.size(role) as f64) - 1.0).product();
    if count > MOST_FACES[usize::from(is_patient)] {
        return (vec![outcomes.roles().map(all).collect()], false);
    }
    let extend = |faces: Vec<Face>, role: usize| {
        faces
            .iter()
            .flat_map(|face| subsets(&all(role)).map(move |used| [&face[..], &[used]].concat()))
            .collect()
    };
    (outcomes.roles().fold(vec![Vec::new()], extend), true)
}

/// Those that mix more strategies come first.
pub fn mixed_rest_points(game: &RoleGame, is_patient: bool, control: &Control) -> Result<MixedPoints> {
    let (mut faces, has_all_faces) = faces(&game.outcomes, is_patient);
    faces.order_by_key(|face| std::cmp::Reverse(face.concat().len()));
    let (mut points, mut system) = (Vec::new(), None);
    for face in faces {
        match mixing_roles(&face).len() {
            0 => {}
            1 | 2 => points.extend(on_face(game, &face, control)?.map(|found| {
                let is_isolated = found.is_continuum.then_some(false);
                let point =
                    NumericalPoint { x: floats(&found.x), stability: Some(found.stability), is_isolated };
                MixedPoint { point, exact: Some(found.x), face }
            })),
            _ => {
                let system =
                    system.get_or_insert_with(|| System::new(&Game::Roles(game.clone()), Rule::Replicator));
                let places = game.outcomes.populations.iter().zip(&face);
                let used: Vec<usize> =
                    places.flat_map(|(block, used)| used.iter().map(|i| block.start + i)).collect();
                for point in inside_face(system, &used, control)? {
                    let point = NumericalPoint { stability: system.stability(&point.x), ..point };
                    points.push(MixedPoint { point, exact: None, face: face.clone() });
                }
            }
        }
    }
    Ok(MixedPoints { points, has_all_faces, is_searched: system.is_some() })
}
