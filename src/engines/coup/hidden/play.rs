//! Plays the two strategies against each other, along every line that is not vanishingly rare.

use std::array::from_fn;

use super::deck::Hand;
use super::game::{ByCard, ByDeal, HiddenGame, Next};
use super::plans::{weighted, worth};
use super::solver::Solver;
use super::stage::Draw;
use super::visit::Visit;

/// Lines of play with a chance below this are left out.
const RAREST_LINE: f64 = 1e-12;

/// Something that happens at one place in the game.
pub enum Event<'a, S> {
    /// `held` has the chance that the game gets here and the move is made, for each card of the mover.
    Move { state: &'a S, choice: usize, is_first: bool, held: ByCard },
    /// `kept` has the chance that the game gets here with this hand, for each of its cards being kept.
    Draw { hand: Hand, kept: [f64; 3] },
}

type Watcher<'a, S> = &'a mut dyn FnMut(Event<S>);
/// For each player and each of its types: the payoff from here on, times the chance that all but its own moves lead here.
type Values = [Vec<f64>; 2];

impl<G: HiddenGame> Solver<'_, G> {
    /// Tells the `watcher` what happens. Gives each player's mean payoff with each card that may be dealt to it.
    pub fn play(&self, watcher: Watcher<G::State>) -> [ByCard; 2] {
        let (values, deal) = (self.play_from(&self.opening(), true, watcher), self.game.deck().deal());
        values.map(|values| from_fn(|card| values[card] / deal[card].iter().sum::<f64>()))
    }

    fn play_from(&self, visit: &Visit<G::State>, is_first: bool, watcher: Watcher<G::State>) -> Values {
        let moves = self.game.moves(&visit.state);
        if let (Some(draw), [Next::Play(state)]) = (self.draw_at(visit), &moves[..]) {
            return self.play_draw(visit, draw, *state, watcher);
        }
        let (mover, chances) = (self.game.player(&visit.state), self.chances(visit));
        let (types, presence) = (&visit.stage.types[mover], self.presence(visit, mover));
        let mut values: Values = visit.reach.each_ref().map(|reach| vec![0.0; reach.len()]);
        for (choice, next) in moves.into_iter().enumerate() {
            let own = &chances[choice * types.len()..];
            let held = types.totals(|index| presence[index] * own[index]);
            if held.iter().sum::<f64>() <= RAREST_LINE {
                continue;
            }
            watcher(Event::Move { state: &visit.state, choice, is_first, held });
            let found = match next {
                Next::Play(state) => {
                    self.play_from(&self.follow(visit, &chances, choice, state), false, watcher)
                }
                Next::End(payoffs) => {
                    self.at_end(&self.follow(visit, &chances, choice, visit.state), &payoffs)
                }
            };
            for (player, (values, found)) in values.iter_mut().zip(found).enumerate() {
                for (index, (value, found)) in values.iter_mut().zip(found).enumerate() {
                    *value += if player == mover { own[index] * found } else { found };
                }
            }
        }
        values
    }

    fn play_draw(
        &self,
        visit: &Visit<G::State>,
        draw: &Draw,
        state: G::State,
        watcher: Watcher<G::State>,
    ) -> Values {
        let (mover, chances) = (self.game.player(&visit.state), self.chances(visit));
        let next = &self.follow(visit, &chances, 0, state);
        let (presence, mut values) = (self.presence(next, mover), self.play_from(next, false, watcher));
        let found = std::mem::replace(&mut values[mover], vec![0.0; visit.reach[mover].len()]);
        for (index, offer) in draw.offers.iter().enumerate() {
            let mut kept = [0.0; 3];
            for (place, (result, factor)) in offer.results.into_iter().enumerate() {
                let flow = chances[place * draw.offers.len() + index] * factor;
                values[mover][offer.source] += flow * found[result];
                if presence[result] > 0.0 {
                    kept[place] = presence[result] * flow * visit.reach[mover][offer.source]
                        / next.reach[mover][result];
                }
            }
            watcher(Event::Draw { hand: offer.hand, kept });
        }
        values
    }

    fn at_end(&self, visit: &Visit<G::State>, payoffs: &ByDeal) -> Values {
        from_fn(|player| {
            let plans = weighted(&self.game.deck().deal(), payoffs, player);
            let views = visit.stage.views(player, &visit.reach[1 - player]);
            visit.stage.types[player]
                .cards
                .iter()
                .zip(&views)
                .map(|(&card, view)| worth(&plans[usize::from(card)], view))
                .collect()
        })
    }
}
