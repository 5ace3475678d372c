//! Voice commands. Outcomes and scores cross as the JSON that `trainer commands` prints.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::Value as Json;
use sprig_commands::{Interpreter, MAX_WORDS};
use sprig_trainer::{CommandParser, CommandsBuild, Home};

use crate::convert::{self, exception, raise};
use crate::job::Job;
use crate::model::{Export, Model, size};

/// A file of commands, with the lists and the context of one home.
#[pyclass(frozen, module = "sprig._native")]
pub struct Commands {
    commands: sprig_trainer::Commands,
    home: Home,
}

impl From<sprig_trainer::Commands> for Commands {
    fn from(commands: sprig_trainer::Commands) -> Self {
        Self { commands, home: Home::default() }
    }
}

/// The flags of `trainer commands build`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Flags<'py> {
    files: Vec<PathBuf>,
    texts: Vec<(String, String)>,
    model: Option<Py<Model>>,
    has_parser: bool,
    learn: bool,
    flash: Option<Bound<'py, PyAny>>,
    act: Option<f64>,
    ask: Option<f64>,
}

impl Flags<'_> {
    fn into_build(self) -> PyResult<CommandsBuild> {
        let mut build = CommandsBuild::default();
        (build.files, build.texts, build.flash) =
            (self.files, self.texts, size(self.flash.as_ref())?);
        (build.learn, build.act, build.ask) = (self.learn, self.act, self.ask);
        build.parser = match self.model {
            Some(model) => CommandParser::Model(model.get().0.clone()),
            None if self.has_parser => CommandParser::Shipped,
            None => CommandParser::None,
        };
        Ok(build)
    }
}

/// The home of `file`, with these lists and context in JSON over it.
fn home(file: Option<PathBuf>, lists: &str, context: &str) -> PyResult<Home> {
    let read = |json| serde_json::from_str::<Json>(json).map_err(|it| exception("DataError", it));
    let home = file.map(Home::load).transpose().map_err(raise)?.unwrap_or_default();
    home.with(Some(&read(lists)?), Some(&read(context)?)).map_err(raise)
}

#[pymethods]
impl Commands {
    /// Its one result is the commands and the warnings.
    #[staticmethod]
    fn build(flags: Flags) -> PyResult<Job> {
        let build = flags.into_build()?;
        Job::start(0, move |line| {
            build.run(line).map(|built| line.give((Self::from(built.commands), built.warnings)))
        })
    }

    /// Its one result is the scores.
    #[staticmethod]
    fn cross_validate(
        flags: Flags,
        folds: usize,
        file: Option<PathBuf>,
        lists: &str,
        context: &str,
    ) -> PyResult<Job> {
        let (build, home) = (flags.into_build()?, home(file, lists, context)?);
        Job::start(0, move |line| {
            build.cross_validate(folds, &home, line).map(|scores| line.give(convert::json(&scores)))
        })
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        sprig_trainer::Commands::load(path).map(Self::from).map_err(raise)
    }

    #[staticmethod]
    fn from_bytes(data: &[u8]) -> PyResult<Self> {
        sprig_trainer::Commands::from_bytes(data.into()).map(Self::from).map_err(raise)
    }

    fn to_bytes(&self) -> &[u8] {
        self.commands.as_bytes()
    }

    #[getter]
    fn intents(&self) -> Vec<&str> {
        self.commands.grammar().intents().collect()
    }

    /// The same commands in another home.
    fn at_home(&self, file: Option<PathBuf>, lists: &str, context: &str) -> PyResult<Self> {
        Ok(Self { commands: self.commands.clone(), home: home(file, lists, context)? })
    }

    /// What may be wrong with the home's lists.
    #[getter]
    fn warning(&self) -> Option<String> {
        self.home.warning(self.commands.grammar().table())
    }

    fn understand(&self, text: &Bound<'_, PyString>) -> PyResult<String> {
        let (py, text, grammar) = (text.py(), convert::text(text)?, self.commands.grammar());
        let json = py.detach(|| {
            let (mut workspace, mut json) =
                (vec![0; grammar.workspace_size(MAX_WORDS)], String::new());
            let mut interpreter = Interpreter::new(grammar, &mut workspace, MAX_WORDS)?;
            interpreter.understand(&text, &self.home).write_json(&mut |piece| json += piece);
            Ok(json)
        });
        json.map_err(|error: sprig_commands::Error| exception("ModelError", error))
    }

    /// Its one result is the scores.
    fn test(&self, path: PathBuf) -> PyResult<Job> {
        let (commands, home) = (self.commands.clone(), self.home.clone());
        Job::start(0, move |line| {
            commands.score(path, &home, line).map(|scores| line.give(convert::json(&scores)))
        })
    }

    fn export(&self, options: &Export) -> PyResult<Self> {
        self.commands.export(&options.0).map(Self::from).map_err(raise)
    }

    fn save(&self, path: PathBuf, format: &str) -> PyResult<()> {
        use sprig_trainer::Commands as It;
        type Save = fn(&It, PathBuf) -> Result<(), sprig_trainer::Error>;
        let ways: [(_, Save); 4] = [
            ("model", It::save),
            ("c", It::save_as_c),
            ("rust", It::save_intents_as_rust),
            ("header", It::save_intents_as_header),
        ];
        convert::choice("format", format, &ways)?(&self.commands, path).map_err(raise)
    }
}
