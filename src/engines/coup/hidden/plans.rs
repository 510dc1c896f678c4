//! Play outside the tree. Against a pure policy, each plan of a responder is worth a linear function of the
//! other's reach, so the few undominated plans are kept for each state.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::deck::MOST_CARDS;
use super::game::{ByCard, ByDeal, HiddenGame, Next};
use crate::math::float::largest;

/// For each card of a player: what each plan earns against each card of the other, times the deal's chance.
pub type Plans = [Vec<ByCard>; MOST_CARDS];
/// The move of each card.
pub type Choices = [u8; MOST_CARDS];
/// A set of cards, as bits.
pub type Cards = u8;
pub const ALL_CARDS: Cards = (1 << MOST_CARDS) - 1;

/// The same for the one plan that an end of the game leaves. The second player earns the first's loss.
pub fn weighted(deal: &ByDeal, payoffs: &ByDeal, player: usize) -> ByDeal {
    let entry = |own: usize, other: usize| {
        if player == 0 {
            deal[own][other] * payoffs[own][other]
        } else {
            -deal[other][own] * payoffs[other][own]
        }
    };
    from_fn(|own| from_fn(|other| entry(own, other)))
}

fn keep(kept: &mut Vec<ByCard>, plan: ByCard) {
    let covers = |a: &ByCard, b: &ByCard| a.iter().zip(b).all(|(a, b)| a >= b);
    if !kept.iter().any(|other| covers(other, &plan)) {
        kept.retain(|other| !covers(&plan, other));
        kept.push(plan);
    }
}

/// The responder's plans against those `cards` of the other player that follow the policy to `next`.
pub fn plans<G: HiddenGame>(
    game: &G,
    next: &Next<G::State>,
    responder: usize,
    cards: Cards,
    policy: &impl Fn(&G::State) -> Choices,
    known: &mut FxHashMap<(G::State, Cards), Plans>,
) -> Plans {
    let has = |other: usize| cards >> other & 1 == 1;
    let state = match next {
        Next::End(payoffs) => {
            return weighted(&game.deck().deal(), payoffs, responder)
                .map(|plan| vec![from_fn(|other| if has(other) { plan[other] } else { 0.0 })]);
        }
        Next::Play(state) => state,
    };
    if let Some(found) = known.get(&(*state, cards)) {
        return found.clone();
    }
    let mut all = Plans::default();
    if game.player(state) == responder {
        for next in game.moves(state) {
            for (kept, new) in all.iter_mut().zip(plans(game, &next, responder, cards, policy, known)) {
                for plan in new {
                    keep(kept, plan);
                }
            }
        }
    } else {
        let choices = policy(state);
        all.fill(vec![[0.0; MOST_CARDS]]);
        for (choice, next) in (0..).zip(game.moves(state)) {
            let movers = (0..MOST_CARDS)
                .filter(|&other| has(other) && choices[other] == choice)
                .fold(0, |set, other| set | 1 << other);
            if movers != 0 {
                // The moves part the cards, so no sum of undominated plans is dominated.
                for (kept, new) in all.iter_mut().zip(plans(game, &next, responder, movers, policy, known)) {
                    *kept = kept
                        .iter()
                        .flat_map(|a| new.iter().map(|b| from_fn(|other| a[other] + b[other])))
                        .collect();
                }
            }
        }
    }
    known.insert((*state, cards), all.clone());
    all
}

pub fn worth(plan: &ByCard, reach: &ByCard) -> f64 {
    plan.iter().zip(reach).map(|(a, b)| a * b).sum()
}

pub fn best_worth(plans: &[ByCard], reach: &ByCard) -> f64 {
    largest(plans.iter().map(|plan| worth(plan, reach)))
}

/// The first player's payoff when `responder` best responds to a policy, which must end the game and let nobody draw.
pub fn best_response_to<G: HiddenGame>(
    game: &G,
    responder: usize,
    policy: impl Fn(&G::State) -> usize,
) -> f64 {
    let policy = |state: &G::State| [policy(state) as u8; MOST_CARDS];
    let found =
        plans(game, &Next::Play(game.start()), responder, ALL_CARDS, &policy, &mut FxHashMap::default());
    let own: f64 = found.iter().map(|plans| best_worth(plans, &[1.0; MOST_CARDS])).sum();
    if responder == 0 { own } else { 0.0 - own }
}
