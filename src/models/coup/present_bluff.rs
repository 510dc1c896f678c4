//! Bluffing: the bounds, and what the equilibrium tells a player.

use super::input::BluffInput;
use super::labels::{SEATS, card_header, card_names};
use super::solve::BluffSolution;
use crate::engines::coup::advice::Advice;
use crate::engines::coup::bluff::{Bluff, Move};
use crate::engines::coup::hidden::{Bounds, ByCard, Hand};
use crate::engines::coup::rules::Card;
use crate::engines::coup::tally::{Claim, Frequency, Tally};
use crate::error::Result;
use crate::named::Named;
use crate::report::table::Store;
use crate::report::{Section, Value, prose, record};

/// A claim made fewer times in a game than this rounds to none, so how often it is true is not shown.
pub const RAREST_CLAIM_SHOWN: f64 = 5e-4;

pub fn values(input: &BluffInput, solution: &BluffSolution) -> Value {
    let BluffSolution { bounds, always_tax, tally, advice, .. } = solution;
    let by_seat = |[first, second]: [Value; 2]| record! { "first" => first, "second" => second };
    record! {
        "exchanges" => input.game.exchanges,
        "turns" => input.game.turns,
        "gap" => input.gap,
        "memory" => input.memory,
        "lower" => bounds.lower,
        "upper" => bounds.upper,
        "iterations" => bounds.iterations,
        "nodes" => bounds.nodes,
        "always_tax" => always_tax.map(|chances| by_seat(chances.map(Value::from))),
        "card_values" => by_seat(tally.card_values.map(by_card)),
        "claims" => Value::list(tally.claims.iter().map(|(&choice, claim)| claim_values(choice, claim))),
        "hands" => Value::list(tally.hands.iter().map(|(hand, kept)| hand_values(hand, kept))),
        "advice" => Value::list(advice.iter().map(advice_values)),
    }
}

fn by_card(numbers: ByCard) -> Value {
    Value::vector(&card_names(), numbers)
}

fn claim_values(choice: Move, claim: &Claim) -> Value {
    record! {
        "move" => choice.name(),
        "card" => choice.claim().map(Card::name),
        "opening_chance" => claim.at_the_opening.made,
        "opening_true" => claim.at_the_opening.honest_share(),
        "per_game" => claim.in_all.made,
        "true" => claim.in_all.honest_share(),
    }
}

fn hand_values(hand: &Hand, kept: &ByCard) -> Value {
    let per_game: f64 = kept.iter().sum();
    record! {
        "cards" => Value::list(hand.map(|card| Card::ALL[card].name())),
        "per_game" => per_game,
        "kept" => by_card(kept.map(|chance| chance / per_game)),
    }
}

fn advice_values(advice: &Advice) -> Value {
    let moves = advice.moves.iter().map(|&(choice, chances)| (choice.name().into(), by_card(chances)));
    record! {
        "history" => Value::list(advice.history.iter().map(|choice| choice.name())),
        "player" => SEATS[advice.player],
        "chance" => advice.chance,
        "belief" => by_card(advice.belief),
        "best_reply_cards" => Value::set(advice.off_path.iter().map(|card| card.name())),
        "moves" => Value::Record(moves.collect()),
    }
}

pub fn write_bounds(store: &Store, history: &[Bounds]) -> Result<()> {
    let mut table = store.table("bounds.csv", ["iterations", "nodes", "lower", "upper"])?;
    for &Bounds { iterations, nodes, lower, upper } in history {
        table.row(|row| row.integer(iterations).integer(nodes).float(lower).float(upper))?;
    }
    table.finish()
}

fn percent(chance: f64) -> String {
    if chance.is_nan() { "-".to_owned() } else { format!("{:.1}%", 100.0 * chance) }
}

fn card_row(label: String, chances: ByCard) -> Vec<String> {
    std::iter::once(label).chain(chances.map(percent)).collect()
}

pub fn text(game: &Bluff, solution: &BluffSolution) -> Vec<Section> {
    let mut sections = vec![answer(game, solution), bounds_section(game, solution)];
    if solution.has_converged {
        sections.push(claims_section(&solution.tally));
        sections.extend(keeping_section(&solution.tally));
        sections.extend(solution.advice.iter().map(advice_section));
    }
    sections
}

fn answer(game: &Bluff, BluffSolution { bounds, has_converged, .. }: &BluffSolution) -> Section {
    let mut answer = Section::answer();
    // Rounded outward, so that they are still bounds.
    let (lower, upper) =
        ((bounds.lower.max(0.0) * 1e4).floor() / 100.0, (bounds.upper.min(1.0) * 1e4).ceil() / 100.0);
    answer.text(format!(
        "When cards are hidden and both players bluff as well as they can, the first player wins between {lower:.2}% and {upper:.2}% of games."
    ));
    if game.table.allows_exchange {
        let limit = prose::count(game.exchanges, "exchange", "exchanges");
        answer.text(format!("These bounds are for the game in which each player may make at most {limit}."));
    }
    if !has_converged {
        answer.text("The search ended before these bounds were as close as `gap` asks.");
    }
    answer
}

pub fn rules(allows_exchange: bool) -> String {
    let exchange = if allows_exchange {
        "A player who exchanges draws two cards, keeps one of the three, and remembers the others. The limit on the number of exchanges is part of the game that is solved. The real game has no such limit, and may have another value."
    } else {
        "The ambassador's exchange is left out."
    };
    format!(
        "Each player has one hidden card, and may claim to hold any. Whoever loses a challenge loses the game. {exchange}"
    )
}

fn bounds_section(game: &Bluff, solution: &BluffSolution) -> Section {
    let Bounds { iterations, nodes, lower, upper } = solution.bounds;
    let mut section = Section::new("Coup with bluffing").illustrated_by(&["bounds"]);
    section.text(rules(game.table.allows_exchange));
    section.text(format!("The search seeks an equilibrium: a pair of strategies that neither player can improve on alone. After {iterations} rounds of improvement, on a tree of {nodes} positions, the first player's strategy wins with chance at least {lower:.5} against any opponent, and the second player's holds any opponent to {upper:.5}."));
    if !solution.has_converged {
        section.text("The gap was not reached. The chances below, and the advice in report.json, are those of the strategies so far, not of an equilibrium.");
    }
    if let Some([first, second]) = solution.always_tax.map(|chances| chances.map(percent)) {
        section.text(format!("For comparison, take the simple plan \"always tax, block everything, never challenge\". Against an opponent who knows it, that wins {first} of games when moving first, and {second} when moving second."));
    }
    section.text("The chance of winning depends on the card that a player is dealt:");
    let rows = SEATS
        .iter()
        .zip(solution.tally.card_values)
        .map(|(seat, values)| card_row(format!("moving {seat}"), values));
    section.table(card_header(""), rows, SEATS.len(), SEATS.len());
    section
}

fn claims_section(Tally { claims, .. }: &Tally) -> Section {
    let honesty = |frequency: Frequency| {
        percent(if frequency.made < RAREST_CLAIM_SHOWN { f64::NAN } else { frequency.honest_share() })
    };
    let row = |(choice, claim): (&Move, &Claim)| {
        vec![
            choice.name(),
            choice.claim().map_or("", Card::name).to_owned(),
            percent(claim.at_the_opening.made),
            honesty(claim.at_the_opening),
            format!("{:.3}", claim.in_all.made),
            honesty(claim.in_all),
        ]
    };
    let mut section = Section::new("How often is a claim true?").illustrated_by(&["claims"]);
    section.text("Each of these moves claims a card, and is honest if the player really holds it. The figures are for the equilibrium that was found, and another equilibrium may differ.");
    let header = prose::strings([
        "move",
        "claims",
        "opens the game",
        "honest then",
        "uses per game",
        "honest overall",
    ]);
    section.table(header, claims.iter().map(row), claims.len(), claims.len());
    section
}

fn keeping_section(tally: &Tally) -> Option<Section> {
    let per_game: f64 = tally.hands.values().flatten().sum();
    (per_game >= RAREST_CLAIM_SHOWN).then(|| {
        let mut section = Section::new("Which card to keep");
        section.text(format!("On average, {per_game:.3} exchanges are carried out in a game. The table shows how often a card is kept when it is among the three to choose from. report.json has the choice for each hand."));
        section.table(card_header(""), [card_row("kept".to_owned(), tally.kept_shares())].into_iter(), 1, 1);
        section
    })
}

fn advice_section(advice: &Advice) -> Section {
    let history = prose::listed(advice.history.iter().map(|choice| choice.name()), "and then");
    let (title, frequency) = match history.is_empty() {
        true => ("How to open".to_owned(), String::new()),
        false => (
            format!("What to do after {history}"),
            format!("This happens in {} of games. ", percent(advice.chance)),
        ),
    };
    let mut section =
        Section::new(title).illustrated_by(if history.is_empty() { &["opening", "replies"] } else { &[] });
    section.text(format!(
        "{frequency}With each card, the {} player should choose at random with these chances:",
        SEATS[advice.player]
    ));
    let rows = advice.moves.iter().map(|&(choice, chances)| card_row(choice.name(), chances));
    section.table(card_header(""), rows, advice.moves.len(), advice.moves.len());
    if advice.is_mean {
        section.text("This player has exchanged, and the equilibrium also uses the cards that were seen then. Each chance is an average over those.");
    }
    if !advice.off_path.is_empty() {
        let cards = advice.off_path.iter().map(|card| format!("the {}", card.name()));
        let cards = prose::listed(cards, "or");
        section.text(format!("In equilibrium, a player who holds {cards} does not get here. If one does, the advice is the best reply to the opponent's strategy."));
    }
    if advice.is_rare() {
        section
            .text("The equilibrium hardly ever gets here, so this advice may not be the best. It is only good enough to keep an opponent from steering the game this way.");
    }
    section
}
