//! What the edge of the tree is worth. Against a policy that ignores its type, each plan of a responder
//! is worth a linear function of the other's reach, so the few undominated plans are kept for each state.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::tree::{Node, Packed};
use super::{ByDeal, ByType, HiddenGame, MOST_TYPES, Next};

/// For each type of a player: what each plan earns against each type of the other, times the deal's chance.
pub type Plans = [Vec<ByType>; MOST_TYPES];

/// The same for the one plan that an end of the game leaves. The second player earns the first's loss.
fn weighted(deal: &ByDeal, payoffs: &ByDeal, player: usize) -> ByDeal {
    let entry = |own: usize, other: usize| {
        if player == 0 {
            deal[own][other] * payoffs[own][other]
        } else {
            -deal[other][own] * payoffs[other][own]
        }
    };
    from_fn(|own| from_fn(|other| entry(own, other)))
}

fn plans<G: HiddenGame>(
    game: &G,
    next: &Next<G::State>,
    responder: usize,
    policy: &impl Fn(&G::State) -> usize,
    known: &mut FxHashMap<G::State, Plans>,
) -> Plans {
    let state = match next {
        Next::End(payoffs) => return weighted(&game.deal(), payoffs, responder).map(|plan| vec![plan]),
        Next::Play(state) => state,
    };
    if let Some(found) = known.get(state) {
        return found.clone();
    }
    let mut all = Plans::default();
    for (_, next) in game
        .moves(state)
        .iter()
        .enumerate()
        .filter(|(index, _)| game.player(state) == responder || *index == policy(state))
    {
        for (kept, new) in all.iter_mut().zip(plans(game, next, responder, policy, known)) {
            let covers = |a: &ByType, b: &ByType| a.iter().zip(b).all(|(a, b)| a >= b);
            for plan in new {
                if !kept.iter().any(|other| covers(other, &plan)) {
                    kept.retain(|other| !covers(&plan, other));
                    kept.push(plan);
                }
            }
        }
    }
    known.insert(*state, all.clone());
    all
}

pub fn worth(plan: &ByType, reach: &ByType) -> f64 {
    plan.iter().zip(reach).map(|(a, b)| a * b).sum()
}

pub fn best_worth(plans: &[ByType], reach: &ByType) -> f64 {
    plans.iter().map(|plan| worth(plan, reach)).fold(f64::NEG_INFINITY, f64::max)
}

/// The first player's payoff when `responder` best responds to a policy, which must end the game.
pub fn best_response_to<G: HiddenGame>(
    game: &G,
    responder: usize,
    policy: impl Fn(&G::State) -> usize,
) -> f64 {
    let found = plans(game, &Next::Play(game.start()), responder, &policy, &mut FxHashMap::default());
    let own: f64 = found.iter().map(|plans| best_worth(plans, &[1.0; MOST_TYPES])).sum();
    if responder == 0 { own } else { 0.0 - own }
}

pub struct Leaf {
    /// For each defender and each player, by columns: the worth if the defender falls back, and the other sees its type.
    pub packed: [[[Packed; MOST_TYPES]; 2]; 2],
    /// For each deal: how far the two games differ here.
    pub doubt: ByDeal,
    pub plans: [Plans; 2],
}

pub struct Leaves<S> {
    pub all: Vec<Leaf>,
    states: Vec<Option<S>>,
    /// A state outside the tree, or the bits of an end's payoffs.
    indices: FxHashMap<Result<S, [[u64; MOST_TYPES]; MOST_TYPES]>, u32>,
    known: [FxHashMap<S, Plans>; 2],
}

impl<S> Default for Leaves<S> {
    fn default() -> Self {
        Self { all: Vec::new(), states: Vec::new(), indices: FxHashMap::default(), known: Default::default() }
    }
}

impl<S: Copy + Eq + std::hash::Hash> Leaves<S> {
    pub fn state(&self, leaf: u32) -> Option<S> {
        self.states[leaf as usize]
    }

    pub fn bytes(&self) -> usize {
        self.all.len() * 4 * size_of::<Leaf>()
    }

    fn index<G: HiddenGame<State = S>>(&mut self, game: &G, next: Next<S>) -> u32 {
        let key = match &next {
            Next::Play(state) => Ok(*state),
            Next::End(payoffs) => Err(payoffs.map(|row| row.map(f64::to_bits))),
        };
        *self.indices.entry(key).or_insert_with(|| {
            let plans = [0, 1].map(|player| {
                plans(game, &next, player, &|state| game.fall_back(state), &mut self.known[player])
            });
            let most = |player: usize, own: usize, other: usize| {
                plans[player][own].iter().map(|plan| plan[other]).fold(f64::NEG_INFINITY, f64::max)
            };
            let entry = |defender: usize, player: usize, own: usize, other: usize| match own {
                MOST_TYPES.. => 0.0,
                _ if player == defender => -most(1 - player, other, own) as f32,
                _ => most(player, own, other) as f32,
            };
            let packed = from_fn(|defender| {
                from_fn(|player| from_fn(|other| from_fn(|own| entry(defender, player, own, other))))
            });
            let doubt = from_fn(|first| from_fn(|second| most(0, first, second) + most(1, second, first)));
            self.all.push(Leaf { packed, doubt, plans });
            self.states.push(key.ok());
            self.all.len() as u32 - 1
        })
    }

    pub fn node<G: HiddenGame<State = S>>(&mut self, game: &G, state: &S) -> Node {
        Node::new(
            game.player(state),
            game.fall_back(state),
            game.moves(state).into_iter().map(|next| self.index(game, next)),
        )
    }
}
