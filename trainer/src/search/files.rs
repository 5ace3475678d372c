//! A search of users' files, on all cores.

use std::io::Write;

use anyhow::{Context, Result, bail};
use sprig_core::{Column, Model, TagColumn};

use super::{Field, Pattern, Report};
use crate::Observer;
use crate::files::excerpt;
use crate::parse::{self, Engine, Host, Options, Page, Tally, Value, check_untagged};

/// Holds the pattern against the model, if that is to parse any text. It fails on a column that
/// the words will lack, and warns of a label that they cannot have.
pub fn check(
    pattern: &Pattern,
    options: &Options,
    model: &Model,
    host: &Host,
    observer: &dyn Observer,
) -> Result<()> {
    if options.reads_treebanks() {
        return Ok(());
    }
    check_untagged(host.tags())?;
    let tags = if model.tag_column() == TagColumn::Upos { Field::Upos } else { Field::Xpos };
    for field in pattern.columns().filter(|&field| field != tags) {
        let column = match field {
            Field::Lemma => Some(Column::Lemma),
            Field::Xpos => Some(Column::Xpos),
            Field::Features => Some(Column::Features),
            _ => None,
        };
        let name = field.optional_name().unwrap_or_default();
        if !column.is_some_and(|column| model.columns().contains(column)) {
            bail!("the pattern reads {name}, and the model gives none: choose another --model");
        } else if !column.is_some_and(|column| host.columns().contains(column)) {
            bail!("the pattern reads {name}: drop them from --without");
        }
    }
    for (field, value) in &pattern.tests {
        let (kind, known) = match value {
            Some(it) if *field == tags && model.tag(it).is_none() => {
                ("tag", Vec::from_iter(model.tags()))
            }
            Some(it) if *field == Field::Relation && model.relation(it).is_none() => {
                ("relation", Vec::from_iter(model.relations()))
            }
            _ => continue,
        };
        let (value, known) = (excerpt(value.as_deref().unwrap_or_default()), known.join(" "));
        observer.warn(format_args!("the model never gives the {kind} {value}: it has {known}"));
    }
    Ok(())
}

/// Reports every match, in the input's order.
pub fn run(
    pattern: &Pattern,
    options: &Options,
    host: &Host,
    threads: usize,
    mut report: Report<impl Write + Send>,
    observer: &dyn Observer,
) -> Result<()> {
    let search = |page: Page| {
        let trees = page.values.iter().filter_map(|value| match value {
            Value::Found(it) | Value::Given(it) => Some(&it.tree),
            Value::Opening(_) => None,
        });
        let (mut found, lacking) = (Vec::new(), pattern.lacking(trees.clone()));
        for tree in trees {
            found.push(pattern.find(tree));
            if found.last().is_some_and(Result::is_err) {
                break;
            }
        }
        (page, found, lacking)
    };
    let mut tally = Tally::new(observer, options.size());
    // Where the model parses, `check` has warned of labels already.
    let mut lacking = match options.reads_treebanks() {
        true => pattern.lacking([].iter()),
        false => pattern.columns().filter_map(Field::optional_name).map(String::from).collect(),
    };
    let outcome = parse::each_page(options, host, threads, search, |(mut page, found, lacks)| {
        lacking.retain(|name| lacks.contains(name));
        let mut found = found.into_iter();
        for value in page.values.drain(..) {
            let numbered = match value {
                Value::Opening(opening) => {
                    report.open(opening.record.map(|it| (it.id, it.comments)));
                    continue;
                }
                Value::Given(given) => {
                    report.open(None);
                    given
                }
                Value::Found(found) => found,
            };
            let place = || format!("{}:{}", page.file, numbered.tree.line());
            let matches = found.next().transpose().with_context(place)?;
            if let Some(matches) = matches.filter(|matches| !matches.is_empty()) {
                report.add(&page.file, &numbered.settle(tally.sentences)?, &matches)?;
            }
        }
        report.flush()?;
        tally.add(page)
    });
    if outcome.is_err() {
        // The matches before the fault are not lost.
        report.flush().ok();
        return outcome;
    }
    report.finish()?;
    for name in lacking.iter().filter(|_| tally.sentences > 0) {
        observer.warn(format_args!("the pattern reads {name}, and no word of the input has any"));
    }
    tally.finish()
}
