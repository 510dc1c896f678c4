//! What the charts keep of a point. A large grid is thinned, so that memory stays flat.

use serde::{Deserialize, Serialize};

use super::chunk::Chunk;
use super::flatten::{Step, joined, walk};
use crate::math::Real;
use crate::report::{Value, prose};
use crate::scenario::field::Field;
use crate::scenario::sweep::Grid;

const MOST_ON_A_LINE: u64 = 2000;
const MOST_ON_A_SIDE: u64 = 256;
/// With no `plot`, the first result under one of these keys is charted, the earlier key the better.
const HEADLINES: [&str; 10] = [
    "final",
    "stationary_mean",
    "mean",
    "probability",
    "small_mutation_limit",
    "value",
    "lower",
    "scores",
    "attractor_size",
    "position_count",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub support: Vec<usize>,
    /// The first strategy's frequency, or the value of a trait.
    pub height: f64,
    pub stability: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub point: u64,
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
    /// The supports of the ESS.
    pub regime: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_failed: bool,
}

/// Every how many values of an axis are drawn.
pub fn stride(grid: &Grid, axis: usize) -> u64 {
    grid.axes[axis].count.div_ceil(if grid.axes.len() == 1 { MOST_ON_A_LINE } else { MOST_ON_A_SIDE })
}

pub fn is_drawn(grid: &Grid, point: u64) -> bool {
    grid.axes.len() <= 2
        && grid.indices(point).enumerate().all(|(axis, index)| index.is_multiple_of(stride(grid, axis)))
}

fn list<'a>(data: &'a Value, table: &str, key: &str) -> Option<&'a [Value]> {
    data.get(table)?.get(key)?.items()
}

fn support(x: &Value) -> impl Iterator<Item = usize> {
    x.items()
        .unwrap_or_default()
        .iter()
        .enumerate()
        .filter(|(_, share)| share.float() != Some(0.0))
        .map(|(i, _)| i)
}

/// The charted number, and its name if that is still wanted.
fn headline(grid: &Grid, data: &Value, name: &mut Option<String>) -> Option<f64> {
    let mut best: Option<(usize, f64)> = None;
    let is_unnamed = name.is_none();
    walk(data, grid.plot.is_some(), &mut Vec::with_capacity(8), &mut |path, value| {
        let rank = match (&grid.plot, value, path) {
            (Some(plot), ..) => (joined(path) == *plot).then_some(0),
            (None, Value::Set(ess), [_, Step::Key("ess")]) if ess.len() == 1 => Some(HEADLINES.len()),
            _ => path.iter().find_map(|step| {
                HEADLINES.iter().position(|key| matches!(step, Step::Key(found) if found == key))
            }),
        };
        let Some(rank) = rank.filter(|&rank| best.is_none_or(|best| rank < best.0)) else { return };
        let ess = value.items().and_then(<[Value]>::first).filter(|_| rank == HEADLINES.len());
        if let Some(number) = ess.map_or(value.float(), |x| x.items()?.first()?.float()) {
            best = Some((rank, number));
            if is_unnamed {
                *name = Some(
                    joined(path)
                        + &ess.and_then(|x| Some(format!(".{}", x.keys().first()?))).unwrap_or_default(),
                );
            }
        }
    });
    best.map(|best| best.1)
}

/// The first number that the scenario expects of the simulation, or else of the ESS.
fn expected(root: Field) -> Option<f64> {
    let expect = root.get("expect")?;
    let mut field = expect
        .get("dynamics")
        .and_then(|table| table.get("final"))
        .or_else(|| expect.get("analysis")?.get("ess"))?;
    while let Some(inner) = field.get("near").or_else(|| field.list().ok()?.next()) {
        field = inner;
    }
    field.number().ok().map(|number| number.float())
}

fn branches(data: &Value) -> Option<Vec<Branch>> {
    let text = |item: &Value, key: &str| {
        if let Some(Value::Text(text)) = item.get(key) { text.clone() } else { String::new() }
    };
    let at = |x: &Value, stability: String| {
        Some(Branch { support: support(x).collect(), height: x.items()?.first()?.float()?, stability })
    };
    if let Some(points) = list(data, "analysis", "rest_points") {
        return points.iter().map(|point| at(point.get("x")?, text(point, "stability"))).collect();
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
    list(data, "analysis", "ess")?.iter().map(|x| at(x, "stable".to_owned())).collect()
}

pub fn take(grid: &Grid, point: u64, root: Field, data: &Value, chunk: &mut Chunk) -> Sample {
    let value = headline(grid, data, &mut chunk.plotted);
    if grid.axes.len() == 1 {
        let any_state = || list(data, "analysis", "ess")?.first();
        let named = |x: &Value| x.keys().first().map(|name| (*name).to_owned());
        let rest = list(data, "analysis", "rest_points").and_then(|points| points.first()?.get("x"));
        chunk.first_strategy =
            chunk.first_strategy.take().or_else(|| rest.or_else(any_state).and_then(named));
        return Sample {
            point,
            value,
            expected: expected(root),
            branches: branches(data).unwrap_or_default(),
            ..Sample::default()
        };
    }
    let strategies = |x: &Value| {
        let names = x.keys();
        prose::joined(support(x).map(|i| prose::name(names[i])), " + ")
    };
    let regime = list(data, "analysis", "ess").map(|ess| {
        if ess.is_empty() {
            "no ESS".to_owned()
        } else {
            prose::joined(ess.iter().rev().map(strategies), " or ")
        }
    });
    Sample { point, value, regime, ..Sample::default() }
}
