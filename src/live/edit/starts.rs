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

fn decimal(hundredths: u32) -> Value {
    number_or_formula(&prose::decimal(f64::from(hundredths) / 100.0))
}

pub fn add(document: &mut DocumentMut, populations: &[Vec<u32>]) -> Result<()> {
    // Named roles share one list, while rows and columns have one each.
    let has_roles = item_at(document, &["game", "roles"]).is_some();
    let even = |shares: &Vec<u32>| vec![Value::from(format!("1/{}", shares.len())); shares.len()];
    let starts =
        populations.iter().map(|shares| (shares.iter().map(|&share| decimal(share)).collect(), even(shares)));
    let mut lists: Vec<(Vec<Value>, Vec<Value>)> = starts.collect();
    if has_roles {
        let (new, even): (Vec<_>, Vec<_>) = lists.into_iter().unzip();
        lists = vec![(new.concat(), even.concat())];
    }
    let has_a_run = document.contains_key("dynamics");
    let listed =
        |key| list_at(document, &["dynamics", key]).map(|list| if is_nested(list) { list.len() } else { 1 });
    let earlier = KEYS.map(listed).into_iter().flatten().max().unwrap_or(has_a_run.into());
    let table = document.entry("dynamics").or_insert_with(|| Item::Table(Table::new()));
    let table = table.as_table_like_mut().ok_or_else(no_such_place)?;
    for (key, (new, even)) in KEYS.into_iter().zip(lists) {
        let value = table
            .entry(key)
            .or_insert(Item::Value(Array::new().into()))
            .as_value_mut()
            .ok_or_else(no_such_place)?;
        if let Some(single) = value.as_array().filter(|list| !list.is_empty() && !is_nested(list)) {
            replace(value, Array::from_iter([Value::from(single.clone()).decorated("", "")]).into());
        }
        let starts = value.as_array_mut().ok_or_else(no_such_place)?;
        // A start that was left out is the even mix, and a role's single start served all runs.
        while starts.len() < earlier {
            let copy = starts.get(0).cloned().unwrap_or_else(|| even.iter().collect());
            values::push(starts, copy);
        }
        values::push(starts, new.into_iter().collect());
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
