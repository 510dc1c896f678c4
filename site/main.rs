//! `cargo site [FOLDER]` builds the live laboratory as a static site, with the engine in WebAssembly.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
const USAGE: &str =
    "usage: cargo site [FOLDER]\nIt writes the site to FOLDER, which is target/www by default.";
/// Those of the engine and of the font inside it, which must travel with them.
const LICENCES: [&str; 3] = ["LICENSE-MIT", "LICENSE-APACHE", "LICENSE-FONT"];

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new("."));
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let folder = match &arguments[..] {
        [] => root.join("target").join("www"),
        [folder] if !folder.to_string_lossy().starts_with('-') => folder.clone(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match build(root, &folder) {
        Ok(()) => {
            println!("The site is in {}. Copy that folder to any web host.", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build(root: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let is_used = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
    if is_used && !folder.join("engine.wasm").exists() {
        return Err(format!(
            "{} holds other files, which could be overwritten; name a new folder",
            folder.display()
        )
        .into());
    }
    let mut files = vec![(compile(root)?, "engine.wasm".into())];
    let page = fs::read_dir(root.join("web/page"))?.map(|entry| Ok(entry?.path()));
    let others = LICENCES.into_iter().chain(["src/output/page/typeset.css"]).map(|name| Ok(root.join(name)));
    for path in page.chain(others).collect::<std::io::Result<Vec<PathBuf>>>()? {
        files.push((path.clone(), path.file_name().unwrap_or_default().to_owned()));
    }
    let unwritable = |cause| format!("cannot write to {}: {cause}", folder.display());
    fs::create_dir_all(folder).map_err(unwritable)?;
    for (path, name) in files {
        fs::copy(path, folder.join(name)).map_err(unwritable)?;
    }
    Ok(())
}

/// Builds the engine, and gives its path.
fn compile(root: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let libraries =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
    if !Path::new(String::from_utf8(libraries)?.trim()).exists() {
        return Err(format!("Rust cannot build WebAssembly yet; run `rustup target add {TARGET}`").into());
    }
    let output =
        env::var_os("CARGO_TARGET_DIR").map_or_else(|| Ok(root.join("target")), std::path::absolute)?;
    let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args([
            "rustc",
            "--locked",
            "--lib",
            "--crate-type",
            "cdylib",
            "--profile",
            "site",
            "--target",
            TARGET,
        ])
        .args(["--no-default-features", "--features", "live", "--target-dir"])
        .arg(&output)
        // The linker would otherwise pad every address in the code to five bytes.
        .args(["--", "-Clink-arg=--compress-relocations"])
        .current_dir(root)
        .status()?;
    if !status.success() {
        return Err("the engine could not be built; the compiler's messages are above".into());
    }
    Ok(output.join(TARGET).join("site").join("egtlab.wasm"))
}
