//! Files of templates and a parser, to one model file.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sprig_commands::table::SECTION;
use sprig_core::format::Encoding;
use sprig_core::{Columns, Model};

use super::document::{self, Node};
use super::language::family;
use super::{Commands, clash, compile};
use crate::error::{Error, ErrorKind, OrKind};
use crate::export::{self, Identity, Section};
use crate::{Observer, OwnedModel, files, models};

/// The parser for English, which fits every board.
const ENGLISH: &str = "en-nano";

/// The parser that goes into a file of commands.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum CommandParser {
    /// The shipped model of the templates' language, if there is one.
    #[default]
    Shipped,
    /// Words alone decide.
    None,
    /// This one.
    Model(OwnedModel),
}

/// What `trainer commands build` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CommandsBuild {
    /// Files in hassil's YAML or JSON, which are merged in order.
    pub files: Vec<PathBuf>,
    /// More of them, each as a name for messages and its text.
    pub texts: Vec<(String, String)>,
    /// Its `--model`.
    pub parser: CommandParser,
}

/// The outcome of a [`CommandsBuild`].
#[derive(Debug)]
#[non_exhaustive]
pub struct BuiltCommands {
    /// The templates and their parser.
    pub commands: Commands,
    /// Templates that clash, and other likely mistakes, each with its place.
    pub warnings: Vec<String>,
    /// The lists that no file defines, and that must be given at run time.
    pub given_lists: Vec<String>,
}

impl CommandsBuild {
    /// Compiles the templates.
    pub fn run(&self, observer: &dyn Observer) -> Result<BuiltCommands, Error> {
        let mut warnings = Vec::new();
        let file = self.read(&mut warnings).or_kind(ErrorKind::Data)?;
        let language = compile::language(&file).or_kind(ErrorKind::Data)?;
        let parser = match &self.parser {
            CommandParser::Shipped => shipped(language)?,
            CommandParser::None => None,
            CommandParser::Model(model) => Some(model.clone()),
        };
        let parser = parser.as_ref().map(OwnedModel::model);
        if let Some(own) =
            parser.and_then(Model::language).filter(|it| family(it) != family(language))
        {
            let [own, language] = [own, language].map(files::excerpt);
            warnings.push(format!("the parser is for {own}, and the templates are in {language}"));
        }
        let compiled = compile::compile(&file, parser.is_some()).or_kind(ErrorKind::Data)?;
        warnings.extend_from_slice(&compiled.warnings);
        warnings.extend(clash::find(&compiled, observer).or_kind(ErrorKind::Data)?);
        let bytes = assemble(parser, compiled.section).or_kind(ErrorKind::Model)?;
        let given_lists = compiled.given_lists.into_iter().collect();
        Ok(BuiltCommands { commands: Commands::from_bytes(bytes)?, warnings, given_lists })
    }

    fn read(&self, warnings: &mut Vec<String>) -> Result<Node> {
        let files =
            self.files.iter().map(|path| Ok((path.display().to_string(), files::read_text(path)?)));
        let mut merged = None::<Node>;
        for source in files.chain(self.texts.iter().cloned().map(anyhow::Ok)) {
            let (name, text) = source?;
            let file = document::read(&name, &text, warnings)?;
            file.pairs()?;
            match &mut merged {
                None => merged = Some(file),
                Some(merged) => {
                    if let (Ok(first), Ok(later)) =
                        (compile::language(merged), compile::language(&file))
                    {
                        let is_same = family(first) == family(later);
                        let [first, later] = [first, later].map(files::excerpt);
                        ensure!(
                            is_same,
                            "{name} is in {later}, and the files before it in {first}: build each language alone"
                        );
                    }
                    merged.merge(file);
                }
            }
        }
        merged.context("there is no file of templates")
    }
}

fn shipped(language: &str) -> Result<Option<OwnedModel>, Error> {
    match family(language) {
        code if code == "en" => OwnedModel::load(ENGLISH).map(Some),
        code if models::is_shipped(&code) => OwnedModel::load(code).map(Some),
        _ => Ok(None),
    }
}

fn assemble(parser: Option<&Model>, table: Vec<u8>) -> Result<Vec<u8>> {
    let (identity, mut sections) = match parser {
        None => (Identity { name: "commands".into(), ..Identity::default() }, Vec::new()),
        Some(parser) => {
            ensure!(
                !parser.reads_tags(),
                "the parser {} needs tags, which an utterance lacks: choose a compact model",
                parser.name()
            );
            ensure!(
                parser.tag("VERB").is_some() && parser.relation("nsubj").is_some(),
                "the parser {} lacks the tag VERB or the relation nsubj: choose one that was trained on Universal Dependencies",
                parser.name()
            );
            // No rule reads a lemma or a feature.
            export::disassemble(&Model::open(&export::without(parser, Columns::ALL)?)?)
        }
    };
    sections.retain(|section| section.kind != SECTION);
    sections.push(Section::new(SECTION, Encoding::Plain, table).optional());
    export::assemble(&identity, &sections)
}
