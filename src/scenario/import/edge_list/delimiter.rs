//! What separates the names on a line of an edge list.

use crate::scenario::import::sheet::DELIMITERS;

/// Any run of spaces and tabs.
pub const BLANKS: u8 = b' ';

/// Whether `delimiter` stands between two pieces of the line, outside quotes and brackets.
fn splits(line: &str, delimiter: u8) -> bool {
    let (mut is_quoted, mut depth) = (false, 0u32);
    line.trim_matches([' ', '\t', delimiter as char]).bytes().any(|byte| {
        match byte {
            b'"' if line.matches('"').nth(1).is_some() => is_quoted = !is_quoted,
            b'(' if line.contains(')') => depth += 1,
            b'[' if line.contains(']') => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        byte == delimiter && !is_quoted && depth == 0
    })
}

/// Whether the lines are two nodes and some numbers between blanks, although they also hold `rival`:
/// a tab before the time, say, or a weight with a decimal comma.
fn fit_blanks(lines: &[&str], rival: u8) -> bool {
    let is_number = |word: &&str| word.replace(',', ".").parse::<f64>().is_ok();
    // The first line may be a header.
    let lines = &lines[usize::from(lines.len() > 2)..];
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| line.split_whitespace().collect()).collect();
    let fits = |words: &Vec<&str>| {
        words.len() >= 2
            && !words[..2].iter().any(|word| word.contains([rival as char, '"']))
            && words[2..].iter().all(is_number)
    };
    lines.iter().any(|line| line.split('\t').any(|cell| cell.trim().contains(' ')))
        && rows.iter().all(fits)
        && (rows.iter().flatten().all(is_number)
            || rows.iter().any(|row| rows.iter().any(|other| other[1] == row[0])))
}

/// The delimiter of these first lines, which hold no comments. Every later line must then fit it too.
pub fn choose(lines: &[&str]) -> u8 {
    let is_split = |line: &&str| DELIMITERS.iter().any(|&delimiter| splits(line, delimiter));
    let lines: Vec<&str> = lines.iter().copied().filter(is_split).collect();
    let splits_half = |&delimiter: &u8| {
        2 * lines.iter().filter(|line| splits(line, delimiter)).count() >= lines.len().max(1)
    };
    DELIMITERS.into_iter().find(splits_half).filter(|&found| !fit_blanks(&lines, found)).unwrap_or(BLANKS)
}
