//! The round robin as bars.

use super::solve::Entry;
use crate::math::Real;
use crate::models::common::bars;
use crate::report::chart::{Chart, Ink};

pub fn ranking(title: &str, names: &[String], ranking: &[Entry]) -> Chart {
    let mut scores = vec![0.0; names.len()];
    for entry in ranking {
        scores[entry.strategy] = entry.score.float();
    }
    let mut chart = bars::chart(
        "ranking",
        title,
        names,
        &scores,
        "mean payoff per round in the round robin",
        Ink::Series,
    );
    chart.tell("The mean payoff of each strategy in the round robin, with the winner on top.");
    chart
}
