//! The variables of a field, as values and in words.

use crate::game::Names;
use crate::report::{Value, prose};

/// A record, so that a variable is found by its name.
pub fn values(names: &Names, values: &[f64]) -> Value {
    Value::Record(names.iter().zip(values).map(|(name, value)| (name.clone().into(), value.into())).collect())
}

/// "n = 0.5 and s = 2".
pub fn listed(names: &[String], values: &[f64]) -> String {
    let setting = |(name, &value): (&String, &f64)| match value {
        _ if value.is_finite() => format!("{} = {}", prose::name(name), prose::significant(value, 4)),
        _ => format!("no value for {}", prose::name(name)),
    };
    prose::listed(names.iter().zip(values).map(setting), "and")
}

/// The same in brackets, to follow the frequencies; nothing if there are none.
pub fn beside(names: &[String], values: &[f64]) -> String {
    if names.is_empty() { String::new() } else { format!(" (with {})", listed(names, values)) }
}
