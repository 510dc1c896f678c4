//! The end of the page: the scenario, and the command that repeats the run.

use super::blocks::preformatted;
use crate::output::escape::escape;
use crate::report::origin::Origin;

pub fn html(origin: &Origin, seed: Option<i128>) -> String {
    let code = |text: &String| format!("<code>{}</code>", escape(text));
    let file = code(&origin.file);
    let mut advice = match origin.is_whole {
        true => format!("To repeat this run, save the text below as {file}"),
        false => format!("To repeat this run, get the file {file}"),
    };
    if !origin.data_files.is_empty() {
        let files: Vec<String> = origin.data_files.iter().map(code).collect();
        advice += &format!(", with {} beside it,", files.join(" and "));
    }
    let text = match (origin.is_whole, origin.excerpt.is_empty()) {
        (true, _) => preformatted("source", origin.excerpt.trim_matches('\n')),
        (false, true) => "<p>The file is too long for this page, and is left out.</p>\n".to_owned(),
        (false, false) => {
            "<p>The file is too long for this page, so only its start is shown.</p>\n".to_owned()
                + &preformatted("source", &format!("{} …", origin.excerpt))
        }
    };
    format!(
        "<section class=\"scenario\">\n<h2>The scenario</h2>\n<p>{advice} and type:</p>\n{}{text}</section>\n",
        preformatted("command", &command(origin, seed))
    )
}

fn command(origin: &Origin, seed: Option<i128>) -> String {
    let folder = if origin.file.starts_with('-') { "./" } else { "" };
    let mut command = format!("egtlab run {}", quoted(&format!("{folder}{}", origin.file)));
    for (name, value) in &origin.settings {
        command += &format!(" --set {}", quoted(&format!("{name}={value}")));
    }
    command.extend(seed.map(|seed| format!(" --seed {seed}")));
    command
}

/// Double quotes work on Windows too, but do not keep a Unix shell from expanding everything.
fn quoted(argument: &str) -> String {
    if argument.chars().all(|c| c.is_alphanumeric() || "._-/=+".contains(c)) {
        argument.to_owned()
    } else if argument.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", argument.replace('\'', "'\\''"))
    } else {
        format!("\"{argument}\"")
    }
}
