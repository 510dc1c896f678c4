//! What became of each run in sentences, and what the reader should doubt.

use super::input::Input;
use super::solve::Output;
use super::{answer, basins, wording};
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::ending::{Ending, LARGEST_SUPPORT, Place};
use crate::engines::dynamics::{self, Engine, Instability, Outcome, Remark, SMALLEST_SHARE};
use crate::game::Game;
use crate::math::rational::floats;
use crate::math::{Q, Real};
use crate::models::common::variables;
use crate::named::Named;
use crate::report::notation::Notation;
use crate::report::{Section, prose};

/// The portraits are among them in case the analysis has no place for them.
const FIGURES: &[&str] = &[
    "frequencies",
    "variables",
    "cube",
    "phase_plane",
    "payoffs",
    "phase_line",
    "gradient",
    "simplex",
    "square",
    "tetrahedron",
    "faces",
];
const MOST_SHOWN: usize = 6;
/// Of a frequency below this, only the size is of interest.
const NEARLY_GONE: f64 = 1e-6;
/// With a looser `accuracy`, a start that has settled may not be seen to.
const LOOSEST_TO_SETTLE: f64 = 1e-5;
/// Rounding this large, relative to the differences between payoffs, shows in the results.
const NOISY: f64 = 1e-7;

pub fn sections(input: &Input, output: &Output) -> Vec<Section> {
    let names = wording::names(input);
    let title = match input.is_comparison {
        true => "Change over time in an infinite, well-mixed population",
        false => "Change over time",
    };
    let mut section = Section::new(title).illustrated_by(FIGURES);
    section.text(format!(
        "The runs follow {}. {}",
        wording::rule_name(&input.rule),
        wording::rule_meaning(&input.rule)
    ));
    for newcomers in input.schedule.introductions.iter().take(MOST_SHOWN) {
        let (when, name) = (prose::decimal(newcomers.time), prose::name(&names[newcomers.strategy]));
        let share = Notation::Decimals.show(&newcomers.share);
        section.text(format!("At {} {when}, {name} arrives with a share of {share}.", unit(input)));
    }
    for (k, (start, ending)) in input.initial.iter().zip(&output.endings).enumerate().take(MOST_SHOWN) {
        let run = Run { input, names: &names, start, ending };
        section.text(run.outcome());
        run.tell_place(&mut section, output.formulas.get(k).and_then(Option::as_deref));
        run.tell_variables(&mut section);
        run.tell_remarks(&mut section);
        run.tell_doubts(&mut section);
        run.tell_limits(&mut section);
    }
    section.more(output.endings.len(), MOST_SHOWN);
    if output.portrait.is_some() && input.rule.has_own_rest_points() {
        section.text("The rest points in the chart were searched for numerically, so some may be missing.");
    }
    let basins = output.basins.as_ref().map(|sampled| basins::section(&names, &sampled.tally));
    let answer = (!input.is_comparison).then(|| answer::section(input, output));
    answer.into_iter().chain([section]).chain(basins).collect()
}

fn unit(input: &Input) -> &'static str {
    if input.rule.is_discrete() { "generation" } else { "time" }
}

fn final_frequencies(names: &[String], ending: &Ending) -> String {
    prose::named_values(names, &ending.end.logs, |log| {
        if log < libm::log(NEARLY_GONE) { prose::from_log_to(log, 2) } else { prose::from_log(log) }
    })
}

struct Run<'a> {
    input: &'a Input,
    names: &'a [String],
    start: &'a [Q],
    ending: &'a Ending,
}

impl Run<'_> {
    fn outcome(&self) -> String {
        let (end, reached) = (&self.ending.end, final_frequencies(self.names, self.ending));
        let when = format!("{} {}", unit(self.input), prose::significant(end.time, 4));
        let from = format!("Starting from {}", prose::shares(self.names, &floats(self.start)));
        match end.outcome {
            Outcome::Settled => format!("{from}, the population has settled by {when}, at {reached}."),
            Outcome::Moving => {
                format!("{from}, the population is still changing at {when}, when it has {reached}.")
            }
            Outcome::Cycling => format!(
                "{from}, the population goes round in cycles. At {when} it has {reached}, and its average over time is {}.",
                prose::shares(self.names, &end.mean)
            ),
        }
    }

    fn tell_place(&self, section: &mut Section, formulas: Option<&[String]>) {
        match &self.ending.place {
            Place::RestPoint(x) => section.text(self.rest_point(x, formulas)),
            Place::Continuum => {
                section.text("  That lies on a continuum, a whole line or region of rest points, so another start may end elsewhere on it.")
            }
            Place::SupportTooLarge => section.text(format!(
                "  With over {LARGEST_SUPPORT} strategies in use, the exact rest point is not sought."
            )),
            Place::Unnamed => {}
        }
        if self.ending.instability == Some(Instability::Saddle) {
            section.text("  It has stopped on a saddle: a rest point that attracts from one side and repels to another.");
        }
    }

    fn rest_point(&self, x: &[Q], formulas: Option<&[String]>) -> String {
        let formula = match (formulas, x.iter().position(Q::is_above_zero)) {
            (Some(formulas), Some(i)) if formulas[i].contains(char::is_alphabetic) => {
                format!(" (where {} = {})", prose::name(&self.names[i]), formulas[i])
            }
            _ => String::new(),
        };
        let nature = match self.ending.standing {
            _ if self.input.rule.is_discrete() => {
                "whose stability under discrete generations is not assessed".to_owned()
            }
            Some(standing) if standing.is_ess => "which is an ESS".to_owned(),
            Some(standing) => match standing.stability {
                Stability::Stable => "which is stable, although it is not an ESS",
                Stability::Unstable => "which is not an ESS",
                Stability::Neutral => {
                    "which is neutral: after a small push the population stays near, but need not return"
                }
                Stability::Undecided => "whose stability is undecided",
            }
            .to_owned(),
            None => "whose stability was not assessed before the run was stopped".to_owned(),
        };
        format!("  That is the rest point {}{formula}, {nature}.", prose::mix(self.names, x))
    }

    fn tell_variables(&self, section: &mut Section) {
        let (Game::Field(game), end) = (&*self.input.game, &self.ending.end) else { return };
        if !game.variables.is_empty() {
            section.text(format!("  It ends with {}.", variables::listed(&game.variables, &end.variables)));
        }
        if game.depends_on_time() && end.outcome == Outcome::Settled {
            section.text("  The game depends on the time, so the population may move again later.");
        }
    }

    fn tell_remarks(&self, section: &mut Section) {
        for remark in &self.ending.end.remarks {
            let when = |time: &f64| prose::significant(*time, 4);
            section.text(match remark {
                Remark::Fork { time } => format!(
                    "  At time {}, several strategies were best at once, and the rule allowed more than one way on. egtlab followed one of them.",
                    when(time)
                ),
                Remark::Averaged { time, error } => format!(
                    "  From time {}, the best strategy changed too quickly to follow each switch, so the switches were averaged. After that, a frequency may be off by about {}.",
                    when(time),
                    prose::significant(*error, 1)
                ),
                Remark::Sliding { time } => format!(
                    "  At time {}, the population reached a jump in the game that pushes it back from both sides. From then on, the jump was replaced by a very steep ramp, so the results are right to about five digits.",
                    when(time)
                ),
            });
        }
    }

    /// Says why the end may not last, or may not be right.
    fn tell_doubts(&self, section: &mut Section) {
        let is_unstable = self.ending.why_unstable(&self.input.rule).is_some();
        if is_unstable {
            section.text("  The point is unstable: a small push would move the population away.");
        }
        let Some(other_end) = &self.ending.perturbed_end else { return };
        if !is_unstable {
            section.text("  Do not rely on this end, because rounding may have decided it.");
        }
        section.text(format!(
            "  When each frequency is nudged by about {} of itself, the run ends at {}{} instead.",
            prose::significant(dynamics::perturbation_size(self.input.schedule.accuracy), 1),
            prose::shares(self.names, other_end),
            wording::with_variables(self.input, &other_end[self.names.len()..])
        ));
        if !is_unstable {
            section.text("  This can happen in three ways: a run starts on an unstable rest point, is chaotic, or leads into a saddle, which is a rest point that attracts from one side and repels to another.");
        }
    }

    /// Says what the run could not have shown.
    fn tell_limits(&self, section: &mut Section) {
        let end = &self.ending.end;
        let absent = (0..self.start.len()).filter(|&i| self.start[i].is_zero() && end.logs[i].is_infinite());
        let absent = prose::listed(absent.map(|i| prose::name(&self.names[i])), "and");
        if !absent.is_empty() && self.input.rule.is_imitative() {
            section.text(format!(
                "  Without mutation, what is absent at the start stays absent: here {absent}."
            ));
        }
        if self.input.schedule.time.is_none() && end.outcome == Outcome::Moving {
            section.text(
                "  The run was ended here because it has no `time`. Set one under [dynamics] to go on.",
            );
        }
    }
}

pub fn warnings(input: &Input, output: &Output) -> Vec<String> {
    let mut warnings = range_warnings(input, output);
    warnings.extend(output.endings.iter().filter_map(|ending| doubt(input, ending, output.is_sweep_point)));
    if output
        .endings
        .iter()
        .flat_map(|ending| &ending.end.remarks)
        .any(|remark| matches!(remark, Remark::Fork { .. }))
    {
        warnings.push(
            "best replies tied in a way that allows more than one path, and a run followed only one of them"
                .to_owned(),
        );
    }
    if output.is_sweep_point && output.endings.len() > 1 {
        warnings.push("`dynamics.final` and `dynamics.mean` are those of the first start; the other starts are under `dynamics.runs`".to_owned());
    }
    if let Some(sampled) = &output.basins {
        if sampled.tally.unsettled > 0 && input.schedule.accuracy > LOOSEST_TO_SETTLE {
            warnings.push(
                "`accuracy` is too loose to tell whether every start has settled; use 1e-5 or less"
                    .to_owned(),
            );
        }
        if sampled.is_sensitive {
            warnings.push("the random starts that have not settled are so sensitive that rounding may have decided where they end".to_owned());
        }
    }
    warnings
}

/// What lies beyond the range of floats.
fn range_warnings(input: &Input, output: &Output) -> Vec<String> {
    let mut warnings = Vec::new();
    let (is_clipped, has_underflow, noise) = match &output.engine {
        Engine::Table(system) => (system.is_time_scale_clipped, system.has_underflow, 0.0),
        Engine::Field(system) => (false, false, system.noise),
    };
    if noise > NOISY {
        warnings.push("the payoffs differ by very little beside their size, so rounding blurs the differences; take out what they have in common".to_owned());
    }
    if is_clipped {
        warnings.push("the payoffs are beyond the range of floats: the path is right, but not its times or the logarithms of vanished types".to_owned());
    }
    if has_underflow {
        warnings.push("some payoff differences or chances of mutation are over 1e280 times smaller than others, so the dynamics may take them for zero".to_owned());
    }
    let arrivals = input.schedule.introductions.iter().map(|newcomers| &newcomers.share);
    let is_too_rare = |share: &Q| !share.is_zero() && share.float() < SMALLEST_SHARE;
    if !input.rule.is_imitative() && input.initial.iter().flatten().chain(arrivals).any(is_too_rare) {
        let rule = input.rule.kind().name();
        warnings.push(format!("under the rule `{rule}`, a share below 1e-300 counts as absent"));
    }
    warnings
}

fn doubt(input: &Input, ending: &Ending, is_sweep_point: bool) -> Option<String> {
    let is_sensitive = ending.perturbed_end.is_some();
    let Some(reason) = ending.why_unstable(&input.rule) else {
        return is_sensitive.then(|| {
            "the end of a run is so sensitive that rounding may have decided it: a tiny nudge sends the population elsewhere, to `dynamics.rival_final`".to_owned()
        });
    };
    let remark = if is_sensitive { "; a nudge little larger than rounding sends it elsewhere" } else { "" };
    // A sweep shows only a few warnings, so this one must not differ from point to point.
    if is_sweep_point {
        return Some(format!(
            "at one or more points of the sweep, the population stopped at an unstable rest point ({reason}){remark}"
        ));
    }
    let point = match ending.rest_point() {
        Some(x) => prose::mix(&input.labels(), x),
        None => final_frequencies(&input.labels(), ending),
    };
    Some(format!("the population stopped at an unstable rest point: {point} ({reason}){remark}"))
}
