//! Tokens of several atoms that the model knows: abbreviations, and words of unspaced scripts.

/// Entries in the order of their keys. Each is a key plus a category from 1 to 3, little-endian.
#[derive(Clone, Copy, Debug)]
pub struct Dictionary<'a>(pub &'a [[u8; 4]]);

impl Dictionary<'_> {
    /// The key for a spelling's hash, whose lowest two bits are free for the category.
    pub fn key(hash: u32) -> u32 {
        hash.wrapping_mul(0x9e37_79b1) & !3
    }

    /// The category of the token with this hash, or 0 for an unknown one.
    #[inline(never)]
    pub fn category(&self, hash: u32) -> u32 {
        let key = Self::key(hash);
        let found = self.0.binary_search_by_key(&key, |&entry| u32::from_le_bytes(entry) & !3);
        found.ok().and_then(|index| self.0.get(index)).map_or(0, |entry| u32::from(entry[0] & 3))
    }
}
