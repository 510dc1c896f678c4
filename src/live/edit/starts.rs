//! The starts of `[dynamics]`, to which a click in a chart adds one.

use toml_edit::{Array, DocumentMut, Item, Table, Value};

use super::no_such_place;
use super::values::{self, item_at, list_at, number_or_formula, replace};
use crate::error::Result;
use crate::report::prose;

const KEYS: [&str; 2] = ["initial", "column_initial"];

fn is_nested(list: &Array) -> bool {
    list.get(0).is_some_and(Value::is_array)
}

fn start(shares: &[u32]) -> Value {
    shares.iter().map(|&share| number_or_formula(&prose::decimal(f64::from(share) / 100.0))).collect()
}

pub fn add(document: &mut DocumentMut, populations: &[Vec<u32>]) -> Result<()> {
    // Named roles share one list, while rows and columns have one each.
    let has_roles = item_at(document, &["game", "roles"]).is_some();
    let lists = if has_roles { vec![populations.concat()] } else { populations.to_vec() };
    let listed =
        |key| list_at(document, &["dynamics", key]).map(|list| if is_nested(list) { list.len() } else { 1 });
    let earlier = KEYS.map(listed).into_iter().flatten().max().unwrap_or(0);
    let table = document.entry("dynamics").or_insert_with(|| Item::Table(Table::new()));
    let table = table.as_table_like_mut().ok_or_else(no_such_place)?;
    for (key, shares) in KEYS.into_iter().zip(&lists) {
        let value = table
            .entry(key)
            .or_insert(Item::Value(Array::new().into()))
            .as_value_mut()
            .ok_or_else(no_such_place)?;
        if let Some(single) = value.as_array().filter(|list| !list.is_empty() && !is_nested(list)) {
            replace(value, Array::from_iter([Value::from(single.clone()).decorated("", "")]).into());
        }
        let starts = value.as_array_mut().ok_or_else(no_such_place)?;
        // Where one role had a single start for all runs, or the even one, each run now needs its own copy.
        while starts.len() < earlier {
            let copy = starts.get(0).cloned().unwrap_or_else(|| start(&[50, 50]));
            values::push(starts, copy);
        }
        values::push(starts, start(shares));
    }
    Ok(())
}

pub fn keep_first(document: &mut DocumentMut) {
    for key in KEYS {
        if let Some(starts) = list_at(document, &["dynamics", key]).filter(|list| is_nested(list)) {
            (1..starts.len()).rev().for_each(|index| values::remove(starts, index));
        }
    }
}
