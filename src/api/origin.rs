//! A scenario's own text, cut to what suits the end of a page.

use std::path::Path;

use crate::report::origin::Origin;
use crate::run::Template;

const MOST_BYTES: usize = 12_000;
const MOST_LINES: usize = 200;
/// A longer description is not printed a second time.
const SHORT_DESCRIPTION_BYTES: usize = 200;
/// A bare game that is larger than this is not read again for its first lines.
const MOST_BYTES_READ: u64 = 1 << 20;

pub fn of(template: &Template) -> Origin {
    let mut data_files: Vec<String> = template.file_names().map(str::to_owned).collect();
    let (file, text) = match template.parameters.come_from_outside.then(|| data_files.pop()).flatten() {
        Some(game) => {
            let source = template.inputs.source(&game, MOST_BYTES_READ).ok();
            (game, source.map(|source| excerpt(&[&source.text])))
        }
        None => (scenario_file(template), Some(scenario_excerpt(template))),
    };
    let (excerpt, is_whole) = text.unwrap_or_default();
    let settings =
        template.parameters.replacements().map(|(name, value)| (name.to_owned(), value.to_owned()));
    Origin { file, excerpt, is_whole, data_files, settings: settings.collect() }
}

fn scenario_file(template: &Template) -> String {
    let path = Path::new(&template.root.source.name);
    match (path.file_name(), path.extension()) {
        (Some(name), Some(_)) => name.to_string_lossy().into_owned(),
        _ => format!("{}.toml", template.stem),
    }
}

fn scenario_excerpt(template: &Template) -> (String, bool) {
    let text = &template.root.source.text;
    let description = template.root.entries().iter().find(|entry| entry.key == "description");
    match description.filter(|entry| entry.value.span.len() > SHORT_DESCRIPTION_BYTES) {
        Some(entry) => excerpt(&[
            &text[..entry.key_span.start],
            "# The description is at the top of this page.",
            &text[entry.value.span.end..],
        ]),
        None => excerpt(&[text]),
    }
}

/// The start of the joined `parts`, and whether that is all of them.
fn excerpt(parts: &[&str]) -> (String, bool) {
    let mut text: String = parts.iter().map(|part| &part[..part.floor_char_boundary(MOST_BYTES)]).collect();
    text.truncate(text.floor_char_boundary(MOST_BYTES - char::MAX_LEN_UTF8));
    let text: String = text.split_inclusive('\n').take(MOST_LINES).collect();
    let is_whole = text.len() == parts.iter().map(|part| part.len()).sum::<usize>();
    (text, is_whole)
}
