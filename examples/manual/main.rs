//! Brings the manual up to date with the program: `cargo run --example manual`.
//!
//! It redraws `docs/figures/`, and rewrites each block of quoted output. `pages.rs` says how a page asks for them.

mod pages;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use egtlab::RunOptions;
use pages::{Manual, Result};

fn main() -> Result<()> {
    let manual = Manual::read()?;
    for (path, text) in &manual.pages {
        fs::write(path, manual.requoted(text).map_err(|error| format!("{}: {error}", path.display()))?)?;
    }

    let mut wanted: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for link in manual.pages.iter().flat_map(|page| pages::links(&page.1)) {
        if let Some((scenario, file)) = link.split_once("figures/").and_then(|(_, name)| name.split_once('.'))
        {
            wanted.entry(scenario).or_default().insert(file);
        }
    }
    let mut figures = Vec::new();
    for (scenario, files) in wanted {
        let report = manual.scenario(scenario)?.run(&RunOptions::new())?;
        for file in files {
            let picture = report.file(file).ok_or(format!("`{scenario}` does not draw `{file}`"))?;
            figures.push((format!("{scenario}.{file}"), picture));
        }
    }

    let folder = pages::root().join("docs/figures");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    for (name, picture) in figures {
        println!("{:4} kB  {name}", picture.len() / 1000);
        fs::write(folder.join(name), picture)?;
    }
    Ok(())
}
