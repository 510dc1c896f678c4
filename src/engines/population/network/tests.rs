use std::sync::Arc;

use super::graphs::{Family, Lattice, generate, is_connected, undirected};
use super::*;
use crate::control::Control;
use crate::engines::graph::arena::Adjacency;
use crate::engines::population::Fitness;
use crate::engines::population::invasion::Invasions;
use crate::math::linear::solve_unique;
use crate::math::random::Seed;
use crate::math::rational::{from_float, ratio};
use crate::math::{Matrix, Q, Real};
use crate::testing::{matrix, random_matrix};

fn rules(update: Update, fitness: Fitness, self_play: bool) -> Rules {
    Rules { update, fitness, selection: ratio(1, 5), self_play }
}

#[test]
fn the_lattice_kernel_equals_the_rule_on_its_graph() {
    let mut generator = Seed(1).generator();
    for round in 0..160usize {
        let (n, wraps) = (2 + round % 3, round & 8 == 0);
        let shape = Lattice {
            width: [3, 70, 3000, if wraps { 32 } else { 1 }, if wraps { 33 } else { 2 }][round / 32],
            height: if wraps || round % 7 > 0 { 25 } else { 1 },
            has_diagonals: round & 4 == 0,
            wraps,
        };
        let a = random_matrix(n, n, if round % 5 == 0 { 100_000 } else { 2 }, &mut generator);
        let [fast, plain] = [
            Structure::Lattice(shape),
            Structure::Graph(Arc::new(shape.graph(&Control::default()).unwrap())),
        ]
        .map(|structure| {
            let network =
                Network::new(&a, structure, rules(Update::ImitateBest, Fitness::Linear, round & 16 == 0))
                    .unwrap();
            let (cells, mut seen) = (
                network
                    .random_start(&vec![1.0 / n as f64; n], &mut Seed(2).generator(), &Control::default())
                    .unwrap(),
                Vec::new(),
            );
            let watch = |_, cells: &[u8], counts: &[u64]| {
                seen.push((cells.to_vec(), counts.to_vec()));
                Ok(())
            };
            evolve(&network, cells, 2, Seed(0).generator(), &Control::default(), watch).unwrap();
            seen
        });
        assert!(fast == plain, "round {round}");
    }
}

/// The mean chance of one invader, from the chain on all configurations.
fn exact_fixation(graph: &Adjacency, a: &Matrix<f64>, rules: &Rules) -> f64 {
    let (size, w) = (graph.len(), rules.selection.float());
    let mut system = Matrix::from_fn(1 << size, 1 << size, |_, _| Q::ZERO);
    for state in 0..1usize << size {
        let plays = |v: usize| 1 - (state >> v & 1);
        let payoff = |v: usize| graph.of(v).iter().map(|&u| a[(plays(v), plays(u as usize))]).sum::<f64>();
        let fitness = |v: usize| {
            if rules.fitness == Fitness::Linear { 1.0 - w + w * payoff(v) } else { (w * payoff(v)).exp() }
        };
        for (giver, taker) in
            graph.pairs().map(|(u, v)| (u as usize, v as usize)).filter(|&(u, v)| plays(u) != plays(v))
        {
            let rate = from_float(match rules.update {
                Update::BirthDeath => fitness(giver) / graph.of(giver).len() as f64,
                Update::DeathBirth => {
                    fitness(giver) / graph.of(taker).iter().map(|&u| fitness(u as usize)).sum::<f64>()
                }
                _ => fitness(giver) / (fitness(giver) + fitness(taker)) / graph.of(taker).len() as f64,
            } as f32 as f64);
            system[(state, state)] += &rate;
            system[(state, state ^ 1 << taker)] -= rate;
        }
    }
    let all = (1 << size) - 1;
    (system[(0, 0)], system[(all, all)]) = (Q::ONE, Q::ONE);
    let chances = solve_unique(&system, &crate::math::rational::unit(all + 1, all)).unwrap();
    (0..size).map(|v| chances[1 << v].float()).sum::<f64>() / size as f64
}

#[test]
fn sampled_invasions_agree_with_the_exact_chain() {
    let graph =
        Arc::new(undirected(5, &[(0, 1), (0, 2), (0, 3), (2, 3), (3, 4)], &Control::default()).unwrap());
    let a = matrix(&[[5, -1], [6, 0]]);
    for (update, fitness) in [
        (Update::BirthDeath, Fitness::Linear),
        (Update::BirthDeath, Fitness::Exponential),
        (Update::DeathBirth, Fitness::Linear),
        (Update::DeathBirth, Fitness::Exponential),
        (Update::Fermi, Fitness::Exponential),
    ] {
        let network =
            Network::new(&a, Structure::Graph(graph.clone()), rules(update, fitness, false)).unwrap();
        let exact = exact_fixation(&graph, &a.map(Q::float), &network.rules);
        let is_near = |fixed: u64, runs: f64| {
            (fixed as f64 / runs - exact).abs() < 4.0 * (exact * (1.0 - exact) / runs).sqrt()
        };
        let tally = invade(
            &network,
            &Invasions { invader: 0, resident: 1, runs: 40_000, max_steps: 1 << 30 },
            Seed(3),
            &Control::default(),
        )
        .unwrap();
        assert!(
            is_near(tally.fixed, 40_000.0) && tally.unfinished == 0,
            "{update:?}: {} against {exact}",
            tally.fixed
        );
        // The timed runs, which skip nothing, must end alike.
        let fixes = |run: &u64| {
            let (cells, mut invaders) = ((0..5).map(|v| u8::from(v != run % 5)).collect(), 0);
            let watch = |_, _: &[u8], counts: &[u64]| {
                invaders = counts[0];
                Ok(())
            };
            evolve(&network, cells, 200, Seed(*run).generator(), &Control::default(), watch).unwrap();
            invaders == 5
        };
        assert!(is_near((0..10_000).filter(fixes).count() as u64, 10_000.0), "{update:?}");
    }
}

#[test]
fn generated_graphs_are_simple_and_have_their_degree() {
    for (family, size, degree) in [
        (Family::Ring, 9, 8),
        (Family::Ring, 8, 7),
        (Family::RandomRegular, 200, 3),
        (Family::RandomRegular, 10, 8),
        (Family::BarabasiAlbert, 500, 4),
    ] {
        let graph = generate(family, size, degree, &mut Seed(4).generator(), &Control::default()).unwrap();
        let distinct: std::collections::BTreeSet<_> = graph.pairs().filter(|(u, v)| u != v).collect();
        assert!(distinct.len() == graph.items.len() && is_connected(&graph, &Control::default()).unwrap());
        let [least, most] = Structure::Graph(Arc::new(graph)).degrees().unwrap();
        assert!(if family == Family::BarabasiAlbert {
            least == 2 && most > 20
        } else {
            [least, most] == [degree as usize; 2]
        });
    }
}
