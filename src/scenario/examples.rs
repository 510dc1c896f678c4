//! The scenarios that ship inside the program.

use crate::error::{Error, Result};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../scenarios/", $name, ".toml")))),*]
    };
}

/// The name and text of each.
pub const ALL: &[(&str, &str)] = embedded![
    "attractor",
    "bourgeois",
    "bourgeois-cheap-fights",
    "bourgeois-invades",
    "bourgeois-or-coin",
    "bourgeois-regimes",
    "bourgeois-tie",
    "chicken",
    "chicken-two-queues",
    "chomp",
    "connect-four",
    "coup-bluff",
    "coup-open",
    "finite-hawk-dove-10",
    "finite-hawk-dove-100",
    "finite-hawk-dove-10000",
    "hawk-dove",
    "hawk-dove-bifurcation",
    "hawk-dove-cheap-fights",
    "hawk-dove-mixed",
    "hawk-dove-tie",
    "kaleidoscope",
    "minimax-tree",
    "nim",
    "noisy-dilemma",
    "ohtsuki",
    "one-third-law",
    "optional-participation",
    "prisoners-dilemma",
    "public-goods",
    "reciprocity-cycle",
    "rps-bad",
    "rps-good",
    "rps-logit",
    "rps-zero-sum",
    "sex-ratio",
    "snowdrift-branching",
    "spatial-chaos",
    "stag-hunt",
    "stag-hunt-mutation",
    "threshold-stag-hunt",
    "tic-tac-toe",
    "tit-for-tat",
    "trait-hawk-dove",
    "verify-qe",
    "volunteer",
    "zeeman",
    "zeeman-basins",
    "zero-sum-1",
    "zero-sum-2",
    "zero-sum-3",
];

pub fn text(name: &str) -> Result<&'static str> {
    let found = ALL.iter().find(|example| example.0 == name).map(|example| example.1);
    found.ok_or_else(|| {
        Error::unknown("example", name, ALL.iter().map(|example| example.0)).also("`egtlab new` lists them")
    })
}

pub fn title(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix("title = ")).unwrap_or("").trim_matches('"')
}
