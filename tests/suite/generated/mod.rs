//! Random games and graphs, written in each format's legal styles. Each reads back as it was meant, and
//! after damage is still read, or is refused with a place.

mod damage;
mod edge_list;
mod nfg;
mod pgsolver;
