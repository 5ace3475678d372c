//! Keys and values from presets, files and the command line, each with its place for messages.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use super::{COMMON_KEYS, PRESETS};
use crate::train::compact;

/// One top-level key, and where it was set.
pub struct Entry {
    place: String,
    pub key: String,
    value: Value,
}

impl Entry {
    pub fn assigned(assignment: &str) -> Result<Self> {
        let place = format!("--set {assignment}");
        let (path, text) =
            assignment.split_once('=').with_context(|| format!("{place}: write KEY=VALUE"))?;
        let (path, text) = (path.trim(), text.trim());
        // A shell has already taken the quotes off a string.
        let value = match text.parse() {
            Ok(value) if !["name", "version", "licence", "language", "credits"].contains(&path) => {
                value
            }
            _ => Value::from(text),
        };
        let mut keys = path.split('.');
        let key = keys.next().unwrap_or(path);
        let value =
            keys.rfold(value, |value, key| Table::from_iter([(key.to_owned(), value)]).into());
        Ok(Self { place, key: key.to_owned(), value })
    }
}

pub fn preset(name: &str) -> Result<Vec<Entry>> {
    let Some((_, text)) = PRESETS.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = PRESETS.iter().map(|(name, _)| *name).collect();
        bail!("there is no preset {name:?}: choose one of {}", names.join(", "));
    };
    parse(&format!("preset {name}"), text, None)
}

/// A file's entries, after those of the preset that it names, or else of `base`.
pub fn parse(source: &str, text: &str, base: Option<&str>) -> Result<Vec<Entry>> {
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
pub fn deserialize<T: DeserializeOwned + Default>(entries: &[Entry]) -> Result<T> {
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

/// Puts what a parent model suggests before `entries`, and what it fixes after them.
pub fn inherit(entries: Vec<Entry>, parent: &compact::Parent) -> Result<Vec<Entry>> {
    let read = |assignments: &[String]| -> Result<Vec<Entry>> {
        let entries = assignments.iter().map(|assignment| Entry::assigned(assignment));
        entries.map(|entry| Ok(Entry { place: "--init".into(), ..entry? })).collect()
    };
    let fixed = read(&parent.fixed)?;
    for Entry { place, key, value } in &entries {
        if let Some(own) = fixed.iter().find(|own| own.key == *key && own.value != *value) {
            bail!(
                "{place}: a fine-tuned model keeps its parent's {key}, {}: leave it out",
                own.value
            );
        }
    }
    Ok(read(&parent.suggested)?.into_iter().chain(entries).chain(fixed).collect())
}
