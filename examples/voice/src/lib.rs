//! From a speech recogniser's text to an action, an object and a place, and on to a pin.
//!
//! It knows some verbs and rooms. What is acted on, where, and whether at all, it reads off the tree.

#![no_std]

mod action;

use embedded_hal::digital::OutputPin;
use sprig_core::{Confidence, ParseError, Parser, Word};

pub use action::Action;

const ROOMS: &str = "room bedroom bathroom kitchen office garage lobby hall hallway porch garden \
    basement house corner upstairs downstairs";
const PLACE_MARKERS: &str = "in on near by beside above over under behind next inside outside";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command<'a> {
    pub action: Action,
    pub object: &'a str,
    pub place: Option<&'a str>,
}

/// Why nothing is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    NoCommand,
    /// "don't open the garage door"
    Negated,
    /// An arc that the command rests on has only this confidence: ask again.
    Unsure(Confidence),
    Unparsed(ParseError),
}

fn is_among(word: Word, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word.form()))
}

/// The first dependent with one of these relations, whatever its subtype.
fn child<'a>(word: Word<'a>, relations: &str) -> Option<Word<'a>> {
    word.children().find(|child| has_relation(*child, relations))
}

fn has_relation(word: Word, relations: &str) -> bool {
    relations.split(' ').any(|relation| word.relation().split(':').next() == Some(relation))
}

/// The verbs that lead to this one: "want" in "i want you to open it".
fn governors(verb: Word) -> impl Iterator<Item = Word> {
    core::iter::successors(Some(verb), |verb| {
        verb.head().filter(|_| has_relation(*verb, "xcomp ccomp conj"))
    })
}

/// Reads one utterance. The parser comes from [`Parser::with_confidence`].
pub fn understand<'t>(
    parser: &mut Parser,
    text: &'t str,
    least: Confidence,
) -> Result<Command<'t>, Declined> {
    let tree = parser.parse_sentence(text).map_err(Declined::Unparsed)?;
    // A verb under "before" or "while" is a condition, and no request.
    let is_asked = |verb: &Word| {
        governors(*verb).last().is_some_and(|top| has_relation(top, "root parataxis"))
    };
    // "the door is open", "did you open it"
    let is_told = |verb: &Word| {
        let mut helpers = verb.children().filter(|word| has_relation(*word, "cop aux"));
        helpers.any(|word| is_among(word, "is are was were 's did does has have had"))
    };
    let requests = tree.words().filter(|verb| is_asked(verb) && !is_told(verb));
    let mut commands =
        requests.filter_map(|verb| Some((verb, Action::of(verb)?, object_of(verb)?)));
    let (verb, action, object) = commands.next().ok_or(Declined::NoCommand)?;

    let mut modifiers = governors(verb).flat_map(|verb| verb.children());
    if modifiers.any(|word| is_among(word, "not n't n’t nt never dont")) {
        return Err(Declined::Negated);
    }
    let place = place_of(verb, object);
    let confidences = [Some(verb), Some(object), place].into_iter().flatten();
    if let Some(weakest) =
        confidences.filter_map(|word| word.confidence()).min().filter(|&it| it < least)
    {
        return Err(Declined::Unsure(weakest));
    }
    // A noun with the nouns before it, as in "living room", but for those that name the place.
    let phrase = |noun: Word| {
        let after = place.filter(|place| place.id() < noun.id()).map_or(0, |place| place.id());
        let parts =
            noun.subtree().filter(|word| word.id() > after && has_relation(*word, "compound"));
        let start = parts.map(|word| word.span().start).fold(noun.span().start, usize::min);
        text.get(start..noun.span().end).unwrap_or_default()
    };
    Ok(Command { action, object: phrase(object), place: place.map(phrase) })
}

fn object_of(verb: Word) -> Option<Word> {
    let is_thing = |word: &Word| word.tag() != "PRON";
    // "turn on the fan" may be read with "on" as the fan's preposition.
    let is_marked =
        |word: &Word| child(*word, "case").is_none_or(|it| Action::of_particle(it).is_some());
    let own = child(verb, "obj").or_else(|| child(verb, "obl").filter(is_marked));
    // "i want the fan to start", "volume increase"
    let shared =
        || verb.head().filter(|_| has_relation(verb, "xcomp")).and_then(|it| child(it, "obj"));
    own.or_else(shared).filter(is_thing).or_else(|| child(verb, "nsubj").filter(is_thing))
}

fn place_of<'a>(verb: Word<'a>, object: Word<'a>) -> Option<Word<'a>> {
    let is_room = |word: &Word| {
        let form = word.form();
        ROOMS.split(' ').any(|room| room == form.strip_suffix('s').unwrap_or(form) || room == form)
    };
    let is_marked = |word: &Word| {
        let mut markers = word.children().filter(|it| has_relation(*it, "case advmod"));
        let is_next = |other: Word| is_among(other, "next");
        // "next to" may head the phrase, or stand beside it.
        let after_next =
            word.head().is_some_and(|head| is_next(head) || head.children().any(is_next))
                && child(*word, "case").is_some_and(|it| is_among(it, "to"));
        has_relation(*word, "nmod obl")
            && (markers.any(|it| is_among(it, PLACE_MARKERS)) || after_next)
    };
    let phrases = verb.children().filter(|word| has_relation(*word, "obl advmod"));
    let near = object.subtree().chain(phrases.flat_map(|word| word.subtree()));
    let mut near = near.filter(|word| word.id() != object.id());
    near.clone().find(is_marked).or_else(|| near.find(is_room))
}

/// A device on a pin.
pub struct Switch<Pin> {
    /// The nouns that it answers to.
    pub names: &'static [&'static str],
    /// Where it is. A command for another place leaves it alone.
    pub place: &'static str,
    pub pin: Pin,
}

impl<Pin: OutputPin> Switch<Pin> {
    /// Sets the pin, and says so, if the command is for this device and one that a pin can obey.
    pub fn obey(&mut self, command: &Command) -> Result<bool, Pin::Error> {
        let is_meant =
            self.names.contains(&command.object) && command.place.is_none_or(|it| it == self.place);
        match command.action {
            Action::On | Action::Open if is_meant => self.pin.set_high().map(|()| true),
            Action::Off | Action::Close if is_meant => self.pin.set_low().map(|()| true),
            _ => Ok(false),
        }
    }
}
