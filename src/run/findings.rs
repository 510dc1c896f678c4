//! What a run is given and what it gives back, and the heading that every report starts with.

use std::path::Path;

use super::keys::well_mixed_title;
use super::template::Template;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::expr::ROUNDED_DIGITS;
use crate::models::common::ChartSetup;
use crate::report::table::Store;
use crate::report::{Document, FORMAT, Section, Value, prose, record};
use crate::scenario::charts;
use crate::scenario::field::Field;
use crate::scenario::grid::is_swept;
use crate::scenario::parameters::Scope;
use crate::scenario::typed::Typed;

pub struct Settings<'a> {
    pub control: &'a Control,
    pub store: &'a Store,
    pub with_charts: bool,
    /// Where a sweep keeps its checkpoint.
    pub folder: Option<&'a Path>,
    pub resumes: bool,
}

pub struct Findings {
    pub document: Document,
    pub has_failed_expectation: bool,
    /// Why the work is not complete, if it is not.
    pub stopped: Option<Error>,
    /// Whether the work ended before its end, so that it must not replace earlier results.
    pub is_cut_short: bool,
}

/// A document that holds the title, the seed and the parameters.
pub fn heading(template: &Template, scope: &Scope, seed: u64) -> Result<Document> {
    let root = template.field(scope);
    let mut document = Document {
        title: template.text("title").unwrap_or(&template.stem).to_owned(),
        description: template.text("description").map(str::to_owned),
        style: root.optional("charts", charts::read)?.unwrap_or_default(),
        ..Document::default()
    };
    let rounded = scope.rounded();
    document.data = record! {
        "version" => env!("CARGO_PKG_VERSION"),
        "format" => FORMAT,
        "title" => &document.title,
        "description" => document.description.as_ref(),
        "seed" => seed,
        "parameters" => parameters(scope),
        "rounded" => (!rounded.is_empty()).then(|| record! {
            "digits" => ROUNDED_DIGITS,
            "keys" => Value::list(rounded.iter().map(|key| &**key)),
        }),
    };
    document.add(fixed_parameters(root));
    Ok(document)
}

pub fn chart_setup<'a>(template: &Template, Document { title, style, .. }: &'a Document) -> ChartSetup<'a> {
    ChartSetup { title, well_mixed_title: well_mixed_title(&template.root, title), style }
}

fn fixed_parameters(root: Field) -> Section {
    let (scope, typed) = (root.scope, Typed::new(root.scope));
    let fixed = scope.parameters.names.iter().enumerate().filter(|(_, name)| !is_swept(root.node, name));
    let setting = |(index, name): (usize, &String)| {
        format!("{name} = {}", typed.echo(scope.parameters.definition(index), &scope.values[index]))
    };
    let text = prose::joined(fixed.map(setting), ", ");
    let mut section = Section::new("");
    if !text.is_empty() {
        section.text(text);
    }
    section
}

pub fn parameters(scope: &Scope) -> Value {
    let pairs = scope.parameters.names.iter().zip(&scope.values);
    Value::Record(pairs.map(|(name, value)| (name.clone().into(), value.into())).collect())
}

pub fn rounding_warning(scope: &Scope) -> Option<String> {
    let rounded = scope.rounded();
    (!rounded.is_empty()).then(|| {
        format!(
            "values from `{}` are irrational or very long, and were rounded to {ROUNDED_DIGITS} significant digits; what is called exact is exact for the rounded values",
            rounded.join("`, `")
        )
    })
}
