//! All that a stopped run needs to go on.
//!
//! The file is a magic number, the format, a list of [`Section`]s in postcard, and a checksum. As
//! in a model, a kind carries its version, and an unknown one is skipped unless it is required.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sprig_core::format::Encoding;
use sprig_core::format::container::checksum;

use super::{DevScores, Settings};
use crate::export::Section;
use crate::files;

const MAGIC: [u8; 4] = *b"SPRC";
/// The format that this release writes, and the latest that it reads.
pub const FORMAT: u32 = 2;
const DAMAGED: &str = "the checkpoint is damaged: train without --resume";

#[derive(Default)]
pub struct Checkpoint {
    /// The settings, as TOML.
    pub settings: String,
    /// A checksum of the sentences, and of the models and vectors that training started from.
    pub data: u32,
    /// The parts that a batch is split into, which decide how its gradients are rounded.
    pub shards: usize,
    /// The format of the run's first checkpoint.
    pub first_format: u32,
    pub tokenizer: Vec<u8>,
    /// The stages so far. Only the last can be unfinished.
    pub stages: Vec<Stage>,
}

/// One learner's progress.
#[derive(Default)]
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
        let mut bytes =
            postcard::to_extend(&self.sections()?, [MAGIC, FORMAT.to_le_bytes()].concat())?;
        bytes.extend(checksum(&bytes).to_le_bytes());
        files::write_whole(path, &bytes)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        files::open(path)?.read_to_end(&mut bytes).with_context(|| path.display().to_string())?;
        Self::decode(&bytes).with_context(|| path.display().to_string())
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let (contents, stored) = bytes.split_last_chunk().context(DAMAGED)?;
        let (version, body) =
            contents.strip_prefix(&MAGIC).and_then(<[u8]>::split_first_chunk).context(DAMAGED)?;
        let version = u32::from_le_bytes(*version);
        ensure!(checksum(contents) == u32::from_le_bytes(*stored), DAMAGED);
        match version {
            1 => Self::from_format_1(body).context(DAMAGED),
            FORMAT => Self::from_sections(postcard::from_bytes(body).context(DAMAGED)?),
            _ => bail!("the checkpoint has format {version}, not {FORMAT}: upgrade Sprig"),
        }
    }

    /// The run, its tokenizer, and then three sections for each stage.
    fn sections(&self) -> Result<Vec<Section>> {
        let section = |kind, bytes| Section::new(kind, Encoding::Plain, bytes);
        let run =
            postcard::to_stdvec(&(&self.settings, self.data, self.shards, self.first_format))?;
        let mut sections = vec![section("run", run), section("tokenizer", self.tokenizer.clone())];
        for Stage { history, best_epoch, best, state } in &self.stages {
            sections.extend([
                section(
                    "history",
                    postcard::to_stdvec(&Vec::from_iter(history.iter().map(by_name)))?,
                ),
                section("best", postcard::to_stdvec(&(best_epoch, best))?),
                section("state", state.clone()),
            ]);
        }
        Ok(sections)
    }

    fn from_sections(sections: Vec<Section>) -> Result<Self> {
        let mut read = Self::default();
        for Section { kind, required, bytes, .. } in sections {
            match (kind.as_str(), read.stages.last_mut()) {
                ("run", _) => {
                    (read.settings, read.data, read.shards, read.first_format) =
                        postcard::from_bytes(&bytes).context(DAMAGED)?;
                }
                ("tokenizer", _) => read.tokenizer = bytes,
                ("history", _) => {
                    let epochs: Vec<Figures> = postcard::from_bytes(&bytes).context(DAMAGED)?;
                    let history = epochs.iter().map(from_names).collect::<Option<_>>();
                    read.stages
                        .push(Stage { history: history.context(DAMAGED)?, ..Stage::default() });
                }
                ("best", Some(stage)) => {
                    (stage.best_epoch, stage.best) =
                        postcard::from_bytes(&bytes).context(DAMAGED)?;
                }
                ("state", Some(stage)) => stage.state = bytes,
                _ => ensure!(
                    !required,
                    "the checkpoint has the unknown section {kind:?}: upgrade Sprig"
                ),
            }
        }
        Ok(read)
    }

    /// Format 1 is positional.
    fn from_format_1(body: &[u8]) -> postcard::Result<Self> {
        type Epoch = (f64, Option<f64>, f64, f64);
        let (settings, data, shards, tokenizer, stages): (_, _, _, _, Vec<(Vec<Epoch>, _, _, _)>) =
            postcard::from_bytes(body)?;
        let epoch = |(loss, tags, uas, las)| (loss, DevScores { tags, uas, las });
        let stages = stages.into_iter().map(|(history, best_epoch, best, state)| Stage {
            history: history.into_iter().map(epoch).collect(),
            best_epoch,
            best,
            state,
        });
        Ok(Self { settings, data, shards, first_format: 1, tokenizer, stages: stages.collect() })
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
            "the checkpoint was made from other sentences, models or vectors: {FIX}. If a shipped \
             model has changed since, give its earlier file as --init or --teacher"
        );
        Ok(())
    }
}

/// An epoch's figures by name, so that a later release can add others.
type Figures<'a> = BTreeMap<&'a str, f64>;

fn by_name(&(loss, DevScores { tags, uas, las }): &(f64, DevScores)) -> Figures<'static> {
    [("loss", loss), ("uas", uas), ("las", las)]
        .into_iter()
        .chain(tags.map(|it| ("tags", it)))
        .collect()
}

fn from_names(figures: &Figures) -> Option<(f64, DevScores)> {
    let [loss, tags, uas, las] = ["loss", "tags", "uas", "las"].map(|it| figures.get(it).copied());
    Some((loss?, DevScores { tags, uas: uas?, las: las? }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_figure_or_optional_section_is_skipped_and_a_required_one_named() {
        let history = vec![(2.5, DevScores { tags: None, uas: 80.0, las: 70.0 })];
        let stages = vec![Stage { history: history.clone(), state: vec![7], ..Stage::default() }];
        let mut sections = Checkpoint { stages, ..Checkpoint::default() }.sections().unwrap();
        let mut figures = by_name(&history[0]);
        figures.insert("later", 1.0);
        sections[2].bytes = postcard::to_stdvec(&vec![figures]).unwrap();
        sections.push(Section::new("state/2", Encoding::Plain, vec![1]).optional());
        let read = Checkpoint::from_sections(sections.clone()).unwrap();
        assert_eq!((read.stages[0].history[0].1.las, &read.stages[0].state[..]), (70.0, &[7][..]));

        sections.last_mut().unwrap().required = true;
        let error = Checkpoint::from_sections(sections).err().unwrap().to_string();
        assert!(error.contains("state/2"), "{error}");
    }
}
