//! The models' features, hashed as the sparse scorer's are. The trainer shares these.

use bytemuck::Zeroable;
use sprig_core::layers::Key;

use super::{Sentence, Token, trait_bit};

/// The lengths of the runs of letters, and the letters that are read of a word.
const RUNS: [usize; 2] = [3, 4];
const MAX_LETTERS: usize = 24;
/// The words whose meanings label a word: itself, the one before and the one after.
pub const VIEWS: [isize; 3] = [0, -1, 1];

/// The first value of each kind of key.
#[derive(Clone, Copy)]
enum Family {
    Text,
    Phrase,
    Intent,
    Slot,
    Seen,
}

/// A word or a name, with every digit as 0.
pub fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    let plain = bytes.map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    plain.fold(Key::new(Family::Text as u32), |key, byte| key.with(byte.into())).finish()
}

/// A slot's value, from its words' hashes.
pub fn phrase(forms: impl Iterator<Item = u32>) -> u32 {
    forms.fold(Key::new(Family::Phrase as u32), Key::with).finish()
}

/// What an intent's examples may show, so that it is no cause for doubt.
#[derive(Clone, Copy)]
pub enum Seen {
    Word,
    /// The first word of a request, of any intent.
    Opening,
    Link,
    Negation,
    Withdrawal,
    Report,
    Remark,
    Condition,
    ConditionInSlot,
    /// A slot that is often filled twice.
    Repetition,
    /// A word that may turn an order into its opposite, of any intent.
    Reversal,
}

pub fn seen(what: Seen, intent: u32, first: u32, second: u32) -> u32 {
    Key::new(Family::Seen as u32).with(what as u32).with(intent).with(first).with(second).finish()
}

/// Features whose sum is divided by the root of their count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Words,
    Pairs,
    Letters,
    Arcs,
}

pub const GROUPS: usize = Group::Arcs as usize + 1;

/// The features that choose an intent. A run-time list stands for the words of its entry.
pub fn of_intent(sentence: Sentence, put: &mut dyn FnMut(Group, u32)) {
    let mut put = |group, template: u32, first, second| {
        put(
            group,
            Key::new(Family::Intent as u32).with(template).with(first).with(second).finish(),
        );
    };
    let or_given = |token: &Token, own| if token.given == 0 { own } else { token.given };
    let mut before = 0;
    for (index, token) in sentence.tokens.iter().enumerate() {
        let (form, lemma) = (or_given(token, token.form), or_given(token, token.lemma));
        if token.given != 0 && form == before {
            continue;
        }
        put(Group::Words, 0, form, 0);
        put(Group::Words, 1, lemma, 0);
        if token.typed & 15 != 0 {
            put(Group::Words, 2, (token.typed & 15).into(), 0);
        }
        put(Group::Pairs, 3, core::mem::replace(&mut before, form), form);
        if let Some(head) = sentence.tokens.get(usize::from(token.head)).filter(|_| token.tag != 0)
        {
            put(Group::Arcs, 4, token.relation.into(), lemma);
            if usize::from(token.head) != index {
                put(Group::Arcs, 5, or_given(head, head.lemma), lemma);
            }
        }
        if token.given == 0 {
            let letters = sentence.letters(token);
            let mut padded = [b' '; MAX_LETTERS + 2];
            padded[1..=MAX_LETTERS].iter_mut().zip(letters).for_each(|(to, from)| *to = *from);
            let padded = &padded[..letters.len().min(MAX_LETTERS) + 2];
            for run in RUNS.into_iter().flat_map(|length| padded.windows(length)) {
                put(Group::Letters, 6, hash(run.iter().copied()), 0);
            }
        }
    }
    put(Group::Pairs, 3, before, 0);
}

/// What a feature of a word's label sees. Training hides the first two at times, so that the
/// words around it learn to do without.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Word,
    Lists,
    Context,
}

/// The features that label one word, in the model of one intent.
pub fn of_slot(sentence: Sentence, intent: u32, index: usize, put: &mut dyn FnMut(Sight, u32)) {
    use Sight::*;

    let (tokens, outside) = (sentence.tokens, Token::zeroed());
    let at = |index: usize| tokens.get(index).unwrap_or(&outside);
    let [far_left, left, own, right, far_right] =
        [-2, -1, 0, 1, 2].map(|by| at(index.wrapping_add_signed(by)));
    let base = Key::new(Family::Slot as u32).with(intent);
    let mut all = |start: u32, features: &[(Sight, u32, u32)]| {
        for (template, &(sight, first, second)) in (start..).zip(features) {
            put(sight, base.with(template).with(first).with(second).finish());
        }
    };
    let letters = sentence.letters(own);
    let suffix = |length| hash(letters.iter().rev().take(length).copied());
    let rarity = |token: &Token| match token.meaning {
        0 => 0,
        _ => 1 + (!token.weight).leading_zeros(),
    };
    // In a long name, the nearest common words say more than the neighbours do.
    let is_common = |token: &&Token| token.weight < 128;
    let anchor = tokens.iter().take(index).rev().find(is_common).map_or(0, |it| it.form);
    let next_anchor = tokens.iter().skip(index + 1).find(is_common).map_or(0, |it| it.form);
    all(
        0,
        &[
            (Context, 0, 0),
            (Word, own.form, 0),
            (Word, own.lemma, 0),
            (Word, left.form, own.form),
            (Word, own.form, right.form),
            (Word, hash(letters.iter().take(3).copied()), 0),
            (Word, suffix(2), 0),
            (Word, suffix(3), 0),
            (Context, rarity(own), letters.len().min(3) as u32),
            (Context, left.form, 0),
            (Context, right.form, 0),
            (Context, far_left.form, 0),
            (Context, far_right.form, 0),
            (Context, far_left.form, left.form),
            (Context, right.form, far_right.form),
            (Context, anchor, 0),
            (Context, next_anchor, 0),
            (Context, anchor, next_anchor),
            (Context, at(0).form, 0),
            (Context, own.typed.into(), 0),
            (Context, left.typed.into(), 0),
            (Context, right.typed.into(), 0),
        ],
    );
    let sets = [
        (Lists, own.begins),
        (Lists, own.continues),
        (Lists, (own.begins | own.continues) & !right.continues),
        (Context, (left.begins | left.continues) & !own.continues),
        (Context, right.begins),
    ];
    for (template, (sight, mut slots)) in (32..).zip(sets) {
        while slots != 0 {
            all(template, &[(sight, slots.trailing_zeros(), 0)]);
            slots &= slots - 1;
        }
    }
    if own.tag == 0 {
        return;
    }
    let top = sentence.top(index);
    let is_preposition =
        |it: &&Token| it.traits & trait_bit::PREPOSITION != 0 && usize::from(it.head) == top;
    let preposition = tokens.iter().find(is_preposition).map_or(0, |it| it.form);
    let head = |of: usize| {
        Some(usize::from(at(of).head)).filter(|&it| it != of).map_or(0, |it| at(it).lemma)
    };
    let is_with = |by| u32::from(sentence.top(index.wrapping_add_signed(by)) == top);
    let [tag, relation] = [own.tag, own.relation].map(u32::from);
    all(
        48,
        &[
            (Context, tag, 0),
            (Context, left.tag.into(), 0),
            (Context, right.tag.into(), 0),
            (Context, left.tag.into(), tag),
            (Context, tag, right.tag.into()),
            (Context, relation, 0),
            (Context, head(index), 0),
            (Context, head(index), relation),
            (if top == index { Word } else { Context }, at(top).lemma, 0),
            (Context, preposition, 0),
            (Context, preposition, at(top).relation.into()),
            (Context, at(top).relation.into(), 0),
            (Context, head(top), 0),
            (Context, is_with(-1), is_with(1)),
        ],
    );
}
