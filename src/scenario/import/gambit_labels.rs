//! Names as Gambit accepts them, and the comment that keeps the original ones.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashSet;

const COMMENT_START: &str =
    "Some names were simplified for Gambit. The original names, percent-encoded, are: ";

/// Printable ASCII with single spaces inside, which is all that Gambit 16.7 allows. Gambit has no
/// escape for a backslash, and misreads one that stands last or before a quote or another backslash.
pub fn label(name: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(name, "?").replace(|c: char| !c.is_ascii_graphic(), " ");
    let spaced = ascii.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_misread = |at: usize| matches!(spaced.as_bytes().get(at + 1), None | Some(b'"' | b'\\'));
    spaced.char_indices().map(|(at, c)| if c == '\\' && is_misread(at) { '/' } else { c }).collect()
}

/// One player's labels, none blank and no two alike. A name that is a valid label stays as it is.
pub fn labels(names: &[String]) -> Vec<String> {
    let mut taken: FxHashSet<String> = names.iter().filter(|name| label(name) == **name).cloned().collect();
    let distinct = |(name, number): (&String, usize)| {
        let mut text = label(name);
        while text != *name && (text.is_empty() || !taken.insert(text.clone())) {
            text = format!("{text} ({number})").trim_start().to_owned();
        }
        text
    };
    names.iter().zip(1..).map(distinct).collect()
}

/// The `names` are the strategies of each player, and then those of the players, if they have any.
/// Empty if no name has to change.
pub fn comment(names: &[&[String]]) -> String {
    if names.iter().all(|names| labels(names) == *names) {
        return String::new();
    }
    let encoded = |name: &String| utf8_percent_encode(name, NON_ALPHANUMERIC).to_string();
    let lists = names.iter().map(|names| names.iter().map(encoded).collect::<Vec<_>>().join(" "));
    format!("{COMMENT_START}{}", lists.collect::<Vec<_>>().join("; "))
}

/// The original names of one of those lists, unless the labels were changed since the comment was written.
pub fn originals(comment: &str, place: usize, found: &[String]) -> Option<Vec<String>> {
    let list = comment.strip_prefix(COMMENT_START)?.split("; ").nth(place)?;
    let decoded = |name| percent_decode_str(name).decode_utf8_lossy().into_owned();
    let names: Vec<String> = list.split(' ').take(found.len()).map(decoded).collect();
    let distinct: FxHashSet<&str> =
        names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
    (distinct.len() == found.len() && labels(&names) == found).then_some(names)
}
