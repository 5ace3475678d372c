//! hassil's template syntax.

use anyhow::{Result, bail, ensure};
use sprig_commands::table::MAX_PERMUTED;

const MAX_NESTING: usize = 32;
/// The most phrases that a template may stand for, where it is written out.
const MAX_PHRASES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// A word with the space after it, or a space.
    Text(String),
    Sequence(Vec<Expression>),
    Alternatives(Vec<Expression>),
    Permutation(Vec<Expression>),
    /// What stands between `<` and `>`.
    Rule(String),
    /// What stands between `{` and `}`.
    List(String),
}

/// Whether hassil takes a list's value for a template.
pub fn is_template(text: &str) -> bool {
    text.contains(['(', ')', '{', '}', '<', '>', '[', ']', '|', '@'])
}

pub fn parse(template: &str) -> Result<Expression> {
    let group = group(&mut template.trim().chars().peekable(), None, 0)?;
    Ok(match group {
        Expression::Sequence(mut items) if matches!(items[..], [Expression::Sequence(_)]) => {
            items.remove(0)
        }
        other => other,
    })
}

type Characters<'a> = std::iter::Peekable<std::str::Chars<'a>>;

fn group(rest: &mut Characters, closer: Option<char>, depth: usize) -> Result<Expression> {
    ensure!(depth <= MAX_NESTING, "its brackets nest deeper than the limit of {MAX_NESTING}");
    let (mut items, mut parts, mut separator) = (Vec::new(), Vec::new(), None);
    loop {
        match rest.next() {
            next if next == closer => break,
            None => bail!("a {} is missing", closer.unwrap_or_default()),
            Some('(') => items.push(group(rest, Some(')'), depth + 1)?),
            Some('[') => {
                let mut ways = match group(rest, Some(']'), depth + 1)? {
                    Expression::Alternatives(ways) => ways,
                    only => vec![only],
                };
                ways.push(Expression::Sequence(Vec::new()));
                items.push(Expression::Alternatives(ways));
            }
            Some('{') => items.push(Expression::List(name(rest, '}')?)),
            Some('<') => items.push(Expression::Rule(name(rest, '>')?)),
            Some(stray @ (')' | ']' | '}' | '>')) => {
                bail!("its {stray} closes nothing: remove it, or write \\{stray}")
            }
            Some(mark @ ('|' | ';')) => {
                ensure!(
                    separator.replace(mark).is_none_or(|earlier| earlier == mark),
                    "one group has both | and ;: put the alternatives in brackets of their own"
                );
                parts.push(std::mem::take(&mut items));
            }
            Some(first) => items.push(Expression::Text(word(first, rest))),
        }
    }
    if separator.is_none() {
        return Ok(Expression::Sequence(items));
    }
    let parts = parts.into_iter().chain([items]);
    if separator == Some('|') {
        return Ok(Expression::Alternatives(parts.map(Expression::Sequence).collect()));
    }
    let space = || vec![Expression::Text(" ".into())];
    let parts =
        Vec::from_iter(parts.map(|it| Expression::Sequence([space(), it, space()].concat())));
    ensure!(parts.len() <= MAX_PERMUTED, "a permutation has over {MAX_PERMUTED} parts: split it");
    Ok(Expression::Permutation(parts))
}

fn name(rest: &mut Characters, closer: char) -> Result<String> {
    let mut name = String::new();
    loop {
        match rest.next() {
            None => bail!("a {closer} is missing"),
            Some(next) if next == closer => break,
            Some('\\') => name.extend(rest.next()),
            Some(next) => name.push(next),
        }
    }
    ensure!(!name.is_empty(), "a name is missing before {closer}");
    Ok(name)
}

fn word(first: char, rest: &mut Characters) -> String {
    let (mut word, mut next, mut has_ended) = (String::new(), Some(first), false);
    while let Some(character) = next {
        has_ended |= character == ' ' && !word.is_empty();
        word.extend(if character == '\\' { rest.next() } else { Some(character) });
        next = rest.next_if(|&it| it == ' ' || !has_ended && !"|;()[]{}<>".contains(it));
    }
    word
}

/// Every phrase that a template without rules and lists stands for, with single spaces.
pub fn phrases(template: &str) -> Result<Vec<String>> {
    let all = expand(&parse(template)?)?;
    let spaced = all.iter().map(|phrase| Vec::from_iter(phrase.split_whitespace()).join(" "));
    Ok(spaced.filter(|phrase| !phrase.is_empty()).collect())
}

fn expand(expression: &Expression) -> Result<Vec<String>> {
    let check = |count: usize| {
        ensure!(count <= MAX_PHRASES, "it stands for over {MAX_PHRASES} phrases: split it");
        Ok(())
    };
    let mut all = Vec::new();
    match expression {
        Expression::Text(text) => all.push(text.clone()),
        Expression::Sequence(items) => {
            all.push(String::new());
            for item in items {
                let ends = expand(item)?;
                check(all.len() * ends.len())?;
                all = all
                    .iter()
                    .flat_map(|it| ends.iter().map(move |end| it.clone() + end))
                    .collect();
            }
        }
        Expression::Alternatives(ways) => {
            for way in ways {
                all.extend(expand(way)?);
                check(all.len())?;
            }
        }
        Expression::Permutation(parts) if parts.is_empty() => all.push(String::new()),
        Expression::Permutation(parts) => {
            for index in 0..parts.len() {
                let mut others = parts.clone();
                let first = others.remove(index);
                all.extend(expand(&Expression::Sequence(vec![
                    first,
                    Expression::Permutation(others),
                ]))?);
                check(all.len())?;
            }
        }
        Expression::Rule(_) | Expression::List(_) => {
            bail!("it cannot refer to a rule or a list here: write the words out")
        }
    }
    Ok(all)
}
