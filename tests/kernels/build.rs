//! Gives the Cortex-M33 its memory map.

fn main() {
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv8m")) {
        println!("cargo::rustc-link-arg=-T{}/mps2-an505.x", env!("CARGO_MANIFEST_DIR"));
    }
}
