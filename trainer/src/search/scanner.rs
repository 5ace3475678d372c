//! A pattern's text, read from left to right: its marks, words and values.

use regex_automata::meta::Regex;
use regex_syntax::hir::{Hir, Look};
use unicode_width::UnicodeWidthStr;

use super::term::Value;
use crate::files::printable;

/// The most bytes for one compiled regular expression.
const REGEX_LIMIT: usize = 1 << 20;
/// The characters of a pattern that a message shows on each side of a fault.
const CONTEXT: usize = 60;

/// What is wrong with a pattern, and at which byte.
pub struct Fault {
    at: usize,
    cause: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

pub fn fault<T>(at: usize, cause: impl Into<String>) -> Result<T> {
    Err(Fault { at, cause: cause.into() })
}

impl Fault {
    /// The cause, the pattern, and a caret under the place.
    pub fn show(&self, source: &str) -> String {
        let (before, after) = source.split_at(source.floor_char_boundary(self.at));
        let column = before.chars().count();
        let before = match before.char_indices().nth(column.saturating_sub(CONTEXT)) {
            Some((start @ 1.., _)) => format!("…{}", printable(&before[start..])),
            _ => printable(before),
        };
        let after = match after.char_indices().nth(CONTEXT) {
            Some((end, _)) => format!("{}…", printable(&after[..end])),
            None => printable(after),
        };
        let (cause, indent) = (printable(&self.cause), " ".repeat(before.width()));
        format!("the pattern, at character {}: {cause}\n  {before}{after}\n  {indent}^", column + 1)
    }
}

pub struct Scanner<'a> {
    source: &'a str,
    at: usize,
    pub ignores_case: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0, ignores_case: false }
    }

    /// What is left, after any white space.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.source[self.at..].trim_start();
        self.at = self.source.len() - rest.len();
        rest
    }

    /// The byte at which that starts.
    pub fn place(&mut self) -> usize {
        self.source.len() - self.rest().len()
    }

    /// What has been read from `start` on.
    pub fn since(&self, start: usize) -> &'a str {
        &self.source[start..self.at]
    }

    pub fn fault<T>(&mut self, cause: impl Into<String>) -> Result<T> {
        fault(self.place(), cause)
    }

    pub fn sees(&mut self, mark: &str) -> bool {
        self.rest().starts_with(mark)
    }

    pub fn takes(&mut self, mark: &str) -> bool {
        let sees = self.sees(mark);
        self.at += if sees { mark.len() } else { 0 };
        sees
    }

    pub fn run_of(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.len() - rest.trim_start_matches(belongs).len()];
        self.at += run.len();
        run
    }

    pub fn word(&mut self) -> &'a str {
        self.run_of(|it| it.is_alphanumeric() || it == '_')
    }

    /// A relation's name with its subtypes, such as `nsubj:pass`, if one comes next.
    pub fn label(&mut self) -> Result<Option<Value>> {
        if self.takes("%") {
            return Ok(Some(Value::Any));
        }
        let belongs = |it: char| it.is_alphanumeric() || matches!(it, '_' | ':');
        if self.rest().starts_with(|it: char| belongs(it) || matches!(it, '/' | '"')) {
            return self.value(belongs).map(Some);
        }
        Ok(None)
    }

    /// A regular expression, a text in quotes, `__`, or a run of characters that may stand bare.
    pub fn value(&mut self, is_bare: impl Fn(char) -> bool) -> Result<Value> {
        let start = self.place();
        if self.sees("/") {
            let source = self.enclosed('/')?;
            return self.regex(source, start + 1);
        } else if self.sees("\"") {
            let mut characters = self.enclosed('"')?.chars();
            let unescape = || match characters.next()? {
                '\\' => characters.next(),
                other => Some(other),
            };
            return self.literal(&String::from_iter(std::iter::from_fn(unescape)), start);
        }
        match self.run_of(is_bare) {
            "" => fault(start, "a value is missing: write a word, a \"text\" or a /regex/"),
            "__" => Ok(Value::Any),
            text => self.literal(text, start),
        }
    }

    pub fn literal(&self, text: &str, start: usize) -> Result<Value> {
        match self.ignores_case {
            true => self.regex(&regex_syntax::escape(text), start),
            false => Ok(Value::Text(text.into())),
        }
    }

    /// What stands between the next two `mark`s that have no backslash.
    fn enclosed(&mut self, mark: char) -> Result<&'a str> {
        let (rest, mut is_escaped) = (&self.rest()[1..], false);
        let closes = |it: char| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = it == '\\';
                it == mark
            }
        };
        let Some(length) = rest.find(closes) else {
            return self.fault(format!("this {mark} is not closed: within it, write \\{mark}"));
        };
        self.at += length + 2;
        Ok(&rest[..length])
    }

    /// It must match a whole value, as in Semgrex.
    fn regex(&self, source: &str, start: usize) -> Result<Value> {
        let mut parser = regex_syntax::ParserBuilder::new();
        let parsed =
            parser.case_insensitive(self.ignores_case).nest_limit(50).build().parse(source);
        let whole = match parsed {
            Ok(body) => Hir::concat(vec![Hir::look(Look::Start), body, Hir::look(Look::End)]),
            Err(error) => {
                let (offset, cause) = match &error {
                    regex_syntax::Error::Parse(it) => {
                        (it.span().start.offset, it.kind().to_string())
                    }
                    regex_syntax::Error::Translate(it) => {
                        (it.span().start.offset, it.kind().to_string())
                    }
                    _ => (0, error.to_string()),
                };
                return fault(start + offset, format!("the regular expression is wrong: {cause}"));
            }
        };
        let limit = Regex::config().nfa_size_limit(Some(REGEX_LIMIT));
        match Regex::builder().configure(limit).build_from_hir(&whole) {
            Ok(regex) => Ok(Value::Regex(regex)),
            Err(_) => {
                fault(start, "the regular expression is past the limit of 1 MiB: repeat less")
            }
        }
    }
}
