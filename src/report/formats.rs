//! The kinds of file that a chart can be written as.

use crate::named::{Named, named_enum};

named_enum! {
    /// The name is the file's extension, and that of the feature that a build needs for it.
    #[derive(PartialOrd, Ord)]
    pub enum ChartFormat { Svg = "svg", Png = "png" }
}

impl ChartFormat {
    pub fn is_built(self) -> bool {
        match self {
            Self::Svg => true,
            Self::Png => cfg!(feature = "png"),
        }
    }

    pub fn defaults() -> Vec<Self> {
        [Self::Svg, Self::Png].into_iter().filter(|format| format.is_built()).collect()
    }

    pub fn file_name(self, chart: &str) -> String {
        format!("{chart}.{}", self.name())
    }
}
