//! The results of a game of roles, in sentences and tables.

use std::ops::Range;

use super::letters::StableIf;
use super::solve::Roles;
use crate::engines::analysis::roles::equations::Equation;
use crate::engines::analysis::stability::Stability;
use crate::engines::dynamics::role_search::{MixedPoint, MixedPoints};
use crate::game::RoleGame;
use crate::models::analysis::framing::Framing;
use crate::models::analysis::present_group::stability;
use crate::models::analysis::text_formulas::{comparisons, has_letters, up_to};
use crate::models::analysis::text_rest_points::define;
use crate::models::common::roles::{order, outcome, state};
use crate::named::Named;
use crate::report::notation::Notation;
use crate::report::{Block, Prominence, Section, prose};

const MOST_ROWS: usize = 16;
/// With more switches, a table of the gains does not fit across a page.
const MOST_GAINS_SHOWN: usize = 8;
const LONGEST_FORMULA: usize = 240;
const ESS: &str = "evolutionarily stable strategy (ESS)";

/// If the roles are not what the scenario is about, these are details, and there is no answer.
pub fn sections(found: &Roles, framing: &Framing, is_subject: bool) -> Vec<Section> {
    let mut corners = corners(found, framing.payoffs);
    corners.figures = if is_subject { framing.portraits(&["square", "cube"]) } else { &[] };
    let mut sections = vec![equations(found), corners, corners_in_letters(found)];
    sections.extend(found.mixed.as_ref().map(|mixed| rest_points(found, mixed)));
    if is_subject {
        sections.push(answer(found));
    } else {
        sections.iter_mut().for_each(|section| section.prominence = Prominence::Detail);
    }
    sections
}

fn answer(found: &Roles) -> Section {
    let (mut answer, game) = (Section::answer(), &found.game);
    let Some(ess) = &found.ess else { return answer };
    let (outcomes, roles) = (prose::listed(ess.iter().map(|&k| outcome(game, k)), "and"), order(game));
    answer.text(match ess.len() {
        0 => format!("The game has no {ESS}: whatever the roles play, a rare mutant in one of them does at least as well as the rest of its role."),
        1 => format!("The only {ESS} is for {roles} to play {outcomes}. A rare mutant in any role then earns less, and dies out."),
        count => format!(
            "The game has {count} evolutionarily stable strategies (ESSs), in which {roles} play {outcomes}. At each, a rare mutant in any role earns less, so the outcome depends on where the populations start."
        ),
    });
    if let [only] = ess[..]
        && let Some(Some(StableIf { all, .. })) = found.stable_if(only)
        && !all.is_empty()
    {
        let has_assumptions = found.letters.iter().any(|letters| !letters.assumptions.written.is_empty());
        let assumed = if has_assumptions { ", under the scenario's assumptions" } else { "" };
        answer.text(format!("In terms of the parameters, that is an ESS if {}{assumed}.", comparisons(all)));
    }
    let mut mixed = found.mixed.iter().flat_map(|mixed| &mixed.points);
    let is_centre = |found: &&MixedPoint| {
        stability(&found.point) == Stability::Neutral && found.point.is_isolated.is_none()
    };
    if let Some(centre) = mixed.find(is_centre) {
        answer.text(format!(
            "Under the replicator equation, the frequencies can cycle for ever around {}.",
            mixed_state(game, centre)
        ));
    }
    answer
}

fn mixed_state(game: &RoleGame, found: &MixedPoint) -> String {
    let rounded = |names: &[String], x: &[f64]| {
        let part = |(name, &share): (&String, &f64)| match share {
            1.0 => prose::name(name),
            _ => format!("~{} {}", prose::significant(share, 4), prose::name(name)),
        };
        prose::joined(names.iter().zip(x).filter(|pair| *pair.1 > 0.0).map(part), " + ")
    };
    found.exact.as_ref().map_or_else(|| state(game, &found.point.x, rounded), |x| state(game, x, prose::mix))
}

fn equations(found: &Roles) -> Section {
    let mut section = Section::new("The replicator equations");
    let Some(equations) = found.letters.as_ref().and_then(|letters| letters.equations.as_ref()) else {
        return section;
    };
    let (game, shown) = (&found.game, &equations[..equations.len().min(MOST_GAINS_SHOWN)]);
    let meaning = |Equation { strategy, letter, .. }: &Equation| {
        let (role, choice) = game.outcomes.owner(*strategy);
        format!(
            "{letter} is the frequency of {} in the role {}",
            prose::name(&game.strategies[role][choice]),
            prose::name(&game.roles[role])
        )
    };
    if !shown.is_empty() {
        section.text(format!(
            "Each role is a population of its own, in which a strategy spreads while it earns more than that population's mean. Here {}. The last strategy of each role has the frequency that is left.",
            prose::listed(shown.iter().map(meaning), "and")
        ));
        let rows = shown
            .iter()
            .map(|equation| vec![format!("d{}/dt", equation.letter), up_to(LONGEST_FORMULA, &equation.rate)]);
        section.blocks.push(Block::Formulas(
            std::iter::once(prose::strings(["", "rate of change"])).chain(rows).collect(),
        ));
        section.more(equations.len(), shown.len());
    }
    section
}

fn corners(found: &Roles, notation: Notation) -> Section {
    let mut section = Section::new("Corners");
    let (game, Some(corners)) = (&found.game, &found.corners) else { return section };
    section.text("A corner is a state in which each role plays a single strategy. Only a corner can be an ESS, and it is one if every role would lose by switching (Selten's theorem). Such a corner is stable: after any small push, the populations return to it.");
    let mut headings = found.gain_headings();
    headings.truncate(if headings.len() > MOST_GAINS_SHOWN { 0 } else { usize::MAX });
    if !headings.is_empty() {
        section.text(format!(
            "Each number is what that role would gain by switching{}. It is also an eigenvalue: the rate at which a rare mutant that switches grows, or dies out if it is negative.",
            if headings.len() > game.roles.len() { " to one of its other strategies, in their order" } else { "" }
        ));
    }
    let shown = found.shown_corners(MOST_ROWS);
    let row = |&k: &usize| {
        let verdict = match corners[k].stability {
            Stability::Stable => "stable (ESS)",
            other => other.name(),
        };
        let gains = found.gains_in_numbers(k, notation).into_iter().take(headings.len());
        [outcome(game, k)].into_iter().chain(gains).chain([verdict.to_owned()]).collect()
    };
    let header = [&[order(game)], &headings[..], &["stability".to_owned()]].concat();
    section.table(header, shown.iter().map(row), shown.len(), MOST_ROWS);
    if shown.iter().take(MOST_ROWS).any(|&k| corners[k].is_nash() && !corners[k].is_strict()) {
        section.text("Where the best gain is 0, a mutant ties, so the corner is a Nash equilibrium but not an ESS. It is neutral if the populations stay near it, unstable if tied mutants of two roles help each other to spread, and undecided if egtlab's tests could not tell.");
    }
    section
}

fn corners_in_letters(found: &Roles) -> Section {
    let (mut section, game) = (Section::new("Corners for other parameter values"), &found.game);
    let (headings, shown) = (found.gain_headings(), found.shown_corners(MOST_ROWS));
    let shown = &shown[..shown.len().min(MOST_ROWS)];
    let row = |&k: &usize| {
        Some(
            [outcome(game, k)]
                .into_iter()
                .chain(found.gains_in_letters(k)?.iter().map(|gain| up_to(LONGEST_FORMULA, gain)))
                .collect(),
        )
    };
    let rows: Vec<Vec<String>> = shown.iter().filter_map(row).collect();
    if !rows.is_empty() && (1..=MOST_GAINS_SHOWN).contains(&headings.len()) {
        section.text("These are the same gains in terms of the parameters. A corner is stable if all its gains are negative.");
        section.blocks.push(Block::Formulas([vec![[vec![String::new()], headings].concat()], rows].concat()));
    }
    if let Some(letters) = found.letters.as_ref().filter(|letters| letters.conditions.is_some()) {
        letters.assumptions.tell(&mut section);
    }
    let mut never = Vec::new();
    for &k in shown {
        match found.stable_if(k) {
            Some(Some(StableIf { all, .. })) if all.is_empty() => {
                section.text(format!("{} is always stable.", outcome(game, k)))
            }
            Some(Some(StableIf { all, may_be_impossible })) => section.text(format!(
                "{} is stable if {}{}.",
                outcome(game, k),
                up_to(LONGEST_FORMULA, &comparisons(all)),
                if *may_be_impossible { ", which may be impossible" } else { "" }
            )),
            Some(None) => never.push(outcome(game, k)),
            None => {}
        }
    }
    if !never.is_empty() {
        let verb = if never.len() == 1 { "is" } else { "are" };
        section.text(format!("{} {verb} never stable.", prose::listed(never, "and")));
    }
    if let Some(note) = found.letters.as_ref().and_then(|letters| letters.note.as_ref()) {
        section.text(format!("Not every formula could be derived, because {note}. The numbers in this report do not depend on the formulas."));
    }
    section
}

fn rest_points(found: &Roles, MixedPoints { points, has_all_faces, is_searched }: &MixedPoints) -> Section {
    let (mut section, game) = (Section::new("Other rest points"), &found.game);
    if points.is_empty() {
        section.text(format!(
            "No rest point {} at which a role mixes its strategies.",
            if *has_all_faces && !is_searched { "exists" } else { "was found" }
        ));
    } else {
        define(&mut section, points.iter().map(|found| stability(&found.point)));
        let row = |found: &MixedPoint| {
            let set = if found.point.is_isolated == Some(false) { " [continuum]" } else { "" };
            vec![mixed_state(game, found) + set, stability(&found.point).name().to_owned()]
        };
        section.table(
            prose::strings(["rest point", "stability"]),
            points.iter().map(row),
            points.len(),
            MOST_ROWS,
        );
        section.text("When each role is a population of its own, a rest point at which some role mixes is never stable.");
    }
    let in_letters =
        found.letters.iter().flat_map(|letters| letters.points.iter().zip(points)).take(MOST_ROWS);
    for (formulas, point) in in_letters.filter_map(|(formulas, point)| Some((formulas.as_ref()?, point))) {
        let part = |(block, used): (&Range<usize>, &Vec<usize>)| {
            // The last strategy of a mix has what is left.
            let shown: Vec<usize> =
                used[..used.len().max(2) - 1].iter().map(|choice| block.start + choice).collect();
            shown.into_iter().map(|i| {
                format!("{} = {}", prose::name(&game.labels[i]), up_to(LONGEST_FORMULA, &formulas[i]))
            })
        };
        if has_letters(formulas) {
            let shares =
                prose::listed(game.outcomes.populations.iter().zip(&point.face).flat_map(part), "and");
            section.text(format!("In terms of the parameters, there is a rest point at {shares}, wherever those shares lie between 0 and 1."));
        }
    }
    if points.iter().any(|found| found.point.is_isolated == Some(false)) {
        section.text("A continuum is a whole line or region of rest points. It is listed by one point, and stability may vary along it.");
    }
    if *is_searched {
        section.text("Rest points at which three or more roles mix were searched for numerically, so some may be missing. The others are exact.");
    }
    if !has_all_faces {
        section.text("The roles can choose their strategies in so many ways that only rest points with every strategy were sought. Naming `rest_points` in `compute` raises that limit from 1,000 ways to 100,000.");
    }
    section
}
