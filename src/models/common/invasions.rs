//! Sampled invasions, in a well-mixed population or on a network: their keys, and how they are reported.

use super::finite_population::MAX_STEPS;
use super::plotted::{Kind, Measure, Uncertainty};
use crate::engines::population::invasion::{Estimate, Invasions};
use crate::error::Result;
use crate::report::{Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Literal, Shape, key};

/// The default of `max_steps`, unless a step is a whole generation of a network.
pub const USUAL_MAX_STEPS: u64 = 100_000_000;
const MAX_RUNS: u64 = 1_000_000_000_000;

pub const KEY: Key = key("invasion", Shape::Table(KEYS), "sampled invasions");

const KEYS: &[Key] = &[
    key("invader", Shape::Text, "the strategy of the one newcomer"),
    key("resident", Shape::Text, "the strategy of everyone else"),
    key("runs", Shape::Count, "how many invasions to sample").or(Literal::Integer(10_000)),
    key("max_steps", Shape::Count, "the steps after which a run counts as unfinished"),
];

pub fn read(table: Field, names: &[String], default_max_steps: u64) -> Result<Invasions> {
    let invader = table.require("invader", "\"Hawk\"")?.choice("strategy", names)?;
    let field = table.require("resident", "\"Dove\"")?;
    let resident = field.choice("strategy", names)?;
    if resident == invader {
        return Err(field.error("a strategy cannot invade itself", "name two different strategies"));
    }
    let runs = table.setting("runs")?.count(1..=MAX_RUNS)?;
    let max_steps = table.optional("max_steps", |steps| steps.count(1..=MAX_STEPS))?;
    Ok(Invasions { invader, resident, runs, max_steps: max_steps.unwrap_or(default_max_steps) })
}

pub fn values(names: &[String], estimate: &Estimate) -> Value {
    let Estimate { plan, tally, .. } = estimate;
    record! {
        "invader" => &names[plan.invader],
        "resident" => &names[plan.resident],
        "runs" => plan.runs,
        "max_steps" => plan.max_steps,
        "fixed" => tally.fixed,
        "unfinished" => tally.unfinished,
        "probability" => estimate.probability,
        "standard_error" => estimate.standard_error,
        "interval" => Value::vector(&prose::strings(["low", "high"]).into(), estimate.interval),
    }
}

/// What the sampled chance is set beside.
pub enum Comparison {
    Computed {
        log_probability: f64,
    },
    /// The chance 1/N of a neutral invader.
    Neutral {
        size: usize,
    },
}

/// The sampled chance among `size` individuals, set beside that of a neutral mutant.
/// The `size` of the population is given if a neutral mutant has the chance 1/size.
pub fn answer(names: &[String], Estimate { plan, interval, .. }: &Estimate, size: Option<usize>) -> String {
    let [low, high] = interval.map(|chance| prose::significant(chance, prose::interval_digits(*interval)));
    let comparison = size.map(|size| {
        let verdict = match (size as f64).recip() {
            neutral if neutral < interval[0] => "so selection favours it",
            neutral if neutral > interval[1] => "so selection opposes it",
            _ => "and these runs cannot tell the two apart",
        };
        format!(" A neutral mutant has 1/{size}, {verdict}.")
    });
    format!(
        "A single {} in a population of {} takes over with a chance between {low} and {high} (95% confidence).{}",
        prose::name(&names[plan.invader]),
        prose::name(&names[plan.resident]),
        comparison.unwrap_or_default()
    )
}

pub fn section(names: &[String], estimate: &Estimate, comparison: Option<Comparison>) -> Section {
    let Estimate { plan, tally, interval, .. } = *estimate;
    let mut section = Section::new("Simulated invasions");
    let unfinished = match tally.unfinished {
        0 => String::new(),
        count => format!(", and {} unfinished", prose::count(count, "run is", "runs are")),
    };
    section.text(format!(
        "A single {} in a population of {} took over in {} of {}{unfinished}.",
        prose::name(&names[plan.invader]),
        prose::name(&names[plan.resident]),
        tally.fixed,
        prose::count(plan.runs, "run", "runs")
    ));
    if tally.stuck > 0 {
        section.text(format!(
            "In {} of the unfinished runs, both strategies were certain to stay for ever.",
            tally.stuck
        ));
    }
    let shown = |chance: f64| prose::significant(chance, prose::interval_digits(interval));
    let has_point_estimate = 0 < tally.fixed && tally.fixed < plan.runs && estimate.undecided == 0;
    let about = if has_point_estimate {
        format!("about {}, and ", shown(estimate.probability))
    } else {
        String::new()
    };
    let [low, high] = interval.map(shown);
    section.text(format!("The chance is {about}between {low} and {high} with 95% confidence."));
    match comparison {
        Some(Comparison::Computed { log_probability }) => {
            section.text(format!("The computed chance is {}.", prose::from_log(log_probability)));
        }
        Some(Comparison::Neutral { size }) => {
            section.text(format!("Without selection it would be 1/{size}."))
        }
        None => {}
    }
    section
}

pub fn warning(estimate: &Estimate) -> Option<String> {
    let Estimate { plan, tally, undecided, .. } = *estimate;
    (undecided > 0).then(|| {
        let most = prose::decimal((tally.fixed + undecided) as f64 / plan.runs as f64);
        format!("{undecided} invasions did not end within `max_steps`; they count as not fixed, but if they all fixed, the share would be {most}")
    })
}

/// The sampled chance, for a sweep's chart. `size` is as for [`answer`].
pub fn measure(estimate: &Estimate, size: Option<usize>) -> Measure {
    Measure {
        uncertainty: Uncertainty::Interval(estimate.interval),
        is_undecided: estimate.undecided > 0,
        neutral: size.map(|size| (size as f64).recip()),
        ..Measure::new("invasion.probability", Kind::SampledChance, estimate.probability)
    }
}
