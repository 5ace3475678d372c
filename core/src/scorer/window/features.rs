//! The rows of the embedding tables that a factor reads. The trainer reads the same ones.

use crate::decode::Factor;
use crate::layers::Key;
use crate::text;

/// The rows that the word table and the tag table both start with.
pub mod row {
    /// A word outside the lexicon, or a tag outside the model's list.
    pub const UNKNOWN: usize = 0;
    /// Before the root.
    pub const START: usize = 1;
    /// After the last word.
    pub const END: usize = 2;
    pub const ROOT: usize = 3;
    /// The sibling of a first child left of its head. The next two are the sibling of a first
    /// child on the right, and the root's head.
    pub const FIRST_DUMMY: usize = 4;
    /// Entry `i` of the lexicon, or tag `i`, has row `SPECIAL + i`.
    pub const SPECIAL: usize = FIRST_DUMMY + super::DUMMIES;
}

/// The nodes that stand for absent ones. They are numbered after the last word.
pub const DUMMIES: usize = 3;
/// Distances of -10 to 10, and one row for an absent node.
pub const WINDOW_DISTANCES: usize = 22;
/// Distances of -9 to 9, five tens on each side, and one row for an absent node.
pub const CONVOLUTION_DISTANCES: usize = 30;

/// The most bytes of a word that its key depends on.
const KEY_BYTES: usize = 64;

/// A word's key in the lexicon. Case is kept, and all numbers share one key.
pub fn word_key(form: &str) -> u32 {
    let form = form.get(..form.floor_char_boundary(KEY_BYTES)).unwrap_or_default();
    let is_number = form.bytes().any(|byte| byte.is_ascii_digit())
        && form.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,:/\\".contains(&byte));
    let form = if is_number { "0" } else { form };
    text::folded(form).fold(Key::new(0), |key, letter| key.with(letter.into())).finish()
}

/// A factor's head, dependent, sibling and grandparent: a position, or a dummy above `words`.
/// A network reads the first [`Shape::nodes`](super::Shape::nodes) of them.
#[inline]
pub fn nodes(factor: Factor, words: usize) -> [usize; 4] {
    let or_dummy = |node: u16, dummy: usize| {
        if node == Factor::ABSENT { words + 1 + dummy } else { usize::from(node) }
    };
    [
        usize::from(factor.head),
        usize::from(factor.dependent),
        or_dummy(factor.sibling, usize::from(factor.head < factor.dependent)),
        or_dummy(factor.grandparent, 2),
    ]
}

/// The table row in one slot of the window around `node`. Slots run from left to right, and
/// `word_row(i)` is the row of word `i + 1`, in the word table or the tag table.
#[inline]
pub fn slot_row(
    node: usize,
    slot: usize,
    window: usize,
    words: usize,
    word_row: impl FnOnce(usize) -> usize,
) -> usize {
    if node > words {
        return row::FIRST_DUMMY + (node - words - 1);
    }
    match (node + slot).checked_sub(window / 2) {
        None => row::START,
        Some(0) => row::ROOT,
        Some(position) if position > words => row::END,
        Some(position) => word_row(position - 1),
    }
}

/// The rows for head minus dependent, head minus sibling, and grandparent minus head.
/// A network reads as many of them as its order.
#[inline]
pub fn window_distances(nodes: [usize; 4], words: usize) -> [usize; 3] {
    let [head, dependent, sibling, grandparent] = nodes;
    [(head, dependent), (head, sibling), (grandparent, head)].map(|(from, to)| {
        if from.max(to) > words {
            return WINDOW_DISTANCES - 1;
        }
        (from + 10).saturating_sub(to).min(20)
    })
}

/// The row for a filter's `centre`, one of `1..=words`, minus `node`.
#[inline]
pub fn convolution_distance(centre: usize, node: usize, words: usize) -> usize {
    const ZERO: usize = 14;
    if node > words {
        return CONVOLUTION_DISTANCES - 1;
    }
    let steps = match centre.abs_diff(node) {
        exact @ 0..10 => exact,
        // Divides by ten, which a Cortex-M0 has no instruction for.
        far => 9 + ((far.min(50) * 205) >> 11),
    };
    if centre < node { ZERO - steps } else { ZERO + steps }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_case_and_merge_numbers() {
        assert_ne!(word_key("Bill"), word_key("bill"));
        assert_eq!(word_key("1,250.5"), word_key("7"));
        assert_ne!(word_key("7th"), word_key("7"));
        assert_ne!(word_key("..."), word_key("7"));
    }

    #[test]
    fn a_window_sees_the_root_and_both_ends() {
        let window = |node| core::array::from_fn(|slot| slot_row(node, slot, 5, 2, |i| 100 + i));
        assert_eq!(window(1), [row::START, row::ROOT, 100, 101, row::END]);
        let [_, _, left, above_root] = nodes(Factor::arc(2, 1), 2);
        let [_, _, right, _] = nodes(Factor::arc(1, 2), 2);
        assert_eq!([left, right, above_root].map(window), [[4; 5], [5; 5], [6; 5]]);
    }

    #[test]
    fn window_distances_clip_at_ten() {
        assert_eq!(window_distances([20, 40, 21, 1], 50), [0, 9, 0]);
        assert_eq!(window_distances([20, 1, 51, 23], 50), [20, 21, 13]);
    }

    #[test]
    fn convolution_distances_are_exact_then_by_tens() {
        let right = [0, 9, 10, 19, 20, 39, 49, 50, 99];
        let rows = right.map(|distance| convolution_distance(100 + distance, 100, 200));
        assert_eq!(rows, [14, 23, 24, 24, 25, 26, 27, 28, 28]);
        assert_eq!(convolution_distance(1, 100, 200), 0);
        assert_eq!(convolution_distance(1, 201, 200), 29);
    }
}
