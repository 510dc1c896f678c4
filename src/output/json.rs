//! `report.json`, laid out with one vector to a line, so that it can be read and compared as text.

use crate::error::{Error, Result};
use crate::report::Value;
use crate::report::table::Store;

pub fn write_report(data: &Value, store: &Store) -> Result<()> {
    let mut text = Vec::new();
    write(data, 0, &mut text).map_err(|cause| Error::output("report.json", cause))?;
    text.push(b'\n');
    store.put("report.json", &text)
}

fn write(value: &Value, depth: usize, out: &mut Vec<u8>) -> serde_json::Result<()> {
    let new_line = |index: usize, depth: usize, out: &mut Vec<u8>| {
        out.extend_from_slice(if index > 0 { b",\n" } else { b"\n" });
        out.resize(out.len() + 2 * depth, b' ');
    };
    let is_nested = |item: &Value| item.items().is_some() || matches!(item, Value::Record(_));
    match (value, value.items()) {
        (Value::Record(entries), _) if depth < 2 || entries.iter().any(|entry| is_nested(&entry.1)) => {
            out.push(b'{');
            for (index, (key, item)) in entries.iter().enumerate() {
                new_line(index, depth + 1, out);
                serde_json::to_writer(&mut *out, key)?;
                out.extend_from_slice(b": ");
                write(item, depth + 1, out)?;
            }
            new_line(0, depth, out);
            out.push(b'}');
        }
        (_, Some(items)) if items.iter().any(is_nested) => {
            out.push(b'[');
            for (index, item) in items.iter().enumerate() {
                new_line(index, depth + 1, out);
                write(item, depth + 1, out)?;
            }
            new_line(0, depth, out);
            out.push(b']');
        }
        _ => serde_json::to_writer(out, value)?,
    }
    Ok(())
}
