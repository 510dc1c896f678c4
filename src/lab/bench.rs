//! What every part of a run shares.

use crate::control::Control;
use crate::error::Result;
use crate::expr::ROUNDED_DIGITS;
use crate::math::random::Seed;
use crate::report::chart::Chart;
use crate::report::table::Store;
use crate::report::{Document, Section, Value, record};
use crate::scenario::field::Field;

pub struct Bench<'a> {
    pub control: &'a Control,
    pub seed: Seed,
    pub root: Field<'a>,
    /// `None` at a point of a sweep, where only the values count: no tables, prose or charts.
    pub store: Option<&'a Store>,
    pub with_charts: bool,
    pub document: Document,
}

impl<'a> Bench<'a> {
    pub fn new(control: &'a Control, seed: Seed, root: Field<'a>) -> Self {
        Self { control, seed, root, store: None, with_charts: false, document: Document::default() }
    }

    pub fn is_full_run(&self) -> bool {
        self.store.is_some()
    }

    /// Whether a bulky result is needed: always, except at a point of a sweep that does not expect it.
    pub fn wants(&self, table: &str, key: &str) -> bool {
        self.is_full_run() || self.root.get("expect").and_then(|expect| expect.get(table)?.get(key)).is_some()
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.document.warnings.contains(&warning) {
            self.document.warnings.push(warning);
        }
    }

    pub fn warn_of_rounding(&mut self) {
        let rounded = self.root.scope.rounded();
        if !rounded.is_empty() {
            self.warn(format!(
                "values from `{}` are irrational or very long, and were rounded to {ROUNDED_DIGITS} significant digits; what is called exact is exact for the rounded values",
                rounded.join("`, `")
            ));
        }
    }

    /// Adds a section of prose, unless nobody will read it.
    pub fn tell(&mut self, title: &str, write: impl FnOnce(&mut Section)) {
        if self.is_full_run() {
            let mut section = Section::new(title);
            write(&mut section);
            self.document.sections.push(section);
        }
    }

    /// Adds a section that is written already, if it says anything.
    pub fn add(&mut self, section: Section) {
        if self.is_full_run() && !section.blocks.is_empty() {
            self.document.sections.push(section);
        }
    }

    pub fn draw(&mut self, chart: impl FnOnce(&Document) -> Chart) {
        if self.with_charts {
            self.document.charts.push(chart(&self.document));
        }
    }

    /// Fills the report's section `name`. What was reached stays in it even if the work fails,
    /// and a refusal that has no place of its own points at the scenario's table.
    pub fn section<T>(
        &mut self,
        name: &'static str,
        data: &mut Value,
        work: impl FnOnce(&mut Self, &mut Value) -> Result<T>,
    ) -> Result<T> {
        let mut out = record! {};
        let result = work(self, &mut out);
        data.put(name, out);
        result.map_err(|error| match self.root.get(name) {
            Some(table) => table.locate(error),
            None => error,
        })
    }
}
