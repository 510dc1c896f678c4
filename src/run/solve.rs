//! The one loop that runs a scenario's models.

use std::any::Any;

use super::bind::Checked;
use crate::control::Control;
use crate::error::Result;
use crate::math::random::Seed;
use crate::models::common::{Context, Purpose, Role, Table, Wanted};
use crate::models::job::Solved;
use crate::report::{Value, record};

pub struct Executor<'a> {
    pub purpose: Purpose<'a>,
    pub control: &'a Control,
    pub seed: Seed,
    pub shared_seed: Seed,
}

impl Executor<'_> {
    /// Solves each model, puts its values into `data`, and lets `present` take what else it needs.
    /// A model that is stopped is still presented as far as it got, and is the last.
    pub fn solve_all(
        &self,
        checked: &Checked,
        data: &mut Value,
        mut present: impl FnMut(&'static Table, &dyn Solved) -> Result<()>,
    ) -> Result<()> {
        let Self { purpose, control, seed, shared_seed } = *self;
        let (root, inputs) = (checked.root, checked.inputs);
        let mut outputs: Vec<Box<dyn Any>> = Vec::new();
        for job in &checked.jobs {
            let table = job.table();
            let own_paths: Vec<&str>;
            let wanted = match purpose {
                Purpose::Report { .. } => Wanted::All,
                Purpose::SweepPoint { plotted, .. } => {
                    let within = plotted
                        .iter()
                        .filter_map(|path| path.strip_prefix(table.report_key)?.strip_prefix('.'));
                    own_paths = within.collect();
                    let expected = root.get("expect").and_then(|expect| expect.get(table.report_key));
                    Wanted::Named { expected, plotted: &own_paths }
                }
            };
            let context =
                Context { purpose, control, seed, shared_seed, root, inputs, wanted, outputs: &outputs };
            let (output, stopped) = job.solve(&context);
            let (mut values, mut work) = (record! {}, stopped.map_or(Ok(()), Err));
            if let Some(output) = &output {
                let solved = job.with(&**output);
                values = solved.values(wanted);
                work = work.and(present(table, &*solved));
            }
            if table.role != Role::Illustration {
                data.put(table.report_key, values);
            }
            // A refusal that has no place of its own points at the model's table.
            work.map_err(|error| match root.get(table.key.name) {
                Some(field) => field.locate(error),
                None => error,
            })?;
            outputs.extend(output);
        }
        Ok(())
    }
}
