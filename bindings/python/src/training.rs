//! Training and scoring.

use std::path::PathBuf;

use pyo3::prelude::*;
use sprig_trainer::{Evaluator, Metric, OwnedModel, Scores, Training};

use crate::convert;
use crate::job::Job;
use crate::model::Model;

/// Each metric's F1, every figure as JSON, and the tables.
type Figures = (Vec<(&'static str, Option<f64>)>, String, String);

fn figures(scores: Scores) -> Figures {
    let f1 = Metric::ALL.iter().map(|&metric| (metric.name(), scores.f1(metric)));
    (f1.collect(), convert::json(&scores), scores.to_string())
}

/// The flags of `trainer train`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Flags {
    treebank: Option<PathBuf>,
    train: Vec<PathBuf>,
    silver: Vec<PathBuf>,
    text: Vec<PathBuf>,
    input: Option<String>,
    text_field: Option<String>,
    teacher: Option<PathBuf>,
    init: Option<PathBuf>,
    dev: Option<PathBuf>,
    output: Option<PathBuf>,
    preset: Option<String>,
    config: Option<PathBuf>,
    set: Vec<String>,
    threads: Option<i64>,
    resume: bool,
    plot: Option<PathBuf>,
}

/// Its one result is the model, with its figures on dev from raw text and from gold tokens.
#[pyfunction]
pub fn train(flags: Flags) -> PyResult<Job> {
    let mut it = Training::default();
    (it.treebank, it.train, it.silver, it.text) =
        (flags.treebank, flags.train, flags.silver, flags.text);
    (it.text_field, it.teacher, it.init, it.dev) =
        (flags.text_field, flags.teacher, flags.init, flags.dev);
    (it.output, it.preset, it.config, it.set) =
        (flags.output, flags.preset, flags.config, flags.set);
    (it.resume, it.plot) = (flags.resume, flags.plot);
    (it.input, it.threads) =
        (convert::input(flags.input.as_deref())?, convert::threads(flags.threads)?);
    Job::start(0, move |line| {
        let trained = it.run(line)?;
        line.give((
            Model(trained.model),
            trained.from_text.map(figures),
            trained.from_tokens.map(figures),
        ));
        Ok(())
    })
}

/// What is scored.
enum System {
    Model(OwnedModel),
    File(PathBuf),
}

/// Its one result is the figures of a model or a parsed file.
#[pyfunction]
pub fn evaluate(
    gold: PathBuf,
    system: &Bound<'_, PyAny>,
    gold_tokens: bool,
    punctuation: Option<Vec<String>>,
) -> PyResult<Job> {
    let system = match system.cast::<Model>() {
        Ok(model) => System::Model(model.get().0.clone()),
        Err(_) => System::File(system.extract()?),
    };
    Job::start(0, move |line| {
        let gold = punctuation.into_iter().fold(Evaluator::load(gold)?, Evaluator::punctuation);
        let scores = match system {
            System::File(path) => gold.score_file(path),
            System::Model(model) if gold_tokens => gold.score_from_tokens(&model, line),
            System::Model(model) => gold.score_from_text(&model, line),
        };
        scores.map(|scores| line.give(figures(scores)))
    })
}
