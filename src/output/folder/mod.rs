//! A scenario's output folder. Files are written aside and moved in at the end, so that earlier
//! results stay whole, and a list of what egtlab wrote tells its files from the user's.

mod exchange;
mod files;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use exchange::Steps;
use files::{REPORT, contents, fingerprint};

use crate::error::{Error, Result};
use crate::sorting::Sorting;

const LIST: &str = ".egtlab-files";
const STAGING: &str = ".egtlab-staging";
/// Where a run that was cut short goes, if the folder holds results already.
const UNFINISHED: &str = "unfinished";

pub struct Folder {
    pub path: PathBuf,
    /// The list of files, locked for as long as the run lasts.
    list: File,
    /// Folders made for this run, innermost first, to be removed if it leaves nothing.
    made: Vec<PathBuf>,
    /// The user's files that had to make way.
    warnings: Vec<String>,
}

fn is_own_name(name: &str) -> bool {
    let name = name.strip_prefix(UNFINISHED).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
    !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

impl Folder {
    pub fn open(path: PathBuf) -> Result<Self> {
        let failed = |cause: io::Error| {
            Error::output(format!("to `{}`", path.display()), cause).help("choose another folder with --out")
        };
        let made = path.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        fs::create_dir_all(&path).map_err(failed)?;
        let list = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path.join(LIST))
            .map_err(failed)?;
        // Some network file systems have no locks; only a lock that is held stops the run.
        if let Err(fs::TryLockError::WouldBlock) = list.try_lock() {
            return Err(failed(io::Error::other("another run is writing there")));
        }
        // A run may have been killed while it moved its files in.
        let mut steps = Steps::default();
        steps.settle(&path).and_then(|()| steps.settle(&path.join(UNFINISHED))).map_err(failed)?;
        let staging = path.join(STAGING);
        let _ = fs::remove_dir_all(&staging);
        fs::create_dir(&staging).map_err(failed)?;
        Ok(Self { path, list, made, warnings: steps.warnings })
    }

    pub fn staging(&self) -> PathBuf {
        self.path.join(STAGING)
    }

    /// Moves the staged files in and removes stale ones. Gives the folder that now holds them.
    pub fn publish(&mut self, is_cut_short: bool, warnings: &mut Vec<String>) -> Result<PathBuf> {
        let outcome = self.publish_by(Steps::default(), is_cut_short);
        warnings.append(&mut self.warnings);
        outcome.map_err(|cause| Error::output(format!("to `{}`", self.path.display()), cause))
    }

    fn publish_by(&mut self, mut steps: Steps, is_cut_short: bool) -> io::Result<PathBuf> {
        let goes_aside = is_cut_short && self.path.join(REPORT).exists();
        let target = if goes_aside { self.path.join(UNFINISHED) } else { self.path.clone() };
        let prefix = if goes_aside { format!("{UNFINISHED}/") } else { String::new() };
        let switched = self.exchange(&mut steps, &target, &prefix);
        // A second try gets past a passing fault, such as a virus scanner that holds a new file.
        let settled = steps.settle(&target).or_else(|_| steps.settle(&target));
        self.warnings.append(&mut steps.warnings);
        if settled.is_ok() {
            // What cannot be tidied stays in the list, for the next run.
            let _ = self.tidy(&mut steps, goes_aside || switched.is_err());
        }
        switched.and(settled).map(|()| target)
    }

    fn exchange(&mut self, steps: &mut Steps, target: &Path, prefix: &str) -> io::Result<()> {
        let staging = self.staging();
        let names = contents(&staging)?;
        if let Some(name) = names.iter().find(|name| target.join(name).is_dir()) {
            return Err(io::Error::other(format!("`{name}` is a folder")));
        }
        let owned = self.owned()?;
        // The new files are listed before they move, so that no kill can make them look like the user's.
        // The line break ends a line that a full disk may have cut short.
        let mut additions = String::from("\n");
        for name in &names {
            additions += &format!("{} {prefix}{name}\n", fingerprint(&staging.join(name))?);
        }
        self.list.seek(SeekFrom::End(0))?;
        steps.take(|| self.list.write_all(additions.as_bytes()))?;
        let earlier = owned.iter().filter_map(|(name, _)| name.strip_prefix(prefix));
        steps.switch(&staging, target, &earlier.filter(|name| !name.contains('/')).collect())
    }

    /// The listed files that are as egtlab left them, with their fingerprints.
    fn owned(&mut self) -> io::Result<BTreeSet<(String, String)>> {
        let mut text = Vec::new();
        self.list.rewind()?;
        self.list.read_to_end(&mut text)?;
        let is_unchanged = |&(print, name): &(&str, &str)| {
            is_own_name(name) && fingerprint(&self.path.join(name)).is_ok_and(|found| found == print)
        };
        let text = String::from_utf8_lossy(&text);
        let lines = text.lines().filter_map(|line| line.split_once(' ')).filter(is_unchanged);
        Ok(lines.map(|(print, name)| (name.to_owned(), print.to_owned())).collect())
    }

    /// Removes an earlier unfinished run unless it is to stay, and shortens the list to the files that are there.
    fn tidy(&mut self, steps: &mut Steps, keeps_unfinished: bool) -> io::Result<()> {
        let (mut stale, owned): (Vec<_>, Vec<_>) =
            self.owned()?.into_iter().partition(|(name, _)| name.contains('/') && !keeps_unfinished);
        stale.order_by_key(|(name, _)| !name.ends_with(REPORT));
        for (name, _) in stale {
            steps.take(|| fs::remove_file(self.path.join(name)))?;
        }
        let _ = fs::remove_dir(self.path.join(UNFINISHED));
        let text: String = owned.iter().map(|(name, print)| format!("{print} {name}\n")).collect();
        self.list.rewind()?;
        steps.take(|| self.list.write_all(text.as_bytes()))?;
        steps.take(|| self.list.set_len(text.len() as u64))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.staging());
        if self.list.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(self.path.join(LIST));
            for folder in self.made.iter() {
                drop(fs::remove_dir(folder));
            }
        }
    }
}
