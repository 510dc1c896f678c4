//! Runs each start, and finds out what became of it.

use super::basins::{self, Sampled};
use super::input::Input;
use super::sampler::Sampler;
use crate::control::Control;
use crate::engines::dynamics::ending::Ending;
use crate::engines::dynamics::search::{self, NumericalPoint};
use crate::engines::dynamics::{self, Curve, Dynamics, End, Engine, Interpolant, Outcome, Rule, Schedule};
use crate::error::Result;
use crate::game::Game;
use crate::math::Q;
use crate::math::float::{distance, exponentials};
use crate::math::rational::floats;
use crate::models::analysis;
use crate::models::common::{Context, Partial, keeping};
use crate::models::portrait::{MOST_NUMBERED, Picture, Portrait, Prepared, field_rest_points};
use crate::report::table::Store;
use crate::sorting::Sorting;

/// Up to this many listed starts, progress is shown for each run, and otherwise for the list.
const FEW_STARTS: usize = 10;
/// More runs than this would make a blot of a chart.
const MOST_DRAWN: usize = 100;
/// With more strategies, a bifurcation diagram does not search for a rule's own rest points.
const MOST_STRATEGIES_SEARCHED: usize = 5;

pub struct Output {
    pub engine: Engine,
    /// The input's, with the time at which all runs end.
    pub schedule: Schedule,
    /// One for each listed start, as far as the work got.
    pub endings: Vec<Ending>,
    pub basins: Option<Sampled>,
    pub is_sweep_point: bool,
    /// The closed form of each ending's rest point; for the text only.
    pub formulas: Vec<Option<Vec<String>>>,
    /// These three are for the charts only.
    pub curves: Vec<Curve>,
    pub predictions: Vec<Option<Prediction>>,
    pub portrait: Option<Prepared>,
    /// For a bifurcation diagram, the rest points of a rule other than the replicator equation.
    pub own_rest_points: Option<Vec<NumericalPoint>>,
}

/// The equilibrium to hold a run against.
pub struct Prediction {
    pub x: Vec<Q>,
    pub formulas: Option<Vec<String>>,
    pub is_ess: bool,
}

pub fn solve(input: &Input, context: &Context) -> Partial<Output> {
    let engine =
        Engine::new(&input.game, input.rule.clone(), input.schedule.time.unwrap_or(0.0), context.control)?;
    let system = engine.dynamics();
    let schedule = common_schedule(input, system, context)?;
    let (ends, curves) = match context.store() {
        Some(store) => run_recorded(input, system, &schedule, store, context)?,
        None => {
            let (_, control) = controls(input, context);
            let ends =
                input.initial.iter().map(|start| dynamics::run(system, start, &schedule, None, &control));
            (ends.collect::<Result<_>>()?, Vec::new())
        }
    };
    let mut output = Output {
        endings: ends.into_iter().map(|end| Ending::new(&input.game, &input.rule, end)).collect(),
        engine,
        schedule,
        curves,
        is_sweep_point: !context.has_text(),
        basins: None,
        formulas: Vec::new(),
        predictions: Vec::new(),
        portrait: None,
        own_rest_points: None,
    };
    let stopped = output.endings.iter().find_map(|ending| ending.end.stopped.clone());
    let mut work = stopped.map_or(Ok(()), Err).and(examine_endings(input, context, &mut output));
    if work.is_ok() && input.starts > 0 {
        work = basins::sample(
            input,
            output.engine.dynamics(),
            context,
            output.basins.insert(Sampled::default()),
        );
    }
    // What was reached is drawn even if a run has stopped.
    let work = work.and(illustrate(input, context, &mut output));
    keeping(output, work)
}

/// The controls for the list of starts and for one run. Progress is shown by only one of them.
fn controls(input: &Input, context: &Context) -> (Control, Control) {
    let (loud, quiet) = (context.control.clone(), context.control.quiet());
    if input.initial.len() > FEW_STARTS { (loud, quiet) } else { (quiet, loud) }
}

/// With no `time`, a first pass finds how long the slowest start takes, so that all share one time axis.
fn common_schedule(input: &Input, system: &dyn Dynamics, context: &Context) -> Result<Schedule> {
    let schedule = &input.schedule;
    if schedule.time.is_some() || context.store().is_none() && input.initial.len() == 1 {
        return Ok(schedule.clone());
    }
    let (of_list, control) = controls(input, context);
    let task = of_list.task("timing the listed starts", input.initial.len() as u64);
    let mut longest = 0.0f64;
    for start in &input.initial {
        longest = longest.max(dynamics::run(system, start, schedule, None, &control)?.time);
        // An interruption is met again by the pass that follows, which keeps what it has reached.
        if task.advance(1).is_err() {
            break;
        }
    }
    Ok(Schedule { common_end: Some(longest), ..schedule.clone() })
}

/// The charts show the first of the listed starts, and one in so many after it.
pub fn drawn_every(input: &Input) -> usize {
    input.initial.len().div_ceil(MOST_DRAWN).max(1)
}

/// Writes `frequencies.csv` as the runs go by, up to the first that is stopped.
fn run_recorded(
    input: &Input,
    system: &dyn Dynamics,
    schedule: &Schedule,
    store: &Store,
    context: &Context,
) -> Result<(Vec<End>, Vec<Curve>)> {
    let (of_list, control) = &controls(input, context);
    let task = of_list.task("listed starts", input.initial.len() as u64);
    let labels = [input.labels(), input.game.variables()].concat();
    let mut table = store
        .table("frequencies.csv", ["run", "time"].into_iter().chain(labels.iter().map(String::as_str)))?;
    let (time, is_discrete) = (schedule.end().unwrap_or(0.0), input.rule.is_discrete());
    let (mut ends, mut curves) = (Vec::new(), Vec::new());
    let every = drawn_every(input);
    for (number, start) in (1..).zip(&input.initial) {
        let is_drawn = (number - 1) % every == 0;
        let mut sampler = Sampler::new(number, start.len(), time, input.samples, is_discrete);
        let mut curve =
            Curve::new(time, is_discrete, start.len(), labels.len() * input.initial.len().div_ceil(every));
        let mut observer = |from: f64, to: f64, logs_at: Interpolant| {
            if is_drawn && context.has_charts() {
                curve.follow(from, to, logs_at, control)?;
            }
            sampler.follow(to, logs_at, &mut table, control)
        };
        let end = dynamics::run(system, start, schedule, Some(&mut observer), control)?;
        let last = [&end.logs[..], &end.variables].concat();
        sampler.write(end.time, &last, &mut table)?;
        curve.points.push((end.time, last));
        let has_stopped = end.stopped.is_some() || task.advance(1).is_err();
        ends.push(end);
        curves.extend(is_drawn.then_some(curve));
        if has_stopped {
            break;
        }
    }
    table.finish()?;
    Ok((ends, curves))
}

/// Finds out whether each end is stable, and whether rounding decides it.
fn examine_endings(input: &Input, context: &Context, output: &mut Output) -> Result<()> {
    let analysis = context.earlier::<analysis::Output>();
    let known = analysis.map_or(&[][..], analysis::Output::rest_points);
    let (of_list, control) = controls(input, context);
    for ending in &mut output.endings {
        // A sweep needs only the warning, and an ESS never gives cause for one.
        let is_ess =
            analysis.zip(ending.rest_point()).is_some_and(|(analysis, x)| analysis.ess().contains(x));
        if context.has_text() || !is_ess {
            ending.assess(&input.game, output.engine.dynamics(), known, &control)?;
        }
        if context.has_text() {
            output.formulas.push(ending.rest_point().and_then(|x| Some(analysis?.formulas_at(x)?.to_vec())));
        }
    }
    let task = of_list.task("checking whether rounding decides the ends", input.initial.len() as u64);
    for (start, ending) in input.initial.iter().zip(&mut output.endings) {
        ending.perturbed_end =
            dynamics::perturbed_end(output.engine.dynamics(), start, &input.schedule, &ending.end, &control)?;
        task.advance(1)?;
    }
    Ok(())
}

/// Computes what only a chart needs.
fn illustrate(input: &Input, context: &Context, output: &mut Output) -> Result<()> {
    let (game, engine) = (&*input.game, &output.engine);
    let ends = output.endings.iter().map(|ending| exponentials(&ending.end.logs));
    let is_as_analysed = matches!(input.rule, Rule::Replicator) && game.columns().is_none();
    if context.is_in_bifurcation_diagram() && !is_as_analysed {
        output.own_rest_points = Some(diagram_points(input, engine, ends.take(1).collect(), context)?);
    } else if context.has_charts() {
        if let Some(analysis) = context.earlier()
            && input.rule.is_imitative()
            && matches!(game, Game::Matrix(_))
        {
            let shown = output.endings.iter().step_by(drawn_every(input)).take(MOST_NUMBERED);
            output.predictions = shown.map(|ending| predict(analysis, ending)).collect();
        }
        output.portrait =
            Prepared::new(&input.game, engine, &output.curves, output.basins.is_none(), context)?;
        if let (Some(sampled), Some(Portrait { picture: Picture::Plane(sheet), window: None, .. })) =
            (&mut output.basins, output.portrait.as_ref().and_then(Prepared::done))
        {
            basins::outline(input, engine, sheet.plane, context.control, sampled)?;
        }
    }
    Ok(())
}

/// Where the run settled, the equilibrium at the centre of its cycle, or else the nearest ESS.
fn predict(analysis: &analysis::Output, ending: &Ending) -> Option<Prediction> {
    fn nearest<'a>(candidates: impl Iterator<Item = &'a Vec<Q>>, to: &[f64]) -> Option<&'a Vec<Q>> {
        candidates.min_by(|a, b| distance(&floats(a), to).total_cmp(&distance(&floats(b), to)))
    }
    let x = match ending.end.outcome {
        Outcome::Settled => ending.rest_point(),
        Outcome::Cycling => {
            let equilibria = analysis.rest_points().iter().filter(|found| found.verdict.is_nash);
            nearest(equilibria.map(|found| &found.point.x), &ending.end.mean)
        }
        Outcome::Moving => nearest(analysis.ess().iter(), &exponentials(&ending.end.logs)),
    }?;
    Some(Prediction {
        x: x.clone(),
        formulas: analysis.formulas_at(x).map(<[String]>::to_vec),
        is_ess: analysis.ess().contains(x),
    })
}

fn diagram_points(
    input: &Input,
    engine: &Engine,
    hints: Vec<Vec<f64>>,
    context: &Context,
) -> Result<Vec<NumericalPoint>> {
    let system = match engine {
        Engine::Table(system) => system,
        Engine::Field(system) if system.game.depends_on_time() => return Ok(Vec::new()),
        Engine::Field(system) => {
            let mut points = field_rest_points(system, context.earlier(), context.control)?;
            points.iter_mut().for_each(|point| point.x.truncate(system.strategies()));
            return Ok(points);
        }
    };
    let has_two_roles = input.game.columns().is_some();
    if !input.rule.has_own_rest_points() {
        let mut points = context.earlier().and_then(analysis::Output::diagram_points).unwrap_or_default();
        if has_two_roles && !points.is_empty() {
            points = search::of_two_populations(system, points);
        }
        return Ok(search::shared_with(system, points));
    }
    if has_two_roles || input.game.strategies().len() > MOST_STRATEGIES_SEARCHED {
        return Ok(Vec::new());
    }
    let mut points = search::under_own_rule(&input.game, system, hints, context.control)?;
    points.order_by(|a, b| a.x[0].total_cmp(&b.x[0]));
    Ok(points)
}
