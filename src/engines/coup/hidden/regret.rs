//! One iteration of discounted CFR+ in both games, for all types of a player at once.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::deck::MOST_CARDS;
use super::places::Place;
use super::rows::{LANES, Row, ZERO, row_of, rows_for};
use super::stage::Stage;
use super::tree::{Decision, Node, PARALLEL_ROWS, Tree};

/// A smaller regret is dropped before discounting makes it a subnormal float, which is slow.
const LEAST_REGRET: f32 = 1e-25;
/// A reach below this counts as none, which also keeps slow subnormal floats out.
const FAINTEST: f32 = 1e-12;
/// The regrets of iteration `t` count about as `t` to this power.
const FORGETTING: f32 = 0.7;
/// Trees smaller than this are not worth a second thread.
const FEW_NODES: usize = 200;

struct Pass<'a, S> {
    simd: S,
    nodes: &'a [Node],
    places: &'a [Place],
    defender: usize,
    player: usize,
    discount: f32,
    weight: f32,
}

/// A node, and the weights of its subtree.
type Subtree<'a> = (&'a Node, &'a mut [Row]);

/// The regrets and the averages of a node, which have so many `rows` each, and the weights below it.
#[inline(always)]
fn split(weights: &mut [Row], rows: usize) -> (&mut [Row], &mut [Row], &mut [Row]) {
    let (regrets, rest) = weights.split_at_mut(rows);
    let (averages, below) = rest.split_at_mut(rows);
    (regrets, averages, below)
}

/// Lists of rows that were used and given back, which saves allocating some at each node.
#[derive(Default)]
struct Spares(Vec<Vec<Row>>);

impl Spares {
    /// The rows hold anything.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Vec<Row> {
        let mut rows = self.0.pop().unwrap_or_default();
        if rows.len() < count {
            rows.resize(count, ZERO);
        }
        rows
    }
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn load(&self, row: &Row) -> f32x8<S> {
        f32x8::from_slice(self.simd, row)
    }

    #[inline(always)]
    fn splat(&self, value: f32) -> f32x8<S> {
        f32x8::splat(self.simd, value)
    }

    /// The values above the `least`, and zeros for the others.
    #[inline(always)]
    fn above(&self, values: f32x8<S>, least: f32) -> f32x8<S> {
        values.simd_gt(self.splat(least)).select(values, self.splat(0.0))
    }

    /// Each decider chooses in proportion to its regrets, or falls back if it has none.
    #[inline(always)]
    fn match_regrets(&self, regrets: &[Row], decision: Decision, rows: usize, chances: &mut [Row]) {
        let (zero, one) = (self.splat(0.0), self.splat(1.0));
        for row in 0..rows {
            let mut total = zero;
            for choice in 0..decision.choices {
                total += self.load(&regrets[choice * rows + row]);
            }
            let is_idle = total.simd_eq(zero);
            let inverse = one / is_idle.select(one, total);
            let fall_backs = self.load(&decision.fall_back_row(row));
            for choice in 0..decision.choices {
                let falls_back = is_idle & fall_backs.simd_eq(self.splat(choice as f32));
                let chance = falls_back.select(one, self.load(&regrets[choice * rows + row]) * inverse);
                chance.store_slice(&mut chances[choice * rows + row]);
            }
        }
    }

    /// Writes the counterfactual values of the player's types, given the other's `reach`.
    #[inline(always)]
    fn values(
        &self,
        (node, weights): Subtree,
        stage: &Stage,
        reach: &[Row],
        values: &mut [Row],
        spares: &mut Spares,
    ) {
        let place = &self.places[node.place as usize];
        if node.is_leaf() && stage.is_opening {
            let columns = &place.columns[self.defender][self.player];
            let mut sum = self.splat(0.0);
            for (column, reach) in columns.iter().zip(reach[0]) {
                sum += self.load(column) * reach;
            }
            sum.store_slice(&mut values[0]);
        } else if reach.iter().all(|row| self.load(row).simd_eq(self.splat(0.0)).all_true()) {
            values.fill(ZERO);
        } else {
            self.update((node, weights), stage, reach, values, spares);
        }
    }

    #[inline(never)]
    fn update(
        &self,
        subtree: Subtree,
        stage: &Stage,
        reach: &[Row],
        values: &mut [Row],
        spares: &mut Spares,
    ) {
        let place = &self.places[subtree.0.place as usize];
        if subtree.0.is_leaf() {
            self.simd.vectorize(
                #[inline(always)]
                || self.leaf(place, stage, reach, values, spares),
            );
        } else if place.is_draw {
            self.simd.vectorize(
                #[inline(always)]
                || self.draw(subtree, stage, reach, values, spares),
            );
        } else if stage.is_opening {
            self.simd.vectorize(
                #[inline(always)]
                || self.decide::<true>(subtree, stage, reach, values, spares),
            );
        } else {
            self.simd.vectorize(
                #[inline(always)]
                || self.decide::<false>(subtree, stage, reach, values, spares),
            );
        }
    }

    /// At a leaf after a draw: sums the reach over the other's groups, and spreads it over the player's types.
    #[inline(always)]
    fn leaf(&self, place: &Place, stage: &Stage, reach: &[Row], values: &mut [Row], spares: &mut Spares) {
        let (own, other) = (&stage.types[self.player], &stage.types[1 - self.player]);
        let (columns, reach) = (&place.columns[self.defender][self.player], reach.as_flattened());
        // For each of the player's groups, the worth of each past of the other.
        let width = own.likelihood_rows.len();
        let (worth_rows, sum_rows) = (own.groups.len() * width, other.likelihood_rows.len());
        let mut list = spares.take(worth_rows + sum_rows + values.len() + 1);
        let (worths, rest) = list.split_at_mut(worth_rows);
        let (sums, found) = rest.split_at_mut(sum_rows);
        worths.fill(ZERO);
        let (worths, stride) = (worths.as_flattened_mut(), width * LANES);
        for theirs in &other.groups {
            for (slot, likelihoods) in sums.iter_mut().zip(&other.likelihood_rows) {
                let mut sum = self.splat(0.0);
                for (&reach, row) in
                    reach[theirs.types.clone()].iter().zip(&likelihoods[theirs.types.clone()])
                {
                    sum += self.load(row) * reach;
                }
                sum.store_slice(slot);
            }
            for (index, group) in own.groups.iter().enumerate() {
                worths[index * stride + theirs.past] +=
                    columns[theirs.card][group.card] * sums.as_flattened()[group.past];
            }
        }
        // A row may run past the end of its group, and the next group then writes over it.
        found[values.len() - 1] = ZERO;
        for (index, group) in own.groups.iter().enumerate() {
            for first in group.types.clone().step_by(LANES) {
                let mut sum = self.splat(0.0);
                for (column, &worth) in own.likelihood_columns.iter().zip(&worths[index * stride..]) {
                    sum += f32x8::from_slice(self.simd, &column[first..first + LANES]) * worth;
                }
                sum.store_slice(&mut found.as_flattened_mut()[first..first + LANES]);
            }
        }
        values.copy_from_slice(&found[..values.len()]);
        spares.0.push(list);
    }

    /// At a public move. It is compiled apart for the opening stage, whose types fit in one row.
    #[inline(always)]
    fn decide<const IS_OPENING: bool>(
        &self,
        (node, weights): Subtree,
        stage: &Stage,
        reach: &[Row],
        values: &mut [Row],
        spares: &mut Spares,
    ) {
        let children = &self.nodes[node.children()];
        if let [only] = children {
            let start = weights.len() - only.rows;
            return self.values((only, &mut weights[start..]), stage, reach, values, spares);
        }
        let place = &self.places[node.place as usize];
        let decision = Decision::at(place, stage);
        let (rows, own_rows) = if IS_OPENING { (1, 1) } else { (decision.rows(), values.len()) };
        let mut list = spares.take(decision.choices * (rows + own_rows));
        let (chances, found) =
            list[..decision.choices * (rows + own_rows)].split_at_mut(decision.choices * rows);
        let (regrets, averages, mut below) = split(weights, decision.choices * rows);
        self.match_regrets(regrets, decision, rows, chances);
        let is_own = place.player == self.player;
        if !is_own {
            self.pass_on(averages, rows, reach, chances);
        }
        let reach_after = |choice: usize| if is_own { reach } else { &chances[choice * rows..][..rows] };
        if node.rows > PARALLEL_ROWS {
            share(0, children, below, found, spares, &|choice, child, found, spares| {
                self.values(child, stage, reach_after(choice), found, spares);
            });
        } else {
            for (choice, (child, found)) in children.iter().zip(found.chunks_exact_mut(own_rows)).enumerate()
            {
                let weights;
                (weights, below) = below.split_at_mut(child.rows);
                self.values((child, weights), stage, reach_after(choice), found, spares);
            }
        }
        if is_own {
            self.learn(regrets, decision.choices, chances, found, &mut values[..own_rows]);
        } else {
            for row in 0..own_rows {
                let mut sum = self.splat(0.0);
                for choice in 0..decision.choices {
                    sum += self.load(&found[choice * own_rows + row]);
                }
                sum.store_slice(&mut values[row]);
            }
        }
        spares.0.push(list);
    }

    /// Turns the `chances` of the other's choices into its reach after them, and adds that to its averages.
    #[inline(always)]
    fn pass_on(&self, averages: &mut [Row], rows: usize, reach: &[Row], chances: &mut [Row]) {
        for ((chance, average), reach) in chances.iter_mut().zip(averages).zip(reach[..rows].iter().cycle()) {
            let onward = self.above(self.load(reach) * self.load(chance), FAINTEST);
            onward.store_slice(chance);
            (self.load(average) + onward * self.weight).store_slice(average);
        }
    }

    /// Writes the `means` of the values `found` for the player's choices, and updates its regrets.
    #[inline(always)]
    fn learn(&self, regrets: &mut [Row], choices: usize, chances: &[Row], found: &[Row], means: &mut [Row]) {
        let rows = means.len();
        for row in 0..rows {
            let mut mean = self.splat(0.0);
            for slot in (0..choices).map(|choice| choice * rows + row) {
                mean += self.load(&chances[slot]) * self.load(&found[slot]);
            }
            for slot in (0..choices).map(|choice| choice * rows + row) {
                let regret = self.load(&regrets[slot]) * self.discount + (self.load(&found[slot]) - mean);
                self.above(regret, LEAST_REGRET).store_slice(&mut regrets[slot]);
            }
            mean.store_slice(&mut means[row]);
        }
    }

    /// At the secret choice of a card to keep.
    #[inline(always)]
    fn draw(
        &self,
        (node, weights): Subtree,
        stage: &Stage,
        reach: &[Row],
        values: &mut [Row],
        spares: &mut Spares,
    ) {
        let place = &self.places[node.place as usize];
        let (draw, decision) = (stage.draw(place.player), Decision::at(place, stage));
        let (rows, next_rows) = (decision.rows(), rows_for(draw.next.types[place.player].len()));
        let mut list = spares.take(7 * rows + next_rows);
        let (chances, rest) = list[..7 * rows + next_rows].split_at_mut(3 * rows);
        rest.fill(ZERO);
        let (found, rest) = rest.split_at_mut(3 * rows);
        let (of_offers, of_next) = rest.split_at_mut(rows);
        let (regrets, averages, below) = split(weights, 3 * rows);
        let child = (&self.nodes[node.first_child as usize], below);
        self.match_regrets(regrets, decision, rows, chances);
        let results = || {
            draw.offers.iter().enumerate().flat_map(|(index, offer)| {
                [0, 1, 2].map(|kept| {
                    (kept * rows * LANES + index, offer.results[kept].0, offer.results[kept].1 as f32)
                })
            })
        };
        if place.player == self.player {
            self.values(child, &draw.next, reach, of_next, spares);
            results().for_each(|(slot, next, factor)| {
                found.as_flattened_mut()[slot] = factor * of_next.as_flattened()[next]
            });
            self.learn(regrets, decision.choices, chances, found, of_offers);
            values.fill(ZERO);
            for (offer, mean) in draw.offers.iter().zip(of_offers.as_flattened()) {
                values.as_flattened_mut()[offer.source] += mean;
            }
        } else {
            for (offer, slot) in draw.offers.iter().zip(of_offers.as_flattened_mut()) {
                *slot = reach.as_flattened()[offer.source];
            }
            self.pass_on(averages, rows, of_offers, chances);
            results().for_each(|(slot, next, factor)| {
                of_next.as_flattened_mut()[next] += factor * chances.as_flattened()[slot]
            });
            self.values(child, &draw.next, of_next, values, spares);
        }
        spares.0.push(list);
    }
}

type Visitor<'a> = dyn Fn(usize, Subtree, &mut [Row], &mut Spares) + Sync + 'a;

/// Visits the children from the `first` on, on several threads.
fn share(
    first: usize,
    children: &[Node],
    below: &mut [Row],
    found: &mut [Row],
    spares: &mut Spares,
    visit: &Visitor,
) {
    let Some((child, rest)) = children.split_first() else { return };
    let (weights, below) = below.split_at_mut(child.rows);
    let (own, later) = found.split_at_mut(found.len() / children.len());
    rayon::join(
        || visit(first, (child, weights), own, spares),
        || share(first + 1, rest, below, later, &mut Spares::default(), visit),
    );
}

pub fn iterate(Tree { nodes, weights }: &mut Tree, places: &[Place], opening: &Stage, iteration: u64) {
    let t = iteration as f32;
    let discount = t / (t + FORGETTING);
    // The eighth power soon forgets the smaller trees. The scale keeps it within single precision.
    let weight = (0..3).fold(t / 1000.0, |power, _| power * power);
    let reach = [row_of([1.0; MOST_CARDS])];
    let play = |defender: usize, weights: &mut [Row]| {
        let mut spares = Spares::default();
        for player in [defender, 1 - defender] {
            dispatch!(Level::new(), simd => {
                let pass = Pass { simd, nodes, places, defender, player, discount, weight };
                pass.values((&nodes[0], weights), opening, &reach, &mut [ZERO], &mut spares);
            });
        }
    };
    let [first, second] = weights;
    if nodes.len() < FEW_NODES {
        play(0, first);
        play(1, second);
    } else {
        rayon::join(|| play(0, first), || play(1, second));
    }
}
