//! The features that a new tokenizer gets. Its section lists them, so they can change freely.

use sprig_core::templates;
use sprig_core::text::classifier::Question;
use sprig_core::text::facts::{end::*, join::*, layout::*, *};

/// For whether the atoms on both sides belong to one token.
const JOIN: &[Template] = &templates![
    [SITUATION],
    [SHAPE + 2, SHAPE + 3],
    [SIDES, OUTLINE + 4],
    [SIDES, OUTLINE + 1],
    [OUTLINE + 3, SHAPE + 4, SHAPE + 5],
    [TOKEN_SHAPE, SHAPE + 3],
    [SIDES, OPEN, LETTER_SPACE_BEYOND],
    [LEFT_TAIL_2, OUTLINE + 3],
    [LEFT_NEXT],
    [HASH + 3, OUTLINE + 2],
    [WORD + 1, SIDES],
    [WORD + 5, AHEAD],
    [HASH + 3, HASH + 4, SPACE_BEYOND],
    [WORD + 1, WORD + 3],
    [TOKEN, OUTLINE + 3],
    [TOKEN, HASH + 3],
    [TOKEN_SHAPE, HASH + 3],
    [SIDES, CROSSING, OUTLINE + 4],
    [SIDES, RIVALS],
    [LISTED, HASH + 2],
    [LISTED, HASH + 3],
    [SIDES, EXTENSION],
    [SIDES, OPENING, OUTLINE + 4],
    [SIDES, OPENING, OUTLINE + 4, ROLE + 2],
    [SIDES, OUTLINE + 4, ROLE + 4],
    [SIDES, ROLE + 2, ROLE + 3],
    [SIDES, PART + 2, PART + 3],
    [SIDES, OUTLINE + 4, PART + 4],
    [CROSSING, AHEAD, ROLE + 4],
];

/// More of those, for a script whose atoms are single characters.
const UNSPACED_JOIN: &[Template] = &templates![
    [WORD + 4, SIDES],
    [HASH + 2, HASH + 3],
    [HASH + 1, LEFT_NEXT],
    [WORD + 1, HASH + 2, HASH + 3],
    [HASH + 2, HASH + 3, WORD + 4],
    [WORD + 4, WORD + 5, OUTLINE + 3],
    [TOKEN, HASH + 3, HASH + 4],
    [PREVIOUS, SHAPE_NEXT],
];

/// For whether the sentence ends, given that the token does.
const END: &[Template] = &templates![
    [SITUATION],
    [BEFORE, SPACED],
    [SIDES],
    [SIDES, OUTLINE + 1, OUTLINE],
    [SHAPE + 3, SHAPE + 4, SHAPE + 5],
    [SITUATION, LENGTH],
    [SIDES, LENGTH, SMALL],
    [FIRST, LENGTH_STOP],
    [TOKEN],
    [TOKEN_TAIL_2, LEFT_KIND],
    [WORD + 3],
    [PREVIOUS, BEFORE],
    [PREVIOUS, TOKEN],
    [WORD + 3, OUTLINE + 4],
    [WORD + 4, OUTLINE + 3],
    [WORD + 5, AHEAD],
    [SIDES, ABBREVIATION],
    [SIDES, OPENING],
    [SIDES, OPENING, OUTLINE + 1, ROLE + 1],
    [SIDES, ROLE + 3],
    [SIDES, ROLE + 3, OUTLINE + 4, ROLE + 4],
    [BEFORE, AHEAD, OUTLINE + 5, ROLE + 4],
    [SIDES, PART + 3],
    [SITUATION, PART + 2, PART + 3],
    [SITUATION, PART + 3, PART + 4],
    [SITUATION, PART + 1, PART + 2],
    [SITUATION, PART + 2, ROLE + 3],
    [SIDES, OUTLINE + 1],
    [SIDES, OPEN],
    [TOKEN, OUTLINE + 3],
    [RIGHT_KIND, PART + 3, PART + 4, PART + 5],
    [SITUATION, FIRST_PART, LENGTH],
];

/// For whether it ends at a short line, or before a marker.
const LAYOUT: &[Template] = &templates![
    [MARKER, WIDTH, WRAPPED],
    [MARKER, NEXT_LINE, WRAPPED],
    [MARKER, WIDTH, NEXT_LINE],
    [MARKER, SIDES],
    [MARKER, OPENING, OUTLINE + 3, WRAPPED],
    [MARKER, AHEAD, OUTLINE + 5],
    [NEXT_LINE, OPENING, OUTLINE + 3],
    [NEXT_LINE, OPENING, WRAPPED],
    [OPENING, SIDES, WRAPPED],
    [OPENING, OUTLINE + 3, ROLE + 3],
    [OPENING, OUTLINE + 3, PART + 3],
    [AHEAD, ROLE + 3],
    [OUTLINE + 2, PART + 2],
    [FIRST_PART, PART + 3, WRAPPED],
    [FIRST_PART, NEXT_LINE, WRAPPED],
    [WIDTH, SIDES],
    [PART + 2],
    [WORD + 2],
];

/// For joins, ends and the layout.
pub struct Templates(pub [Vec<Template>; 3]);

impl Templates {
    pub fn new(spaced: bool) -> Self {
        let join = [JOIN, if spaced { &[] } else { UNSPACED_JOIN }].concat();
        Self([join, END.to_vec(), if spaced { LAYOUT.to_vec() } else { Vec::new() }])
    }

    pub fn of(&self, question: Question) -> &[Template] {
        match question {
            Question::Join => &self.0[0],
            Question::End => &self.0[1],
            _ => &self.0[2],
        }
    }
}
