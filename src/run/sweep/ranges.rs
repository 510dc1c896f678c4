//! Parts of a sweep that are computed apart. A part is written like a checkpoint that may start anywhere.

use std::collections::BTreeMap;
use std::ops::Range;

use super::checkpoint::Header;
use super::chunk::Chunk;
use super::evaluate::{Sweep, lost};
use super::plan::Plan;
use super::report::Begun;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::random::Seed;
use crate::report::{FORMAT, stored};
use crate::run::template::Template;

const PART: &str = "a part of the sweep";

pub fn seed(template: &Template) -> Result<u64> {
    template.stated_seed(&template.parameters.scope(&[])?)?.ok_or_else(|| {
        Error::input("the parts of a sweep need one seed").help("set a seed, or pack the scenario")
    })
}

fn check_within(plan: &Plan, end: u64) -> Result<()> {
    if end > plan.grid.runs() {
        return Err(Error::input(format!("the sweep has only {} points", plan.grid.runs()))
            .help("they are numbered from 0"));
    }
    Ok(())
}

pub fn run(template: &Template, runs: Range<u64>, control: &Control) -> Result<Vec<u8>> {
    let (plan, seed) = (Plan::read(template, control)?, seed(template)?);
    let header = Header { format: FORMAT, fingerprint: template.lasting_fingerprint()?, seed };
    check_within(&plan, runs.end)?;
    let mut text = header.line();
    Sweep { template, plan: &plan, seed: Seed(seed) }.compute(runs, control, |_, line| {
        text.extend(["\n", &line]);
        Ok(())
    })?;
    Ok(text.into_bytes())
}

fn misfit(run: u64, fault: &str) -> Error {
    Error::input(format!("point {run} of the sweep is {fault}")).help("give each point in exactly one part")
}

/// Puts parts into a sweep's checkpoint. One that comes early waits for those before it.
pub struct Collector {
    pub begun: Begun,
    waiting: BTreeMap<u64, (Chunk, String)>,
}

impl Collector {
    pub fn new(begun: Begun) -> Self {
        Self { begun, waiting: BTreeMap::new() }
    }

    pub fn add(&mut self, part: &[u8]) -> Result<()> {
        let mut lines = part.split(|&byte| byte == b'\n');
        if stored::parse::<Header>(lines.next().unwrap_or_default(), PART)? != self.begun.checkpoint.header {
            return Err(Error::input("a part comes from another scenario or seed")
                .help("compute all parts from one packed scenario"));
        }
        for line in lines {
            let chunk =
                serde_json::from_slice(line).map_err(|_| Error::input(format!("{PART} is damaged")))?;
            self.add_chunk(chunk, String::from_utf8_lossy(line).into_owned())?;
        }
        Ok(())
    }

    pub fn give_up(&mut self, run: u64, reason: &str) -> Result<()> {
        check_within(&self.begun.plan, run.saturating_add(1))?;
        let chunk = lost(&self.begun.plan.grid, run, reason);
        let line = serde_json::to_string(&chunk).unwrap_or_default();
        self.add_chunk(chunk, line)
    }

    fn add_chunk(&mut self, chunk: Chunk, line: String) -> Result<()> {
        let end = chunk.first.saturating_add(chunk.count);
        check_within(&self.begun.plan, end)?;
        let checkpoint = &mut self.begun.checkpoint;
        let before =
            self.waiting.range(..end).next_back().map(|(first, (other, _))| (*first, first + other.count));
        let (first, reached) = before.unwrap_or((0, checkpoint.done));
        if reached > chunk.first {
            return Err(misfit(first.max(chunk.first), "doubled"));
        }
        self.waiting.insert(chunk.first, (chunk, line));
        while let Some((chunk, line)) = self.waiting.remove(&checkpoint.done) {
            checkpoint.add(&chunk, &line)?;
        }
        Ok(())
    }

    /// The sweep, if it has all its points.
    pub fn whole(self) -> Result<Begun> {
        match self.begun.checkpoint.done {
            done if done < self.begun.plan.grid.runs() => Err(misfit(done, "missing")),
            _ => Ok(self.begun),
        }
    }
}
