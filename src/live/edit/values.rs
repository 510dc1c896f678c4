//! Values and lists in a TOML document, changed without disturbing the comments around them.

use toml_edit::{Array, DocumentMut, Item, RawString, Value};

pub fn item_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut Item> {
    path.iter().try_fold(document.as_item_mut(), |item, key| item.as_table_like_mut()?.get_mut(key))
}

pub fn value_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut Value> {
    item_at(document, path)?.as_value_mut()
}

pub fn list_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut Array> {
    value_at(document, path)?.as_array_mut()
}

/// A number keeps the digits that were typed. Anything else goes in quotes, for the run to judge.
pub fn number_or_formula(text: &str) -> Value {
    let is_number = |value: &Value| value.is_integer() || value.as_float().is_some_and(f64::is_finite);
    text.trim().parse().ok().filter(is_number).unwrap_or_else(|| text.trim().into())
}

pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}

/// What stands before the item at `index`, or before the closing bracket.
fn gap(list: &Array, index: usize) -> String {
    text(list.get(index).map_or(Some(list.trailing()), |item| item.decor().prefix()))
}

fn set_gap(list: &mut Array, index: usize, gap: String) {
    match list.get_mut(index) {
        Some(item) => item.decor_mut().set_prefix(gap),
        None => list.set_trailing(gap),
    }
}

/// A gap's comments, up to its last line break, and the indentation after that.
fn split(gap: &str) -> (&str, &str) {
    gap.split_at(gap.rfind('\n').unwrap_or(0))
}

/// Without a final comma, what follows the last item belongs to that item. This hands it to the list.
fn release_end(list: &mut Array) {
    let end = list.iter_mut().last().map(|last| {
        let end = text(last.decor().suffix());
        last.decor_mut().set_suffix("");
        end
    });
    list.set_trailing(end.unwrap_or_default() + &text(Some(list.trailing())));
}

/// Inserts an item, on a line of its own if its neighbours have theirs. A comment stays on the line that it ends.
pub fn insert(list: &mut Array, index: usize, mut item: Value) {
    release_end(list);
    let (here, model) = (gap(list, index), gap(list, index.min(list.len().saturating_sub(1))));
    let spacing = if model.contains('\n') {
        split(&model).1
    } else if index == 0 {
        ""
    } else {
        " "
    };
    let (comments, indentation) = if model.contains('\n') { split(&here) } else { ("", here.as_str()) };
    item.decor_mut().set_prefix(format!("{comments}{spacing}"));
    item.decor_mut().set_suffix("");
    list.insert_formatted(index, item);
    set_gap(list, index + 1, indentation.to_owned());
}

pub fn push(list: &mut Array, item: Value) {
    insert(list, list.len(), item);
}

/// Removes an item, and keeps every comment.
pub fn remove(list: &mut Array, index: usize) {
    release_end(list);
    let (before, after) = (gap(list, index), gap(list, index + 1));
    let mut comments = split(&before).0.to_owned();
    comments.extend(comments_in(&list.remove(index)).iter().map(|comment| format!("\n  {}", comment.trim())));
    let kept = match split(&after).0.trim() {
        "" if before.contains('\n') || !comments.is_empty() => comments + or_line_break(split(&after).1),
        "" if index < list.len() => before,
        "" => after,
        _ if comments.is_empty() => after,
        _ => format!("{comments}\n{after}"),
    };
    set_gap(list, index, kept);
}

fn or_line_break(indentation: &str) -> &str {
    if indentation.contains('\n') { indentation } else { "\n" }
}

/// The comments inside a list, and after the value itself.
fn comments_in(value: &Value) -> Vec<String> {
    let mut gaps = Vec::new();
    if let Some(list) = value.as_array() {
        gaps.extend((0..=list.len()).map(|index| gap(list, index)));
        gaps.extend(list.iter().flat_map(comments_in));
    }
    gaps.push(text(value.decor().suffix()));
    gaps.iter().flat_map(|gap| gap.lines()).filter(|line| line.contains('#')).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(list: &str, change: impl Fn(&mut Array)) -> String {
        let mut value: Value = list.parse().unwrap();
        change(value.as_array_mut().unwrap());
        let text = value.to_string();
        text.parse::<Value>().unwrap_or_else(|error| panic!("{text}: {error}"));
        text
    }

    #[test]
    fn a_new_item_is_laid_out_like_its_neighbours() {
        let pushed = |list| changed(list, |list| push(list, 9.into()));
        assert_eq!(pushed("[1, 2]"), "[1, 2, 9]");
        assert_eq!(pushed("[]"), "[9]");
        assert_eq!(pushed("[ # all\n  1, # one\n  2, # two\n]"), "[ # all\n  1, # one\n  2, # two\n  9,\n]");
        assert_eq!(pushed("[\n  1,\n  2 # two\n]"), "[\n  1,\n  2, # two\n  9\n]");
        assert_eq!(changed("[1, 2]", |list| insert(list, 1, 9.into())), "[1, 9, 2]");
    }

    #[test]
    fn removing_an_item_keeps_every_comment() {
        let removed = |list, index| changed(list, |list| remove(list, index));
        assert_eq!([0, 1, 2].map(|index| removed("[1, 2, 3]", index)), ["[2, 3]", "[1, 3]", "[1, 2]"]);
        assert_eq!(removed("[ # all\n  1,\n  2,\n]", 0), "[ # all\n  2,\n]");
        assert_eq!(removed("[ # all\n  1,\n  2,\n]", 1), "[ # all\n  1,\n]");
        for list in
            ["[ # a\n 1, # b\n # c\n [2, # d\n 3], 4 # e\n]", "[[1, # a\n 2] # b\n, 3, # c\n 4, # d\n # e\n]"]
        {
            for index in 0..3 {
                let text = removed(list, index);
                assert!(
                    ["# a", "# b", "# c", "# d", "# e"].iter().all(|comment| text.contains(comment)),
                    "{text}"
                );
            }
        }
    }
}
