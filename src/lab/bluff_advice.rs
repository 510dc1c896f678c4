//! What to do with each card after a history of Coup's bluffing game.

use crate::coup::bluff::{Bluff, Move, State};
use crate::coup::hidden::{ByType, HiddenGame, Next, Solver, Visit, joint, margin};
use crate::coup::rules::{CARDS, Card, card_names};
use crate::math::float::largest;
use crate::report::{Section, Value, record};

/// After a history rarer than this, the bounds say little about the advice.
const RARE_HISTORY: f64 = 0.005;
pub const SEATS: [&str; 2] = ["first", "second"];

pub fn percent(chance: f64) -> String {
    if chance.is_nan() { "-".to_owned() } else { format!("{:.1}%", 100.0 * chance) }
}

pub fn with_cards(corner: &str) -> Vec<String> {
    std::iter::once(corner).chain(Card::NAMES).map(String::from).collect()
}

/// Among equally good moves, a true claim comes first and a bluff last.
fn best_reply(card: Card, choices: &[Move], worths: &[ByType]) -> usize {
    let worth = |index: usize| worths[index][card as usize];
    let most = largest((0..choices.len()).map(worth));
    let best = (0..choices.len()).filter(|&index| worth(index) >= most - 1e-9 * most.abs());
    best.min_by_key(|&index| choices[index].claim().map_or(1, |claim| if claim == card { 0 } else { 2 }))
        .unwrap_or(0)
}

pub struct Advice {
    history: Vec<String>,
    player: usize,
    chance: f64,
    /// The chance of each card of the other player, to someone who sees only the moves.
    belief: ByType,
    /// Each move, with its chance for each card; not a number for a card that cannot be dealt.
    moves: Vec<(Move, ByType)>,
    /// The cards that hardly ever play this way, and whose advice is a best reply to the other's strategy.
    strays: Vec<usize>,
}

impl Advice {
    /// `None` if the history ends the game.
    pub fn after(game: &Bluff, solver: &Solver<Bluff>, history: &[usize]) -> Option<Self> {
        let (mut visit, mut names): (Visit<State>, _) = (solver.opening(), Vec::new());
        for &index in history {
            names.push(game.choices(&visit.state)[index].name());
            let Next::Play(next) = solver.moves(&visit).swap_remove(index).1 else { return None };
            visit = next;
        }
        let player = game.player(&visit.state);
        let held = margin(&joint(&game.deal(), &visit.reach), 1 - player);
        let chance: f64 = held.iter().sum();
        let is_dealt = |card: &usize| game.table.copies[*card] > 0;
        let dealt = |chances: ByType| {
            std::array::from_fn(|card| if is_dealt(&card) { chances[card] } else { f64::NAN })
        };
        let other_comes =
            (0..CARDS).filter(is_dealt).any(|card| visit.reach[1 - player][card] >= RARE_HISTORY);
        let strays: Vec<usize> = (0..CARDS)
            .filter(is_dealt)
            .filter(|&card| other_comes && visit.reach[player][card] < RARE_HISTORY)
            .collect();
        let (choices, mut strategy) = (game.choices(&visit.state), solver.strategy(&visit));
        if !strays.is_empty() {
            let worths = solver.worth_of_moves(&visit);
            let best = Card::ALL.map(|card| best_reply(card, &choices, &worths));
            for (choice, chances) in strategy.iter_mut().enumerate() {
                strays.iter().for_each(|&card| chances[card] = f64::from(choice == best[card]));
            }
        }
        let moves = choices.into_iter().zip(strategy.into_iter().map(dealt)).collect();
        Some(Self { history: names, player, chance, belief: held.map(|share| share / chance), moves, strays })
    }

    pub fn value(&self) -> Value {
        record! {
            "history" => Value::list(&self.history),
            "player" => SEATS[self.player],
            "chance" => self.chance,
            "belief" => Value::vector(&card_names(), self.belief),
            "best_reply_cards" => Value::set(self.strays.iter().map(|&card| Card::NAMES[card])),
            "moves" => Value::Record(self.moves.iter().map(|(choice, chances)| (choice.name().into(), Value::vector(&card_names(), chances))).collect()),
        }
    }

    pub fn section(&self) -> Section {
        let when = if self.history.is_empty() {
            "How to open".to_owned()
        } else {
            format!("After {} ({} of games)", self.history.join(", "), percent(self.chance))
        };
        let mut section = Section::new(format!("{when}: the {} player's move, by card", SEATS[self.player]));
        let row = |(choice, chances): &(Move, ByType)| {
            std::iter::once(choice.name()).chain(chances.map(percent)).collect()
        };
        section.table(with_cards(""), self.moves.iter().map(row), self.moves.len(), self.moves.len());
        if !self.strays.is_empty() {
            let cards = self.strays.iter().map(|&card| Card::NAMES[card]).collect::<Vec<_>>().join(", ");
            section.text(format!("The equilibrium does not play this way with: {cards}. Their advice is a best reply to the other's strategy."));
        }
        if self.chance < RARE_HISTORY {
            section.text(
                "The equilibrium hardly ever gets here, so this advice is only good enough to deter it.",
            );
        }
        section
    }
}
