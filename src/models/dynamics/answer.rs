//! Where the runs lead, in a sentence or a few.

use indexmap::IndexMap;

use super::basins;
use super::input::Input;
use super::solve::Output;
use super::wording::{rule_name, state, with_variables};
use crate::engines::dynamics::ending::Ending;
use crate::engines::dynamics::{Outcome, Remark};
use crate::math::Q;
use crate::math::float::exponentials;
use crate::math::rational::floats;
use crate::report::Section;

const MOST_FATES: usize = 3;
/// A settled share is rounded to this, so that what is dying out is not named. A power of 2 keeps 1 exact.
const VANISHED: f64 = 1.0 / (1 << 20) as f64;

pub fn section(input: &Input, output: &Output) -> Section {
    let mut answer = Section::answer();
    let mut fates = IndexMap::<String, Vec<&Vec<Q>>>::new();
    for (start, ending) in input.initial.iter().zip(&output.endings) {
        fates.entry(fate(input, ending)).or_default().push(start);
    }
    let newcomers =
        if input.schedule.introductions.is_empty() { "" } else { ", with the newcomers that arrive later" };
    let (rule, runs) = (format!("Under {}{newcomers}", rule_name(&input.rule)), output.endings.len());
    let have_settled = output.endings.iter().all(|ending| ending.end.outcome == Outcome::Settled);
    match fates.first() {
        Some((fate, starts)) if runs == 1 => {
            answer.text(format!(
                "{rule}, a population that starts with {} {fate}.",
                state(input, &floats(starts[0]))
            ));
        }
        Some((fate, _)) if fates.len() == 1 => {
            let all = if runs == 2 { "both".to_owned() } else { format!("all {runs}") };
            answer.text(format!("{rule}, and from {all} starts, the population {fate}."));
        }
        Some(_) if fates.len() > MOST_FATES && !have_settled => {
            answer
                .text(format!("{rule}, not all of the {runs} runs have settled. They are described below."));
        }
        Some(_) if fates.len() > MOST_FATES => {
            answer.text(format!(
                "{rule}, the {runs} runs end in {} different ways, which are described below.",
                fates.len()
            ));
        }
        Some(_) => {
            let what = if have_settled { "end differently" } else { "go as follows" };
            answer.text(format!("{rule}, the {runs} runs {what}:"));
            for (fate, starts) in &fates {
                let from = match starts[..] {
                    [only] => state(input, &floats(only)),
                    _ => format!("{} of the starts", starts.len()),
                };
                answer.text(format!("  From {from}, the population {fate}."));
            }
        }
        None => {}
    }
    if let Some(sampled) = output.basins.as_ref().filter(|sampled| sampled.tally.starts > 0) {
        answer.text(basins::answer(input, &sampled.tally));
    }
    answer
}

fn fate(input: &Input, ending: &Ending) -> String {
    let shares = exponentials(&ending.end.logs);
    let what = match (ending.end.outcome, ending.rest_point()) {
        (Outcome::Settled, Some(x)) => format!("settles at {}", state(input, &floats(x))),
        (Outcome::Settled, None) => {
            let kept = |share: f64| (share / VANISHED).round() * VANISHED;
            format!(
                "settles at {}",
                state(input, &shares.iter().map(|&share| kept(share)).collect::<Vec<_>>())
            )
        }
        (Outcome::Moving, _) => format!("is still changing when the run ends, at {}", state(input, &shares)),
        (Outcome::Cycling, _) => "is still cycling when the run ends".to_owned(),
    };
    let what = match ending.end.outcome {
        Outcome::Cycling => what,
        _ => what + &with_variables(input, &ending.end.variables),
    };
    match (ending.why_unstable(&input.rule), &ending.perturbed_end) {
        (Some(_), _) => format!("{what}, but a small push would move it away"),
        (None, Some(_)) => format!("{what}, but rounding may have decided that"),
        (None, None) if ending.end.remarks.iter().any(|remark| matches!(remark, Remark::Fork { .. })) => {
            format!("{what}, but the rule allows other paths too")
        }
        (None, None) => what,
    }
}
