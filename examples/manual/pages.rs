//! The pages of the manual, and what they take from the program. The tests use this file too.
//!
//! - `<!-- scenario NAME -->` gives a name to the `toml` block below it. Any other name is a lesson's.
//! - `<!-- output NAME: Answer | Payoffs -->` fills the `text` block below it with the sections of that
//!   scenario's summary whose first lines start with those words.
//! - A link to `figures/NAME.CHART.svg` asks for that chart of that scenario.

use std::fs;
use std::path::{Path, PathBuf};

use egtlab::{RunOptions, Scenario};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Where the links and images of a page lead.
pub fn links(page: &str) -> impl Iterator<Item = &str> {
    page.split("](").skip(1).filter_map(|rest| rest.split(')').next())
}

pub struct Manual {
    /// The path and the text of the README, and of each page in `docs/`.
    pub pages: Vec<(PathBuf, String)>,
}

impl Manual {
    pub fn read() -> Result<Self> {
        let mut paths = vec![root().join("README.md")];
        for entry in fs::read_dir(root().join("docs"))? {
            paths.push(entry?.path());
        }
        let mut pages = Vec::new();
        for path in paths.into_iter().filter(|path| path.extension().is_some_and(|end| end == "md")) {
            let text = fs::read_to_string(&path)?;
            pages.push((path, text));
        }
        Ok(Self { pages })
    }

    pub fn scenario(&self, name: &str) -> Result<Scenario> {
        let marker = format!("<!-- scenario {name} -->\n```toml\n");
        let block = self.pages.iter().find_map(|page| page.1.split_once(&marker)?.1.split_once("```"));
        Ok(match block {
            Some((toml, _)) => Scenario::from_toml(toml)?,
            None => Scenario::example(name)?,
        })
    }

    /// The page, with what the program prints now in each block of quoted output.
    pub fn requoted(&self, page: &str) -> Result<String> {
        let mut parts = page.split("<!-- output ");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (request, rest) =
                part.split_once(" -->\n```text\n").ok_or("an output marker has no text block")?;
            let (_, rest) = rest.split_once("```").ok_or("a text block has no end")?;
            text += &format!("<!-- output {request} -->\n```text\n{}\n```{rest}", self.quote(request)?);
        }
        Ok(text)
    }

    fn quote(&self, request: &str) -> Result<String> {
        let (name, headings) = request.split_once(": ").ok_or(format!("`{request}` names no section"))?;
        let summary = self.scenario(name)?.run(&RunOptions::new().charts(false))?.summary();
        let mut sections = Vec::new();
        for heading in headings.split(" | ") {
            let section = summary.split("\n\n").find(|section| section.starts_with(heading));
            sections
                .push(section.ok_or(format!("`{name}` has no section `{heading}`:\n{summary}"))?.trim_end());
        }
        Ok(sections.join("\n\n"))
    }
}
