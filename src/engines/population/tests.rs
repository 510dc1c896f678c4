//! Each computed value against a plain chain or a closed form, and each sampler against the computed value.

use std::convert::identity;

use super::fixation::{fixation, log_probability, small_mutation_limit};
use super::invasion::{Invasions, LEAP, leaps, sample};
use super::simulation::{Simulation, simulate_by};
use super::{Fitness, Mutation, Population, Process, stationary};
use crate::control::Control;
use crate::game::{Game, GroupGame, compositions};
use crate::math::float::distance;
use crate::math::random::Seed;
use crate::math::rational::ratio;
use crate::math::{Matrix, Q};
use crate::testing::{game, matrix, names};

const PROCESSES: [(Process, Fitness); 4] = [
    (Process::Fermi, Fitness::Exponential),
    (Process::Moran, Fitness::Linear),
    (Process::Moran, Fitness::Exponential),
    (Process::WrightFisher, Fitness::Linear),
];

fn games() -> [Game; 2] {
    let others = compositions(2, 3);
    let payoffs = Matrix::from_fn(others.rows(), 3, |row, own| {
        Q::from((others[(row, 0)] * 2 + others[(row, own)].pow(2)) as usize + own)
    });
    [
        game(matrix(&[[3, 0, 3], [5, 1, 2], [3, 1, 4]])),
        Game::Group(GroupGame { size: 3, strategies: names(3), others, payoffs }),
    ]
}

fn each_population(mutation: Mutation) -> impl Iterator<Item = Population> {
    games().into_iter().flat_map(move |game| {
        PROCESSES.map(|(process, fitness)| {
            Population::new(&game, 8, process, fitness, &ratio(1, 3), mutation.clone(), identity).unwrap()
        })
    })
}

fn fate(pair: &Population) -> super::fixation::Fixation {
    let control = Control::default();
    fixation(pair, &control, &control.task("", 0)).unwrap()
}

#[test]
fn fixation_chances_and_times_agree_with_following_the_distribution() {
    for pair in each_population(Mutation::uniform(3, 0.0)).map(|population| population.pair(2, 1)) {
        let mut now = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        let (mut fixed, mut absorption, mut conditional) = (0.0, 0.0, 0.0);
        for step in 1..4000 {
            let mut next = [0.0; 9];
            for k in 1..8usize {
                let counts = [k as u32, 8 - k as u32];
                if pair.process == Process::WrightFisher {
                    let (mut scores, mut p) = ([0.0; 2], [0.0; 2]);
                    pair.score(&counts, &mut scores);
                    pair.offspring(&counts, &scores, &mut p);
                    let ways = [1.0, 8.0, 28.0, 56.0, 70.0, 56.0, 28.0, 8.0, 1.0];
                    (0..=8).for_each(|j| {
                        next[j] += now[k] * ways[j] * p[0].powi(j as i32) * p[1].powi(8 - j as i32)
                    });
                } else {
                    next[k] += now[k];
                    pair.changes(&counts, |from, _, chance| {
                        next[k] -= now[k] * chance;
                        next[k + 2 * from - 1] += now[k] * chance;
                    });
                }
            }
            fixed += next[8];
            absorption += f64::from(step) * (next[0] + next[8]);
            conditional += f64::from(step) * next[8];
            now = next;
        }
        let found = fate(&pair);
        let found = [found.log_probability, found.log_absorption_time, found.log_fixation_time];
        assert!(distance(&found, &[fixed, absorption, conditional / fixed].map(f64::ln)) < 1e-9, "{pair:?}");
    }
}

#[test]
fn a_constant_disadvantage_has_its_closed_form_at_any_size() {
    let population = Population::new(
        &game(matrix(&[[0, 0], [1, 1]])),
        100_000,
        Process::Fermi,
        Fitness::Exponential,
        &Q::from(3),
        Mutation::uniform(2, 0.0),
        identity,
    )
    .unwrap();
    let found = fate(&population).log_probability;
    assert!((found - (3f64.exp_m1().ln() - 300_000.0)).abs() < 1e-8);
}

#[test]
fn samplers_agree_with_the_computed_values() {
    let control = Control::default();
    let cycle = Matrix::new(3, 3, vec![0.9, 0.1, 0.0, 0.0, 0.95, 0.05, 0.02, 0.03, 0.95]);
    for population in
        [Mutation::uniform(3, 0.05), Mutation::by_matrix(cycle)].into_iter().flat_map(each_population)
    {
        let exact = stationary::solve(&population, &control).unwrap().mean;
        for with_cache in [true, false] {
            let plan = Simulation { runs: 40, steps: 40_000, burn_in: 4000, initial_counts: vec![8, 0, 0] };
            let found = simulate_by(with_cache, &population, &plan, Seed(1), &control).unwrap();
            assert!(
                (0..3).all(|i| (found.mean[i] - exact[i]).abs() < 4.5 * found.standard_error[i]),
                "{population:?}: {:?} {exact:?}",
                found.mean
            );
            assert!((found.mean.iter().sum::<f64>() - 1.0).abs() < 1e-12 && found.standard_error[0] < 0.03);
        }
        let chance = fate(&population.pair(2, 1)).log_probability.exp();
        let tally = sample(
            &population,
            &Invasions { invader: 2, resident: 1, runs: 100_000, max_steps: 1 << 30 },
            Seed(2),
            &control,
        )
        .unwrap();
        assert!((tally.fixed as f64 / 1e5 - chance).abs() < 4.0 * (chance / 1e5).sqrt());
    }
}

#[test]
fn rare_mutation_tends_to_its_limit_across_barriers_that_floats_cannot_hold() {
    let (game, control) = (game(matrix(&[[30, 0, 0], [0, 30, 0], [0, 0, 30]])), Control::default());
    let tilted = crate::testing::game(matrix(&[[3, 0, 1], [1, 2, 0], [0, 1, 3]]));
    for (game, selection, mutation) in [(&game, 10, 1e-40), (&tilted, 1, 1e-30)] {
        let population = Population::new(
            game,
            30,
            Process::Fermi,
            Fitness::Exponential,
            &Q::from(selection),
            Mutation::uniform(game.strategies().len(), mutation),
            identity,
        )
        .unwrap();
        let logs = Matrix::from_fn(3, 3, |i, j| fate(&population.pair(i, j)).log_probability);
        let limit = small_mutation_limit(&logs, &control).unwrap().unwrap();
        assert!(distance(&stationary::solve(&population, &control).unwrap().mean, &limit) < 1e-9);
    }
}

#[test]
fn a_run_at_its_limit_is_counted() {
    let population = Population::new(
        &game(matrix(&[[-1, 2], [0, 1]])),
        500,
        Process::Fermi,
        Fitness::Exponential,
        &Q::ONE,
        Mutation::uniform(2, 0.0),
        identity,
    )
    .unwrap();
    let tally = sample(
        &population,
        &Invasions { invader: 0, resident: 1, runs: 100, max_steps: 10_000 },
        Seed(1),
        &Control::default(),
    )
    .unwrap();
    assert!(tally.fixed == 0 && tally.unfinished > 40);
}

#[test]
fn fixation_agrees_with_the_textbook_sums_over_several_batches_of_states() {
    let (control, payoffs) = (Control::default(), game(matrix(&[[3, 1], [4, 0]])));
    for (size, (process, fitness)) in
        [2, 16, 17, 50].into_iter().flat_map(|size| PROCESSES[..3].iter().map(move |&p| (size, p)))
    {
        let mutation = Mutation::uniform(2, 0.0);
        let pair =
            Population::new(&payoffs, size, process, fitness, &ratio(1, 3), mutation, identity).unwrap();
        let (mut product, mut sum, mut wait, mut waits) = (1.0, 1.0, 0.0, 0.0);
        for k in 1..size {
            let mut chances = [0.0; 2];
            pair.changes(&[k, size - k], |from, _, chance| chances[from] = chance);
            let [down, up] = chances;
            (product, wait) = (product * down / up, (1.0 + wait * down) / up);
            (sum, waits) = (sum + product, waits + wait);
        }
        let found = fate(&pair);
        assert!(
            distance(&[found.log_probability, found.log_absorption_time], &[-sum.ln(), (waits / sum).ln()])
                < 1e-12
        );
        assert_eq!(log_probability(&pair, &control, &control.task("", 0)).unwrap(), found.log_probability);
    }
}

#[test]
fn a_leap_has_the_chances_of_its_single_steps() {
    let chances: Vec<f64> = (0..21).map(|k| if k == 12 { 0.0 } else { 0.1 + 0.04 * f64::from(k) }).collect();
    for (start, at_most) in leaps(&chances).into_iter().enumerate().skip(1) {
        let mut now: Vec<f64> = (0..=21).map(|k| f64::from(k == start)).collect();
        for _ in 0..LEAP {
            let mut next = vec![0.0; 22];
            (next[0], next[21]) = (now[0], now[21]);
            for k in 1..21 {
                next[k + 1] += now[k] * chances[k];
                next[k - 1] += now[k] * (1.0 - chances[k]);
            }
            now = next;
        }
        let (mut leapt, bounds) = ([0.0; 22], [&[0.0][..], &at_most, &[1.0]].concat());
        for (rises, pair) in bounds.windows(2).enumerate() {
            leapt[(start + 2 * rises).saturating_sub(LEAP).min(21)] += pair[1] - pair[0];
        }
        assert!(distance(&leapt, &now) < 1e-14, "from {start}");
        assert!(start > 12 || leapt[13..].iter().all(|&chance| chance == 0.0));
    }
}

#[test]
fn a_symmetric_game_keeps_its_even_chance_under_vast_selection() {
    let (payoffs, mutation) = (game(matrix(&[[0, 1], [1, 0]])), Mutation::uniform(2, 0.0));
    let selection = Q::from(1_000_000);
    let pair = Population::new(
        &payoffs,
        100_000,
        Process::Fermi,
        Fitness::Exponential,
        &selection,
        mutation,
        identity,
    );
    assert!((fate(&pair.unwrap()).log_probability.exp() - 0.5).abs() < 1e-9);
}
