//! What `compute` asks for, what is quick, and what is skipped.

use super::context::Wanted;
use crate::control::Control;
use crate::error::Result;
use crate::named::Named;
use crate::report::{Section, Value, prose, record};

/// Up to this many strategies, everything is computed by default.
pub const SMALL_GAME: usize = 8;
/// With more strategies, the ESS are not tried by default.
pub const MOST_STRATEGIES_FOR_ESS: usize = 200;
/// With more outcomes, the Nash equilibria are not tried by default.
pub const MOST_CELLS_FOR_NASH: usize = 900;
/// The work that a result of a larger game may take by default: about a second.
pub const QUICK_WORK: i64 = 300_000_000;

/// By default, a result in floats is computed if it takes about this many machine operations or fewer: some seconds.
pub const QUICK_OPERATIONS: f64 = 1e10;

/// Decides on each part `P` of a model's results, and keeps a record of it.
pub struct Planner<'a, P> {
    /// `None` asks for all that applies and is quick.
    compute: Option<&'a [P]>,
    control: &'a Control,
    is_small: bool,
    pub plan: Plan<P>,
}

/// What became of the parts.
pub struct Plan<P> {
    computed: Vec<P>,
    skipped: Vec<P>,
    /// What cannot be had even by asking, each with the limit that it is past.
    ruled_out: Vec<(P, String)>,
}

impl<P> Default for Plan<P> {
    fn default() -> Self {
        Self { computed: Vec::new(), skipped: Vec::new(), ruled_out: Vec::new() }
    }
}

impl<'a, P: Named> Planner<'a, P> {
    pub fn new(compute: Option<&'a [P]>, control: &'a Control, is_small: bool) -> Self {
        Self { compute, control, is_small, plan: Plan::default() }
    }

    pub fn is_named(&self, part: P) -> bool {
        self.compute.is_some_and(|parts| parts.contains(&part))
    }

    /// Notes that `part` is past a `limit`, so that the reader is not told to ask for it.
    pub fn rule_out(&mut self, part: P, limit: String) {
        self.plan.ruled_out.push((part, limit));
    }

    /// Computes `part` if it was named, or by default if it is `worth_trying` and turns out quick.
    pub fn run<T>(
        &mut self,
        part: P,
        worth_trying: bool,
        work: impl FnOnce(&Control) -> Result<T>,
    ) -> Result<Option<T>> {
        let result = match self.compute {
            Some(_) if !self.is_named(part) => return Ok(None),
            None if !worth_trying => None,
            None if !self.is_small => self.control.within(QUICK_WORK, work)?,
            _ => Some(work(self.control)?),
        };
        match result {
            Some(_) => self.plan.computed.push(part),
            None => self.plan.skipped.push(part),
        }
        Ok(result)
    }
}

impl<P: Named> Plan<P> {
    pub fn values(&self, wanted: Wanted) -> Value {
        let names = |parts: &[P]| Value::set(parts.iter().map(|part| part.name()));
        let mut values = record! {};
        if wanted.has("compute") {
            values.put("compute", names(&self.computed));
        }
        if wanted.has("skipped") || !self.skipped.is_empty() {
            values.put("skipped", names(&self.skipped));
        }
        values
    }

    /// Says what was skipped, and how to ask for it under the header `table`.
    pub fn section(&self, table: &str) -> Section {
        let mut section = Section::new("Skipped");
        let is_ruled_out = |part: P| self.ruled_out.iter().any(|entry| entry.0 == part);
        let slow: Vec<&str> =
            self.skipped.iter().filter(|&&part| !is_ruled_out(part)).map(|part| part.name()).collect();
        if !slow.is_empty() {
            let computed = self.computed.iter().map(|part| part.name());
            let wanted: Vec<String> =
                computed.chain(slow.iter().copied()).map(|part| format!("\"{part}\"")).collect();
            section.text(format!(
                "At this size, {} would take long, and {} left out. To wait, write `compute = [{}]` under [{table}].",
                prose::listed(slow.iter().map(|name| format!("`{name}`")), "and"),
 if slow.len() == 1 { "was" } else { "were" },
                wanted.join(", ")
            ));
        }
        for (part, limit) in self.ruled_out.iter().filter(|entry| self.skipped.contains(&entry.0)) {
            section.text(format!("`{}` is past its limit of {limit}.", part.name()));
        }
        section
    }
}
