//! The signs that a name is not a node at all, or that two names are meant for one.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::names::{is_missing, is_rounded_by_spreadsheet, is_whole};
use super::reading::EdgeList;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::report::prose;

/// Among more nodes than this, one or two that are not numbers are likely to be slips.
const MANY_NODES: usize = 10;

/// The name without punctuation that may belong to the line, as in `b;` or `[a`.
fn unpunctuated(name: &str) -> &str {
    let name = name.trim_end_matches([';', ',', ':']);
    match (name.contains('['), name.contains(']')) {
        (true, false) => name.trim_start_matches('['),
        (false, true) => name.trim_end_matches(']'),
        _ => name,
    }
}

pub fn check(mut list: EdgeList, control: &Control) -> Result<EdgeList> {
    refuse_whole_edges(&list)?;
    refuse_leftovers(&list, control)?;
    let warnings = [missing_value(&list)?, look_alikes(&list, control)?, stray_word(&list)];
    list.reading.warnings.extend(warnings.into_iter().flatten());
    Ok(list)
}

fn refuse<T>(list: &EdgeList, node: usize, fault: &str, help: &str) -> Result<T> {
    let name = prose::name(&list.names[node]);
    Err(list.locate(node, Error::input(format!("the name `{name}` {fault}")).help(help)))
}

fn refuse_whole_edges(list: &EdgeList) -> Result<()> {
    let has_arrow = |node: u32| {
        ["->", "<-", " -- ", "\u{2192}"].iter().any(|arrow| list.names[node as usize].contains(arrow))
    };
    if let Some(&(first, _)) =
        list.edges.first().filter(|_| list.edges.iter().all(|&(from, _)| has_arrow(from)))
    {
        let help = "write each edge as `a,b` or as `a -> b`, with spaces around the arrow and no comma";
        return refuse(
            list,
            first as usize,
            "has an arrow in it, as the first name on every line does, so it may be a whole edge",
            help,
        );
    }
    Ok(())
}

/// Refuses names that are leftovers of another way to write a graph.
fn refuse_leftovers(list: &EdgeList, control: &Control) -> Result<()> {
    let punctuation = "separate the names only by commas or only by spaces; if a line is a node and its neighbours, add `layout = \"adjacency\"`";
    // Parts of names that should not be nodes as well, each with the node that it comes from.
    let (mut stems, mut halves) = (FxHashMap::default(), FxHashMap::default());
    for (node, name) in list.names.iter().enumerate() {
        control.check()?;
        if is_whole(name) {
            continue;
        }
        if is_rounded_by_spreadsheet(name) {
            return refuse(
                list,
                node,
                "is a long number that a spreadsheet has rounded, so different nodes may share it",
                "format the column as text, and export the original numbers again",
            );
        }
        if let Some((_, second)) = name.split_once(": ").or_else(|| name.split_once(" -> ")) {
            halves.insert(second, node);
        }
        let stem = unpunctuated(name);
        if stem != name && stems.insert(stem, node).is_some() {
            return refuse(list, node, "differs from another only by its punctuation", punctuation);
        }
    }
    for name in &list.names {
        control.check()?;
        if let Some(&marked) = stems.get(name.as_str()) {
            return refuse(list, marked, "differs from another only by its punctuation", punctuation);
        }
        if let Some(&joined) = halves.get(name.as_str()) {
            return refuse(
                list,
                joined,
                "seems to be two names, with a colon or an arrow between them",
                punctuation,
            );
        }
    }
    Ok(())
}

/// Among numbers a name such as `NA` is refused, and among words it gets a warning.
fn missing_value(list: &EdgeList) -> Result<Option<String>> {
    let Some(node) = list.names.iter().position(|name| is_missing(name)) else { return Ok(None) };
    if list.names.iter().all(|name| is_whole(name) || is_missing(name)) {
        let fault = "marks a missing value, since all the other nodes are numbers";
        return refuse(list, node, fault, "fill it in, or remove the row");
    }
    Ok(Some(format!(
        "`{}` on line {} of `{}` was read as the name of a node; if it marks a missing value, remove those rows",
        list.names[node], list.lines[node], list.reading.file
    )))
}

/// A name without what a slip of the hand or of a spreadsheet changes: capitals, spacing, width and leading zeros.
fn folded(name: &str) -> Cow<'_, str> {
    if is_whole(name) {
        return name.trim_start_matches('0').into();
    }
    if name.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase()) {
        return name.into();
    }
    name.nfkc().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect::<String>().into()
}

/// A warning of the first two names that may be meant for one node.
fn look_alikes(list: &EdgeList, control: &Control) -> Result<Option<String>> {
    let warning = |first: usize, second: usize| {
        let [first, second] = [first, second]
            .map(|node| format!("`{}` on line {}", prose::name(&list.names[node]), list.lines[node]));
        format!(
            "{first} and {second} of `{}` look alike, but were read as two different nodes",
            list.reading.file
        )
    };
    let mut changed = FxHashMap::default();
    for (node, name) in list.names.iter().enumerate() {
        control.check()?;
        let key = folded(name);
        if key != name.as_str()
            && let Some(earlier) = changed.insert(key, node)
        {
            return Ok(Some(warning(earlier, node)));
        }
    }
    for (node, name) in list.names.iter().enumerate() {
        control.check()?;
        if let Some(&other) = changed.get(name.as_str()) {
            return Ok(Some(warning(node.min(other), node.max(other))));
        }
    }
    Ok(None)
}

/// A warning of a word among many numbered nodes, such as a row of totals or a mistyped number leaves.
fn stray_word(list: &EdgeList) -> Option<String> {
    let mut words = (0..list.names.len()).filter(|&node| !is_whole(&list.names[node]));
    let node = words.next().filter(|_| list.names.len() > MANY_NODES && words.nth(1).is_none())?;
    Some(format!(
        "`{}` on line {} of `{}` was read as the name of a node, although nearly all the others are numbers",
        prose::name(&list.names[node]),
        list.lines[node],
        list.reading.file
    ))
}
