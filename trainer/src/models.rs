//! Finding a model by its path, or by the name that it ships under.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sprig_core::Model;
use sprig_core::format::container::MAGIC;

use crate::files;

/// The model that commands use when none is named.
pub const DEFAULT: &str = "en";

/// The largest model file that is read.
pub const MAX_BYTES: u64 = 1 << 30;

static SHIPPED: [(&str, &[u8]); 4] = [
    ("en", sprig_models::EN),
    ("en-nano", sprig_models::EN_NANO),
    ("en-large", sprig_models::EN_LARGE),
    ("en-float", sprig_models::EN_FLOAT),
];

/// A model file in memory.
pub struct ModelBytes {
    source: String,
    bytes: Cow<'static, [u8]>,
}

/// Reads a shipped model or a file. A file with a shipped model's name is `./en`.
pub fn load(name_or_path: impl AsRef<Path>) -> Result<ModelBytes> {
    let path = name_or_path.as_ref();
    let source = path.display().to_string();
    if let Some(&(_, bytes)) = SHIPPED.iter().find(|(name, _)| *name == source) {
        return Ok(ModelBytes { source, bytes: bytes.into() });
    }
    if !path.exists() {
        let names = SHIPPED.map(|(name, _)| name).join(", ");
        bail!("{source}: no such model: give a model file's path, or one of {names}");
    }
    let file = files::open(path)?;
    let too_large = || format!("{source}: the file is over the limit of 1 GiB for a model");
    ensure!(file.metadata()?.len() <= MAX_BYTES, too_large());
    let mut bytes = Vec::new();
    file.take(MAX_BYTES)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {source}"))?;
    Ok(ModelBytes { source, bytes: bytes.into() })
}

/// Fails unless a model can go to `path` without replacing something else or hiding behind a name.
pub fn check_output(path: &Path) -> Result<()> {
    let name = path.display().to_string();
    let is_shipped = SHIPPED.iter().any(|(shipped, _)| *shipped == name);
    ensure!(!is_shipped, "{name} is a shipped model's name: write to {name}.sprig");
    files::check_replaces(path, &MAGIC, "model")
}

impl ModelBytes {
    /// Checks the bytes. An error names their source.
    pub fn open(&self) -> Result<Model<'_>> {
        Model::open(&self.bytes).with_context(|| self.source.clone())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
