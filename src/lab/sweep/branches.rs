//! The rest points that a bifurcation diagram draws for one point of a sweep.

use serde::{Deserialize, Serialize};

use crate::analysis::stability::Stability;
use crate::control::Control;
use crate::dynamics::{Model, Rule};
use crate::error::Result;
use crate::lab::known::Mark;
use crate::lab::marks::{also_rests, of_own_rule};
use crate::report::Value;
use crate::scenario::Checked;

const UNASSESSED: &str = "rest point";
const MOST_STRATEGIES_SEARCHED: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub support: Vec<usize>,
    /// The first strategy's frequency, or the value of a trait.
    pub height: f64,
    pub stability: String,
}

pub fn list<'a>(data: &'a Value, table: &str, key: &str) -> Option<&'a [Value]> {
    data.get(table)?.get(key)?.items()
}

pub fn support(x: &Value) -> impl Iterator<Item = usize> {
    x.items()
        .unwrap_or_default()
        .iter()
        .enumerate()
        .filter(|(_, share)| share.float() != Some(0.0))
        .map(|(i, _)| i)
}

fn shares(x: &Value) -> Vec<f64> {
    x.items().unwrap_or_default().iter().filter_map(Value::float).collect()
}

/// The rest points of the dynamic that the scenario runs.
pub fn branches(checked: &Checked, data: &Value, control: &Control) -> Result<Vec<Branch>> {
    let rule = checked
        .dynamics
        .as_ref()
        .map(|request| &request.rule)
        .filter(|rule| !matches!(rule, Rule::Replicator));
    let Some((game, rule)) = checked.game.as_ref().zip(rule) else {
        return Ok(reported_branches(data, None).unwrap_or_default());
    };
    let model = Model::new(game, rule.clone());
    if !rule.has_own_rest_points() {
        return Ok(reported_branches(data, Some(&model)).unwrap_or_default());
    }
    if game.columns().is_some() || game.strategies().len() > MOST_STRATEGIES_SEARCHED {
        return Ok(Vec::new());
    }
    let end = data.get("dynamics").and_then(|dynamics| dynamics.get("final")).map(shares);
    let mut marks = of_own_rule(game, &model, end.into_iter().collect(), control)?;
    marks.sort_by(|a, b| a.x[0].total_cmp(&b.x[0]));
    let branch = |mark: &Mark| Branch {
        support: Vec::new(),
        height: mark.x[0],
        stability: mark.stability.map_or(UNASSESSED, Stability::name).to_owned(),
    };
    Ok(marks.iter().map(branch).collect())
}

/// `model` is the scenario's dynamic, unless that is the replicator equation.
fn reported_branches(data: &Value, model: Option<&Model>) -> Option<Vec<Branch>> {
    let at = |x: &Value, stability: String| {
        Some(Branch { support: support(x).collect(), height: x.items()?.first()?.float()?, stability })
    };
    // The analysis speaks of the continuous replicator equation alone.
    let under_own_rule = |x: &Value, stability: String| match model {
        None => at(x, stability),
        Some(model) => at(x, UNASSESSED.to_owned()).filter(|_| also_rests(model, &shares(x))),
    };
    if let Some(points) = list(data, "analysis", "rest_points") {
        return Some(
            points
                .iter()
                .filter_map(|point| {
                    under_own_rule(point.get("x")?, point.get("stability")?.text()?.to_owned())
                })
                .collect(),
        );
    }
    if let Some(points) = list(data, "trait", "singular_points") {
        let stability = |point: &Value| {
            if point.get("is_convergence_stable") == Some(&Value::Flag(true)) { "stable" } else { "unstable" }
        };
        return points
            .iter()
            .map(|point| {
                Some(Branch {
                    support: Vec::new(),
                    height: point.get("value")?.float()?,
                    stability: stability(point).into(),
                })
            })
            .collect();
    }
    list(data, "analysis", "ess")?.iter().map(|x| under_own_rule(x, "stable".to_owned())).collect()
}
