//! Open cards: a line of best play, and the part that luck has in it.

use super::labels::SEATS;
use super::solve::OpenSolution;
use crate::engines::coup::open::{Draw, Turn};
use crate::math::rational::ratio;
use crate::math::{Q, Real};
use crate::named::Named;
use crate::report::{Section, prose};

/// The first player's chance before the turn at this place in the line.
pub fn first_wins(index: usize, turn: &Turn) -> Q {
    if index.is_multiple_of(2) { turn.chance.clone() } else { Q::ONE - &turn.chance }
}

fn percent(chance: &Q) -> String {
    let rounding = if (chance * Q::from(100)).is_int() { "" } else { "~" };
    format!("{rounding}{}%", prose::significant(100.0 * chance.float(), 3))
}

pub fn section(OpenSolution { matchup: [first, second], line, .. }: &OpenSolution) -> Section {
    let row = |(index, turn): (usize, &Turn)| {
        let result = match turn.likeliest() {
            Some(draw) => format!(", keeping the {}", draw.kept.name()),
            None if turn.is_blocked => ", which is blocked".to_owned(),
            None => String::new(),
        };
        vec![
            (index + 1).to_string(),
            format!("{} ({})", SEATS[index % 2], turn.position.cards[0].name()),
            turn.position.coins[0].to_string(),
            percent(&first_wins(index, turn)),
            format!("{}{result}", turn.action.name()),
        ]
    };
    let mut section = Section::new(format!("Best play: {} against {}", first.name(), second.name()));
    let header = prose::strings(["turn", "player (card)", "coins", "first wins", "move"]);
    section.table(header, line.iter().enumerate().map(row), line.len(), line.len());
    section.text("The coins and the first player's chance of winning are those before the move.");
    if line.iter().any(|turn| !turn.draws.is_empty()) {
        section.text("An exchange draws new cards at random. The table follows its likeliest result, which need not be a good one.");
    }
    for sentences in line.iter().enumerate().filter_map(luck).chain(upset(line)) {
        section.text(sentences);
    }
    section
}

/// The result that the line follows, if the draw changes the mover's chance.
fn decisive_draw(turn: &Turn) -> Option<&Draw> {
    turn.likeliest().filter(|draw| draw.wins != turn.chance)
}

/// What was at stake in an exchange.
fn luck((index, turn): (usize, &Turn)) -> Option<String> {
    let drawn = decisive_draw(turn)?;
    let hoped_for = || turn.draws.iter().filter(|draw| draw.wins > turn.chance && !draw.chance.is_zero());
    let chance = hoped_for().fold(Q::ZERO, |sum, draw| sum + &draw.chance);
    let (result, change) = if drawn.wins < turn.chance { ("does not", "falls") } else { ("does", "rises") };
    Some(format!(
        "In turn {}, the {} player hopes to draw {}, which happens with chance {}. Here it {result}, so that player's chance of winning {change} from {} to {}.",
        index + 1,
        SEATS[index % 2],
        prose::listed(hoped_for().map(|draw| format!("the {}", draw.kept.name())), "or"),
        prose::exact(&chance),
        percent(&turn.chance),
        percent(&drawn.wins),
    ))
}

/// Why the favourite loses, if that is how the line ends.
fn upset(line: &[Turn]) -> Option<String> {
    let (start, end) = (first_wins(0, line.first()?), first_wins(line.len() - 1, line.last()?));
    let (favourite, chance) = match start.cmp(&ratio(1, 2)) {
        std::cmp::Ordering::Greater if end.is_zero() => (SEATS[0], start),
        std::cmp::Ordering::Less if end.is_one() => (SEATS[1], Q::ONE - start),
        _ => return None,
    };
    Some(format!(
        "So the {favourite} player, who began as the favourite with {}, loses this game without making a mistake. With best play, only the luck of a draw can change a player's chance. Once that chance is 0%, no move can save the game.",
        percent(&chance)
    ))
}
