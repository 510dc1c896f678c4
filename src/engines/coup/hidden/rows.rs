//! Numbers for many types, in single precision and in rows that a processor handles at once.

pub const LANES: usize = 8;

pub type Row = [f32; LANES];
pub const ZERO: Row = [0.0; LANES];

pub fn rows_for(count: usize) -> usize {
    count.div_ceil(LANES)
}

/// A row that begins with the first of these values, and has zeros after them.
pub fn row_of(values: impl IntoIterator<Item = f64>) -> Row {
    let mut row = ZERO;
    row.iter_mut().zip(values).for_each(|(slot, value)| *slot = value as f32);
    row
}
