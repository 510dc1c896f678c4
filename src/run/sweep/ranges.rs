//! Parts of a sweep that are computed apart. A part is written like a checkpoint that may start anywhere.

use std::ops::Range;

use super::checkpoint::{Checkpoint, Header};
use super::chunk::Chunk;
use super::evaluate::Sweep;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::random::Seed;
use crate::report::{FORMAT, stored};
use crate::run::template::Template;
use crate::run::{bind, expect};
use crate::scenario::grid::{self, Grid};

const PART: &str = "a part of the sweep";

pub fn grid(template: &Template) -> Result<Grid> {
    let scope = template.parameters.scope(&[])?;
    let root = template.field(&scope);
    bind::check_tables(root)?;
    expect::check_tables(root)?;
    let missing = || {
        Error::input("only a sweep can be shared among workers, and this scenario has none")
            .help("add [sweep.grid], or run it in one place")
    };
    grid::read(root.get("sweep").ok_or_else(missing)?)
}

pub fn header(template: &Template) -> Result<Header> {
    let seed = template.stated_seed(&template.parameters.scope(&[])?)?;
    let seed = seed.ok_or_else(|| {
        Error::input("the parts of a sweep need one seed").help("set a seed, or pack the scenario")
    })?;
    Ok(Header { format: FORMAT, fingerprint: template.fingerprint()?, seed })
}

pub fn run(template: &Template, points: Range<u64>, control: &Control) -> Result<Vec<u8>> {
    let (grid, header) = (grid(template)?, header(template)?);
    if points.end > grid.points {
        return Err(Error::input(format!("the sweep has only {} points", grid.points))
            .help("they are numbered from 0"));
    }
    let mut text = header.line();
    Sweep { template, grid: &grid, seed: Seed(header.seed) }.compute(points, control, |_, line| {
        text.extend(["\n", &line]);
        Ok(())
    })?;
    Ok(text.into_bytes())
}

/// A checkpoint that holds all the parts.
pub fn join(parts: &[&[u8]], header: Header, points: u64) -> Result<Checkpoint> {
    let mut lines = Vec::new();
    for part in parts {
        let mut own = part.split(|&byte| byte == b'\n');
        if stored::parse::<Header>(own.next().unwrap_or_default(), PART)? != header {
            return Err(Error::input("a part comes from another scenario or seed")
                .help("compute all parts from one packed scenario"));
        }
        for line in own {
            let chunk: Chunk =
                serde_json::from_slice(line).map_err(|_| Error::input(format!("{PART} is damaged")))?;
            lines.push((chunk, line));
        }
    }
    lines.sort_by_key(|(chunk, _)| chunk.first);
    let mut checkpoint = Checkpoint::start(header, None, &mut Vec::new())?;
    let misfit = |point: u64, fault: &str| {
        Error::input(format!("point {point} of the sweep is {fault}"))
            .help("give each point in exactly one part")
    };
    for (chunk, line) in lines {
        if chunk.first != checkpoint.done {
            return Err(misfit(
                chunk.first.min(checkpoint.done),
                if chunk.first < checkpoint.done { "doubled" } else { "missing" },
            ));
        }
        checkpoint.add(&chunk, &String::from_utf8_lossy(line))?;
    }
    if checkpoint.done < points { Err(misfit(checkpoint.done, "missing")) } else { Ok(checkpoint) }
}
