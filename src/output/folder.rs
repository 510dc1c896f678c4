//! A scenario's output folder. Files are written aside and moved in at the end, so that earlier
//! results stay whole, and a list of what egtlab wrote tells its files from the user's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

const LIST: &str = ".egtlab-files";
const STAGING: &str = ".egtlab-staging";
/// Where a run that was cut short goes, if the folder holds results already.
const UNFINISHED: &str = "unfinished";
const FINGERPRINT_BYTES: u64 = 1 << 18;

pub struct Folder {
    pub path: PathBuf,
    /// The list of files, locked for as long as the run lasts.
    list: File,
    /// Folders made for this run, innermost first, to be removed if it leaves nothing.
    made: Vec<PathBuf>,
}

/// The length of a file and a hash of its start: enough to notice an edit, and quick for any size.
fn fingerprint(path: &Path) -> io::Result<String> {
    let metadata = fs::symlink_metadata(path)?;
    let mut start = Vec::new();
    if metadata.is_file() {
        File::open(path)?.take(FINGERPRINT_BYTES).read_to_end(&mut start)?;
    }
    Ok(Sha256::digest(start)[..12]
        .iter()
        .fold(format!("{}-", metadata.len()), |text, byte| text + &format!("{byte:02x}")))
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
        let staging = path.join(STAGING);
        let _ = fs::remove_dir_all(&staging);
        fs::create_dir(&staging).map_err(failed)?;
        Ok(Self { path, list, made })
    }

    pub fn staging(&self) -> PathBuf {
        self.path.join(STAGING)
    }

    /// Moves the staged files in and removes stale ones. Gives the folder that now holds them.
    pub fn publish(
        &mut self,
        names: &[String],
        is_cut_short: bool,
        warnings: &mut Vec<String>,
    ) -> Result<PathBuf> {
        self.move_in(names, is_cut_short, warnings)
            .map_err(|cause| Error::output(format!("to `{}`", self.path.display()), cause))
    }

    fn move_in(
        &mut self,
        names: &[String],
        is_cut_short: bool,
        warnings: &mut Vec<String>,
    ) -> io::Result<PathBuf> {
        let mut text = Vec::new();
        self.list.read_to_end(&mut text)?;
        let text = String::from_utf8_lossy(&text);
        let lines =
            text.lines().filter_map(|line| line.split_once(' ')).filter(|(_, name)| is_own_name(name));
        let mut owned: BTreeMap<String, String> =
            lines.map(|(print, name)| (name.to_owned(), print.to_owned())).collect();
        owned.retain(|name, print| fingerprint(&self.path.join(name)).is_ok_and(|found| found == *print));

        let goes_aside = is_cut_short && self.path.join("report.json").exists();
        let prefix = if goes_aside { format!("{UNFINISHED}/") } else { String::new() };
        let target = self.path.join(&prefix);
        fs::create_dir_all(&target)?;
        if let Some(name) = names.iter().find(|name| target.join(name).is_dir()) {
            return Err(io::Error::other(format!("`{name}` is a folder")));
        }
        let stale: Vec<String> = owned
            .keys()
            .filter(|name| name.strip_prefix(&prefix).is_some_and(|n| !names.iter().any(|new| new == n)))
            .cloned()
            .collect();
        for name in names {
            let (path, listed) = (target.join(name), format!("{prefix}{name}"));
            if !owned.contains_key(&listed) && fs::symlink_metadata(&path).is_ok() {
                let spare = (1..)
                    .map(|k| target.join(format!("kept-{k}-{name}")))
                    .find(|spare| !spare.exists())
                    .unwrap_or_default();
                fs::rename(&path, &spare)?;
                warnings.push(format!(
                    "`{}` was not as egtlab left it, and is kept as `{}`",
                    path.display(),
                    spare.display()
                ));
            }
            fs::rename(self.staging().join(name), &path)?;
            owned.insert(listed, fingerprint(&path)?);
        }
        for name in stale {
            fs::remove_file(self.path.join(&name))?;
            owned.remove(&name);
        }
        let _ = fs::remove_dir(self.path.join(UNFINISHED));
        self.list.rewind()?;
        let text: String = owned.iter().map(|(name, print)| format!("{print} {name}\n")).collect();
        self.list.write_all(text.as_bytes())?;
        self.list.set_len(text.len() as u64)?;
        Ok(if goes_aside { self.path.join(UNFINISHED) } else { self.path.clone() })
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.staging());
        if self.list.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(self.path.join(LIST));
            self.made.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        }
    }
}
