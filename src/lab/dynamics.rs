//! `[dynamics]`: runs each start, and says what became of it.

use std::f64::consts::LN_10;

use super::basins;
use super::bench::Bench;
use super::known::{Known, classify};
use super::marks::numerical_stability;
use super::portraits;
use super::runs::{Finished, NEAR, Runs, labels};
use super::series::{Path, Sampler};
use crate::analysis::rest_points::{RestPoint, on_support, spread};
use crate::analysis::stability::Stability;
use crate::dynamics::{self, End, Model, Outcome, Rule, Schedule};
use crate::error::Result;
use crate::game::{Game, Names};
use crate::math::float::{distance, exponentials};
use crate::math::rational::floats;
use crate::math::{Q, Real};
use crate::report::{Section, Value, prose, record};
use crate::scenario::dynamics::DynamicsRequest;

const SADDLE: &str = "a saddle";
const MOST_TOLD: usize = 6;
/// An exact rest point is sought only on supports up to this size.
const LARGEST_NAMED_SUPPORT: usize = 30;

pub fn run(
    bench: &mut Bench,
    game: &Game,
    request: &DynamicsRequest,
    known: &Known,
    out: &mut Value,
) -> Result<()> {
    let model = Model::new(game, request.rule.clone());
    if model.is_pace_clipped {
        bench.warn("the payoffs are beyond the range of floats: the path is right, but not its times or the logarithms of vanished types");
    }
    let mut schedule = request.schedule.clone();
    if schedule.time.is_none() && (bench.is_full_run() || request.initial.len() > 1) {
        // A first pass finds how long the slowest start takes, so that all share one time axis.
        let times = request
            .initial
            .iter()
            .map(|start| Ok(dynamics::run(&model, start, &schedule, None, bench.control)?.time));
        schedule.common_end = Some(times.collect::<Result<Vec<f64>>>()?.into_iter().fold(0.0, f64::max));
    }
    let (ends, paths) = integrate(bench, game, &model, request, &schedule)?;
    let finished: Vec<Finished> = ends.into_iter().map(|end| place(game, &model, end)).collect();
    let runs = || request.initial.iter().zip(&finished).map(|(start, run)| run_value(game, start, run));
    out.merge(settings_value(bench, game, request));
    out.merge(runs().next().unwrap_or_default());
    if finished.len() > 1 || bench.wants("dynamics", "runs") {
        out.put("runs", Value::list(runs()));
    }
    if bench.is_full_run() {
        let mut section = Section::new(format!("Dynamics: {}", model.rule.name()));
        for newcomers in schedule.introductions.iter().take(MOST_TOLD) {
            let (when, name) =
                (prose::decimal(newcomers.time), prose::name(&labels(game)[newcomers.strategy]));
            section.text(format!(
                "At {when}, {name} arrives with a share of {}.",
                prose::exact(&newcomers.share)
            ));
        }
        for (index, (start, run)) in request.initial.iter().zip(&finished).enumerate() {
            let sentences = tell(bench, game, request, known, &model, (start, run))?;
            if index < MOST_TOLD {
                sentences.into_iter().for_each(|sentence| section.text(sentence));
            }
        }
        section.more(finished.len(), MOST_TOLD);
        bench.document.sections.push(section);
    }
    let stopped = finished.iter().find_map(|run| run.end.stopped.clone());
    let has_starts = request.starts > 0 && stopped.is_none();
    let cloud = has_starts
        .then(|| basins::run(bench, game, &model, &request.schedule, request.starts, out))
        .transpose()?;
    let runs = Runs { paths: &paths, finished: &finished, schedule: &schedule };
    portraits::draw(bench, game, &model, known, Some(&runs), cloud.as_ref())?;
    stopped.map_or(Ok(()), Err)
}

fn integrate(
    bench: &Bench,
    game: &Game,
    model: &Model,
    request: &DynamicsRequest,
    schedule: &Schedule,
) -> Result<(Vec<End>, Vec<Path>)> {
    let control = bench.control;
    let Some(store) = bench.store else {
        let ends = request.initial.iter().map(|start| dynamics::run(model, start, schedule, None, control));
        return Ok((ends.collect::<Result<_>>()?, Vec::new()));
    };
    let mut table =
        store.table("frequencies.csv", [prose::strings(["run", "time"]), labels(game)].concat())?;
    let (time, is_discrete) = (schedule.end().unwrap_or(0.0), matches!(model.rule, Rule::Discrete { .. }));
    let (mut ends, mut paths) = (Vec::new(), Vec::new());
    for (index, start) in request.initial.iter().enumerate() {
        let mut sampler = Sampler::new(index + 1, time, request.samples, is_discrete);
        let mut path = Path::new(time, is_discrete, start.len() * request.initial.len());
        let mut observer = |from: f64, to: f64, logs_at: dynamics::Interpolant| {
            if bench.with_charts {
                path.follow(from, to, logs_at);
            }
            sampler.follow(to, logs_at, &mut table, || control.check())
        };
        let end = dynamics::run(model, start, schedule, Some(&mut observer), control)?;
        sampler.write(end.time, &end.logs, &mut table)?;
        path.points.push((end.time, end.logs.clone()));
        let has_stopped = end.stopped.is_some();
        ends.push(end);
        paths.push(path);
        if has_stopped {
            break;
        }
    }
    table.finish()?;
    Ok((ends, paths))
}

/// Names the rest point of a settled run. If the only one is far away, the run is merely slow.
fn place(game: &Game, model: &Model, mut end: End) -> Finished {
    let (mut rest_point, mut is_in_continuum) = (None, false);
    if let (Game::Matrix(game), Outcome::Settled, true) = (game, end.outcome, model.rule.is_imitative()) {
        let x = exponentials(&end.logs);
        let common: Vec<usize> = (0..x.len()).filter(|&i| x[i] > 1e-6).collect();
        if common.len() <= LARGEST_NAMED_SUPPORT {
            match on_support(&game.payoffs, &common) {
                Some(solutions) if !solutions.directions.is_empty() => is_in_continuum = true,
                found => {
                    let point = found.map(|solutions| spread(x.len(), &common, solutions.point));
                    rest_point =
                        point.filter(|p| distance(&floats(p), &x) < NEAR && !p.iter().any(Q::is_below_zero));
                    end.outcome = if rest_point.is_some() { Outcome::Settled } else { Outcome::Moving };
                }
            }
        }
    }
    Finished { end, rest_point, is_in_continuum }
}

fn settings_value(bench: &Bench, game: &Game, request: &DynamicsRequest) -> Value {
    let settings = ["kind", "samples", "accuracy", "baseline", "mutation", "temperature", "introduce"];
    if !settings.iter().any(|key| bench.wants("dynamics", key)) {
        return record! {};
    }
    let (rule, labels): (_, Names) = (&request.rule, labels(game).into());
    let introduction = |newcomers: &dynamics::Introduction| {
        record! { "time" => newcomers.time, "strategy" => &labels[newcomers.strategy], "share" => &newcomers.share }
    };
    record! {
        "kind" => rule.name(),
        "samples" => request.samples,
        "accuracy" => (!matches!(rule, Rule::Discrete { .. })).then_some(request.schedule.accuracy),
        "baseline" => rule.baseline(),
        "mutation" => if let Rule::Mutator { mutation, .. } = rule { Value::matrix(&labels, &labels, mutation) } else { Value::Null },
        "temperature" => if let Rule::Logit { temperature } = rule { Some(temperature) } else { None },
        "introduce" => Value::list(request.schedule.introductions.iter().map(introduction)),
    }
}

fn run_value(game: &Game, start: &[Q], Finished { end, rest_point, .. }: &Finished) -> Value {
    let (names, n) = (game.strategies(), game.strategies().len());
    let (x, log10) = (exponentials(&end.logs), end.logs.iter().map(|log| log / LN_10).collect::<Vec<f64>>());
    let of_columns = |values: &[f64]| game.columns().map(|columns| Value::vector(columns, &values[n..]));
    record! {
        "initial" => Value::vector(names, &start[..n]),
        "column_initial" => game.columns().map(|columns| Value::vector(columns, &start[n..])),
        "time" => end.time,
        "final" => Value::vector(names, &x[..n]),
        "log10_final" => Value::vector(names, &log10[..n]),
        "mean" => Value::vector(names, &end.mean[..n]),
        "column_final" => of_columns(&x),
        "column_log10_final" => of_columns(&log10),
        "column_mean" => of_columns(&end.mean),
        "outcome" => end.outcome.name(),
        "rest_point" => rest_point.as_ref().map(|point| Value::vector(names, point)),
    }
}

/// For a rest point that is known only in floats.
fn cause_of_instability(model: &Model, x: &[f64]) -> Option<&'static str> {
    if model.rule.is_imitative() && model.flow.can_be_invaded(x) {
        return Some("an absent strategy earns more");
    }
    (numerical_stability(model, x) == Some(Stability::Unstable)).then(|| {
        let has_way_in = model.flow.eigenvalues(x).last().is_some_and(|lowest| lowest.re < 0.0);
        if has_way_in { SADDLE } else { "an eigenvalue is positive" }
    })
}

fn tell(
    bench: &mut Bench,
    game: &Game,
    request: &DynamicsRequest,
    known: &Known,
    model: &Model,
    (start, run): (&[Q], &Finished),
) -> Result<Vec<String>> {
    let (names, end, rule) = (labels(game), &run.end, &request.rule);
    let is_discrete = matches!(rule, Rule::Discrete { .. });
    let reached = prose::named_values(&names, &end.logs, prose::from_log);
    let when =
        format!("{} {}", if is_discrete { "generation" } else { "time" }, prose::significant(end.time, 4));
    let from = format!("From {}", prose::shares(&names, &floats(start)));
    let mut sentences = vec![match end.outcome {
        Outcome::Settled => format!("{from}, the population has settled by {when}: {reached}."),
        Outcome::Moving => format!("{from}, the population is still moving at {when}: {reached}."),
        Outcome::Cycling => format!(
            "{from}, the population is cycling at {when}: {reached}. Its mean is {}.",
            prose::shares(&names, &end.mean)
        ),
    }];
    let mut instability = None;
    if let (Game::Matrix(game), Some(x)) = (game, &run.rest_point) {
        let found =
            classify(game, RestPoint { x: x.clone(), component: 0, is_isolated: true }, bench.control)?;
        let stability = found.linearisation.stability;
        let formulas = known
            .rest_points
            .iter()
            .find(|other| other.point.x == *x)
            .and_then(|other| other.formulas.as_ref());
        let formula = formulas.filter(|_| !x.iter().any(Q::is_one)).and_then(|formulas| {
            x.iter()
                .position(Q::is_above_zero)
                .map(|i| format!(" ({} = {})", prose::name(&names[i]), formulas[i]))
        });
        let nature = match (is_discrete, found.verdict.is_ess()) {
            (true, _) => "whose stability under discrete generations is not assessed".to_owned(),
            (false, true) => "an ESS".to_owned(),
            (false, false) => format!("whose stability is: {}", stability.name()),
        };
        sentences.push(format!(
            "  That is the rest point {}{}, {nature}.",
            prose::mix(&names, x),
            formula.unwrap_or_default()
        ));
        let is_unstable = if is_discrete { !found.verdict.is_nash } else { stability == Stability::Unstable };
        instability =
            is_unstable.then(|| format!("{} ({})", prose::mix(&names, x), found.linearisation.reason));
    } else if end.outcome == Outcome::Settled {
        if run.is_in_continuum {
            sentences
                .push("  That is one of a continuum of rest points, so it depends on the start.".to_owned());
        } else if rule.is_imitative() && matches!(game, Game::Matrix(_)) {
            sentences.push(format!(
                "  With over {LARGEST_NAMED_SUPPORT} strategies in use, the exact rest point is not sought."
            ));
        }
        if let Some(cause) = cause_of_instability(model, &exponentials(&end.logs)) {
            sentences.extend((cause == SADDLE).then(|| "  It has stopped on a saddle.".to_owned()));
            instability = Some(format!("{reached} ({cause})"));
        }
    }
    if let Some(point) = instability {
        sentences.push("  The point is unstable: a small push would move the population away.".to_owned());
        bench.warn(format!("the population stopped at an unstable rest point: {point}"));
    }
    let absent = (0..start.len()).filter(|&i| start[i].is_zero() && end.logs[i].is_infinite());
    let absent = prose::joined(absent.map(|i| prose::name(&names[i])), ", ");
    if !absent.is_empty() && rule.is_imitative() {
        sentences.push(format!("  What is absent at the start stays absent: {absent}."));
    }
    if request.schedule.time.is_none() && end.outcome == Outcome::Moving {
        sentences.push("  A run with no `time` ends here; set one to go on.".to_owned());
    }
    Ok(sentences)
}
