//! What is kept of consecutive runs: their rows, their counts, and their samples for the charts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::rows::Part;
use super::sample::{Headline, Sample};

const MOST_PROBLEMS: usize = 5;
const MOST_WARNINGS: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    #[serde(rename = "point")]
    pub run: u64,
    pub is_error: bool,
    pub reason: String,
}

/// This is also what a checkpoint stores, so its fields are part of the format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chunk {
    pub first: u64,
    pub count: u64,
    pub failed: u64,
    pub errors: u64,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    pub parts: Vec<Part>,
    /// The name and the kind of the samples' `value`, unless a sample has its own headline.
    pub plotted: Option<String>,
    #[serde(default)]
    pub plotted_kind: Option<String>,
    /// The strategy whose frequency the samples' `branches` show.
    pub first_strategy: Option<String>,
    pub samples: Vec<Sample>,
    /// The drawn points that stand for a point where an expectation fails.
    #[serde(default)]
    pub failed_cells: BTreeSet<u64>,
    /// Whether the sweep's first run left a plot in doubt.
    #[serde(skip)]
    pub doubts_plots: bool,
}

impl Chunk {
    pub fn headline(&self) -> Option<Headline> {
        Some(Headline { name: self.plotted.clone()?, kind: self.plotted_kind.clone() })
    }

    /// The first headline is stored once, for all the samples that share it.
    pub fn add_sample(&mut self, mut sample: Sample) {
        let is_shared = |own: &mut Headline| self.plotted.as_ref().is_none_or(|name| *name == own.name);
        if let Some(Headline { name, kind }) = sample.headline.take_if(is_shared) {
            (self.plotted, self.plotted_kind) = (Some(name), kind);
        }
        self.samples.push(sample);
    }
}

/// Keeps the first few failures, and the first few errors.
pub fn note_problem(problems: &mut Vec<Problem>, problem: Problem) {
    if problems.iter().filter(|known| known.is_error == problem.is_error).count() < MOST_PROBLEMS {
        problems.push(problem);
    }
}

pub fn note_warning(warnings: &mut Vec<String>, warning: &String) {
    if warnings.len() < MOST_WARNINGS && !warnings.contains(warning) {
        warnings.push(warning.clone());
    }
}
