//! Finds every way in which a term holds, by backtracking.
//!
//! A part without names is decided once for each word, so only names multiply the work.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

use super::relation::Family;
use super::term::Term;
use super::{MAX_MATCHES, MAX_STEPS, Pattern};
use crate::{Node, Tree};

/// Why a search ends early.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    /// One way was enough.
    Found,
    Steps,
    Matches,
}

type Flow = ControlFlow<Stop>;

struct Matcher<'a> {
    family: Family<'a>,
    words: usize,
    /// The id of the word that has each name, or 0.
    named: Vec<u32>,
    /// For each closed term, for each word.
    known: Vec<Option<bool>>,
    steps: usize,
}

/// Each match as the first word's id and then each name's, in ascending order.
pub fn find(pattern: &Pattern, tree: &Tree) -> Result<Vec<u32>, Stop> {
    let words = tree.words().len();
    let mut matcher = Matcher {
        family: Family::new(tree),
        words,
        named: vec![0; pattern.names.len()],
        known: vec![None; pattern.closed * words],
        steps: 0,
    };
    let mut found = BTreeSet::new();
    for word in tree.words() {
        let flow = matcher.run(&pattern.term, word, &mut |matcher| {
            found.insert([&[word.id() as u32][..], &matcher.named].concat());
            if found.len() > MAX_MATCHES { Break(Stop::Matches) } else { Continue(()) }
        });
        flow.break_value().map_or(Ok(()), Err)?;
    }
    Ok(found.into_iter().flatten().collect())
}

impl<'a> Matcher<'a> {
    /// Calls `then` for each way in which `term` holds of `word`, with the names given.
    fn run(
        &mut self,
        term: &Term,
        word: Node<'a>,
        then: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Break(Stop::Steps);
        }
        let id = word.id() as u32;
        let holds = match term {
            Term::Has { field, key: None, value } => {
                field.of(word).is_some_and(|text| value.admits(&text))
            }
            Term::Has { field, key: Some(key), value } => field.of(word).is_some_and(|text| {
                let mut pairs = text.split('|').map(|it| it.split_once('=').unwrap_or((it, "")));
                pairs.any(|pair| key.admits(pair.0) && value.admits(pair.1))
            }),
            Term::Root => word.head_id() == Some(0),
            &Term::Name(name) if self.named[name] == 0 => {
                self.named[name] = id;
                let flow = then(self);
                self.named[name] = 0;
                return flow;
            }
            &Term::Name(name) | &Term::Same(name) => self.named[name] == id,
            Term::All(terms) => return self.all(terms, word, then),
            Term::Any(terms) => return terms.iter().try_for_each(|it| self.run(it, word, then)),
            Term::Not(term) => !self.holds(term, word)?,
            Term::Optional(term) => {
                let mut is_absent = true;
                self.run(term, word, &mut |matcher| {
                    is_absent = false;
                    then(matcher)
                })?;
                is_absent
            }
            Term::Link(relation, label, term) => {
                for (other, labelled) in self.family.related(word, *relation, &mut self.steps) {
                    let relation = labelled.relation().unwrap_or("_");
                    if label.as_ref().is_none_or(|label| label.admits(relation)) {
                        self.run(term, other, then)?;
                    }
                }
                false
            }
            Term::Closed(number, term) => {
                let place = number * self.words + word.id() - 1;
                if self.known[place].is_none() {
                    self.known[place] = Some(self.holds(term, word)?);
                }
                self.known[place] == Some(true)
            }
        };
        if holds { then(self) } else { Continue(()) }
    }

    fn all(
        &mut self,
        terms: &[Term],
        word: Node<'a>,
        then: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        match terms {
            [] => then(self),
            [first, rest @ ..] => self.run(first, word, &mut |it| it.all(rest, word, then)),
        }
    }

    fn holds(&mut self, term: &Term, word: Node<'a>) -> ControlFlow<Stop, bool> {
        match self.run(term, word, &mut |_| Break(Stop::Found)) {
            Break(Stop::Found) => Continue(true),
            Break(limit) => Break(limit),
            Continue(()) => Continue(false),
        }
    }
}
