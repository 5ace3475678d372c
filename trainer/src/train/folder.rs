//! The training and dev files of a treebank's folder, told by their names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::Observer;
use crate::parse::Input;

/// Each list is in the order of the names, and only `dev` may be empty.
#[derive(Debug, Default)]
pub struct Folder {
    pub train: Vec<PathBuf>,
    pub dev: Vec<PathBuf>,
    /// The code that UD's file names start with.
    pub language: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Train,
    Dev,
    Test,
}

impl Part {
    fn named(word: &str) -> Option<Self> {
        match word {
            "train" | "training" => Some(Self::Train),
            "dev" | "devel" | "development" | "val" | "valid" | "validation" => Some(Self::Dev),
            "test" | "testing" => Some(Self::Test),
            _ => None,
        }
    }
}

/// The treebank and the part that a file's stem names, as in `cs_pdt-ud-train-a`.
///
/// A name with two parts has none, so `train-and-test` is never trained on. Nor has one with more
/// after its part than a piece's number or letters, such as `train-parsed`.
fn read_name(stem: &str) -> Option<(String, Part)> {
    let stem = stem.to_lowercase();
    let (treebank, rest) = stem.rsplit_once("-ud-").unwrap_or(("", &stem));
    let words = Vec::from_iter(rest.split(|it: char| !it.is_alphabetic()));
    let (at, part) = words.iter().enumerate().find_map(|(at, it)| Some((at, Part::named(it)?)))?;
    let is_piece = |word: &&str| word.len() <= 2 || *word == "part";
    words[at + 1..]
        .iter()
        .all(is_piece)
        .then(|| (treebank.to_owned() + &words[..at].concat(), part))
}

/// `pt` in `pt_bosque-ud-train.conllu`, and in `pt-ud-train.conllu` as UD 1 named it.
fn language(path: &Path) -> Option<String> {
    let code = path.file_name()?.to_str()?.split_once("-ud-")?.0.split('_').next()?;
    let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|it| it.is_ascii_lowercase());
    is_code.then(|| code.to_owned())
}

impl Folder {
    pub fn find(folder: &Path, needs_dev: bool, observer: &dyn Observer) -> Result<Self> {
        let name = folder.display();
        ensure!(!folder.is_file(), "{name} is a file: name its folder, or give it to --train");
        let paths: BTreeSet<PathBuf> = std::fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .with_context(|| format!("cannot read the folder {name}"))?;
        let (mut found, mut treebanks, mut unused) = (Self::default(), BTreeSet::new(), Vec::new());
        for path in &paths {
            let plain = crate::files::unpacked_name(path);
            let stem = plain.file_stem().unwrap_or_default().to_string_lossy();
            // An archive beside its own contents would count each tree twice.
            let is_copy = plain != *path && paths.contains(&plain);
            if stem.starts_with('.')
                || is_copy
                || !Input::of(&plain).is_some_and(Input::is_treebank)
            {
                continue;
            }
            match read_name(&stem).filter(|name| needs_dev || name.1 != Part::Dev) {
                Some((treebank, part @ (Part::Train | Part::Dev))) => {
                    treebanks.insert(treebank);
                    let list = if part == Part::Train { &mut found.train } else { &mut found.dev };
                    list.push(path.clone());
                }
                _ => unused.push(path.clone()),
            }
        }
        if found.train.is_empty() {
            let others = match &[found.dev, unused].concat()[..] {
                [] => String::new(),
                others => format!(", only {}", names(others)),
            };
            bail!(
                "{name} has no training file such as en_ewt-ud-train.conllu{others}: name one \
                 treebank's folder, or give its files to --train and --dev"
            );
        }
        ensure!(
            treebanks.len() == 1,
            "{name} has files of several treebanks ({}): give those that you want to --train and --dev",
            names(&[found.train, found.dev].concat())
        );
        let lists = [("train", &found.train), ("dev", &found.dev), ("not read", &unused)];
        for (role, paths) in lists.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            observer.note(format_args!("{role}: {}", names(paths)));
        }
        Ok(Self { language: language(&found.train[0]), ..found })
    }
}

fn names(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    Vec::from_iter(names).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(files: &str) -> Result<[String; 2]> {
        let folder = tempfile::tempdir()?;
        files.split(' ').try_for_each(|name| std::fs::write(folder.path().join(name), ""))?;
        Folder::find(folder.path(), true, &()).map(|found| [names(&found.train), names(&found.dev)])
    }

    #[test]
    fn files_are_told_by_their_names() {
        for (files, train, dev) in [
            (
                "a-ud-train-b.conllu.gz a-ud-train-a.conllu a-ud-dev.conllu a-ud-test.conllu",
                "a-ud-train-a.conllu, a-ud-train-b.conllu.gz",
                "a-ud-dev.conllu",
            ),
            (
                "Train.conllu Train.conllu.gz ._Train.conllu train.txt test.conllu",
                "Train.conllu",
                "",
            ),
            ("my_test-ud-train.conllu", "my_test-ud-train.conllu", ""),
            (
                "x_train1.dp x_valid.dp x_train-parsed.dp x_constraint.dp",
                "x_train1.dp",
                "x_valid.dp",
            ),
            ("train.conll train+test.conll test-train.conll train_dev.conll", "train.conll", ""),
        ] {
            assert_eq!(find(files).unwrap(), [train, dev]);
        }
    }

    #[test]
    fn only_a_name_in_uds_style_tells_the_language() {
        let names =
            ["pt_bosque-ud-train.conllu", "grc-ud-train.conllu", "mine-ud-train", "my_train"];
        let codes = names.map(|name| language(Path::new(name)).unwrap_or_default());
        assert_eq!(codes, ["pt", "grc", "", ""]);
    }

    #[test]
    fn a_folder_without_one_clear_training_set_is_refused() {
        let error = |files| find(files).unwrap_err().to_string();
        assert!(error("a-ud-test.conllu").contains("only a-ud-test.conllu"));
        assert!(error("a-ud-train.conllu b-ud-train.conllu").contains("several treebanks"));
    }
}
