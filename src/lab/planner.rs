//! What `compute` asks for, what is quick, and what is skipped.

use super::bench::Bench;
use crate::control::Control;
use crate::error::Result;
use crate::report::Value;

/// Up to this many strategies, everything is computed by default.
pub const SMALL_GAME: usize = 8;
/// The work that a result of a larger game may take by default: about a second.
const QUICK_WORK: i64 = 300_000_000;

pub struct Planner<'a> {
    compute: Option<&'a [&'a str]>,
    control: &'a Control,
    is_small: bool,
    pub computed: Vec<&'static str>,
    pub skipped: Vec<&'static str>,
    /// What cannot be had even by asking, each with the limit that it is past.
    ruled_out: Vec<(&'static str, String)>,
}

impl<'a> Planner<'a> {
    pub fn new(compute: Option<&'a [&'a str]>, control: &'a Control, is_small: bool) -> Self {
        Self { compute, control, is_small, computed: Vec::new(), skipped: Vec::new(), ruled_out: Vec::new() }
    }

    pub fn is_named(&self, part: &str) -> bool {
        self.compute.is_some_and(|parts| parts.contains(&part))
    }

    pub fn rules_out(&mut self, part: &'static str, limit: Option<String>) {
        self.ruled_out.extend(limit.map(|limit| (part, limit)));
    }

    /// Computes `part` if it was named, or by default if it is `worth_trying` and turns out quick.
    pub fn run<T>(
        &mut self,
        part: &'static str,
        worth_trying: bool,
        work: impl FnOnce(&Control) -> Result<T>,
    ) -> Result<Option<T>> {
        let result = match self.compute {
            Some(_) if !self.is_named(part) => return Ok(None),
            None if !worth_trying => None,
            None if !self.is_small => self.control.within(QUICK_WORK, work)?,
            _ => Some(work(self.control)?),
        };
        if result.is_some() { &mut self.computed } else { &mut self.skipped }.push(part);
        Ok(result)
    }

    pub fn report(self, bench: &mut Bench, table: &str, out: &mut Value) {
        if !self.skipped.is_empty() {
            let mut slow = self.skipped.clone();
            slow.retain(|part| self.ruled_out.iter().all(|entry| entry.0 != *part));
            let wanted: Vec<String> =
                self.computed.iter().chain(&slow).map(|part| format!("\"{part}\"")).collect();
            bench.tell("Skipped", |section| {
                if !slow.is_empty() {
                    section.text(format!(
                        "Not quick at this size: {}. To wait for it, write `compute = [{}]` under [{table}].",
                        slow.join(", "),
                        wanted.join(", ")
                    ));
                }
                for (part, limit) in self.ruled_out.iter().filter(|entry| self.skipped.contains(&entry.0)) {
                    section.text(format!("`{part}` is past its limit of {limit}."));
                }
            });
        }
        if bench.wants(table, "compute") {
            out.put("compute", Value::set(self.computed));
        }
        if bench.wants(table, "skipped") || !self.skipped.is_empty() {
            out.put("skipped", Value::set(self.skipped));
        }
    }
}
