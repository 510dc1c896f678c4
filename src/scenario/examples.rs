//! The scenarios that ship inside the program.

use std::path::Path;
use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::sorting::Sorting;

/// A name, and the text of its scenario.
type Example = (&'static str, &'static str);

macro_rules! embedded {
    ($($topic:literal: [$($name:literal),* $(,)?]),* $(,)?) => {
        &[$(($topic, &[$(($name, include_str!(concat!("../../scenarios/", $name, ".toml")))),*])),*]
    };
}

/// Each topic with its examples, in teaching order.
pub const TOPICS: &[(&str, &[Example])] = embedded![
    "Hawks and doves: evolutionary stability": [
        "hawk-dove",
        "hawk-dove-cheap-fights",
        "hawk-dove-tie",
        "hawk-dove-mixed",
        "hawk-dove-costs",
        "hawk-dove-bifurcation",
        "verify-qe",
    ],
    "More kinds of contest": ["retaliator", "animal-conflict", "war-of-attrition", "relatives"],
    "Ownership": [
        "bourgeois",
        "bourgeois-invades",
        "bourgeois-or-coin",
        "bourgeois-cheap-fights",
        "bourgeois-tie",
        "bourgeois-regimes",
        "bourgeois-conditions",
    ],
    "Dilemmas and conventions": [
        "prisoners-dilemma",
        "stag-hunt",
        "stag-hunt-mutation",
        "chicken",
        "chicken-two-queues",
    ],
    "Cycles and basins of attraction": [
        "rps-good",
        "rps-zero-sum",
        "rps-bad",
        "rps-logit",
        "shapley-triangle",
        "zeeman",
        "zeeman-basins",
    ],
    "Players in different roles": ["owners-and-intruders", "battle-of-the-sexes", "inspection"],
    "Playing the field": ["ideal-free", "dominant-hawk", "oscillating-commons", "drug-resistance"],
    "Repeated play": ["tit-for-tat", "noisy-dilemma"],
    "Games in groups": ["public-goods", "volunteer", "threshold-stag-hunt", "optional-participation"],
    "Continuous traits": ["trait-hawk-dove", "sex-ratio", "snowdrift-branching"],
    "Finite populations": [
        "finite-hawk-dove-10",
        "finite-hawk-dove-100",
        "finite-hawk-dove-10000",
        "one-third-law",
        "tit-for-tat-takes-over",
        "reciprocity-cycle",
        "collective-risk",
        "voluntary-punishment",
    ],
    "Grids and networks": ["spatial-chaos", "kaleidoscope", "spatial-snowdrift", "spatial-public-goods", "star-amplifier", "ohtsuki", "critical-ratio", "scale-free-cooperation"],
    "Zero-sum games": ["zero-sum-1", "zero-sum-2", "zero-sum-3"],
    "Games of turns": ["minimax-tree", "attractor", "minimax-attractor", "game-as-graph", "tic-tac-toe", "nim", "chomp", "connect-four"],
    "The card game Coup": ["coup-open", "coup-bluff", "coup-exchange"],
];

/// Every example, in the order of the names.
pub static ALL: LazyLock<Vec<Example>> = LazyLock::new(|| {
    let mut all: Vec<Example> = TOPICS.iter().flat_map(|topic| topic.1).copied().collect();
    all.order();
    all
});

/// The example that an argument asks for, unless it is a file or looks like the path of one.
pub fn name_in(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|name| !argument.is_file() && !name.contains(['.', '/', '\\']))
}

pub fn text(name: &str) -> Result<&'static str> {
    let found = ALL.iter().find(|example| example.0 == name).map(|example| example.1);
    found.ok_or_else(|| {
        Error::unknown("example", name, ALL.iter().map(|example| example.0)).also("`egtlab new` lists them")
    })
}

pub fn title(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix("title = ")).unwrap_or("").trim_matches('"')
}
