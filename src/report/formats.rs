//! The kinds of file that a chart can be written as.

use crate::named::{Named, named_enum};

named_enum! {
    /// The name is the file's extension, and that of the feature that a build needs for it.
    #[derive(PartialOrd, Ord)]
    pub enum ChartFormat { Svg = "svg", Png = "png", Pdf = "pdf" }
}

impl ChartFormat {
    pub fn is_built(self) -> bool {
        match self {
            Self::Svg => true,
            Self::Png => cfg!(feature = "png"),
            Self::Pdf => cfg!(feature = "pdf"),
        }
    }

    pub fn defaults() -> Vec<Self> {
        [Self::Svg, Self::Png].into_iter().filter(|format| format.is_built()).collect()
    }

    /// The chart and the format that a file's name stands for, if it has such an extension.
    pub fn split(file_name: &str) -> Option<(&str, Self)> {
        let (chart, extension) = file_name.rsplit_once('.')?;
        Some((chart, Self::from_name(extension)?))
    }

    pub fn file_name(self, chart: &str) -> String {
        format!("{chart}.{}", self.name())
    }
}
