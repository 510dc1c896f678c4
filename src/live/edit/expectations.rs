//! `[expect]`, once the strategies that it speaks of have changed.

use toml_edit::DocumentMut;

/// The text of `[expect]`, with the comments in and above it.
fn text_of(document: &DocumentMut) -> Option<String> {
    let ((key, item), mut alone) = (document.get_key_value("expect")?, DocumentMut::new());
    alone.insert_formatted(key, item.clone());
    Some(alone.to_string())
}

/// Predictions about the old strategies could no longer even be compared, so they become comments.
pub fn retire(document: &mut DocumentMut, notes: &mut Vec<String>) {
    let Some(text) = text_of(document) else { return };
    document.remove("expect");
    let comments: String = text.trim().lines().map(|line| format!("# {line}\n")).collect();
    let end = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(format!("\n{comments}{end}"));
    notes.push("The scenario's predictions were about the old strategies, so they are now comments and are not checked.".to_owned());
}

/// Whether `name` stands in it as a whole word.
pub fn mention(document: &DocumentMut, name: &str) -> bool {
    let text = text_of(document).unwrap_or_default();
    let is_whole = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + name.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(name).any(is_whole)
}
