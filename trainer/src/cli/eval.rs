//! `trainer eval`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::{Evaluator, Scores, eval, files};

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
    scores: Scores,
}

pub fn run(arguments: Arguments) -> Result<()> {
    arguments.plot.iter().try_for_each(|plot| files::check_replaces(plot, b"<svg", "picture"))?;
    let gold =
        Evaluator::load(&arguments.gold)?.punctuation(arguments.punctuation.split_whitespace());
    let mut systems = Vec::new();
    for path in &arguments.system {
        systems.push(Scored { system: path.display().to_string(), scores: gold.score_file(path)? });
    }
    if let Some(path) = &arguments.plot {
        let named: Vec<_> = systems.iter().map(|it| (it.system.as_str(), &it.scores.0)).collect();
        files::write_whole(path, eval::plot_lengths(&named)?.as_bytes())?;
    }
    let mut output = io::stdout().lock();
    for scored in &systems {
        if arguments.json {
            writeln!(output, "{}", serde_json::to_string(scored)?)?;
        } else if systems.len() == 1 {
            write!(output, "{}", scored.scores)?;
        } else {
            writeln!(output, "== {}\n\n{}", scored.system, scored.scores)?;
        }
    }
    Ok(())
}
