//! Replaces one run's files by another's, in an order that can be stopped anywhere.
//!
//! 1. The earlier files go to `OUTGOING`. In the place of each stands a symbolic link that leads through `CURRENT`.
//! 2. The folder of the new files is renamed `INCOMING`. From here on the new run is the one that counts.
//! 3. `CURRENT` turns from `OUTGOING` to `INCOMING`, which changes every file at once.
//! 4. The new files replace the links.
//!
//! After a failure or a kill, the last two steps are taken for whichever run counts.
//!
//! Where the file system has no links, files are absent in between. The report is then the first to go
//! and the last to come, so that it always has all its files beside it, and two runs never mix.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{REPORT, contents, fingerprint};

const OUTGOING: &str = ".egtlab-outgoing";
const INCOMING: &str = ".egtlab-incoming";
const CURRENT: &str = ".egtlab-current";
/// A link is made under this name, since only a rename can replace a file in one step.
const NEW_LINK: &str = ".egtlab-link";

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(not(unix))]
fn symlink(_: &Path, _: PathBuf) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn is_stand_in(path: &Path) -> bool {
    fs::read_link(path).is_ok_and(|to| to.starts_with(CURRENT))
}

/// Changes to the disk.
pub struct Steps<'a> {
    /// Asked before each change, so that tests can make any one fail.
    permit: Box<dyn FnMut() -> io::Result<()> + 'a>,
    uses_links: bool,
    /// The user's files that had to make way.
    pub warnings: Vec<String>,
}

impl Default for Steps<'_> {
    fn default() -> Self {
        Self::new(|| Ok(()), true)
    }
}

impl<'a> Steps<'a> {
    pub fn new(permit: impl FnMut() -> io::Result<()> + 'a, uses_links: bool) -> Self {
        Self { permit: Box::new(permit), uses_links, warnings: Vec::new() }
    }

    pub fn take(&mut self, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        (self.permit)()?;
        change()
    }

    fn link(&mut self, target: &Path, name: &str, to: &Path) -> io::Result<()> {
        if !self.uses_links {
            return Ok(());
        }
        self.take(|| symlink(to, target.join(NEW_LINK)))?;
        self.take(|| fs::rename(target.join(NEW_LINK), target.join(name)))
    }

    /// Gives another name to a file of the user's that stands where one of egtlab's must go.
    fn keep(&mut self, target: &Path, name: &str) -> io::Result<()> {
        let (path, is_free) = (target.join(name), |path: &PathBuf| fs::symlink_metadata(path).is_err());
        if is_free(&path) || is_stand_in(&path) {
            return Ok(());
        }
        let spare = (1..).map(|k| target.join(format!("kept-{k}-{name}"))).find(is_free).unwrap_or_default();
        self.take(|| fs::rename(&path, &spare))?;
        self.warnings.push(format!(
            "`{}` was not as egtlab left it, and is kept as `{}`",
            path.display(),
            spare.display()
        ));
        Ok(())
    }

    /// Steps 1 and 2. `earlier` names egtlab's own files in `target`.
    pub fn switch(&mut self, staging: &Path, target: &Path, earlier: &BTreeSet<&str>) -> io::Result<()> {
        let (outgoing, names) = (target.join(OUTGOING), contents(staging)?);
        self.take(|| fs::create_dir_all(&outgoing))?;
        self.uses_links =
            self.uses_links && self.take(|| symlink(Path::new(OUTGOING), target.join(CURRENT))).is_ok();
        let mut others: BTreeSet<&str> =
            earlier.iter().copied().chain(names.iter().map(String::as_str)).collect();
        for name in others.take(REPORT).into_iter().chain(others) {
            let (path, aside) = (target.join(name), outgoing.join(name));
            if !earlier.contains(name) {
                self.keep(target, name)?;
            } else if !self.uses_links || self.take(|| fs::hard_link(&path, &aside)).is_err() {
                self.take(|| fs::rename(&path, &aside))?;
            }
            self.link(target, name, &Path::new(CURRENT).join(name))?;
        }
        self.take(|| fs::rename(staging, target.join(INCOMING)))
    }

    /// Steps 3 and 4. They do nothing unless an exchange was under way.
    pub fn settle(&mut self, target: &Path) -> io::Result<()> {
        let hidden: Vec<&str> =
            [OUTGOING, INCOMING].into_iter().filter(|name| target.join(name).is_dir()).collect();
        let Some(&counting) = hidden.last() else { return Ok(()) };
        let _ = fs::remove_file(target.join(NEW_LINK));
        let has_links = target.join(CURRENT).is_symlink();
        if has_links {
            self.link(target, CURRENT, Path::new(counting))?;
        }
        for name in contents(&target.join(counting))? {
            let (from, to) = (target.join(counting).join(&name), target.join(&name));
            // A file that was linked aside but not yet replaced stands in its own way.
            if fingerprint(&to).ok() != Some(fingerprint(&from)?) {
                self.keep(target, &name)?;
            }
            // A reader may be following the link just now, so the file stays at its far end too.
            let twin = target.join(NEW_LINK);
            let has_twin = is_stand_in(&to) && self.take(|| fs::hard_link(&from, &twin)).is_ok();
            self.take(|| fs::rename(if has_twin { twin } else { from }, to))?;
        }
        let stand_ins =
            contents(target)?.into_iter().map(|name| target.join(name)).filter(|path| is_stand_in(path));
        for link in stand_ins.chain(has_links.then(|| target.join(CURRENT))) {
            self.take(|| fs::remove_file(link))?;
        }
        // `OUTGOING` goes first: left alone, it would count again.
        hidden.into_iter().try_for_each(|name| self.take(|| fs::remove_dir_all(target.join(name))))
    }
}
