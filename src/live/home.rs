//! The scenario that `egtlab serve` was started with. The page asks for it again and again, to follow its file.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::controls;
use super::workpiece::Workpiece;
use crate::error::Result;
use crate::scenario::source::{self, MAX_TEXT_BYTES, path_inside};

#[derive(Clone)]
pub enum Home {
    Lesson(String),
    File(PathBuf),
}

#[derive(Serialize)]
pub struct State {
    scenario: Workpiece,
    /// It changes when one of the scenario's data files is saved. A lesson has none.
    stamp: Option<String>,
}

impl Home {
    pub fn folder(&self) -> Option<&Path> {
        let Self::File(path) = self else { return None };
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).or(Some(Path::new(".")))
    }

    pub fn state(&self) -> Result<State> {
        let path = match self {
            Self::Lesson(name) => return Ok(State { scenario: Workpiece::lesson(name)?, stamp: None }),
            Self::File(path) => path,
        };
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let scenario = Workpiece::from_file(&file_name, source::open(path, MAX_TEXT_BYTES)?)?;
        let stamp_of = |name: &String| {
            let metadata = path_inside(self.folder()?, name)?.metadata().ok()?;
            Some((metadata.len(), metadata.modified().ok()))
        };
        let stamps: Vec<_> = controls::file_names(&scenario.text).iter().map(stamp_of).collect();
        Ok(State { scenario, stamp: Some(format!("{stamps:?}")) })
    }
}
