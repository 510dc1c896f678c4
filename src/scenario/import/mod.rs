//! Readers for files as other programs save them.

pub mod matrix_csv;
pub mod sheet;
