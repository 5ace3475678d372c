//! Arcs that cross, and how to be rid of them.

/// For each word, whether its arc is non-projective: whether it passes over a word that does not
/// descend from its head. A tree has such an arc exactly when two of its arcs cross.
pub fn crossing(heads: &[u16]) -> Vec<bool> {
    let width = heads.len() + 1;
    let mut descends = vec![false; width * width];
    for word in 1..width {
        let mut ancestor = word;
        // The second test ends the walk in heads that are no tree.
        while ancestor < width && !descends[ancestor * width + word] {
            descends[ancestor * width + word] = true;
            ancestor = ancestor.checked_sub(1).map_or(width, |index| heads[index].into());
        }
    }
    let crosses = |(head, word): (usize, usize)| {
        let mut between = head.min(word) + 1..head.max(word);
        head < width && between.any(|other| !descends[head * width + other])
    };
    heads.iter().map(|&head| usize::from(head)).zip(1..).map(crosses).collect()
}

/// Lifts the shortest crossing arc of a tree to its grandparent, until no arc crosses.
pub fn projectivize(heads: &mut [u16]) {
    loop {
        let crossing = crossing(heads);
        let length = |&index: &usize| usize::from(heads[index]).abs_diff(index + 1);
        let Some(index) = (0..heads.len()).filter(|&index| crossing[index]).min_by_key(length)
        else {
            return;
        };
        // Every word descends from the root's one dependent, so no arc is lifted past it.
        heads[index] = heads[usize::from(heads[index]) - 1];
    }
}
