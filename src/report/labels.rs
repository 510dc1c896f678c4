//! The report key `labels`: what the positions of its vectors stand for. JSON has only lists, so a stored report needs it to know them by name.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Value, record};

type Names = Arc<[String]>;

/// Visits the values that hold others, each with its path. In a path, `[]` stands for every item of a list.
fn visit(value: &mut Value, path: &mut String, visitor: &mut impl FnMut(&str, &mut Value)) {
    visitor(path, value);
    let mut enter = |steps: [&str; 2], item: &mut Value| {
        if matches!(item, Value::Record(_)) || item.items().is_some() {
            let length = path.len();
            path.extend(steps.into_iter().skip(usize::from(length == 0)));
            visit(item, path, visitor);
            path.truncate(length);
        }
    };
    match value {
        Value::Record(entries) => entries.iter_mut().for_each(|(key, item)| enter([".", key], item)),
        Value::List(items) | Value::Set(items) | Value::Vector(_, items) => {
            items.iter_mut().for_each(|item| enter(["", "[]"], item));
        }
        _ => {}
    }
}

/// Each list of names, with the paths at which all vectors have them.
pub fn add(data: &mut Value) {
    let mut paths = IndexMap::<String, Option<Names>>::new();
    visit(data, &mut String::new(), &mut |path, value| {
        let Value::Vector(names, _) = value else { return };
        match paths.get_mut(path) {
            Some(known) => _ = known.take_if(|known| known != names),
            None => _ = paths.insert(path.to_owned(), Some(names.clone())),
        }
    });
    let mut groups = IndexMap::<Names, Vec<String>>::new();
    for (path, names) in paths {
        if let Some(names) = names {
            groups.entry(names).or_default().push(path);
        }
    }
    let group = |(names, paths): (Names, Vec<String>)| record! { "names" => Value::list(names.iter()), "paths" => Value::list(paths) };
    data.put("labels", Value::list(groups.into_iter().map(group)));
}

/// Turns the lists of a stored report back into vectors.
pub fn restore(data: &mut Value) {
    let mut paths = IndexMap::<String, Names>::new();
    for group in data.get("labels").and_then(Value::items).unwrap_or_default() {
        let texts = |key: &str| {
            group.get(key).and_then(Value::items).unwrap_or_default().iter().filter_map(Value::text)
        };
        let names: Names = texts("names").map(str::to_owned).collect();
        paths.extend(texts("paths").map(|path| (path.to_owned(), names.clone())));
    }
    visit(data, &mut String::new(), &mut |path, value| {
        if let (Some(names), Value::List(items)) = (paths.get(path), &mut *value)
            && names.len() == items.len()
        {
            *value = Value::Vector(names.clone(), std::mem::take(items));
        }
    });
}
