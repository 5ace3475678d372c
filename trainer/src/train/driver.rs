//! The one loop over epochs: progress, dev scores, the best epoch and checkpoints.

use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sprig_core::Model;
use sprig_core::format::container::checksum;
use sprig_core::format::{About, Encoding, TOKENIZER_SECTION};

use super::checkpoint::{self, Checkpoint, Stage};
use super::curve::Curve;
use super::{Corpus, DevScores, Example, Settings, tokenizer};
use crate::export::{self, Identity, Section};
use crate::files;
use crate::observer::{EpochReport, Event, Observer, Progress};
use crate::train::layers::Random;

/// Guessing at random costs a word less than a quarter of this loss.
const DIVERGED: f64 = 100.0;

/// An update rule, with the weights that it moves.
pub trait Learner {
    /// Makes one pass over the data, and returns the mean loss for a word.
    fn epoch(&mut self, epoch: &mut Epoch) -> Result<f64>;

    /// Hears the dev scores of the epoch that has just ended.
    fn observe(&mut self, _scores: &DevScores) {}

    /// Every section of the scorer as it now stands, in float.
    fn sections(&self) -> Result<Vec<Section>>;

    /// All that later epochs depend on.
    fn save(&self) -> Result<Vec<u8>>;

    /// Takes back what [`save`](Self::save) gave.
    fn restore(&mut self, state: &[u8]) -> Result<()>;
}

/// What a learner gets for one pass.
pub struct Epoch<'a> {
    /// Counted from 0.
    pub index: usize,
    /// The epochs in all.
    pub count: usize,
    /// Depends only on the seed, the stage's name and the index, so a resumed run draws the same.
    pub random: Random,
    /// Counts sentences. Its length starts as the number of examples.
    pub progress: Progress<'a>,
}

/// Tells a file from another that has taken its place, without reading gigabytes of vectors twice.
fn checksum_of_start(path: &Path) -> Result<u32> {
    let mut start = Vec::new();
    files::open(path)?
        .take(16 << 20)
        .read_to_end(&mut start)
        .with_context(|| path.display().to_string())?;
    Ok(checksum(&start))
}

/// The section with the language and the credits, if the settings or the parent state either.
fn about(settings: &Settings, corpus: &Corpus) -> Result<Option<Section>> {
    let (common, parent) = (&settings.common, corpus.parent.as_ref());
    let language = settings.language(parent);
    let mut credits = Vec::from_iter(
        parent.and_then(|it| it.credits.as_deref()).into_iter().flat_map(str::lines),
    );
    for line in common.credits.iter().flat_map(|credits| credits.lines()) {
        credits.extend((!credits.contains(&line)).then_some(line));
    }
    let about = About { language: language.unwrap_or_default(), credits: &credits.join("\n") };
    let section = Section::new(About::SECTION, Encoding::Plain, postcard::to_stdvec(&about)?);
    Ok((language.is_some() || !credits.is_empty()).then(|| section.optional()))
}

/// A training run, in one or more stages.
pub struct Run<'a> {
    pub settings: &'a Settings,
    pub corpus: &'a Corpus,
    pub observer: &'a dyn Observer,
    /// The sections that every scorer's model has.
    shared: Vec<Section>,
    checkpoint: Checkpoint,
    checkpoint_path: Option<PathBuf>,
    /// The stages that have ended.
    pub curves: Vec<Curve>,
}

impl<'a> Run<'a> {
    /// A run that reports to nobody.
    pub fn start(
        settings: &'a Settings,
        corpus: &'a Corpus,
        checkpoint_path: Option<&Path>,
        resume: bool,
    ) -> Result<Self> {
        Self::observed(&(), settings, corpus, checkpoint_path, resume)
    }

    /// Trains the tokenizer, or with `resume` reads the checkpoint at `checkpoint_path`.
    pub fn observed(
        observer: &'a dyn Observer,
        settings: &'a Settings,
        corpus: &'a Corpus,
        checkpoint_path: Option<&Path>,
        resume: bool,
    ) -> Result<Self> {
        let sentences = corpus.sentences.iter().chain(&corpus.dev);
        let gold = sentences.map(|sentence| checksum(sentence.source().as_bytes()).to_le_bytes());
        let mut sums = Vec::from_iter(gold);
        for Example { forms, tags, heads, relations, .. } in
            corpus.silver.iter().chain(&corpus.general)
        {
            let forms = Vec::from_iter(forms.iter().map(|form| &**form));
            let bytes = postcard::to_stdvec(&(forms, tags, heads, relations))?;
            sums.push(checksum(&bytes).to_le_bytes());
        }
        sums.extend(corpus.parent.as_ref().map(|parent| parent.identity));
        for path in settings.scorer.files() {
            sums.push(checksum_of_start(path)?.to_le_bytes());
        }
        let stored = checkpoint_path.filter(|_| resume).map(Checkpoint::read).transpose()?;
        if stored.as_ref().is_none_or(|stored| stored.first_format > 1) {
            let bundles = corpus.silver.iter().map(|it| bytemuck::cast_slice(&it.bundles));
            sums.extend(bundles.map(|bundles| checksum(bundles).to_le_bytes()));
        }
        let mut checkpoint = Checkpoint {
            settings: toml::to_string(settings)?,
            data: checksum(sums.as_flattened()),
            shards: rayon::current_num_threads(),
            first_format: checkpoint::FORMAT,
            ..Checkpoint::default()
        };
        match checkpoint_path.zip(stored) {
            Some((path, stored)) => {
                stored.check_same_run(&checkpoint).with_context(|| path.display().to_string())?;
                checkpoint = stored;
            }
            None => {
                let (sentences, common) = (&corpus.sentences, &settings.common);
                checkpoint.tokenizer = match &corpus.parent {
                    Some(parent) if !settings.explicit.contains("tokenizer") => {
                        parent.tokenizer.clone()
                    }
                    _ => tokenizer::train(sentences, &common.tokenizer, common.seed, observer)?,
                };
            }
        }
        let tokenizer =
            Section::new(TOKENIZER_SECTION, Encoding::Plain, checkpoint.tokenizer.clone());
        Ok(Self {
            settings,
            corpus,
            observer,
            shared: [corpus.labels_section()?, tokenizer]
                .into_iter()
                .chain(about(settings, corpus)?)
                .collect(),
            checkpoint,
            checkpoint_path: checkpoint_path.map(Path::to_owned),
            curves: Vec::new(),
        })
    }

    /// Tells the observer a line.
    pub fn note(&self, message: impl Display) {
        self.observer.note(message);
    }

    /// The parts to split a batch into: the threads that the run began with.
    pub fn shards(&self) -> usize {
        self.checkpoint.shards.max(1)
    }

    /// The format of checkpoint that the run began with. It ends as that release would end it.
    pub fn first_format(&self) -> u32 {
        self.checkpoint.first_format
    }

    /// A generator that depends only on the seed and on `purpose`.
    pub fn random(&self, purpose: &str) -> Random {
        let stream = u64::from(checksum(purpose.as_bytes()));
        let seed = self.settings.common.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ stream;
        rand::SeedableRng::seed_from_u64(seed)
    }

    /// The model file for a scorer's sections.
    pub fn assemble(&self, sections: &[Section]) -> Result<Vec<u8>> {
        let common = &self.settings.common;
        let identity = Identity {
            name: common.name.clone().unwrap_or_default(),
            version: common.version.clone(),
            licence: common.licence.clone(),
        };
        export::assemble(&identity, self.shared.iter().chain(sections))
    }

    /// Runs a stage, and returns the sections of its best epoch on dev.
    ///
    /// `make_learner` is not called for a stage that the checkpoint has finished.
    pub fn fit<L: Learner>(
        &mut self,
        name: &str,
        epochs: usize,
        make_learner: impl FnOnce(&Self) -> Result<L>,
    ) -> Result<Vec<Section>> {
        let number = self.curves.len();
        if number == self.checkpoint.stages.len() {
            self.checkpoint.stages.push(Stage::default());
        }
        let done = self.checkpoint.stages[number].history.len();
        if done > 0 {
            self.note(format_args!("{name}: the checkpoint has {done} of {epochs} epochs"));
        }
        if done < epochs {
            let mut learner = make_learner(self)?;
            if done > 0 {
                learner
                    .restore(&self.checkpoint.stages[number].state)
                    .context("the checkpoint does not fit")?;
            }
            for index in done..epochs {
                self.run_epoch(name, number, index, epochs, &mut learner)?;
            }
        }
        let stage = &self.checkpoint.stages[number];
        self.note(format_args!("{name}: keeping epoch {}", stage.best_epoch + 1));
        self.curves.push((name.to_owned(), stage.history.clone()));
        Ok(stage.best.clone())
    }

    fn run_epoch(
        &mut self,
        name: &str,
        number: usize,
        index: usize,
        count: usize,
        learner: &mut dyn Learner,
    ) -> Result<()> {
        let started = Instant::now();
        let title = format!("{name}: epoch {}/{count}", index + 1);
        self.observer.check()?;
        let progress =
            Progress::new(self.observer, &title, Some(self.corpus.examples.len() as u64));
        let random = self.random(&format!("{name} {index}"));
        let loss = learner.epoch(&mut Epoch { index, count, random, progress })?;
        ensure!(loss < DIVERGED, "{title}: the loss diverged: lower the rate");

        let sections = learner.sections().with_context(|| title.clone())?;
        let scores = DevScores::measure(
            &Model::open(&self.assemble(&sections)?)?,
            &self.corpus.dev,
            self.observer,
        )?;
        learner.observe(&scores);
        let labelled = self.settings.scorer.labelled();
        let merit = |scores: &DevScores| if labelled { scores.las } else { scores.uas };
        let stage = &mut self.checkpoint.stages[number];
        // A small dev set often ties, and the later epoch has learned more.
        if stage.history.get(stage.best_epoch).is_none_or(|(_, best)| merit(&scores) >= merit(best))
        {
            (stage.best_epoch, stage.best) = (index, sections);
        }
        stage.history.push((loss, scores));
        if let Some(path) = &self.checkpoint_path {
            stage.state = if index + 1 < count { learner.save()? } else { Vec::new() };
            self.checkpoint.write(path)?;
        }

        self.observer.report(Event::Epoch(&EpochReport {
            stage: name,
            epoch: index + 1,
            epochs: count,
            loss,
            tags: scores.tags,
            uas: scores.uas,
            las: labelled.then_some(scores.las),
            is_agreement: !self.corpus.dev_is_gold,
            time: started.elapsed(),
        }));
        Ok(())
    }
}
