//! `assume`: comparisons that the parameters are known to satisfy.

use super::text_formulas::comparisons;
use crate::control::Control;
use crate::error::Result;
use crate::expr::Expr;
use crate::math::conditions::{Condition, Simplifier};
use crate::models::common::planner::QUICK_WORK;
use crate::report::{Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::symbolic::Letters;

/// The work that hard questions about conditions may take by default, and when formulas are asked for.
const QUICK_EFFORT: i64 = QUICK_WORK / 2;
const PATIENT_EFFORT: i64 = 10 * QUICK_WORK;

#[derive(Default)]
pub struct Assumptions {
    /// All of them, as they were typed.
    pub written: Vec<String>,
    /// Those that are ratios of polynomials.
    pub conditions: Vec<Condition>,
    /// The others, as they were typed.
    pub unused: Vec<String>,
}

impl Assumptions {
    /// `letters` must charge their work to the `control`.
    pub fn read(letters: &Letters, root: Field, control: &Control) -> Result<Self> {
        let mut all = Self::default();
        let Some(list) = root.get("analysis").and_then(|table| table.get("assume")) else {
            return Ok(all);
        };
        for field in list.list()? {
            let text = field.text()?.split_whitespace().collect::<Vec<_>>().join(" ");
            match field.node.expression()?.map(|comparison| letters.condition(comparison)) {
                Some(Ok(condition)) => all.conditions.push(condition),
                _ => all.unused.push(text.clone()),
            }
            all.written.push(text);
        }
        // Work that was stopped must not be taken for an assumption that has no formula.
        control.spend(0).map(|()| all)
    }

    /// `is_patient` gives it more time, for a result that was asked for by name.
    pub fn simplifier(&self, is_patient: bool, root: Field, control: &Control) -> Result<Simplifier> {
        let effort = if is_patient { PATIENT_EFFORT } else { QUICK_EFFORT };
        Simplifier::new(&self.conditions, &root.scope.values, effort, control)
    }

    /// The report's keys, of which there are none without assumptions.
    pub fn values(&self) -> Value {
        if self.written.is_empty() {
            return record! {};
        }
        record! { "assume" => Value::list(&self.written), "assume_unused" => Value::list(&self.unused) }
    }

    /// Opens a section of formulas or conditions.
    pub fn tell(&self, section: &mut Section) {
        if !self.written.is_empty() {
            section.text(format!("What follows assumes that {}.", comparisons(&self.written)));
        }
        if !self.unused.is_empty() {
            section.text(format!(
                "Only comparisons between ratios of polynomials can simplify conditions, so {} could not be used. Some of the cases below may therefore be ruled out.",
                comparisons(&self.unused)
            ));
        }
    }
}

/// Refuses an assumption that is not a comparison, or that the present values break.
pub fn check(table: Field) -> Result<()> {
    table.optional("assume", |list| list.each(check_one)).map(drop)
}

fn check_one(field: Field) -> Result<()> {
    const CURE: &str = "list each comparison on its own, as in [\"0 < R\", \"R < P\"]";
    let Some(comparison @ Expr::Compare(..)) = field.node.expression().map_err(|error| error.help(CURE))?
    else {
        return Err(field.error("an assumption must be a comparison", CURE));
    };
    if !field.number()?.is_zero() {
        return Ok(());
    }
    let names: indexmap::IndexSet<&str> = comparison.names().into_iter().collect();
    let value = |name: &&str| Ok(format!("{name} = {}", prose::exact(&field.scope.value(name)?)));
    let values = names.iter().map(value).collect::<Result<Vec<_>>>()?;
    let at =
        if values.is_empty() { String::new() } else { format!(" with {}", prose::listed(values, "and")) };
    Err(field.error(
        format!("the assumption `{}` is false{at}", field.text()?),
        "change the parameters, or remove it from `assume`",
    ))
}
