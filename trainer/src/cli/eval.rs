//! `trainer eval`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::eval::{self, Report};
use crate::{files, treebank};

/// Score parsed files against a gold treebank
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer parse dev.conllu | trainer eval dev.conllu -")]
pub struct Arguments {
    /// The annotated treebank: CoNLL-U, CoNLL-X or Malt-TAB
    gold: PathBuf,
    /// The same text as parsed, or - for standard input. Its tokens may differ
    #[arg(required = true)]
    system: Vec<PathBuf>,
    /// The gold tags that count as punctuation, in either column, split by spaces
    #[arg(long, value_name = "TAGS", default_value_t = eval::PUNCTUATION.join(" "))]
    punctuation: String,
    /// Draw precision, recall and F1 by arc length, with a line for each system
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print one line of JSON for each system
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Scored {
    system: String,
    #[serde(flatten)]
    report: Report,
}

pub fn run(arguments: Arguments) -> Result<()> {
    arguments.plot.iter().try_for_each(|plot| files::check_replaces(plot, b"<svg", "picture"))?;
    let gold = treebank::read(&arguments.gold)?;
    let punctuation: Vec<&str> = arguments.punctuation.split_whitespace().collect();
    let mut systems = Vec::new();
    for path in &arguments.system {
        let system = path.display().to_string();
        let report =
            eval::score(&gold, &treebank::read(path)?, &punctuation).with_context(|| {
                format!("cannot score {system} against {}", arguments.gold.display())
            })?;
        systems.push(Scored { system, report });
    }
    if let Some(path) = &arguments.plot {
        let named: Vec<_> = systems.iter().map(|it| (it.system.as_str(), &it.report)).collect();
        files::write_whole(path, eval::plot_lengths(&named)?.as_bytes())?;
    }
    let mut output = io::stdout().lock();
    for scored in &systems {
        if arguments.json {
            writeln!(output, "{}", serde_json::to_string(scored)?)?;
        } else if systems.len() == 1 {
            write!(output, "{}", scored.report)?;
        } else {
            writeln!(output, "== {}\n\n{}", scored.system, scored.report)?;
        }
    }
    Ok(())
}
