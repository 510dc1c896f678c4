//! `egtlab new`: the list of lessons, and a copy of one to edit.

use std::io::Write;

use crate::error::{Error, Result};
use crate::scenario::examples;

/// The lessons by topic, in teaching order.
pub fn list() -> String {
    let mut list =
        "Run a lesson with `egtlab run NAME`, or write it to a file to edit with `egtlab new NAME`.\n"
            .to_owned();
    for (topic, lessons) in examples::TOPICS {
        list += &format!("\n{topic}\n");
        for (name, text) in *lessons {
            list += &format!("  {name:25}{}\n", examples::title(text));
        }
    }
    list
}

/// Writes a lesson to the working folder, unless its file is there already, and says what to do next.
pub fn write(name: &str) -> Result<String> {
    let name = name.trim_end_matches(".toml");
    let (text, file) = (examples::text(name)?, format!("{name}.toml"));
    match std::fs::File::create_new(&file).and_then(|mut created| created.write_all(text.as_bytes())) {
        Ok(()) => Ok(format!("Wrote {file}. Edit it, then: egtlab run {file}\n")),
        Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {
            Err(Error::input(format!("`{file}` exists already, and was left as it is"))
                .help("rename or remove it first"))
        }
        Err(cause) => Err(Error::output(format!("`{file}`"), cause)),
    }
}
