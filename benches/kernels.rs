//! The kernels, through the public interface, on one thread: `cargo bench -p egtlab-benches`.

use egtlab::{Arena, Game, Report, RunOptions, Scenario};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const CYCLE: &str = r#"game = { strategies = ["R", "P", "S"], payoffs = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]] }
analysis.compute = []"#;

fn main() {
    divan::main();
}

fn options() -> RunOptions {
    RunOptions::new().threads(1).charts(false)
}

fn random_matrix(n: usize, seed: u64) -> Vec<Vec<i64>> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..n).map(|_| (0..n).map(|_| generator.random_range(-100..=100)).collect()).collect()
}

fn time(bencher: divan::Bencher, text: &str) {
    let scenario = Scenario::from_toml(&format!("seed = 1\n{text}")).expect("a valid scenario");
    bencher.bench(|| -> Report { scenario.run(&options()).expect("a scenario that runs") });
}

#[divan::bench(args = [8, 24, 60], max_time = 2)]
fn all_ess(bencher: divan::Bencher, n: usize) {
    let game = Game::new(random_matrix(n, 1)).expect("a square matrix");
    bencher.bench(|| game.ess(&options()));
}

#[divan::bench(args = ["nash", "zero_sum"], max_time = 2)]
fn two_roles(bencher: divan::Bencher, part: &str) {
    let n = if part == "nash" { 12 } else { 50 };
    let names: Vec<String> = (0..n).map(|i| format!("s{i}")).collect();
    let game = format!(
        "[game]\nrows = {names:?}\ncolumns = {names:?}\npayoffs = {:?}\nzero_sum = true",
        random_matrix(n, 2)
    );
    time(bencher, &format!("analysis.compute = [\"{part}\"]\n{game}"));
}

#[divan::bench(max_time = 2)]
fn attractor(bencher: divan::Bencher) {
    let (size, mut generator) = (100_000, Xoshiro256PlusPlus::seed_from_u64(3));
    // No move leaves the last eighth, which has no target, so that each player wins somewhere.
    let lowest = |from: usize| if from < size / 8 * 7 { 0 } else { size / 8 * 7 };
    let moves: Vec<_> = (0..4 * size).map(|k| (k / 4, generator.random_range(lowest(k / 4)..size))).collect();
    let arena = Arena::new((0..size).map(|v| (v % 2) as u8), moves).expect("a valid arena");
    bencher.bench(|| arena.solve(0..size / 10, &options()).map(|solution| solution.attractor_size()));
}

#[divan::bench(max_time = 2)]
fn trajectories(bencher: divan::Bencher) {
    time(bencher, &format!("{CYCLE}\ndynamics = {{ time = 100, starts = 2000, samples = 2 }}"));
}

#[divan::bench(args = ["compute = [\"stationary_mean\"]", "compute = [], simulation.steps = 1e6"], max_time = 2)]
fn population(bencher: divan::Bencher, keys: &str) {
    time(
        bencher,
        &format!(
            "{CYCLE}\npopulation = {{ size = 100, process = \"fermi\", selection = 1, mutation = 0.01, {keys} }}"
        ),
    );
}

#[divan::bench(max_time = 2)]
fn lattice(bencher: divan::Bencher) {
    time(bencher, &format!("{CYCLE}\nnetwork = {{ lattice = [500, 500], update = \"imitate-best\" }}"));
}

#[divan::bench(args = ["board = { game = \"connect-four\", width = 6, height = 4 }", "coup.bluffing = true"], max_time = 2)]
fn search(bencher: divan::Bencher, table: &str) {
    time(bencher, table);
}
