//! `[coup]` with bluffing: the bounds, and what the equilibrium tells a player.

use indexmap::IndexMap;

use super::bench::Bench;
use crate::coup::bluff::{Bluff, Move, State};
use crate::coup::hidden::{Bounds, ByDeal, ByType, HiddenGame, Next, Solver, Visit, joint, margin};
use crate::coup::rules::{Action, CARDS, Card, card_names};
use crate::error::Result;
use crate::math::float::largest;
use crate::report::chart::{Axis, Chart, Ink, Scale, Stroke, Swatch};
use crate::report::{Section, Value, prose, record};
use crate::scenario::coup::BluffRequest;

/// Lines of play rarer than this are left out of the tallies.
const RAREST_LINE: f64 = 1e-12;
/// After a history rarer than this, the bounds say little about the advice.
const RARE_HISTORY: f64 = 0.005;
const SEATS: [&str; 2] = ["first", "second"];

fn percent(chance: f64) -> String {
    if chance.is_nan() { "-".to_owned() } else { format!("{:.1}%", 100.0 * chance) }
}

pub fn run(bench: &mut Bench, request: &BluffRequest, out: &mut Value) -> Result<()> {
    let game = &request.game;
    let mut solver = Solver::new(game);
    let result = solver.solve(request.gap, request.memory << 20, bench.control);
    let Some(&Bounds { iterations, nodes, lower, upper }) = solver.history.last() else { return result };
    let (tally, always_tax) = (Tally::of(game, &solver), game.always_tax());
    let values = [0, 1].map(|seat| {
        let (wins, dealt) = (margin(&tally.first_wins, seat), margin(&game.deal(), seat));
        std::array::from_fn::<_, CARDS, _>(|card| {
            if seat == 0 { wins[card] / dealt[card] } else { 1.0 - wins[card] / dealt[card] }
        })
    });
    let openings = (0..game.choices(&game.start()).len()).map(|index| vec![index]);
    let histories = std::iter::once(Vec::new()).chain(openings).chain(request.histories.iter().cloned());
    let advice: Vec<Advice> = histories
        .collect::<indexmap::IndexSet<_>>()
        .iter()
        .filter_map(|history| Advice::after(game, &solver, history))
        .collect();
    out.merge(record! {
        "turns" => game.turns,
        "gap" => request.gap,
        "memory" => request.memory,
        "lower" => lower,
        "upper" => upper,
        "iterations" => iterations,
        "nodes" => nodes,
        "always_tax" => record! { "first" => always_tax[0], "second" => always_tax[1] },
        "card_values" => record! { "first" => Value::vector(&card_names(), values[0]), "second" => Value::vector(&card_names(), values[1]) },
        "claims" => Value::list(tally.claims.iter().map(|(choice, claim)| claim.value(*choice))),
        "advice" => Value::list(advice.iter().map(Advice::value)),
    });
    bench.tell("Coup with bluffing, and without the ambassador's exchange", |section| {
        section.text(format!("The first player wins with a chance between {lower:.5} and {upper:.5} (rounded; {nodes} nodes, {iterations} iterations)."));
        if result.is_err() {
            section.text("The gap was not reached. The card values below, and the advice in report.json, are those of the strategies so far, not of an equilibrium.");
        }
        let [first, second] = always_tax.map(percent);
        section.text(format!("\"Always tax, block all, never challenge\" wins {first} moving first and {second} moving second against its best response."));
        let row = |seat: usize| std::iter::once(format!("wins as {}", SEATS[seat])).chain(values[seat].map(percent)).collect();
        section.table(with_cards("holding"), (0..2).map(row), 2, 2);
    });
    if result.is_ok() {
        bench.tell("How often a claim is true, in this equilibrium; another may differ", |section| {
            tally.tell(section)
        });
        advice.iter().for_each(|advice| bench.add(advice.section()));
    }
    bench.draw(|document| bounds_chart(&document.title, &solver.history));
    if let Some(store) = bench.store {
        let mut table = store.table("bounds.csv", ["iterations", "nodes", "lower", "upper"])?;
        solver.history.iter().try_for_each(|b| {
            table.row(|row| row.integer(b.iterations).integer(b.nodes).float(b.lower).float(b.upper))
        })?;
        table.finish()?;
    }
    result
}

fn with_cards(corner: &str) -> Vec<String> {
    std::iter::once(corner).chain(Card::NAMES).map(String::from).collect()
}

/// The expected number of times that a claim is made in a game, and the number of those that are true.
#[derive(Default)]
struct Claim {
    at_the_opening: [f64; 2],
    in_all: [f64; 2],
}

impl Claim {
    fn value(&self, choice: Move) -> Value {
        record! {
            "move" => choice.name(),
            "card" => choice.claim().map(Card::name),
            "opening_chance" => self.at_the_opening[0],
            "opening_true" => self.at_the_opening[1] / self.at_the_opening[0],
            "per_game" => self.in_all[0],
            "true" => self.in_all[1] / self.in_all[0],
        }
    }
}

/// Sums over all lines of play.
struct Tally {
    first_wins: ByDeal,
    claims: IndexMap<Move, Claim>,
}

impl Tally {
    fn of(game: &Bluff, solver: &Solver<Bluff>) -> Self {
        let acts = [Action::Tax, Action::Steal, Action::Assassinate].map(Move::Act);
        let blocks = [Card::Duke, Card::Captain, Card::Ambassador, Card::Contessa].map(Move::Block);
        let mut tally = Self {
            first_wins: ByDeal::default(),
            claims: acts.into_iter().chain(blocks).map(|choice| (choice, Claim::default())).collect(),
        };
        let (deal, mut pending) = (game.deal(), vec![(solver.opening(), true)]);
        while let Some((visit, is_opening)) = pending.pop() {
            for (choice, (reach, next)) in game.choices(&visit.state).into_iter().zip(solver.moves(&visit)) {
                let chances = joint(&deal, &reach);
                let held = margin(&chances, game.player(&visit.state));
                let total: f64 = held.iter().sum();
                if let Some((claim, card)) = tally.claims.get_mut(&choice).zip(choice.claim()) {
                    for (k, chance) in [total, held[card as usize]].into_iter().enumerate() {
                        claim.in_all[k] += chance;
                        claim.at_the_opening[k] += if is_opening { chance } else { 0.0 };
                    }
                }
                match next {
                    Next::Play(next) => pending.extend((total > RAREST_LINE).then_some((next, false))),
                    Next::End(payoffs) => (0..CARDS * CARDS)
                        .map(|k| (k / CARDS, k % CARDS))
                        .for_each(|(i, j)| tally.first_wins[i][j] += chances[i][j] * payoffs[i][j]),
                }
            }
        }
        tally
    }

    fn tell(&self, section: &mut Section) {
        let row = |(choice, claim): (&Move, &Claim)| {
            let share = |[all, honest]: [f64; 2]| percent(if all < 5e-4 { f64::NAN } else { honest / all });
            let name = format!("P({} | {})", choice.claim().map_or("", Card::name), choice.name());
            vec![
                name,
                percent(claim.at_the_opening[0]),
                share(claim.at_the_opening),
                format!("{:.3}", claim.in_all[0]),
                share(claim.in_all),
            ]
        };
        let header = prose::strings(["", "opens the game", "true then", "claims per game", "true in all"]);
        section.table(header, self.claims.iter().map(row), self.claims.len(), self.claims.len());
    }
}

/// Among equally good moves, a true claim comes first and a bluff last.
fn best_reply(card: Card, choices: &[Move], worths: &[ByType]) -> usize {
    let worth = |index: usize| worths[index][card as usize];
    let most = largest((0..choices.len()).map(worth));
    let best = (0..choices.len()).filter(|&index| worth(index) >= most - 1e-9 * most.abs());
    best.min_by_key(|&index| choices[index].claim().map_or(1, |claim| if claim == card { 0 } else { 2 }))
        .unwrap_or(0)
}

struct Advice {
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
    fn after(game: &Bluff, solver: &Solver<Bluff>, history: &[usize]) -> Option<Self> {
        let (mut visit, mut names): (Visit<State>, _) = (solver.opening(), Vec::new());
        for &index in history {
            names.push(game.choices(&visit.state)[index].name());
            let Next::Play(next) = solver.moves(&visit).swap_remove(index).1 else { return None };
            visit = next;
        }
        let player = game.player(&visit.state);
        let held = margin(&joint(&game.deal(), &visit.reach), 1 - player);
        let chance: f64 = held.iter().sum();
        let dealt = |chances: ByType| {
            std::array::from_fn(|card| if game.table.copies[card] > 0 { chances[card] } else { f64::NAN })
        };
        let is_dealt = |card: &usize| game.table.copies[*card] > 0;
        let other_comes =
            (0..CARDS).filter(is_dealt).any(|card| visit.reach[1 - player][card] >= RARE_HISTORY);
        let strays: Vec<usize> = (0..CARDS)
            .filter(is_dealt)
            .filter(|&card| other_comes && visit.reach[player][card] < RARE_HISTORY)
            .collect();
        let mut strategy = solver.strategy(&visit);
        if !strays.is_empty() {
            let (choices, worths) = (game.choices(&visit.state), solver.worth_of_moves(&visit));
            let best = Card::ALL.map(|card| best_reply(card, &choices, &worths));
            for (choice, chances) in strategy.iter_mut().enumerate() {
                strays.iter().for_each(|&card| chances[card] = f64::from(choice == best[card]));
            }
        }
        let moves = game.choices(&visit.state).into_iter().zip(strategy.into_iter().map(dealt)).collect();
        Some(Self { history: names, player, chance, belief: held.map(|share| share / chance), moves, strays })
    }

    fn value(&self) -> Value {
        record! {
            "history" => Value::list(&self.history),
            "player" => SEATS[self.player],
            "chance" => self.chance,
            "belief" => Value::vector(&card_names(), self.belief),
            "best_reply_cards" => Value::set(self.strays.iter().map(|&card| Card::NAMES[card])),
            "moves" => Value::Record(self.moves.iter().map(|(choice, chances)| (choice.name().into(), Value::vector(&card_names(), chances))).collect()),
        }
    }

    fn section(&self) -> Section {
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

fn bounds_chart(title: &str, history: &[Bounds]) -> Chart {
    let mut chart = Chart::new(
        "bounds",
        title,
        Axis { scale: Scale::Log10, ..Axis::new("iterations") },
        Axis::new("chance that the first player wins"),
    );
    for (index, name) in ["upper bound", "lower bound"].into_iter().enumerate() {
        let points = history.iter().map(|bounds| {
            (libm::log10(bounds.iterations.max(1) as f64), [bounds.upper, bounds.lower][index])
        });
        chart.line(points.skip(usize::from(history.len() > 2)).collect(), Ink::Series(index), Stroke::Solid);
        chart.explain(name, Swatch::Line(Stroke::Solid), Ink::Series(index));
    }
    chart
}
