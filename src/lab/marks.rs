//! Approximate rest points: those of group games, and those of whichever dynamic a portrait draws.

use super::bench::Bench;
use super::known::{Known, Mark};
use super::planner::Planner;
use crate::analysis::group::edge_points;
use crate::analysis::stability::Stability;
use crate::control::Control;
use crate::dynamics::{Model, Rule};
use crate::error::{Error, Result};
use crate::game::{Game, GroupGame};
use crate::math::Q;
use crate::math::rational::{floats, unit};
use crate::report::{Value, prose, record};

/// A numerical eigenvalue this near the imaginary axis, in units of the largest payoff difference, decides nothing.
const MARGIN: f64 = 1e-6;
const TRIES: usize = 40;
/// So many rest points of one face, each with a zero eigenvalue, are taken for a continuum.
const POINTS_OF_A_CONTINUUM: usize = 8;
const MOST_GROUP_STRATEGIES: usize = 10;
/// By default, faces are searched only if this many payoffs, times the faces, are not passed.
const QUICK_SEARCH: usize = 200_000;
const MOST_TOLD: usize = 16;

/// By the numerical eigenvalues; `None` for a rule that has none to go by.
pub fn numerical_stability(model: &Model, x: &[f64]) -> Option<Stability> {
    if matches!(model.rule, Rule::Discrete { .. } | Rule::Smith | Rule::Bnn) || x.len() > 200 {
        return None;
    }
    let values = model.flow.eigenvalues(x);
    // Two roles of two strategies each conserve a quantity, so their linear centre is a true one.
    let is_centre = matches!(model.rule, Rule::Replicator)
        && model.flow.populations.len() == 2
        && values.len() == 2
        && values[0].im > MARGIN;
    Some(match values.first().map_or(-1.0, |largest| largest.re) {
        re if re > MARGIN => Stability::Unstable,
        re if re < -MARGIN => Stability::Stable,
        _ if is_centre => Stability::Neutral,
        _ => Stability::Undecided,
    })
}

/// The rest points of the model's own dynamic, for a portrait. `ends` are where runs ended.
pub fn of_portrait(
    game: &Game,
    model: &Model,
    known: &Known,
    ends: Vec<Vec<f64>>,
    control: &Control,
) -> Result<Vec<Mark>> {
    let (flow, rule) = (&model.flow, &model.rule);
    let everyone: Vec<usize> = (0..flow.len()).collect();
    let assessed = |x: Vec<f64>| Mark { stability: numerical_stability(model, &x), x };
    if rule.has_own_rest_points() {
        return of_own_rule(game, model, ends, control);
    }
    let mut marks: Vec<Mark> = match game {
        Game::Matrix(_) => known
            .rest_points
            .iter()
            .map(|found| Mark { x: floats(&found.point.x), stability: Some(found.linearisation.stability) })
            .collect(),
        Game::Group(_) => known.group_points.clone(),
        Game::TwoRoles(_) => {
            let corners = (0..4).map(|k| floats(&[unit(2, k / 2), unit(2, k % 2)].concat::<Q>()));
            let inside =
                Model::new(game, Rule::Replicator).flow.rest_points_on(&everyone, Vec::new(), 1, control)?;
            corners.chain(inside).map(assessed).collect()
        }
    };
    if !matches!(rule, Rule::Replicator) {
        marks.retain(|mark| also_rests(model, &mark.x));
        marks.iter_mut().for_each(|mark| mark.stability = None);
    }
    Ok(marks)
}

/// Whether a rest point of the replicator equation is one of this model. For Smith and BNN, only a Nash equilibrium is.
pub fn also_rests(model: &Model, x: &[f64]) -> bool {
    model.flow.velocity(x).iter().all(|speed| speed.abs() < 1e-9)
}

/// With little noise these lie next to the replicator's rest points, where a random start seldom falls.
pub fn of_own_rule(
    game: &Game,
    model: &Model,
    mut hints: Vec<Vec<f64>>,
    control: &Control,
) -> Result<Vec<Mark>> {
    let (replicator, n) = (Model::new(game, Rule::Replicator).flow, model.flow.len());
    let everyone: Vec<usize> = (0..n).collect();
    let tries = if matches!(game, Game::Group(_)) { TRIES } else { 1 };
    for mask in 1..1usize << n {
        let used: Vec<usize> = (0..n).filter(|i| mask >> i & 1 == 1).collect();
        if replicator.populations.iter().all(|block| used.iter().any(|i| block.contains(i))) {
            for mut x in replicator.rest_points_on(&used, Vec::new(), tries, control)? {
                x.iter_mut().for_each(|share| *share = share.max(1e-9));
                replicator.normalise(&mut x);
                hints.push(x);
            }
        }
    }
    let found = model.flow.rest_points_on(&everyone, hints, TRIES, control)?;
    Ok(found.into_iter().map(|x| Mark { stability: numerical_stability(model, &x), x }).collect())
}

/// A rest point, and whether it is isolated if that is known.
type Found = (Mark, Option<bool>);

/// The rest points, and whether the list is known to be whole.
fn search(game: &Game, group: &GroupGame, control: &Control) -> Result<(Vec<Found>, bool)> {
    let n = group.strategies.len();
    if n > MOST_GROUP_STRATEGIES {
        return Err(Error::limit(
            format!("searching for the rest points of {n} strategies"),
            MOST_GROUP_STRATEGIES,
        ));
    }
    let mut points: Vec<Found> = (0..n)
        .map(|i| {
            (Mark { x: floats(&unit(n, i)), stability: Some(Stability::Stable) }, (n <= 2).then_some(true))
        })
        .collect();
    let mut is_complete = n <= 2;
    for (first, second) in (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j))) {
        let edge = edge_points(group, first, second, control)?;
        is_complete &= edge.are_separated;
        for (index, &(share, stability)) in edge.points.iter().enumerate() {
            if let Some(vertex) = [(0, second), (edge.points.len() - 1, first)]
                .iter()
                .find(|end| end.0 == index)
                .map(|end| end.1)
            {
                let (mark, is_isolated) = &mut points[vertex];
                mark.stability =
                    mark.stability.filter(|&known| known == Stability::Unstable).or(Some(stability));
                *is_isolated = if edge.is_all_at_rest { Some(false) } else { *is_isolated };
            } else {
                let mut x = vec![0.0; n];
                (x[first], x[second]) = (share, 1.0 - share);
                points.push((Mark { x, stability: Some(stability) }, (n == 2).then_some(true)));
            }
        }
    }
    if n > 2 {
        let model = Model::new(game, Rule::Replicator);
        for mask in (0..1usize << n).filter(|mask| mask.count_ones() > 2) {
            let used: Vec<usize> = (0..n).filter(|i| mask >> i & 1 == 1).collect();
            let is_flat = |x: &Vec<f64>| model.flow.eigenvalues(x).iter().any(|z| z.re.hypot(z.im) < MARGIN);
            let (mut flat, others): (Vec<_>, Vec<_>) =
                model.flow.rest_points_on(&used, Vec::new(), TRIES, control)?.into_iter().partition(is_flat);
            let is_continuum = flat.len() >= POINTS_OF_A_CONTINUUM;
            if is_continuum {
                let centre: Vec<f64> = (0..n).map(|i| (mask >> i & 1) as f64 / used.len() as f64).collect();
                flat = if also_rests(&model, &centre) { vec![centre] } else { flat[..1].to_vec() };
            }
            points.extend(
                flat.into_iter().map(|x| (Mark { x, stability: None }, is_continuum.then_some(false))),
            );
            points.extend(others.into_iter().map(|x| (Mark { x, stability: None }, None)));
        }
        // What is unstable along an edge is unstable; the rest depends on the other directions.
        for (mark, _) in points.iter_mut().filter(|(mark, _)| mark.stability != Some(Stability::Unstable)) {
            mark.stability = numerical_stability(&model, &mark.x);
        }
    }
    points.sort_by(|a, b| a.0.x.partial_cmp(&b.0.x).unwrap_or(std::cmp::Ordering::Equal));
    Ok((points, is_complete))
}

pub fn of_group(
    bench: &mut Bench,
    game: &Game,
    group: &GroupGame,
    planner: &mut Planner,
    out: &mut Value,
) -> Result<Vec<Mark>> {
    let (names, n) = (&group.strategies, group.strategies.len());
    planner.rules_out(
        "rest_points",
        (n > MOST_GROUP_STRATEGIES).then(|| format!("{MOST_GROUP_STRATEGIES} strategies")),
    );
    let is_quick = n <= 2 || n <= 6 && group.payoffs.entries().len() << (n - 3) <= QUICK_SEARCH;
    let Some((points, is_complete)) =
        planner.run("rest_points", is_quick, |control| search(game, group, control))?
    else {
        return Ok(Vec::new());
    };
    let stability = |mark: &Mark| mark.stability.unwrap_or(Stability::Undecided).name();
    let entry = |(mark, is_isolated): &Found| record! { "x" => Value::vector(names, &mark.x), "stability" => stability(mark), "is_isolated" => *is_isolated };
    out.merge(record! { "rest_points" => Value::set(points.iter().map(entry)), "rest_points_are_complete" => is_complete });
    bench.tell("Rest points of the continuous replicator equation, rounded", |section| {
        let rows = points.iter().map(|(mark, _)| vec![prose::shares(names, &mark.x), stability(mark).to_owned()]);
        section.table(prose::strings(["state", "stability"]), rows, points.len(), MOST_TOLD);
        if points.iter().any(|(_, is_isolated)| *is_isolated == Some(false)) {
            section.text("There is a continuum of rest points; one along an edge is listed by its ends, and any other by one point.");
        }
        if n > 2 {
            section.text("The inside was searched numerically, so the list may be incomplete, and stability is by numerical eigenvalues.");
        } else if !is_complete {
            section.text("Some roots lie too close together to separate: such a point may stand for two, or for none.");
        }
    });
    Ok(points.into_iter().map(|(mark, _)| mark).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::rational::ratio;
    use crate::testing::{game, matrix};

    #[test]
    fn a_cold_logit_rule_rests_beside_each_nash_equilibrium() {
        let game = game(matrix(&[[1, 0, 0], [0, 1, 0], [0, 0, 1]]));
        for coldness in [10, 50, 500] {
            let model = Model::new(&game, Rule::Logit { temperature: ratio(1, coldness) });
            assert_eq!(of_own_rule(&game, &model, Vec::new(), &Control::default()).unwrap().len(), 7);
        }
    }
}
