//! What a run was given, so that a reader can repeat it.

#[derive(Clone, Debug)]
pub struct Origin {
    /// The scenario's file or the bare game's, without its folder.
    pub file: String,
    /// The start of its text, which is empty if it could not be had.
    pub excerpt: String,
    pub is_whole: bool,
    /// The other files that it reads.
    pub data_files: Vec<String>,
    /// Each parameter that was set from outside, with its expression.
    pub settings: Vec<(String, String)>,
}
