//! Open cards: the table of chances, each card's score, and a line of play.

use super::labels::card_header;
use super::line;
use super::solve::OpenSolution;
use crate::engines::coup::open::Turn;
use crate::engines::coup::rules::{CARDS, Card};
use crate::math::{Q, Real};
use crate::named::Named;
use crate::report::notation::{Notation, exact_decimal};
use crate::report::{Section, Value, prose, record};

pub fn values(solution: &OpenSolution) -> Value {
    let matchups = solution.matchups.deals().map(|([first, second], chance)| {
        record! { "first" => first.name(), "second" => second.name(), "first_wins" => chance }
    });
    let scores = solution.scores.iter().map(|(card, score)| (card.name().into(), score.as_ref().into()));
    record! {
        "matchups" => Value::set(matchups),
        "scores" => Value::Record(scores.collect()),
        "matchup" => Value::list(solution.matchup.map(Card::name)),
        "line" => Value::list(solution.line.iter().enumerate().map(turn_values)),
    }
}

fn turn_values((index, turn): (usize, &Turn)) -> Value {
    record! {
        "card" => turn.position.cards[0].name(),
        "coins" => turn.position.coins[0],
        "action" => turn.action.name(),
        "is_blocked" => turn.is_blocked,
        "kept" => turn.likeliest().map(|draw| draw.kept.name()),
        "first_wins" => &line::first_wins(index, turn),
    }
}

pub fn text(solution: &OpenSolution) -> Vec<Section> {
    vec![answer(solution), matchups_section(solution), line::section(solution)]
}

fn answer(OpenSolution { scores, matchups, matchup: [first, second], .. }: &OpenSolution) -> Section {
    let mut answer = Section::answer();
    let held = || scores.iter().filter_map(|(card, score)| Some((card, score.as_ref()?)));
    let scoring = |extreme: Option<&Q>| {
        prose::listed(
            held().filter(|found| Some(found.1) == extreme).map(|found| format!("the {}", found.0.name())),
            "or",
        )
    };
    let (best, worst) = (held().map(|found| found.1).max(), held().map(|found| found.1).min());
    if best != worst {
        answer.text(format!(
            "When both players see each other's card, the strongest card is {}, and the weakest is {}.",
            scoring(best),
            scoring(worst)
        ));
    }
    if let Some(chance) = matchups.first_wins(*first, *second) {
        let result = match chance {
            _ if chance.is_one() => "always wins".to_owned(),
            _ if chance.is_zero() => "always loses".to_owned(),
            _ => format!("wins with chance {}", Notation::Fractions.with_size(chance)),
        };
        answer.text(format!(
            "With best play, the {} who moves first against the {} {result}.",
            first.name(),
            second.name()
        ));
    }
    answer
}

fn matchups_section(solution: &OpenSolution) -> Section {
    // A column is easier to scan without fractions of different denominators.
    let chance = |chance: &Q| {
        exact_decimal(chance, 3).unwrap_or_else(|| format!("~{}", prose::significant(chance.float(), 3)))
    };
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    let row = |(card, score): &(Card, Option<Q>)| {
        let mut row = vec![card.name().to_owned()];
        row.extend(Card::ALL.map(|other| or_dash(solution.matchups.first_wins(*card, other).map(chance))));
        row.push(or_dash(score.as_ref().map(|score| prose::significant(score.float(), 4))));
        row
    };
    let mut section = Section::new("Each card against each").illustrated_by(&["matchups"]);
    section.text("Each player has one card left, which both can see. A cell is the chance that the row's card wins with best play, when it moves first against the column's card.");
    let header = [card_header(""), prose::strings(["score"])].concat();
    section.table(header, solution.scores.iter().map(row), CARDS, CARDS);
    section.text(
        "For a card's score, its chances when moving first and when moving second are averaged, and then added up over all the cards that it can meet.",
    );
    section
}
