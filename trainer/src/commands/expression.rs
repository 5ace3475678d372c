//! Templates, rules and lists to nodes.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value as Json;
use sprig_commands::Number;
use sprig_commands::table::node;

use super::document::{Node, Place};
use super::encode::{Bytes, folded, millionths};
use super::graph::{Bounds, Graph, Part};
use super::language::{Language, family};
use super::template::{self, Expression};
use crate::files::excerpt;

/// Of groups, rules and lists within each other.
const MAX_DEPTH: usize = 100;
const TYPES: [&str; 6] = ["number", "percentage", "temperature", "ordinal", "duration", "time"];

/// Rules or lists by name.
pub type Definitions<'a> = HashMap<&'a str, &'a Node>;

pub fn definitions(node: Option<&Node>) -> Result<Definitions<'_>> {
    let pairs = node.map_or(Ok(&[][..]), Node::pairs)?;
    pairs.iter().map(|(name, body)| Ok((name.text()?, body))).collect()
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub rules: Definitions<'a>,
    pub lists: Definitions<'a>,
}

/// What a name is looked up among.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind {
    Rule,
    List,
    /// The numbers of this language.
    Numbers(String),
}

pub struct Compiler<'a> {
    pub graph: Graph,
    pub global: Scope<'a>,
    local: Scope<'a>,
    /// The grammar's own language comes first.
    pub languages: Vec<(String, Language)>,
    pub best_slot: &'a str,
    pub unspaced: bool,
    pub warnings: Vec<String>,
    /// The lists that no file defines.
    pub given_lists: BTreeSet<String>,
    /// A name without a part is being compiled.
    done: HashMap<(Kind, String), Option<Part>>,
    depth: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(global: Scope<'a>, code: &str, language: Language) -> Self {
        Self {
            graph: Graph::new(),
            global,
            local: Scope::default(),
            languages: vec![(family(code), language)],
            best_slot: "name",
            unspaced: false,
            warnings: Vec::new(),
            given_lists: BTreeSet::new(),
            done: HashMap::new(),
            depth: 0,
        }
    }

    /// Sets a block's own rules and lists, which the global rules see too.
    pub fn enter(&mut self, local: Scope<'a>) {
        let is_empty = |scope: &Scope| scope.rules.is_empty() && scope.lists.is_empty();
        if !(is_empty(&local) && is_empty(&self.local)) {
            self.done.retain(|(kind, _), _| matches!(kind, Kind::Numbers(_)));
        }
        self.local = local;
    }

    pub fn parse(template: &Node) -> Result<Expression> {
        let text = template.text()?;
        template::parse(text).with_context(|| format!("{}: in {}", template.place, excerpt(text)))
    }

    /// With `numbers`, the template is a rule of that language's table.
    pub fn part(&mut self, of: &Expression, place: &Place, numbers: Option<&str>) -> Result<Part> {
        ensure!(
            self.depth < MAX_DEPTH,
            "{place}: groups, rules and lists nest deeper than the limit of {MAX_DEPTH}"
        );
        self.depth += 1;
        let mut parts = |items: &[Expression]| -> Result<Vec<Part>> {
            items.iter().map(|item| self.part(item, place, numbers)).collect()
        };
        let part = match (of, numbers) {
            (Expression::Text(text), _) => self.text(text),
            (Expression::Sequence(items), _) => parts(items).map(|it| self.graph.sequence(&it))?,
            (Expression::Alternatives(ways), _) => {
                parts(ways).map(|it| self.graph.alternatives(&it))?
            }
            (Expression::Permutation(items), _) => {
                parts(items).map(|it| self.graph.permutation(&it))?
            }
            (Expression::Rule(name), None) => self.rule(name, place)?,
            (Expression::List(reference), None) => self.slot(reference, place)?,
            (Expression::Rule(term), Some(language)) => self.term(language, term, place)?,
            (Expression::List(leaf), Some(_)) => self.leaf(leaf, place)?,
        };
        self.depth -= 1;
        Ok(part)
    }

    pub fn text(&mut self, text: &str) -> Part {
        let mut folded = folded(text);
        folded.retain(|&byte| byte != b' ' || !self.unspaced);
        self.graph.text(&folded)
    }

    fn once(
        &mut self,
        key: (Kind, String),
        place: &Place,
        compile: impl FnOnce(&mut Self) -> Result<Part>,
    ) -> Result<Part> {
        if let Some(known) = self.done.get(&key) {
            let name = excerpt(&key.1);
            return known.ok_or_else(|| {
                anyhow!(
                    "{place}: {name} refers to itself, and would never end: write the repeats out"
                )
            });
        }
        self.done.insert(key.clone(), None);
        let part = compile(self)?;
        self.done.insert(key, Some(part));
        Ok(part)
    }

    pub fn rule(&mut self, name: &str, place: &Place) -> Result<Part> {
        let Some(&body) = self.local.rules.get(name).or(self.global.rules.get(name)) else {
            bail!("{place}: there is no rule {}: add it to expansion_rules", excerpt(name))
        };
        self.once((Kind::Rule, name.to_owned()), place, |this| {
            let part = this.part(&Self::parse(body)?, &body.place, None)?;
            Ok(this.graph.rule(Some(name), part))
        })
    }

    /// The list, the slot, and whether it is a capture, of `{list:slot}`.
    pub fn names(reference: &str) -> (&str, &str, bool) {
        match reference.split_once(':') {
            Some((list, slot)) => (list, slot.trim_start_matches('@'), slot.starts_with('@')),
            None => {
                let list = reference.trim_start_matches('@');
                (list, list, reference.starts_with('@'))
            }
        }
    }

    fn slot(&mut self, reference: &str, place: &Place) -> Result<Part> {
        let (list, name, mut is_capture) = Self::names(reference);
        ensure!(
            !list.is_empty() && !name.is_empty(),
            "{place}: a name is missing in {}",
            excerpt(reference)
        );
        let local = self.local.lists.get(list).copied();
        let body = match (local.or(self.global.lists.get(list).copied()), inline_range(list)) {
            (Some(definition), _) => {
                // hassil fills the slot of a range or a wildcard all the same.
                is_capture &= definition
                    .pairs()?
                    .iter()
                    .any(|it| it.0.text().is_ok_and(|key| key == "values"));
                Some(self.list(list, definition)?)
            }
            (None, Some(bounds)) => {
                is_capture = false;
                let range =
                    Range { bounds: Some(bounds), ..Range::new(self.languages[0].0.clone()) };
                Some(self.range(&range, place)?)
            }
            (None, None) => {
                self.given_lists.insert(list.to_owned());
                None
            }
        };
        let flags = [
            (is_capture, node::CAPTURE),
            (local.is_some(), node::LOCAL),
            (name == self.best_slot && !is_capture, node::BEST),
        ];
        let flags = flags.into_iter().filter(|it| it.0).map(|it| it.1).sum();
        Ok(self.graph.slot(flags, name, list, body))
    }

    pub fn list(&mut self, name: &str, definition: &Node) -> Result<Part> {
        let place = &definition.place;
        self.once((Kind::List, name.to_owned()), place, |this| {
            match definition.fields("a list", ["values", "range", "wildcard"])? {
                [Some(values), ..] => {
                    let values = values.items()?.iter().map(|value| this.value(value));
                    values.collect::<Result<Vec<_>>>().map(|it| this.graph.alternatives(&it))
                }
                [_, Some(range), _] => {
                    let range = Range::read(range, &this.languages[0].0)?;
                    this.range(&range, place)
                }
                [.., Some(wildcard)] if wildcard.truth()? => Ok(this.graph.wildcard()),
                _ => bail!(
                    "{place}: the list {} needs values, a range or \"wildcard: true\"",
                    excerpt(name)
                ),
            }
        })
    }

    /// A value for a slot or the context.
    pub fn json(&mut self, node: &Node) -> Json {
        let json = node.json();
        if let (Json::Bool(truth), Ok(text)) = (&json, node.text())
            && !text.eq_ignore_ascii_case(&truth.to_string())
        {
            let place = &node.place;
            self.warnings.push(format!(
                "{place}: YAML reads {text} as {truth}: put it in quotes for the word"
            ));
        }
        json
    }

    /// The offset of a value, or 0 for none.
    pub fn stored(&mut self, value: Option<&Json>) -> u32 {
        value.map_or(0, |value| self.graph.add(Bytes::default().value(value)))
    }

    fn value(&mut self, value: &Node) -> Result<Part> {
        let [said, out, context, metadata] = match value.is_map() {
            true => value.fields("a list's value", ["in", "out", "context", "metadata"])?,
            false => [Some(value), None, None, None],
        };
        let said = said.with_context(|| format!("{}: the value needs \"in\"", value.place))?;
        let (text, mut out) = (said.text()?, out.map(|out| self.json(out)));
        let body = if template::is_template(text) {
            self.part(&Self::parse(said)?, &said.place, None)?
        } else {
            out = out.or((!value.is_map()).then(|| text.into()));
            self.text(text)
        };
        let mut pairs = serde_json::Map::new();
        for (key, value) in context.map_or(Ok(&[][..]), Node::pairs)? {
            pairs.insert(key.text()?.to_owned(), self.json(value));
        }
        let context = self.graph.add_list(Bytes::default().context(&pairs));
        let [out, metadata] = [out, metadata.map(Node::json)].map(|it| self.stored(it.as_ref()));
        Ok(self.graph.value(body, [context, out, metadata]))
    }

    /// Digits, the language's plain numbers, and its other ways to say a value of the type. Only
    /// the second count as words of the template, as they do in hassil.
    fn range(&mut self, range: &Range, place: &Place) -> Result<Part> {
        let Range { kind, bounds, multiplier, language, .. } = range;
        if self.numbers(language).is_none() {
            self.languages.push((language.clone(), Language::new(language, None)?));
        }
        let is_plain = !["duration", "time"].contains(kind);
        let is_whole = bounds.is_some_and(|bounds| bounds.fraction == Number::SCALE);
        let ways = [
            (if is_whole { "digits" } else { "decimal" }, 0, range.digits && is_plain),
            ("cardinal", node::COUNTS, range.words && is_plain && *kind != "ordinal"),
            (kind, 0, range.words || !is_plain),
        ];
        let mut parts = Vec::new();
        for (rule, flags, is_wanted) in ways {
            if is_wanted && self.numbers(language).is_some_and(|it| it.contains_key(rule)) {
                let body = self.number_rule(language, rule, place)?;
                parts.push(self.graph.range(node::FILLS | flags, body, *multiplier, *bounds));
            }
        }
        ensure!(
            !parts.is_empty(),
            "{place}: the language {} has no words for this range: add the rule \"{}\" to \
             speech.numbers",
            excerpt(language),
            if is_plain { "cardinal" } else { kind }
        );
        Ok(self.graph.alternatives(&parts))
    }

    /// Any value of a type, if the language can say one.
    pub fn any_value(&mut self, kind: &'static str) -> Option<Part> {
        let language = self.languages[0].0.clone();
        let place = self
            .numbers(&language)?
            .get(kind)
            .or(self.numbers(&language)?.get("decimal").filter(|_| kind == TYPES[0]))?
            .place
            .clone();
        self.range(&Range { kind, digits: kind == TYPES[0], ..Range::new(language) }, &place).ok()
    }

    fn numbers(&self, language: &str) -> Option<&HashMap<String, Node>> {
        self.languages.iter().find(|it| it.0 == language).map(|it| &it.1.numbers)
    }

    fn number_rule(&mut self, language: &str, name: &str, place: &Place) -> Result<Part> {
        let Some(rule) = self.numbers(language).and_then(|rules| rules.get(name)).cloned() else {
            bail!("{place}: there is no rule {}: add it to speech.numbers", excerpt(name))
        };
        self.once((Kind::Numbers(language.to_owned()), name.to_owned()), place, |this| {
            let mut ways = Vec::new();
            for way in rule.one_or_many() {
                match Self::parse(way)? {
                    Expression::Alternatives(more) => ways.extend(more),
                    one => ways.push(one),
                }
            }
            let part = this.part(&Expression::Alternatives(ways), &rule.place, Some(language))?;
            Ok(this.graph.rule(None, part))
        })
    }

    /// `<rule>`, `<rule*60>` or `<rule:1..12*3600>`.
    fn term(&mut self, language: &str, term: &str, place: &Place) -> Result<Part> {
        let (rest, factor) = term.split_once('*').map_or((term, None), |it| (it.0, Some(it.1)));
        let (name, limits) = rest.split_once(':').map_or((rest, None), |it| (it.0, Some(it.1)));
        let body = self.number_rule(language, name, place)?;
        if factor.is_none() && limits.is_none() {
            return Ok(body);
        }
        let wrong = || format!("{place}: {} is not like <rule:1..12*3600>", excerpt(term));
        let bounds = limits.map(|it| inline_range(it).with_context(wrong)).transpose()?;
        let factor = fixed(factor.unwrap_or("1")).with_context(wrong)?;
        Ok(self.graph.range(0, body, factor, bounds.map(|it| Bounds { fraction: 1, ..it })))
    }

    /// `{=20}`, `{digits}`, `{digits:2}`, `{decimal}` or `{before:hour}`.
    fn leaf(&mut self, leaf: &str, place: &Place) -> Result<Part> {
        let count = |count: &str| count.parse().ok().filter(|count| (1..=12).contains(count));
        Ok(match leaf.split_once(':').unwrap_or((leaf, "")) {
            ("digits", "") => self.graph.digits(0),
            ("decimal", "") => self.graph.digits(node::DECIMAL),
            ("digits", text) if let Some(count) = count(text) => self.graph.digits(count),
            ("before", text) => self.graph.ahead(&folded(text)),
            (text, "") if let Some(number) = text.strip_prefix('=').and_then(fixed) => {
                self.graph.addend(number)
            }
            _ => bail!(
                "{place}: a number's rule has {}: it takes {{=20}}, {{digits}}, {{digits:2}}, \
                 {{decimal}} and {{before:word}}",
                excerpt(leaf)
            ),
        })
    }
}

fn fixed(text: &str) -> Option<i64> {
    millionths(text.trim().parse().ok()?)
}

/// `0..100` or `0..100,5`.
fn inline_range(text: &str) -> Option<Bounds> {
    let (ends, step) = text.split_once(',').unwrap_or((text, "1"));
    let (from, to) = ends.split_once("..")?;
    let whole = |text| fixed(text).filter(|number| number % Number::SCALE == 0);
    let (from, to, step) = (whole(from)?, whole(to)?, whole(step)?);
    (from <= to && step > 0).then_some(Bounds { from, to, step, fraction: Number::SCALE })
}

/// A list's `range`.
struct Range {
    kind: &'static str,
    bounds: Option<Bounds>,
    multiplier: i64,
    digits: bool,
    words: bool,
    language: String,
}

impl Range {
    fn new(language: String) -> Self {
        let multiplier = Number::SCALE;
        Self { kind: TYPES[0], bounds: None, multiplier, digits: true, words: true, language }
    }

    fn read(node: &Node, own_language: &str) -> Result<Self> {
        let keys = [
            "type",
            "from",
            "to",
            "step",
            "fractions",
            "multiplier",
            "digits",
            "words",
            "words_language",
        ];
        let [kind, from, to, step, fractions, multiplier, digits, words, language] =
            node.fields("a range", keys)?;
        let mut range = Self::new(family(language.map_or(Ok(own_language), Node::text)?));
        if let Some(kind) = kind {
            let name = kind.text()?;
            range.kind = TYPES.into_iter().find(|it| *it == name).with_context(|| {
                format!(
                    "{}: the type {} is not one of {}",
                    kind.place,
                    excerpt(name),
                    TYPES.join(", ")
                )
            })?;
        }
        let number = |node: &Node| {
            let number =
                node.json().as_f64().and_then(millionths).or(node.text().ok().and_then(fixed));
            number.with_context(|| {
                format!("{}: a number under 10¹² with up to 6 decimals is expected", node.place)
            })
        };
        let whole = |node: &Node| {
            let number = number(node)?;
            ensure!(
                number % Number::SCALE == 0,
                "{}: a whole number is expected: use fractions or a multiplier",
                node.place
            );
            Ok(number)
        };
        let fraction = match fractions.map(Node::text).transpose()? {
            None => Number::SCALE,
            Some("halves") => Number::SCALE / 2,
            Some("tenths") => Number::SCALE / 10,
            Some(other) => {
                bail!("{}: the fractions {} are not halves or tenths", node.place, excerpt(other))
            }
        };
        let place = &node.place;
        range.bounds = match (from, to) {
            (Some(from), Some(to)) => {
                let (from, to, step) =
                    (whole(from)?, whole(to)?, step.map_or(Ok(Number::SCALE), whole)?);
                ensure!(from <= to, "{place}: the range's \"from\" is above its \"to\"");
                ensure!(step > 0, "{place}: the range's step must be above 0");
                Some(Bounds { from, to, step, fraction })
            }
            (None, None) if step.is_none() && ["duration", "time"].contains(&range.kind) => None,
            _ => bail!("{place}: the range needs \"from\" and \"to\""),
        };
        range.multiplier = multiplier.map_or(Ok(Number::SCALE), number)?;
        let largest = range.bounds.map_or(0, |it| it.from.abs().max(it.to.abs())) as f64;
        ensure!(
            largest * (range.multiplier as f64).abs() < 1e24,
            "{place}: the multiplier takes the range past 10¹²"
        );
        range.digits = digits.map_or(Ok(true), Node::truth)?;
        range.words = words.map_or(Ok(true), Node::truth)?;
        ensure!(range.digits || range.words, "{place}: the range needs digits or words");
        Ok(range)
    }
}
