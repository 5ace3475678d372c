//! Gives the linker the memory map of the board whose feature is on.

use std::{env, error::Error, fs, path::PathBuf};

fn is_on(feature: &str) -> bool {
    env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase())).is_some()
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=memory");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let ending = if is_on("large") { "-large.x" } else { ".x" };
    let mut maps = Vec::new();
    for entry in fs::read_dir("memory")? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().strip_suffix(ending).is_some_and(is_on) {
            maps.push(fs::read_to_string(entry.path())?);
        }
    }
    let [map] = &maps[..] else {
        return Err(format!("turn on the feature of one board with a memory/BOARD{ending}").into());
    };
    fs::write(out.join("memory.x"), format!("{map}\n{}", fs::read_to_string("memory/regions.x")?))?;
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
    Ok(())
}
