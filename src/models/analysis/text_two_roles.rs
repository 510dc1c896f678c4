//! Nash equilibria, Pareto optima and dominance in sentences.

use super::framing::{Framing, Subject};
use super::input::{Input, Part};
use super::output::{Dominance, TwoRoles};
use super::text_zero_sum::{self, cell_text, chosen_text};
use crate::engines::analysis::dominance::Dominated;
use crate::engines::analysis::nash::{Equilibrium, maximal_sets};
use crate::game::{Game, Names};
use crate::math::Q;
use crate::math::rational::support;
use crate::report::notation::Notation;
use crate::report::prose::{self, mix};
use crate::report::{Prominence, Section};

const MOST_SHOWN: usize = 10;
/// The answer only counts any more equilibria than these.
const MOST_IN_ANSWER: usize = 3;
const NASH: &str = "neither player can earn more by changing strategy alone";

pub fn sections(found: &TwoRoles, input: &Input, framing: &Framing) -> Vec<Section> {
    let roles = if let Game::Roles(game) = input.game() { &game.roles[..] } else { &[] };
    let is_subject = !found.is_symmetric && roles.is_empty() || framing.subject == Subject::TwoPopulations;
    let is_asked = is_subject || input.asks_for(Part::is_of_two_roles);
    let mut section =
        Section::new(if found.is_symmetric { "Two players in different roles" } else { "Equilibria" });
    if is_subject {
        section.figures = framing.portraits(&["square"]);
    }
    if let [rows, columns] = roles
        && (found.nash.is_some() || found.pareto.is_some() || found.dominance.is_some())
    {
        let [rows, columns] = [rows, columns].map(|role| prose::name(role));
        section.text(format!(
            "Here the row player has the role {rows}, and the column player has the role {columns}."
        ));
    }
    tell_nash(&mut section, found, framing.payoffs);
    tell_pareto(&mut section, found);
    if let Some(dominance) = &found.dominance {
        tell_dominance(&mut section, found, dominance);
    }
    let zero_sum =
        found.zero_sum.as_ref().map(|solved| text_zero_sum::section(&found.game, solved, framing.payoffs));
    let mut sections: Vec<Section> = zero_sum.into_iter().chain([section]).collect();
    if !is_asked {
        sections.iter_mut().for_each(|section| section.prominence = Prominence::Detail);
    } else if framing.subject != Subject::FinitePopulation {
        sections.push(answer(found, framing.payoffs));
    }
    sections
}

fn answer(found: &TwoRoles, notation: Notation) -> Section {
    let (mut answer, game) = (Section::answer(), &found.game);
    if let Some(solved) = &found.zero_sum {
        answer.text(text_zero_sum::answer(game, solved, notation));
        return answer;
    }
    let Some(nash) = &found.nash else { return answer };
    let opening =
        if found.is_symmetric { "Between two players in different roles, the game" } else { "The game" };
    if components(nash) < nash.len() {
        answer.text(format!("{opening} has infinitely many Nash equilibria: pairs of strategies at which {NASH}. They are described below."));
        return answer;
    }
    let count = prose::count(nash.len(), "Nash equilibrium", "Nash equilibria");
    if nash.len() > MOST_IN_ANSWER {
        answer.text(format!("{opening} has {count}, at which {NASH}. They are listed below."));
        return answer;
    }
    answer.text(format!("{opening} has {count}, at which {NASH}:"));
    for pair in nash {
        let (row, column) = (mix(&game.rows, &pair.row), mix(&game.columns, &pair.column));
        answer.text(format!("  The row player plays {row}, and the column player plays {column}."));
    }
    answer
}

fn components(nash: &[Equilibrium]) -> usize {
    nash.iter().map(|found| found.component).max().unwrap_or(0)
}

fn tell_nash(section: &mut Section, found: &TwoRoles, notation: Notation) {
    let (Some(nash), game) = (&found.nash, &found.game) else { return };
    if found.is_symmetric {
        section.text("If the players can tell their roles apart, as owner and intruder can, each role may have its own strategy. One player then chooses a row, and the other a column.");
    }
    section.text(format!("A Nash equilibrium is a pair of strategies at which {NASH}."));
    let members = |number: usize| nash.iter().filter(|found| found.component == number).collect::<Vec<_>>();
    let (single, sets): (Vec<_>, Vec<_>) =
        (1..=components(nash).min(MOST_SHOWN)).map(members).partition(|members| members.len() == 1);
    let row = |pair: &Equilibrium| {
        let [row_payoff, column_payoff] = pair.payoffs(game).map(|payoff| notation.show(&payoff));
        vec![mix(&game.rows, &pair.row), mix(&game.columns, &pair.column), row_payoff, column_payoff]
    };
    if !single.is_empty() {
        let header = prose::strings(["row plays", "column plays", "row earns", "column earns"]);
        section.table(header, single.iter().map(|members| row(members[0])), single.len(), MOST_SHOWN);
    }
    let hull = |names: &Names, corners: &[Vec<Q>]| match corners {
        [only] => mix(names, only),
        _ => format!("any blend of {}", prose::listed(corners.iter().map(|x| bracketed(names, x)), "and")),
    };
    for members in &sets {
        section.text(format!("There is a connected set of equilibria, with {} corners.", members.len()));
        for (rows, columns) in maximal_sets(members, MOST_SHOWN).unwrap_or_default() {
            section.text(format!(
                "  The row plays {}, and the column plays {}.",
                hull(&game.rows, &rows),
                hull(&game.columns, &columns)
            ));
        }
    }
    section.more(components(nash), MOST_SHOWN);
}

fn bracketed(names: &[String], x: &[Q]) -> String {
    if support(x).len() > 1 { format!("({})", mix(names, x)) } else { mix(names, x) }
}

fn tell_pareto(section: &mut Section, found: &TwoRoles) {
    let (Some(pareto), game) = (&found.pareto, &found.game) else { return };
    let definition =
        "An outcome is Pareto optimal if no other cell pays one player more without paying the other less.";
    if pareto.len() == game.payoffs.entries().len() {
        return section.text(format!("{definition} Here every outcome is."));
    }
    let cells = prose::listed(pareto.iter().map(|&cell| cell_text(game, cell)), "and");
    section.text(format!("{definition} With the row's strategy first, that holds for {cells}."));
    let pure_cell = |pair: &Equilibrium| match (&support(&pair.row)[..], &support(&pair.column)[..]) {
        (&[i], &[j]) => Some((i, j)),
        _ => None,
    };
    let wasteful = found.nash.iter().flatten().filter_map(pure_cell).filter(|cell| !pareto.contains(cell));
    let wasteful = prose::listed(wasteful.map(|cell| cell_text(game, cell)), "or");
    if !wasteful.is_empty() {
        section.text(format!("  It does not hold for the equilibrium {wasteful}."));
    }
}

fn tell_dominance(section: &mut Section, found: &TwoRoles, Dominance { dominated, elimination }: &Dominance) {
    if dominated.iter().all(Vec::is_empty) {
        return;
    }
    section.text("A strategy is strictly dominated if another always earns more, whatever the opponent does. It is weakly dominated if another never earns less, and sometimes more.");
    let names = [&found.game.rows, &found.game.columns];
    let roles: &[&str] = if found.is_symmetric { &[""] } else { &["Row ", "Column "] };
    for ((role, names), all) in roles.iter().zip(names).zip(dominated) {
        for Dominated { strategy, by, is_strict } in all.iter().take(MOST_SHOWN) {
            let (name, how) =
                (prose::name(&names[*strategy]), if *is_strict { "strictly" } else { "weakly" });
            section.text(format!("  {role}{name} is {how} dominated by {}.", mix(names, by)));
        }
        section.more(all.len(), MOST_SHOWN);
    }
    if !elimination.rounds.is_empty() {
        let [rows, columns] =
            [0, 1].map(|player| chosen_text(names[player], &elimination.survivors[player], "and"));
        let rounds = prose::count(elimination.rounds.len(), "round", "rounds");
        section.text(format!(
            "After {rounds} of striking out strictly dominated strategies, the row player is left with {rows}, and the column player with {columns}."
        ));
    }
}
