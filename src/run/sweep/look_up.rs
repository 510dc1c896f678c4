//! Finds the number at a dotted path among a point's results. Names may hold dots, so more than one way is tried.

use crate::error::{Error, shorten};
use crate::math::Q;
use crate::math::rational::from_float;
use crate::report::Value;

pub struct Found {
    pub number: Q,
    /// Its place in its vector, which is mostly that of a strategy.
    pub place: Option<usize>,
    /// The summed lengths of the lists in which the path chose an item by its place.
    pub choices: usize,
}

/// Where a path ends without a number.
#[derive(Clone, Copy)]
pub struct Miss<'a> {
    reached: &'a Value,
    /// What is left of the path.
    rest: &'a str,
}

/// What follows the step `name` in `path`.
fn after<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    match path.strip_prefix(name)? {
        "" => Some(""),
        rest => rest.strip_prefix('.'),
    }
}

/// The names with which an item of a list begins, such as its invader and its resident.
fn leading_names(item: &Value) -> Option<String> {
    let Value::Record(entries) = item else { return None };
    let names: Vec<&str> = entries.iter().map_while(|entry| entry.1.text()).collect();
    (!names.is_empty()).then(|| names.join("."))
}

pub fn number<'a>(value: &'a Value, path: &'a str) -> Result<Found, Miss<'a>> {
    let (mut miss, found) =
        (Miss { reached: value, rest: path }, |number| Ok(Found { number, place: None, choices: 0 }));
    let mut ways: Vec<(&Value, &str, Option<usize>)> = Vec::new();
    match value {
        Value::Flag(flag) if path.is_empty() => return found(u8::from(*flag).into()),
        Value::Integer(integer) if path.is_empty() => return found((*integer).into()),
        Value::Exact(exact) if path.is_empty() => return found(exact.clone()),
        Value::Float(float) if path.is_empty() => return found(from_float(*float)),
        Value::List(items) | Value::Set(items) if path == "count" => return found(items.len().into()),
        Value::Record(entries) => {
            ways.extend(entries.iter().filter_map(|(key, item)| Some((item, after(path, key)?, None))));
        }
        Value::Vector(names, items) => {
            ways.extend((0..items.len()).filter_map(|k| Some((&items[k], after(path, &names[k])?, Some(k)))));
        }
        Value::List(items) | Value::Set(items) => {
            let (step, rest) = path.split_once('.').unwrap_or((path, ""));
            if let Some(index) = step.parse::<usize>().ok().and_then(|place| place.checked_sub(1)) {
                // Another point may have more items.
                ways.push((items.get(index).unwrap_or(&Value::Null), rest, None));
            }
            ways.extend(
                items.iter().filter_map(|item| Some((item, after(path, &leading_names(item)?)?, None))),
            );
        }
        _ => {}
    }
    let is_by_place = !matches!(value, Value::Vector(..)) && path.starts_with(|c: char| c.is_ascii_digit());
    let choices = value.items().filter(|_| is_by_place).map_or(0, <[_]>::len);
    for (item, rest, place) in ways {
        match number(item, rest) {
            Ok(found) => {
                return Ok(Found { place: found.place.or(place), choices: found.choices + choices, ..found });
            }
            Err(deeper) if deeper.rest.len() < miss.rest.len() => miss = deeper,
            Err(_) => {}
        }
    }
    Err(miss)
}

impl Miss<'_> {
    /// Whether the result exists, and only has no value at this point.
    fn is_gap(self) -> bool {
        *self.reached == Value::Null
            || self.reached.items().is_some_and(<[_]>::is_empty) && !self.rest.is_empty()
    }

    fn error(self, path: &str) -> Error {
        let done = shorten(path[..path.len() - self.rest.len()].trim_end_matches('.'), 100);
        let first_step = self.rest.split('.').next().unwrap_or_default();
        match (self.reached, self.reached.keys().first()) {
            (Value::List(items) | Value::Set(items), _) => {
                let by_name = items.first().and_then(leading_names).map(|names| shorten(&names, 60));
                let by_name = by_name.map(|names| format!(" or by its names, as in `{done}.{names}`,"));
                Error::input(format!(
                    "`{done}` is a list, and `{}` is not a number in it",
                    shorten(path, 100)
                ))
                .help(format!(
                    "choose an item by its place from 1, as in `{done}.1`,{} or write `{done}.count`",
                    by_name.unwrap_or_default()
                ))
            }
            (_, Some(key)) if self.rest.is_empty() => Error::input(format!("`{done}` holds several results"))
                .help(format!("choose one, as in `{done}.{}`", shorten(key, 60))),
            (_, Some(_)) if done.is_empty() => {
                Error::unknown("table of results", first_step, self.reached.keys())
            }
            (_, Some(_)) => {
                Error::unknown(&format!("result under `{done}`:"), first_step, self.reached.keys())
            }
            _ if self.rest.is_empty() => Error::input(format!("`{done}` is not a number"))
                .help("choose a column of sweep.csv that holds numbers"),
            _ => Error::input(format!("there is no `{}` under `{done}`", shorten(first_step, 60)))
                .help(format!("end the path at `{done}`")),
        }
    }
}

/// What is wrong with a path that leads to a number at none of the `points`, unless it may do so at others.
pub fn fault(points: &[Value], path: &str) -> Option<Error> {
    let misses: Vec<Miss> = points.iter().map(|data| number(data, path).err()).collect::<Option<_>>()?;
    let furthest = misses.into_iter().min_by_key(|miss| (miss.rest.len(), !miss.is_gap()))?;
    (!furthest.is_gap()).then(|| furthest.error(path))
}
