//! All that a stopped run needs to go on: a magic number, a version, postcard and a checksum.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sprig_core::format::container::checksum;

use super::{DevScores, Settings};
use crate::export::Section;
use crate::files;

const MAGIC: [u8; 4] = *b"SPRC";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The settings, as TOML.
    pub settings: String,
    /// A checksum of the sentences, and of the models and vectors that training started from.
    pub data: u32,
    /// The parts that a batch is split into, which decide how its gradients are rounded.
    pub shards: usize,
    pub tokenizer: Vec<u8>,
    /// The stages so far. Only the last can be unfinished.
    pub stages: Vec<Stage>,
}

/// One learner's progress.
#[derive(Default, Serialize, Deserialize)]
pub struct Stage {
    /// The mean loss and the dev scores of each finished epoch.
    pub history: Vec<(f64, DevScores)>,
    /// The best epoch, counted from 0, and its sections.
    pub best_epoch: usize,
    pub best: Vec<Section>,
    /// The learner's state after the last epoch. A finished stage needs none.
    pub state: Vec<u8>,
}

/// Fails if writing a checkpoint to `path` would destroy another kind of file.
pub fn check_checkpoint_path(path: &Path) -> Result<()> {
    files::check_replaces(path, &MAGIC, "checkpoint")
}

impl Checkpoint {
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut bytes = postcard::to_extend(self, [MAGIC, VERSION.to_le_bytes()].concat())?;
        bytes.extend(checksum(&bytes).to_le_bytes());
        files::write_whole(path, &bytes)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        files::open(path)?.read_to_end(&mut bytes).with_context(|| path.display().to_string())?;
        Self::decode(&bytes).with_context(|| path.display().to_string())
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the checkpoint is damaged: train without --resume";
        let (contents, stored) = bytes.split_last_chunk().context(DAMAGED)?;
        let (version, body) =
            contents.strip_prefix(&MAGIC).and_then(<[u8]>::split_first_chunk).context(DAMAGED)?;
        let version = u32::from_le_bytes(*version);
        ensure!(checksum(contents) == u32::from_le_bytes(*stored), DAMAGED);
        ensure!(
            version == VERSION,
            "the checkpoint has format {version}, not {VERSION}: upgrade Sprig"
        );
        postcard::from_bytes(body).context(DAMAGED)
    }

    /// Fails, with the difference, unless this comes from a run with the same settings and data.
    pub fn check_same_run(&self, fresh: &Self) -> Result<()> {
        const FIX: &str = "repeat the first command, or train without --resume";
        let only_in = |one: &str, other: &str| {
            one.lines().find(|line| !other.lines().any(|same| same == *line)).map(str::to_owned)
        };
        let stored = toml::to_string(&Settings::from_stored(&self.settings)?)?;
        if let Some(line) = only_in(&stored, &fresh.settings) {
            bail!("the checkpoint was made with {line}: {FIX}");
        }
        if let Some(line) = only_in(&fresh.settings, &stored) {
            bail!("the checkpoint was made without {line}: {FIX}");
        }
        ensure!(
            self.data == fresh.data,
            "the checkpoint was made from other sentences, models or vectors: {FIX}"
        );
        Ok(())
    }
}
