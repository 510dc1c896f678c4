//! Readers for files as other programs save them.

pub mod edge_list;
pub mod gambit_labels;
pub mod matrix;
pub mod nfg;
pub mod pgsolver;
mod position_names;
pub mod sheet;
