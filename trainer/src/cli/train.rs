//! `trainer train`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::train::settings::DEFAULT_PRESET;
use crate::train::{self, Corpus, Run, Settings};

/// Train a float model, with its tokenizer, on a treebank
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  trainer train --train train.conllu --dev dev.conllu --output my.sprig"
)]
pub struct Arguments {
    /// A treebank in CoNLL-U, CoNLL-X or Malt-TAB; repeat it for more
    #[arg(long, value_name = "FILE", required = true)]
    train: Vec<PathBuf>,
    /// The treebank that picks the best epoch [default: every tenth training sentence]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Where the model goes. MODEL.checkpoint lies beside it until training ends
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// The settings to start from
    #[arg(long, value_name = "NAME", default_value = DEFAULT_PRESET)]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(train::settings::PRESETS.iter().map(|preset| preset.0)))]
    preset: String,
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
    /// [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Go on from MODEL.checkpoint, if there is one
    #[arg(long)]
    resume: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let threads = arguments.threads.map_or(0, NonZeroUsize::get);
    ensure!(threads <= 1024, "--threads is {threads}: choose 1 to 1024");
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| arguments.train())
}

impl Arguments {
    fn settings(&self) -> Result<Settings> {
        let mut assignments = self.set.clone();
        assignments.extend(self.epochs.map(|epochs| format!("epochs={epochs}")));
        assignments.extend(self.seed.map(|seed| format!("seed={seed}")));
        match &self.config {
            Some(path) => Settings::from_file(path, &assignments),
            None => Settings::from_preset(&self.preset, &assignments),
        }
    }

    /// Finds a bad `--output` now, and not after the training.
    fn check_output(&self) -> Result<()> {
        let (output, name) = (&self.output, self.output.display());
        ensure!(!output.is_dir(), "{name} is a folder: name a file in it");
        let folder = std::path::absolute(output)?.with_file_name("");
        tempfile::tempfile_in(folder)
            .with_context(|| format!("cannot write {name}: check its folder"))?;
        if let Ok(existing) = output.canonicalize() {
            let mut inputs = self.train.iter().chain(&self.dev).chain(&self.config);
            let is_input =
                inputs.any(|input| input.canonicalize().is_ok_and(|input| input == existing));
            ensure!(!is_input, "{name} is also an input: choose another --output");
        }
        Ok(())
    }

    fn train(&self) -> Result<()> {
        let settings = self.settings()?;
        self.check_output()?;
        let corpus = Corpus::read(&self.train, self.dev.as_deref(), &settings)?;
        let (sentences, words, dev) = (corpus.examples.len(), corpus.words(), corpus.dev.len());
        eprintln!("training on {sentences} sentences of {words} words, with {dev} dev sentences");
        corpus.notes.iter().for_each(|note| eprintln!("{note}"));

        let checkpoint = self.output.with_added_extension("checkpoint");
        let name = checkpoint.display();
        match (self.resume, checkpoint.exists()) {
            (true, false) => eprintln!("there is no {name}: starting from the beginning"),
            (false, true) => {
                eprintln!("warning: the first epoch replaces {name}: --resume goes on from it")
            }
            _ => {}
        }
        let resume = self.resume && checkpoint.exists();
        let model = train::train(&mut Run::start(&settings, &corpus, Some(&checkpoint), resume)?)?;
        files::write_whole(&self.output, &model)?;
        eprintln!("wrote {} ({} bytes)", self.output.display(), model.len());
        if checkpoint.exists() {
            std::fs::remove_file(&checkpoint).with_context(|| format!("cannot remove {name}"))?;
        }
        Ok(())
    }
}
