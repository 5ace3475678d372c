//! Common words, at two bytes each. About 1 in 500 unknown words passes for one.

/// A hash table whose entries hold 10 bits of hash above 6 of what is known of the word, in
/// little-endian order. It has fewer than 65,536 of them.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary<'a>(pub &'a [[u8; 2]]);

impl Vocabulary<'_> {
    /// The neighbouring entries in which a word may stand.
    pub const PROBES: usize = 2;

    /// The first of a word's entries in a table of `size`, and the upper bits of its entry.
    #[inline]
    pub fn place(hash: u32, size: usize) -> (usize, u16) {
        let hash = hash.wrapping_mul(0x9e37_79b1);
        (((hash >> 16).wrapping_mul(size as u32) >> 16) as usize, hash as u16 & !63)
    }

    /// The word's part of speech above 2 bits of its role, or 0 for an unknown word.
    #[inline]
    pub fn entry(&self, hash: u32) -> u32 {
        let (first, key) = Self::place(hash, self.0.len());
        let entries = self.0.get(first..first + Self::PROBES).unwrap_or_default();
        let found = entries.iter().map(|&entry| u32::from(u16::from_le_bytes(entry) ^ key));
        found.fold(0, |known, entry| if entry < 64 { known | entry } else { known })
    }
}
