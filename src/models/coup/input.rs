//! `[coup]`: the table, and what to tell of it.

use crate::engines::coup::bluff::Bluff;
use crate::engines::coup::hidden::{HiddenGame, Next};
use crate::engines::coup::rules::{CARDS, COPIES, Card, MOST_COINS, Table};
use crate::error::Result;
use crate::named::Named;
use crate::scenario::field::Field;
use crate::scenario::schema::{COUNTS, Key, Literal, NAMES, Shape, key};

pub const KEYS: &[Key] = &[
    key("bluffing", Shape::Flag, "whether the cards are hidden").or(Literal::Flag(false)),
    key("exchange", Shape::Flag, "whether an ambassador may exchange; by default, only with open cards"),
    key("exchanges", Shape::Count, "with bluffing and `exchange = true`, the most that each player may make")
        .or(Literal::Integer(1)),
    key("dead", Shape::List(&Shape::Choice(Card::NAMES)), "the cards that lie face up"),
    key("coins", COUNTS, "of the first and the second player").or(Literal::Integers(&[0, 0])),
    key(
        "matchup",
        Shape::List(&Shape::Choice(Card::NAMES)),
        "with open cards, the two whose best line of play is shown",
    ),
    key("turns", Shape::Count, "with bluffing, a cap on the turns of both players together"),
    key("gap", Shape::Number, "with bluffing, how close the bounds must come").or(Literal::Decimal("0.01")),
    key("memory", Shape::Count, "with bluffing, the MiB that the tree may take").or(Literal::Integer(800)),
    key("histories", Shape::List(&NAMES), "with bluffing, lists of moves after which to give advice"),
];

const MOST_EXCHANGES: u64 = 100;

pub enum Input {
    Open { table: Table, matchup: Option<[Card; 2]> },
    Bluff(BluffInput),
}

pub struct BluffInput {
    pub game: Bluff,
    pub gap: f64,
    /// In MiB.
    pub memory: usize,
    /// The place of each move among the choices at its time.
    pub histories: Vec<Vec<usize>>,
}

impl Input {
    pub fn table(&self) -> &Table {
        match self {
            Self::Open { table, .. } => table,
            Self::Bluff(input) => &input.game.table,
        }
    }
}

pub fn read(field: Field) -> Result<Input> {
    let copies = live_copies(field)?;
    let coins = field.setting("coins")?.exactly(2, "player", |coins| coins.count(0..=MOST_COINS.into()))?;
    let coins = [coins[0] as u8, coins[1] as u8];
    let is_bluffing = field.setting("bluffing")?.flag()?;
    let allows_exchange = field.optional("exchange", Field::flag)?.unwrap_or(!is_bluffing);
    let table = Table { copies, coins, allows_exchange };
    if is_bluffing { read_bluff(field, table).map(Input::Bluff) } else { read_open(field, table) }
}

fn live_copies(field: Field) -> Result<[u32; CARDS]> {
    let mut copies = [COPIES; CARDS];
    let Some(list) = field.get("dead") else { return Ok(copies) };
    for dead in list.list()? {
        let card: Card = dead.variant()?;
        let too_many =
            || dead.error(format!("this is a fourth {}", card.name()), "the deck has three of each card");
        copies[card as usize] = copies[card as usize].checked_sub(1).ok_or_else(too_many)?;
        if copies.iter().sum::<u32>() < 2 {
            return Err(dead.error("too many cards are dead to deal two", "list at most 13"));
        }
    }
    Ok(copies)
}

fn read_open(field: Field, table: Table) -> Result<Input> {
    field.forbid(&["exchanges", "turns", "gap", "memory", "histories"], "is for `bluffing = true`")?;
    let matchup = field.optional("matchup", |list| match list.exactly(2, "player", Field::variant)?[..] {
        [first, second] if table.deals(first, second) > 0 => Ok([first, second]),
        _ => Err(list.error("the dead cards rule this matchup out", "choose cards that are still live")),
    })?;
    Ok(Input::Open { table, matchup })
}

fn read_bluff(field: Field, table: Table) -> Result<BluffInput> {
    field.forbid(&["matchup"], "is for open cards")?;
    let exchanges = if table.allows_exchange {
        field.setting("exchanges")?.count(0..=MOST_EXCHANGES)? as u8
    } else {
        field.forbid(&["exchanges"], "needs `exchange = true`")?;
        0
    };
    let turns = field.optional("turns", |turns| Ok(turns.count(1..=1_000_000)? as u32))?;
    let game = Bluff { table, turns, exchanges };
    Ok(BluffInput {
        gap: field.setting("gap")?.float(1e-6..=1.0)?,
        memory: field.setting("memory")?.size(1..=1 << 20)?,
        histories: field
            .optional("histories", |list| list.each(|history| play_out(&game, history)))?
            .unwrap_or_default(),
        game,
    })
}

fn play_out(game: &Bluff, history: Field) -> Result<Vec<usize>> {
    let mut state = game.start();
    history.each(|word| {
        let names: Vec<String> = game.choices(&state).into_iter().map(|choice| choice.name()).collect();
        let index = word.choice("move at this point", &names)?;
        let mut next = game.moves(&state).swap_remove(index);
        // A history is public, so it does not say which card is kept.
        if let Next::Play(draw) = next
            && game.is_draw(&draw)
        {
            next = game.moves(&draw).swap_remove(0);
        }
        match next {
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
