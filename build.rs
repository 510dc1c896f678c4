//! Lists the widths of the chart font's characters. Laying out a chart needs no more of the font than that,
//! which keeps the font itself out of the WebAssembly that a class downloads.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let font = ttf_parser::Face::parse(dejavu::sans::regular(), 0).map_err(|cause| cause.to_string())?;
    // Glyph 0 is the box that stands for a missing character.
    let advance =
        |character| font.glyph_hor_advance(font.glyph_index(character).filter(|glyph| glyph.0 != 0)?);
    let advances: Vec<(char, u16)> =
        (char::MIN..=char::MAX).filter_map(|character| Some((character, advance(character)?))).collect();
    let entry = |&(character, units): &(char, u16)| format!("('{}', {units}),", character.escape_unicode());
    let entries: String = advances.iter().map(entry).collect();
    let code = format!(
        "const UNITS_PER_EM: u16 = {};\nstatic ADVANCES: &[(char, u16)] = &[{entries}];\n",
        font.units_per_em()
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("advances.rs"), code)?)
}
