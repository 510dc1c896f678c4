//! `[coup]`: the table, and what to tell of it.

use super::field::Field;
use super::schema::{Key, NAMES, NUMBERS, Shape, key};
use crate::coup::bluff::Bluff;
use crate::coup::hidden::{HiddenGame, Next};
use crate::coup::rules::{CARDS, COPIES, Card, MOST_COINS, Table};
use crate::error::Result;

pub const KEYS: &[Key] = &[
    key("bluffing", Shape::Flag, "whether the cards are hidden; false by default"),
    key("exchange", Shape::Flag, "whether an ambassador may exchange; by default, only with open cards"),
    key("dead", Shape::List(&Shape::Choice(&Card::NAMES)), "the cards that lie face up"),
    key("coins", NUMBERS, "of the first and the second player; [0, 0] by default"),
    key(
        "matchup",
        Shape::List(&Shape::Choice(&Card::NAMES)),
        "with open cards, the two whose best line of play is shown",
    ),
    key("turns", Shape::Number, "with bluffing, a cap on the turns of both players together"),
    key("gap", Shape::Number, "with bluffing, how close the bounds must come; 0.01 by default"),
    key("memory", Shape::Number, "with bluffing, the MiB that the tree may take; 800 by default"),
    key("histories", Shape::List(&NAMES), "with bluffing, lists of moves after which to give advice"),
];

pub struct BluffRequest {
    pub game: Bluff,
    pub gap: f64,
    pub memory: usize,
    /// The place of each move among the choices at its time.
    pub histories: Vec<Vec<usize>>,
}

pub enum CoupRequest {
    Open { table: Table, matchup: Option<[Card; 2]> },
    Bluff(BluffRequest),
}

fn card(field: Field) -> Result<Card> {
    Ok(Card::ALL[field.choice("card", &Card::NAMES)?])
}

pub fn read(field: Field) -> Result<CoupRequest> {
    let mut copies = [COPIES; CARDS];
    for dead in field.optional("dead", |list| list.each(Ok))?.unwrap_or_default() {
        let card = card(dead)?;
        let too_many =
            || dead.error(format!("this is a fourth {}", card.name()), "the deck has three of each card");
        copies[card as usize] = copies[card as usize].checked_sub(1).ok_or_else(too_many)?;
        if copies.iter().sum::<u32>() < 2 {
            return Err(dead.error("too many cards are dead to deal two", "list at most 13"));
        }
    }
    let coins = field
        .optional("coins", |list| list.exactly(2, "player", |coins| coins.count(0..=MOST_COINS.into())))?
        .unwrap_or(vec![0, 0]);
    let is_bluffing = field.optional("bluffing", Field::flag)?.unwrap_or(false);
    let table = Table {
        copies,
        coins: [coins[0] as u8, coins[1] as u8],
        allows_exchange: field.optional("exchange", Field::flag)?.unwrap_or(!is_bluffing),
    };
    if !is_bluffing {
        field.forbid(&["turns", "gap", "memory", "histories"], "is for `bluffing = true`")?;
        let matchup = field.optional("matchup", |list| match list.exactly(2, "player", card)?[..] {
            [first, second] if table.deals(first, second) > 0 => Ok([first, second]),
            _ => Err(list.error("the dead cards rule this matchup out", "choose cards that are still live")),
        })?;
        return Ok(CoupRequest::Open { table, matchup });
    }
    field.forbid(&["matchup"], "is for open cards")?;
    if let Some(exchange) = field.get("exchange").filter(|_| table.allows_exchange) {
        return Err(exchange.error(
            "the bluffing game leaves out the ambassador's exchange",
            "set `exchange = false`, or `bluffing = false`",
        ));
    }
    let game =
        Bluff { table, turns: field.optional("turns", |turns| Ok(turns.count(1..=1_000_000)? as u32))? };
    Ok(CoupRequest::Bluff(BluffRequest {
        gap: field.optional("gap", |gap| gap.float(1e-6..=1.0))?.unwrap_or(0.01),
        memory: field.optional("memory", |memory| memory.size(1..=1 << 20))?.unwrap_or(800),
        histories: field
            .optional("histories", |list| list.each(|history| play_out(&game, history)))?
            .unwrap_or_default(),
        game,
    }))
}

fn play_out(game: &Bluff, history: Field) -> Result<Vec<usize>> {
    let mut state = game.start();
    history.each(|word| {
        let names: Vec<String> = game.choices(&state).into_iter().map(|choice| choice.name()).collect();
        let index = word.choice("move at this point", &names)?;
        match game.moves(&state).swap_remove(index) {
            Next::Play(next) => state = next,
            Next::End(_) => {
                return Err(word.error(
                    "this move ends the game, so there is no advice to give",
                    "end the history before it",
                ));
            }
        }
        Ok(index)
    })
}
