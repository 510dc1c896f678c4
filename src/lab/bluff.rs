//! `[coup]` with bluffing: the bounds, and what the equilibrium tells a player.

use indexmap::IndexMap;

use super::bench::Bench;
use super::bluff_advice::{Advice, SEATS, percent, with_cards};
use crate::coup::bluff::{Bluff, Move};
use crate::coup::hidden::{Bounds, ByDeal, HiddenGame, Next, Solver, joint, margin};
use crate::coup::rules::{Action, CARDS, Card, card_names};
use crate::error::Result;
use crate::report::chart::{Axis, Chart, Ink, Scale, Stroke, Swatch};
use crate::report::{Section, Value, prose, record};
use crate::scenario::coup::BluffRequest;

/// Lines of play rarer than this are left out of the tallies.
const RAREST_LINE: f64 = 1e-12;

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
