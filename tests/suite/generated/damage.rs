//! What a failed download, a bad disk or a slip in an editor does to a file.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{Desk, assert_located};

#[derive(Clone, Debug)]
pub enum Damage {
    Cut(Index),
    ChangedByte(Index, u8),
    SwappedLines(Index, Index),
}

pub fn damage() -> impl Strategy<Value = Damage> {
    let byte = prop_oneof![any::<u8>(), select(&b"019 \t\r\n,;\"\\{}()#%-./e"[..])];
    prop_oneof![
        1 => any::<Index>().prop_map(Damage::Cut),
        3 => (any::<Index>(), byte).prop_map(|(at, byte)| Damage::ChangedByte(at, byte)),
        1 => any::<(Index, Index)>().prop_map(|(first, second)| Damage::SwappedLines(first, second)),
    ]
}

impl Damage {
    fn done_to(&self, text: &str) -> Vec<u8> {
        let mut bytes = text.as_bytes().to_vec();
        match self {
            Self::Cut(at) => bytes.truncate(at.index(text.len())),
            Self::ChangedByte(at, byte) => *at.get_mut(&mut bytes) = *byte,
            Self::SwappedLines(first, second) => {
                let mut lines: Vec<&str> = text.split('\n').collect();
                let count = lines.len();
                lines.swap(first.index(count), second.index(count));
                bytes = lines.join("\n").into_bytes();
            }
        }
        bytes
    }

    /// Damages the `text` of the `file`. The scenario must then have its `result`, or an error with a place.
    pub fn assert_read_or_refused(&self, file: &str, text: &str, scenario: &str, result: &str) {
        let bytes = self.done_to(text);
        match Desk::with_file(file, &bytes, scenario) {
            Ok(report) => assert!(report.is_complete() && report.get(result).is_some()),
            Err(error) => assert_located(&error, &[(file, &bytes), ("s.toml", scenario.as_bytes())]),
        }
    }
}
