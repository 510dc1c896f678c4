//! Runs a scenario, once or over a grid, and checks its expectations. It knows the models only by their registry.

mod bare;
mod bind;
mod bundle;
mod expect;
mod findings;
pub mod json_schema;
mod keys;
mod remarks;
mod single;
mod solve;
pub mod sweep;
mod template;

pub use bind::check_tables;
pub use findings::{Findings, Settings};
pub use keys::exact_paths;
pub use template::Template;
#[cfg(feature = "live")]
pub use {bare::read_scenario, keys::KEYS, template::named_files};

use crate::error::Result;
use crate::scenario::sliders;

pub fn run(template: &Template, settings: &Settings) -> Result<Findings> {
    let scope = template.parameters.scope(&[])?.under(settings.control);
    let root = template.field(&scope);
    check_tables(root)?;
    expect::check_tables(root)?;
    root.optional("sliders", sliders::read)?;
    match root.get("sweep") {
        Some(_) => sweep::run(template, settings),
        None => single::run(template, &scope, settings),
    }
}
