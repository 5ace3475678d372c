//! Settings: a preset or a file, with single values set over it.
//!
//! Keys are flat. Those of [`Common`] serve every scorer, and the rest belong to the one named.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sprig_core::MAX_WORDS;
use sprig_core::decode::Decoder;
use toml::{Spanned, Table, Value};

use super::{compact, sparse, tokenizer, window};
use crate::budget::{Budget, Bytes};
use crate::files;
use crate::treebank::TagColumn;

/// The preset that stands in for none.
pub fn default_preset(has_parent: bool) -> &'static str {
    if has_parent { "fine-tune" } else { "compact" }
}

/// The licence of a model whose maker has named none.
pub const UNSTATED: &str = "unstated";

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".toml")))),*]
    };
}

/// Each preset's name and text.
pub const PRESETS: &[(&str, &str)] = presets![
    "compact",
    "fine-tune",
    "paper-mlp",
    "paper-o1",
    "paper-o2",
    "paper-o3",
    "paper-o3-small",
    "mira",
    "mira-factored"
];

/// The settings of every scorer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Common {
    pub scorer: String,
    pub decoder: Decoder,
    pub epochs: usize,
    pub seed: u64,
    /// Unset, it is UPOS, or XPOS in a treebank that has only tags of its own.
    pub tags: Option<TagColumn>,
    /// Longer training sentences are skipped.
    pub longest_sentence: usize,
    /// The fields of a [`Budget`].
    pub flash: Option<Bytes>,
    pub ram: Option<Bytes>,
    pub max_words: Option<u16>,
    /// Unset, it is the preset's name.
    pub name: Option<String>,
    pub version: String,
    pub licence: String,
    pub tokenizer: tokenizer::Settings,
}

const COMMON_KEYS: [&str; 13] = [
    "scorer",
    "decoder",
    "epochs",
    "seed",
    "tags",
    "longest_sentence",
    "flash",
    "ram",
    "max_words",
    "name",
    "version",
    "licence",
    "tokenizer",
];

impl Default for Common {
    fn default() -> Self {
        Self {
            scorer: "compact".into(),
            decoder: Decoder::Eisner,
            epochs: 20,
            seed: 1,
            tags: None,
            longest_sentence: MAX_WORDS,
            flash: None,
            ram: None,
            max_words: None,
            name: None,
            version: "1".into(),
            licence: UNSTATED.into(),
            tokenizer: tokenizer::Settings::default(),
        }
    }
}

impl Common {
    pub fn budget(&self) -> Budget {
        Budget { flash: self.flash, ram: self.ram, max_words: self.max_words }
    }
}

/// A scorer, with its own settings.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Scorer {
    Compact(compact::Settings),
    Sparse(sparse::Settings),
    Window(window::Settings),
}

impl Scorer {
    fn read(common: &Common, entries: &[Entry]) -> Result<Self> {
        Ok(match common.scorer.as_str() {
            "compact" => Self::Compact(deserialize::<compact::Settings>(entries)?.checked()?),
            "sparse" => Self::Sparse(deserialize::<sparse::Settings>(entries)?.checked()?),
            "window" => {
                Self::Window(deserialize::<window::Settings>(entries)?.checked(common.decoder)?)
            }
            other => bail!("scorer is {other:?}: choose compact, window or sparse"),
        })
    }

    /// The files that its settings name.
    pub fn files(&self) -> Vec<&Path> {
        let Self::Window(settings) = self else { return Vec::new() };
        settings.reuse.iter().chain(&settings.vectors).map(|path| path.as_path()).collect()
    }

    /// Whether it learns the treebank's relations. If not, it has only `root` and `dep`.
    pub fn labelled(&self) -> bool {
        !matches!(self, Self::Window(settings) if !settings.labelled)
    }
}

/// Everything that decides what training does with its data.
#[derive(Clone, Debug, Serialize)]
pub struct Settings {
    #[serde(flatten)]
    pub common: Common,
    #[serde(flatten)]
    pub scorer: Scorer,
    /// The scorer's keys that were set, which a budget leaves alone.
    #[serde(skip)]
    pub explicit: BTreeSet<String>,
}

impl Settings {
    /// A preset, with `KEY=VALUE` assignments over it.
    pub fn from_preset(name: &str, assignments: &[impl AsRef<str>]) -> Result<Self> {
        Self::resolve(preset(name)?, name, assignments, None)
    }

    /// A preset or a file, which may itself start from a `preset`, with assignments over it.
    pub fn read(
        source: Source,
        assignments: &[String],
        parent: Option<&compact::Parent>,
    ) -> Result<Self> {
        match source {
            Source::Preset(name) => Self::resolve(preset(name)?, name, assignments, parent),
            Source::File(path) => {
                let entries = parse(
                    &path.display().to_string(),
                    &files::read_text(path)?,
                    parent.map(|_| default_preset(true)),
                )?;
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                Self::resolve(entries, &name, assignments, parent)
            }
        }
    }

    /// Settings that were written as TOML. Any that an earlier release lacked get their defaults.
    pub fn from_stored(text: &str) -> Result<Self> {
        Self::resolve(parse("its settings", text, None)?, "", &[""; 0], None)
    }

    fn resolve(
        mut entries: Vec<Entry>,
        name: &str,
        assignments: &[impl AsRef<str>],
        parent: Option<&compact::Parent>,
    ) -> Result<Self> {
        for assignment in assignments {
            entries.push(Entry::assigned(assignment.as_ref())?);
        }
        if let Some(parent) = parent {
            entries = inherit(entries, parent)?;
        }
        let (common, own): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| COMMON_KEYS.contains(&entry.key.as_str()));
        let mut common: Common = deserialize(&common)?;
        within("epochs", common.epochs, 1..=10_000)?;
        within("longest_sentence", common.longest_sentence, 1..=MAX_WORDS)?;
        within("max_words", common.max_words.map_or(1, usize::from), 1..=MAX_WORDS)?;
        ensure!(
            common.scorer == "compact" || !common.budget().is_set(),
            "a budget chooses sizes for the compact scorer only: give it to `export` instead"
        );
        if let (Some(Bytes(flash)), 0) = (common.flash, common.tokenizer.weights) {
            common.tokenizer.weights = (flash / 12).clamp(2048, 1 << 18);
        }
        common.tokenizer.check()?;
        let name = common.name.get_or_insert_with(|| name.to_owned());
        for (key, text) in
            [("name", &*name), ("version", &common.version), ("licence", &common.licence)]
        {
            ensure!(text.len() <= 1000, "{key} is over the limit of 1,000 bytes: shorten it");
        }
        let explicit = own.iter().map(|entry| entry.key.clone()).collect();
        Ok(Self { scorer: Scorer::read(&common, &own)?, common, explicit })
    }
}

/// Where settings start from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Preset(&'a str),
    File(&'a Path),
}

/// Puts what a parent model suggests before `entries`, and what it fixes after them.
fn inherit(entries: Vec<Entry>, parent: &compact::Parent) -> Result<Vec<Entry>> {
    let read = |assignments: &[String]| -> Result<Vec<Entry>> {
        let entries = assignments.iter().map(|assignment| Entry::assigned(assignment));
        entries.map(|entry| Ok(Entry { place: "--init".into(), ..entry? })).collect()
    };
    let fixed = read(&parent.fixed)?;
    for Entry { place, key, value } in &entries {
        ensure!(
            key != "tokenizer",
            "{place}: a fine-tuned model keeps its parent's tokenizer: leave it out"
        );
        if let Some(own) = fixed.iter().find(|own| own.key == *key && own.value != *value) {
            bail!(
                "{place}: a fine-tuned model keeps its parent's {key}, {}: leave it out",
                own.value
            );
        }
    }
    Ok(read(&parent.suggested)?.into_iter().chain(entries).chain(fixed).collect())
}

/// Fails with the setting's name and range, unless `value` lies in it.
pub fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    ensure!(
        range.contains(&value),
        "{key} is {value}: choose {} to {}",
        range.start(),
        range.end()
    );
    Ok(())
}

/// One top-level key, and where it was set.
struct Entry {
    place: String,
    key: String,
    value: Value,
}

impl Entry {
    fn assigned(assignment: &str) -> Result<Self> {
        let place = format!("--set {assignment}");
        let (path, text) =
            assignment.split_once('=').with_context(|| format!("{place}: write KEY=VALUE"))?;
        let (path, text) = (path.trim(), text.trim());
        // A shell has already taken the quotes off a string.
        let value = match text.parse() {
            Ok(value) if !["name", "version", "licence"].contains(&path) => value,
            _ => Value::from(text),
        };
        let mut keys = path.split('.');
        let key = keys.next().unwrap_or(path);
        let value =
            keys.rfold(value, |value, key| Table::from_iter([(key.to_owned(), value)]).into());
        Ok(Self { place, key: key.to_owned(), value })
    }
}

fn preset(name: &str) -> Result<Vec<Entry>> {
    let Some((_, text)) = PRESETS.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = PRESETS.iter().map(|(name, _)| *name).collect();
        bail!("there is no preset {name:?}: choose one of {}", names.join(", "));
    };
    parse(&format!("preset {name}"), text, None)
}

/// A file's entries, after those of the preset that it names, or else of `base`.
fn parse(source: &str, text: &str, base: Option<&str>) -> Result<Vec<Entry>> {
    let table: BTreeMap<Spanned<String>, Value> =
        toml::from_str(text).with_context(|| format!("{source} is not valid TOML"))?;
    let (mut inherited, mut entries) =
        (base.map(preset).transpose()?.unwrap_or_default(), Vec::new());
    for (key, value) in table {
        let line = 1 + text.bytes().take(key.span().start).filter(|&byte| byte == b'\n').count();
        let (place, key) = (format!("{source}:{line}"), key.into_inner());
        match (key.as_str(), &value) {
            ("preset", Value::String(name)) => inherited = preset(name).context(place)?,
            _ => entries.push(Entry { place, key, value }),
        }
    }
    inherited.extend(entries);
    Ok(inherited)
}

/// Sets a key. A table keeps those of its keys that `value` lacks.
fn merge(table: &mut Table, key: &str, value: &Value) {
    match (table.get_mut(key), value) {
        (Some(Value::Table(old)), Value::Table(new)) => {
            new.iter().for_each(|(key, value)| merge(old, key, value))
        }
        _ => drop(table.insert(key.to_owned(), value.clone())),
    }
}

/// Later entries win. Each is tried as it comes, so that an error can name its place.
fn deserialize<T: DeserializeOwned + Default>(entries: &[Entry]) -> Result<T> {
    let (mut table, mut settings) = (Table::new(), T::default());
    for Entry { place, key, value } in entries {
        merge(&mut table, key, value);
        settings = table.clone().try_into().map_err(|error: toml::de::Error| {
            let cause = error.message().replace("unknown field", "unknown setting");
            let unknown = cause.starts_with(&format!("unknown setting `{key}`"));
            let common = format!("; every scorer also has {}", COMMON_KEYS.join(", "));
            anyhow!("{place}: {cause}{}", if unknown { &common } else { "" })
        })?;
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(assignment: &str) -> String {
        format!("{:#}", Settings::from_preset("compact", &[assignment]).unwrap_err())
    }

    #[test]
    fn every_preset_reads() {
        for (name, _) in PRESETS {
            let settings = Settings::from_preset(name, &["version=2"]).unwrap();
            assert_eq!(
                (settings.common.name.unwrap().as_str(), &*settings.common.version),
                (*name, "2")
            );
        }
    }

    #[test]
    fn stored_settings_come_back_the_same_and_gain_later_defaults() {
        for (name, _) in PRESETS {
            let text = toml::to_string(&Settings::from_preset(name, &[""; 0]).unwrap()).unwrap();
            let earlier = text.replace("longest_sentence = 1024\n", "");
            assert_ne!(earlier, text);
            assert_eq!(toml::to_string(&Settings::from_stored(&earlier).unwrap()).unwrap(), text);
        }
    }

    #[test]
    fn the_common_keys_are_the_common_fields() {
        let common = Common {
            tags: Some(TagColumn::Upos),
            name: Some("a".into()),
            flash: Some(Bytes(1)),
            ram: Some(Bytes(1)),
            max_words: Some(1),
            ..Common::default()
        };
        let mut keys = COMMON_KEYS;
        keys.sort_unstable();
        assert!(Table::try_from(common).unwrap().keys().eq(keys));
    }

    #[test]
    fn nested_keys_add_to_their_tables() {
        let assignments = ["tokenizer.lexicon.anywhere=[\"Zzz.\"]", "tokenizer.copies=1"];
        let text =
            toml::to_string(&Settings::from_preset("compact", &assignments).unwrap()).unwrap();
        assert!(text.contains("Zzz.") && text.contains("copies = 1"), "{text}");
    }

    #[test]
    fn a_bad_setting_is_named_with_its_place() {
        assert!(refusal("widht=64").starts_with("--set widht=64: unknown setting `widht`"));
        assert!(refusal("width=wide").starts_with("--set width=wide: invalid type"));
        assert_eq!(refusal("dropout=1.5"), "dropout is 1.5: choose 0 to 0.9");
        assert_eq!(refusal("width"), "--set width: write KEY=VALUE");
        let entries = parse("a.toml", "preset = \"compact\"\n\nepochs = -1\n", None).unwrap();
        let error = Settings::resolve(entries, "a", &[""; 0], None).unwrap_err();
        assert!(error.to_string().starts_with("a.toml:3: "), "{error}");
    }
}
