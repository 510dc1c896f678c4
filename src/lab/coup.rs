//! `[coup]` with open cards: the table of chances, each card's score, and a line of play.

use super::bench::Bench;
use super::bluff;
use super::bluff_advice::{SEATS, with_cards};
use crate::coup::open::{Position, Solved, Turn, by_attractor};
use crate::coup::rules::{CARDS, COPIES, Card, Table, card_names};
use crate::error::Result;
use crate::math::{Matrix, Q, Real};
use crate::report::chart::{Axis, Chart, Ink, Layer, Raster, Scale, Side};
use crate::report::{Value, prose, record};
use crate::scenario::coup::CoupRequest;

pub fn run(bench: &mut Bench, request: &CoupRequest, out: &mut Value) -> Result<()> {
    let table = match request {
        CoupRequest::Open { table, .. } => table,
        CoupRequest::Bluff(request) => &request.game.table,
    };
    let dead = Card::ALL
        .iter()
        .flat_map(|&card| std::iter::repeat_n(card.name(), (COPIES - table.copies[card as usize]) as usize));
    out.merge(record! {
        "bluffing" => matches!(request, CoupRequest::Bluff(_)),
        "exchange" => table.allows_exchange,
        "dead" => Value::set(dead),
        "coins" => Value::vector(&SEATS.map(String::from).into(), table.coins),
    });
    match request {
        CoupRequest::Open { table, matchup } => open(bench, table, *matchup, out),
        CoupRequest::Bluff(request) => bluff::run(bench, request, out),
    }
}

fn open(bench: &mut Bench, table: &Table, matchup: Option<[Card; 2]>, out: &mut Value) -> Result<()> {
    let solved = Solved::new(table, bench.control)?;
    let chances = Matrix::from_fn(CARDS, CARDS, |i, j| [Card::ALL[i], Card::ALL[j]]).try_map(|&cards| {
        let position = Position { cards, coins: table.coins };
        match table.deals(cards[0], cards[1]) {
            0 => Ok(None),
            _ if table.allows_exchange && cards.contains(&Card::Ambassador) => {
                Ok(Some(solved.chance(position).clone()))
            }
            _ => by_attractor(table, position, &bench.control.quiet()).map(Some),
        }
    })?;
    let possible = || {
        (0..CARDS * CARDS)
            .filter_map(|cell| Some((cell / CARDS, cell % CARDS, chances.entries()[cell].as_ref()?)))
    };
    let score = |i: usize| {
        let against = (0..CARDS).filter_map(|j| {
            Some((chances[(i, j)].as_ref()? + Q::ONE - chances[(j, i)].as_ref()?) / Q::from(2))
        });
        against.reduce(|sum, chance| sum + chance)
    };
    let cards = matchup
        .or_else(|| possible().min_by_key(|(i, j, _)| i == j).map(|(i, j, _)| [Card::ALL[i], Card::ALL[j]]))
        .unwrap_or([Card::Duke; 2]);
    let line = solved.line(Position { cards, coins: table.coins });
    let turn = |turn: &Turn| {
        record! { "card" => turn.position.cards[0].name(), "coins" => turn.position.coins[0], "action" => turn.action.name(), "is_blocked" => turn.is_blocked, "kept" => turn.kept.as_ref().map(|kept| kept.0.name()) }
    };
    out.merge(record! {
        "matchups" => Value::set(possible().map(|(i, j, chance)| record! { "first" => Card::NAMES[i], "second" => Card::NAMES[j], "first_wins" => chance })),
        "scores" => Value::Record((0..CARDS).map(|i| (Card::NAMES[i].into(), score(i).into())).collect()),
        "matchup" => Value::list(cards.map(Card::name)),
        "line" => Value::list(line.iter().map(turn)),
    });
    bench.tell("Coup with open cards: the chance that the first player (row) wins", |section| {
        let shown = |value: Option<&Q>, write: fn(&Q) -> String| value.map_or("-".to_owned(), write);
        let row = |i: usize| {
            let cells = chances.row(i).iter().map(|chance| shown(chance.as_ref(), prose::exact));
            [Card::NAMES[i].to_owned()].into_iter().chain(cells).chain([shown(score(i).as_ref(), |score| prose::significant(score.float(), 4))]).collect()
        };
        section.table([with_cards(""), prose::strings(["score"])].concat(), (0..CARDS).map(row), CARDS, CARDS);
        section.text("A card's score is its chance of winning, both seats averaged, summed over its possible opponents.");
    });
    bench.tell(&format!("Best play: {} against {}", cards[0].name(), cards[1].name()), |section| {
        let row = |(number, turn): (usize, &Turn)| {
            let result = match &turn.kept {
                Some((card, chance)) => {
                    format!(", keeping the {} (chance {})", card.name(), prose::exact(chance))
                }
                None => if turn.is_blocked { ", blocked" } else { "" }.to_owned(),
            };
            let who = format!("{} ({})", SEATS[number % 2], turn.position.cards[0].name());
            vec![who, turn.position.coins[0].to_string(), format!("{}{result}", turn.action.name())]
        };
        section.table(
            prose::strings(["player", "coins", "move"]),
            line.iter().enumerate().map(row),
            line.len(),
            line.len(),
        );
    });
    bench.draw(|document| heat_map(&document.title, &chances));
    Ok(())
}

fn heat_map(title: &str, chances: &Matrix<Option<Q>>) -> Chart {
    let axis = |label: &str, names: Vec<String>| Axis { scale: Scale::Names(names), ..Axis::new(label) };
    let upward = card_names().iter().rev().cloned().collect();
    let mut chart = Chart::new(
        "matchups",
        title,
        axis("second player", card_names().to_vec()),
        axis("first player", upward),
    );
    let chance = |cell: usize| chances[(CARDS - 1 - cell / CARDS, cell % CARDS)].as_ref().map(Q::float);
    let inks = (0..CARDS * CARDS).map(|cell| chance(cell).map_or(Ink::White, Ink::Shade)).collect();
    chart.layers.push(Layer::Raster(Raster {
        columns: CARDS,
        cells: (0..(CARDS * CARDS) as u8).collect(),
        inks,
        corners: [(-0.5, -0.5), (4.5, 4.5)],
    }));
    for cell in 0..CARDS * CARDS {
        chart.label(
            ((cell % CARDS) as f64, (cell / CARDS) as f64),
            chance(cell).map_or("-".to_owned(), |chance| prose::significant(chance, 3)),
            Side::Centre,
        );
    }
    Chart { colour_bar: Some(Axis::new("chance that the first player wins").over(0.0, 1.0)), ..chart }
}
