//! What a search keeps in the workspace.

use bytemuck::{Pod, Zeroable};

/// A filled slot. Its places are in the text that is searched.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Capture {
    pub millionths: i64,
    /// Its `SLOT` node.
    pub slot: u32,
    /// The list's entry, or one of the two constants.
    pub entry: u32,
    pub start: u16,
    pub end: u16,
    /// Whether it is a number in a form that the template's own text does not count.
    pub is_loose: u32,
}

impl Capture {
    pub const WILDCARD: u32 = 0;
    pub const NUMBER: u32 = 1;
}

/// One path through a template, so far.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Thread {
    /// The number that is being read, in millionths.
    pub sum: i64,
    /// The next item of the sequence under way, or 0.
    pub cursor: u32,
    /// The `SLOT` node whose list is being entered.
    pub slot: u32,
    /// What follows the sequence: a frame, counted from 1.
    pub frame: u16,
    /// The frames and the captures that it has made.
    pub frames: u16,
    pub captures: u16,
    pub at: u16,
    /// The required keys of the context that have been seen.
    pub keys: u16,
    /// One more than the length of the best slot's words, or 0.
    pub best: u16,
    /// The characters that the template's own words and its wildcards have matched.
    pub literal: u16,
    pub swallowed: u16,
    pub wildcards: u16,
    pub flags: u16,
    pub spare: u32,
}

impl Thread {
    /// The template has just had a space.
    pub const SPACED: u16 = 1;
    /// The last capture is a wildcard that has not ended yet.
    pub const OPEN: u16 = 2;
    /// The open wildcard must end with a word.
    pub const WHOLE_WORDS: u16 = 4;
    /// It is within a list, whose words are not the template's own.
    pub const MUTED: u16 = 8;

    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn set(&mut self, flag: u16, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }

    /// The part of a match's rank that adds up along a path. More is better.
    pub fn score(&self) -> u32 {
        let [wildcards, literal, swallowed] =
            [self.wildcards.min(63), self.literal.min(8191), self.swallowed.min(8191)]
                .map(u32::from);
        (63 - wildcards) << 26 | literal << 13 | (8191 - swallowed)
    }
}

/// Where a thread goes on once a node has matched. Frames never change, so choices share them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// The thread's, when it entered the node.
    pub sum: i64,
    pub cursor: u32,
    pub slot: u32,
    /// The node, or an entry of the scene. It is 0 for a sequence.
    pub node: u32,
    /// A hash of this frame and all below it.
    pub path: u32,
    pub parent: u16,
    pub at: u16,
    pub flags: u16,
    /// A permutation's parts that have matched with this one, or else the thread's captures.
    pub done: u16,
}

/// A node's other ways, which are tried when this one has ended.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Choice {
    pub thread: Thread,
    pub node: u32,
    /// The next way, as the node counts them. The first is 0.
    pub way: u32,
}

/// The best score with which a thread has been in a state.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Visit {
    pub node: u32,
    pub state: u32,
    pub score: u32,
}

/// Adds a word to a hash.
pub fn mix(hash: u32, word: u32) -> u32 {
    let mixed = (hash ^ word).wrapping_mul(0x9e37_79b1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13).wrapping_add(1)
}
