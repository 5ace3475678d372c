//! `trainer commands`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value as Json;
use sprig_commands::{Interpreter, MAX_WORDS};

use crate::commands::records::Records;
use crate::files::printable;
use crate::{CommandParser, CommandScores, Commands, CommandsBuild, Home, OwnedModel, models};

/// The warnings that are shown, unless all are asked for.
const WARNINGS: usize = 20;

/// Turn utterances into commands, by templates in hassil's YAML
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer commands build home.yaml --output home.sprig\n  \
    echo \"turn on the lamp and the fan\" | trainer commands run home.sprig")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compile templates, with a parser, into one model file
    #[command(after_help = "Example:\n  trainer commands build home.yaml --output home.sprig")]
    Build {
        /// Templates in hassil's YAML or JSON, which are merged in order
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// The parser, or `none` [default: en-nano for English, and else the language's shipped
        /// model if there is one]
        #[arg(long, short)]
        model: Option<PathBuf>,
        /// Where the model goes
        #[arg(long, short, value_name = "MODEL")]
        output: PathBuf,
        /// Show every warning, and not only the first 20
        #[arg(long)]
        all_warnings: bool,
    },
    /// Print each utterance's verdict and commands, as a line of JSON
    #[command(
        after_help = "Example:\n  echo \"turn on the lamp\" | trainer commands run home.sprig"
    )]
    Run {
        /// A file from `trainer commands build`
        model: PathBuf,
        /// Files with an utterance on each line [default: standard input]
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// What a line is [default: jsonl for a file that ends in .jsonl, and else lines]
        #[arg(long, value_enum)]
        input: Option<Input>,
        /// Lists and context for every utterance, in YAML or JSON
        #[arg(long, value_name = "FILE")]
        lists: Option<PathBuf>,
        /// Refuse a longer utterance, as a device with this bound does
        #[arg(long, value_name = "N", default_value_t = MAX_WORDS as u16)]
        #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_WORDS as i64))]
        max_words: u16,
    },
    /// Count the utterances that are right, asked about, refused and wrongly acted on
    #[command(after_help = "Example:\n  trainer commands test home.sprig tests.jsonl")]
    Test {
        /// A file from `trainer commands build`
        model: PathBuf,
        /// JSON Lines with `text` and `expect`
        file: PathBuf,
        /// Lists and context for every utterance, in YAML or JSON
        #[arg(long, value_name = "FILE")]
        lists: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Input {
    /// An utterance
    Lines,
    /// A JSON object with `text`, and perhaps `lists` and `context`
    Jsonl,
}

pub fn run(arguments: Arguments) -> Result<()> {
    match arguments.action {
        Action::Build { files, model, output, all_warnings } => {
            build(files, model, &output, if all_warnings { usize::MAX } else { WARNINGS })
        }
        Action::Run { model, files, input, lists, max_words } => {
            let commands = Commands::load(model)?;
            let (grammar, bound) = (commands.grammar(), max_words.into());
            let mut workspace = vec![0; grammar.workspace_size(bound)];
            let mut interpreter = Interpreter::new(grammar, &mut workspace, bound)?;
            let is_json = input.map(|input| input == Input::Jsonl);
            answer(
                &files,
                is_json,
                &home(lists.as_deref(), Some(&commands))?,
                |text, home, line| {
                    interpreter
                        .understand(text, home)
                        .write_json(&mut |piece| line.push_str(piece));
                    Ok(())
                },
            )
        }
        Action::Test { model, file, lists, json } => {
            let commands = Commands::load(model)?;
            let scores = commands.score(file, &home(lists.as_deref(), Some(&commands))?, &())?;
            let mut output = BufWriter::new(io::stdout().lock());
            match json {
                true => writeln!(output, "{}", serde_json::to_string_pretty(&scores)?)?,
                false => report(&scores, &mut output)?,
            }
            Ok(output.flush()?)
        }
    }
}

pub(super) fn home(lists: Option<&Path>, commands: Option<&Commands>) -> Result<Home> {
    let home = lists.map(Home::load).transpose()?.unwrap_or_default();
    if let Some(warning) = commands.and_then(|it| home.warning(it.grammar().table())) {
        note!("warning: {}", printable(&warning));
    }
    Ok(home)
}

fn build(files: Vec<PathBuf>, model: Option<PathBuf>, output: &Path, shown: usize) -> Result<()> {
    models::check_output(output)?;
    let parser = match model {
        None => CommandParser::Shipped,
        Some(name) if name == Path::new("none") => CommandParser::None,
        Some(name) => {
            models::check_spares(output, &name, "the parser")?;
            CommandParser::Model(OwnedModel::load(name)?)
        }
    };
    let built = CommandsBuild { files, parser, ..CommandsBuild::default() }.run(&())?;
    for warning in built.warnings.iter().take(shown) {
        note!("warning: {}", printable(warning));
    }
    if built.warnings.len() > shown {
        note!("warning: {} more, which --all-warnings shows", built.warnings.len() - shown);
    }
    built.commands.save(output)?;
    let grammar = built.commands.grammar();
    note!(
        "wrote {} ({} intents, {} templates, {}, {} bytes; {} bytes of workspace for 16 words)",
        output.display(),
        grammar.intents().count(),
        grammar.table().templates().len(),
        grammar.model().map_or("no parser".into(), |model| printable(model.name())),
        built.commands.as_bytes().len(),
        grammar.workspace_size(16)
    );
    if !built.given_lists.is_empty() {
        note!("give these lists at run time: {}", printable(&built.given_lists.join(", ")));
    }
    Ok(())
}

/// Prints the line that `understand` writes for each utterance.
pub(super) fn answer(
    files: &[PathBuf],
    is_json: Option<bool>,
    home: &Home,
    mut understand: impl FnMut(&str, &Home, &mut String) -> Result<()>,
) -> Result<()> {
    let mut line = String::new();
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let standard_input = [PathBuf::from("-")];
    for file in if files.is_empty() { &standard_input } else { files } {
        let mut records = Records::open(file, is_json)?;
        while let Some((record, home)) = records.next(home)? {
            line.clear();
            understand(&record.text, &home, &mut line).map_err(|it| it.context(records.place()))?;
            writeln!(output, "{line}")?;
            if records.may_wait() {
                output.flush()?;
            }
        }
    }
    Ok(output.flush()?)
}

fn report(scores: &CommandScores, out: &mut impl Write) -> io::Result<()> {
    let text = |value: &Json| printable(value.as_str().unwrap_or_default());
    let commands = |commands: &Json| {
        let each = commands.as_array().into_iter().flatten();
        let each =
            Vec::from_iter(each.map(|it| format!("{} {}", text(&it["intent"]), it["slots"])));
        if each.is_empty() { "nothing".into() } else { printable(&each.join(", ")) }
    };
    for miss in &scores.misses {
        let found = &miss.found;
        writeln!(out, "line {}: {}", miss.line, text(&found["text"]))?;
        writeln!(out, "  expected  {}", commands(&miss.expected))?;
        let detail = match found.get("unknown") {
            Some(words) => format!("{}, \"{}\"", text(&found["reason"]), text(words)),
            None if found["verdict"] == "act" => commands(&found["commands"]),
            None => text(&found["reason"]),
        };
        writeln!(out, "  {:<10}{detail}", text(&found["verdict"]))?;
        let [intent, template] =
            [&miss.nearest_intent, &miss.nearest_template].map(|it| printable(it));
        writeln!(out, "  nearest   {intent}: {template}\n")?;
    }
    for (name, count) in [
        ("right", scores.right),
        ("asked", scores.asked),
        ("refused", scores.refused),
        ("wrongly acted on", scores.wrongly_acted_on),
    ] {
        writeln!(
            out,
            "{name:<18}{count:>7}{:>8.1}%",
            100.0 * count as f64 / scores.utterances as f64
        )?;
    }
    writeln!(out, "{:<18}{:>7}", "utterances", scores.utterances)
}
