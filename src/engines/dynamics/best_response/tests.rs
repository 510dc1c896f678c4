//! Both methods against many tiny explicit steps, and against each other.

use super::{curved, straight};
use crate::control::Control;
use crate::engines::dynamics::run::{Run, Segment};
use crate::engines::dynamics::{Remark, Rule, System};
use crate::error::Result;
use crate::game::Game;
use crate::math::float::{distance, exponentials};
use crate::math::random::Seed;
use crate::math::{Matrix, Q};
use crate::testing::{game, matrix, random_matrix, random_roles};

fn end(system: &System, start: &[f64], advance: impl Fn(&mut Run) -> Result<()>) -> (Vec<f64>, Vec<Remark>) {
    let control = Control::default();
    let mut run = Run::new(system, start.iter().copied().map(libm::log).collect(), 1e-10, None, &control);
    advance(&mut run).unwrap();
    (exponentials(&run.logs), run.remarks)
}

fn in_closed_form(system: &System, start: &[f64], time: f64) -> (Vec<f64>, Vec<Remark>) {
    end(system, start, |run| straight::advance(run, system, Segment::until(time)))
}

fn in_steps(system: &System, start: &[f64], time: f64) -> Vec<f64> {
    end(system, start, |run| curved::advance(run, system, Segment::until(time))).0
}

fn plainly(system: &System, start: &[f64], time: f64) -> Vec<f64> {
    const STEPS: usize = 20_000;
    let gone = -libm::expm1(-time / STEPS as f64);
    let step =
        |x: Vec<f64>, _| x.iter().zip(system.flow.velocity(&x)).map(|(x, rate)| x + gone * rate).collect();
    (0..STEPS).fold(start.to_vec(), step)
}

#[test]
fn paths_that_turn_and_slide_agree_with_tiny_steps() {
    let (mut generator, start) = (Seed(1).generator(), [0.41, 0.29, 0.19, 0.11]);
    for trial in 0..16 {
        let a = random_matrix(4, 4, 20, &mut generator);
        // A cost of meeting one's own kind makes the population slide along ties.
        let crowded = Matrix::from_fn(4, 4, |i, j| &a[(i, j)] - Q::from(if i == j { 8 * trial } else { 0 }));
        let system = System::new(&game(crowded), Rule::BestResponse);
        let (x, _) = in_closed_form(&system, &start, 1.5);
        assert!(distance(&x, &plainly(&system, &start, 1.5)) < 2e-3, "{trial}");
        assert!(distance(&x, &in_steps(&system, &start, 1.5)) < 1e-8, "{trial}");
    }
    for _ in 0..6 {
        let system =
            System::new(&Game::Roles(random_roles(&[2, 2, 2], 20, &mut generator)), Rule::BestResponse);
        let start = [0.3, 0.7, 0.55, 0.45, 0.8, 0.2];
        assert!(distance(&in_steps(&system, &start, 1.5), &plainly(&system, &start, 1.5)) < 2e-3);
    }
}

#[test]
fn spirals_end_at_the_equilibrium_and_say_when_switches_were_averaged() {
    let cycle = |win: i64, loss: i64| {
        System::new(&game(matrix(&[[0, -loss, win], [win, 0, -loss], [-loss, win, 0]])), Rule::BestResponse)
    };
    let (start, centre) = ([0.5, 0.3, 0.2], [1.0 / 3.0; 3]);
    let (x, remarks) = in_closed_form(&cycle(2, 1), &start, 50.0);
    assert!(distance(&x, &centre) < 1e-11 && remarks.is_empty());
    let (x, remarks) = in_closed_form(&cycle(1, 1), &start, 50.0);
    assert!(distance(&x, &centre) < 1e-11 && matches!(remarks[..], [Remark::Averaged { .. }]));
    // Shapley's triangle is reached even from where its switches are crowded.
    let (x, remarks) =
        in_closed_form(&cycle(100, 101), &[centre[0] + 1e-9, centre[1] - 1e-9, centre[2]], 50.0);
    assert!(distance(&x, &centre) > 1e-4 && remarks.is_empty());
}

#[test]
fn copies_of_a_strategy_share_alike_and_the_choice_is_reported() {
    let system = System::new(&game(matrix(&[[1, 1, 1], [1, 1, 1], [0, 0, 0]])), Rule::BestResponse);
    let (x, remarks) = in_closed_form(&system, &[0.2, 0.2, 0.6], 40.0);
    assert!(distance(&x, &[0.5, 0.5, 0.0]) < 1e-12);
    assert_eq!(remarks, [Remark::Fork { time: 0.0 }]);
}
