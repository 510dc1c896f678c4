//! Which columns of one of egtlab's tables hold text.

use pyo3::prelude::*;

fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

fn split(text: &[u8], at: u8) -> (&[u8], Option<&[u8]>) {
    text.iter()
        .position(|&byte| byte == at)
        .map_or((text, None), |place| (&text[..place], Some(&text[place + 1..])))
}

/// Whether egtlab could have written this for a number. It writes no needless zero, and an exponent only if it is far from 0.
fn is_number(cell: &[u8]) -> bool {
    let (mantissa, exponent) = split(cell.strip_prefix(b"-").unwrap_or(cell), b'e');
    let (whole, fraction) = split(mantissa, b'.');
    let is_exponent = |text: &[u8]| match text {
        [b'-' | b'+', digits @ ..] => is_digits(digits),
        digits => is_digits(digits) && digits.len() > 1,
    };
    is_digits(whole)
        && (whole.len() == 1 || whole[0] != b'0' && exponent.is_none())
        && fraction.is_none_or(|digits| is_digits(digits) && (digits == b"0" || !digits.ends_with(b"0")))
        && exponent.is_none_or(is_exponent)
}

/// The places of the columns that have a cell which egtlab would not have written for a number or a flag, such as `007`.
#[pyfunction]
pub fn text_columns(py: Python<'_>, table: &[u8]) -> Vec<usize> {
    py.detach(|| {
        let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(table);
        let (mut row, mut is_text) = (csv::ByteRecord::new(), Vec::new());
        while reader.read_byte_record(&mut row).unwrap_or(false) {
            is_text.resize(is_text.len().max(row.len()), false);
            for (is_text, cell) in is_text.iter_mut().zip(&row) {
                *is_text = *is_text || !(matches!(cell, b"" | b"true" | b"false") || is_number(cell));
            }
        }
        (0..is_text.len()).filter(|&place| is_text[place]).collect()
    })
}
