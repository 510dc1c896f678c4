//! Readers for files as other programs save them.

pub mod edge_list;
pub mod matrix_csv;
pub mod nfg;
pub mod pgsolver;
mod position_names;
pub mod sheet;
