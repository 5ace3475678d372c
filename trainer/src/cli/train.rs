//! `trainer train`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::terminal::Terminal;
use crate::export::budget::Budget;
use crate::parse::{self, Host, Input, Options};
use crate::train::compact::Parent;
use crate::train::settings::{Source, default_preset};
use crate::train::{self, Corpus, Run, Scorer, Settings, Sources};
use crate::treebank::{self, Sentence};
use crate::{files, models};

/// Train a float model, with its tokenizer, on a treebank
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  trainer train --train train.conllu --dev dev.conllu --output my.sprig"
)]
pub struct Arguments {
    /// A treebank in CoNLL-U, CoNLL-X or Malt-TAB; repeat it for more
    #[arg(long, value_name = "FILE", required_unless_present_any = ["silver", "text"])]
    train: Vec<PathBuf>,
    /// Model-labelled trees to mix with the gold ones; repeat it for more
    #[arg(long, value_name = "FILE")]
    silver: Vec<PathBuf>,
    /// Plain sentences, one a line, for the teacher to label; repeat it for more
    #[arg(long, value_name = "FILE")]
    text: Vec<PathBuf>,
    /// The model that labels --text
    #[arg(long, value_name = "MODEL", default_value = "en-large", requires = "text")]
    teacher: PathBuf,
    /// A float or int8 model to go on from
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,
    /// The treebank that picks the best epoch [default: every tenth training sentence]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Where the model goes. MODEL.checkpoint lies beside it until training ends
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// The settings to start from [default: compact, or fine-tune with --init]
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(train::settings::PRESETS.iter().map(|preset| preset.0)))]
    preset: Option<String>,
    /// A TOML file of settings, in place of a preset
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    config: Option<PathBuf>,
    /// Change one setting; repeat it for more
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Passes over the data [default: the preset's]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// The same seed and threads give the same model on one machine [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The number of threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = super::threads_parser())]
    threads: Option<u16>,
    /// Go on from MODEL.checkpoint, if there is one
    #[arg(long)]
    resume: bool,
    /// Draw the loss and the dev scores of each epoch
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten, next_help_heading = "A budget, for which sizes are chosen")]
    budget: Budget,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let threads = arguments.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| arguments.train())
}

fn read_trees(path: &Path) -> Result<Vec<Sentence>> {
    let sentences = treebank::read(path)?;
    let has_tree = sentences.iter().flat_map(Sentence::words).any(|word| word.head.is_some());
    ensure!(has_tree, "{}: no sentence has a tree: fill in the heads", path.display());
    Ok(sentences)
}

impl Arguments {
    fn settings(&self, parent: Option<&Parent>) -> Result<Settings> {
        let mut assignments = self.set.clone();
        assignments.extend(self.epochs.map(|epochs| format!("epochs={epochs}")));
        assignments.extend(self.seed.map(|seed| format!("seed={seed}")));
        let Budget { flash, ram, max_words } = self.budget;
        assignments.extend(flash.map(|flash| format!("flash={}", flash.0)));
        assignments.extend(ram.map(|ram| format!("ram={}", ram.0)));
        assignments.extend(max_words.map(|words| format!("max_words={words}")));
        let default = default_preset(parent.is_some());
        let preset = Source::Preset(self.preset.as_deref().unwrap_or(default));
        let settings = Settings::read(
            self.config.as_deref().map_or(preset, Source::File),
            &assignments,
            parent,
        )?;
        let mixes = !self.train.is_empty() && self.silver.len() + self.text.len() > 0;
        ensure!(
            !mixes || matches!(settings.scorer, Scorer::Compact(_)),
            "only the compact scorer mixes in model-labelled trees: give them to --train instead"
        );
        Ok(settings)
    }

    fn parent(&self) -> Result<Option<Parent>> {
        let Some(path) = &self.init else { return Ok(None) };
        let parent = Parent::read(&models::load(path)?.open()?);
        parent.map(Some).with_context(|| format!("--init {}", path.display()))
    }

    /// The teacher's trees for `--text`.
    fn labelled_text(&self) -> Result<Vec<Sentence>> {
        if self.text.is_empty() {
            return Ok(Vec::new());
        }
        let source = models::load(&self.teacher)?;
        let teacher = source.open()?;
        let options =
            Options { files: self.text.clone(), input: Some(Input::Lines), ..Options::default() };
        let mut trees = Vec::new();
        parse::run(&options, vec![Host::new(&teacher, None)?], None, &mut trees)?;
        let sentences = treebank::from_text(&String::from_utf8(trees)?)?;
        ensure!(!sentences.is_empty(), "--text has no sentences: write one on each line");
        note!("{} labelled {} sentences", self.teacher.display(), sentences.len());
        Ok(sentences)
    }

    fn sources(&self, parent: Option<Parent>) -> Result<Sources> {
        let all = |paths: &[PathBuf]| -> Result<Vec<Sentence>> {
            let treebanks =
                paths.iter().map(|path| read_trees(path)).collect::<Result<Vec<_>>>()?;
            Ok(treebanks.into_iter().flatten().collect())
        };
        let (gold, mut silver) = (all(&self.train)?, all(&self.silver)?);
        silver.extend(self.labelled_text()?);
        Ok(Sources { gold, silver, dev: self.dev.as_deref().map(read_trees).transpose()?, parent })
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    /// Finds a bad `--output` now, and not after the training.
    fn check_output(&self) -> Result<()> {
        let checkpoint = self.checkpoint();
        models::check_output(&self.output)?;
        train::check_checkpoint_path(&checkpoint)?;
        self.plot.iter().try_for_each(|plot| files::check_replaces(plot, b"<svg", "picture"))?;
        let mut written = BTreeSet::new();
        for path in [&self.output, &checkpoint].into_iter().chain(&self.plot) {
            let name = path.display();
            let unwritable = || format!("cannot write {name}: check its folder");
            let file = files::resolved(path).with_context(unwritable)?;
            tempfile::tempfile_in(std::path::absolute(path)?.with_file_name(""))
                .with_context(unwritable)?;
            ensure!(
                written.insert(file),
                "{name} is where the model or its checkpoint goes: choose another name"
            );
        }
        Ok(())
    }

    fn train(&self) -> Result<()> {
        let parent = self.parent()?;
        let settings = self.settings(parent.as_ref())?;
        self.check_output()?;
        let corpus = Corpus::gather(self.sources(parent)?, &settings)?;
        let (sentences, words, dev) = (corpus.examples.len(), corpus.words(), corpus.dev.len());
        note!("training on {sentences} sentences of {words} words, with {dev} dev sentences");
        if !corpus.silver.is_empty() {
            note!("mixing in {} model-labelled sentences", corpus.silver.len());
        }
        if let Scorer::Compact(compact) = &settings.scorer {
            let each = (sentences as f32 * compact.silver_ratio) as usize;
            let seen = each.saturating_mul(settings.common.epochs.saturating_sub(1).max(1));
            if seen < corpus.silver.len() {
                note!("warning: training reaches only {seen} of them: raise silver_ratio");
            }
        }
        corpus.notes.iter().for_each(|note| note!("{note}"));

        let checkpoint = self.checkpoint();
        let name = checkpoint.display();
        match (self.resume, checkpoint.exists()) {
            (true, false) => note!("there is no {name}: starting from the beginning"),
            (false, true) => {
                note!("warning: the first epoch replaces {name}: --resume goes on from it")
            }
            _ => {}
        }
        let resume = self.resume && checkpoint.exists();
        let terminal = Terminal::new();
        let mut run = Run::observed(&terminal, &settings, &corpus, Some(&checkpoint), resume)?;
        let model = train::train(&mut run)?;
        files::write_whole(&self.output, &model)?;
        note!("wrote {} ({} bytes)", self.output.display(), model.len());
        if let Some(path) = &self.plot {
            files::write_whole(path, train::plot_curves(&run.curves)?.as_bytes())?;
        }
        if checkpoint.exists() {
            std::fs::remove_file(&checkpoint).with_context(|| format!("cannot remove {name}"))?;
        }
        Ok(())
    }
}
