//! Open cards: the table of chances, each card's score, and a line of play.

use super::labels::{SEATS, card_header};
use super::solve::OpenSolution;
use crate::engines::coup::open::Turn;
use crate::engines::coup::rules::{CARDS, Card};
use crate::math::{Q, Real};
use crate::named::Named;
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
        "line" => Value::list(solution.line.iter().map(turn_values)),
    }
}

fn turn_values(turn: &Turn) -> Value {
    record! {
        "card" => turn.position.cards[0].name(),
        "coins" => turn.position.coins[0],
        "action" => turn.action.name(),
        "is_blocked" => turn.is_blocked,
        "kept" => turn.kept.as_ref().map(|(card, _)| card.name()),
    }
}

pub fn text(solution: &OpenSolution) -> Vec<Section> {
    vec![matchups_section(solution), line_section(solution)]
}

fn matchups_section(solution: &OpenSolution) -> Section {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    let row = |(card, score): &(Card, Option<Q>)| {
        let mut row = vec![card.name().to_owned()];
        row.extend(
            Card::ALL.map(|other| or_dash(solution.matchups.first_wins(*card, other).map(prose::exact))),
        );
        row.push(or_dash(score.as_ref().map(|score| prose::significant(score.float(), 4))));
        row
    };
    let mut section = Section::new("Coup with open cards: the chance that the first player (row) wins");
    let header = [card_header(""), prose::strings(["score"])].concat();
    section.table(header, solution.scores.iter().map(row), CARDS, CARDS);
    section.text(
        "A card's score is its chance of winning, both seats averaged, summed over its possible opponents.",
    );
    section
}

fn line_section(OpenSolution { matchup: [first, second], line, .. }: &OpenSolution) -> Section {
    let row = |(turn, seat): (&Turn, &&str)| {
        let result = match &turn.kept {
            Some((card, chance)) => {
                format!(", keeping the {} (chance {})", card.name(), prose::exact(chance))
            }
            None if turn.is_blocked => ", blocked".to_owned(),
            None => String::new(),
        };
        let who = format!("{seat} ({})", turn.position.cards[0].name());
        vec![who, turn.position.coins[0].to_string(), format!("{}{result}", turn.action.name())]
    };
    let mut section = Section::new(format!("Best play: {} against {}", first.name(), second.name()));
    let rows = line.iter().zip(SEATS.iter().cycle()).map(row);
    section.table(prose::strings(["player", "coins", "move"]), rows, line.len(), line.len());
    section
}
