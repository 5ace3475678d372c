//! Building the hash table that [`Lexicon`] reads.

use anyhow::{Result, ensure};
use sprig_core::layers::{Layer, Lexicon};

/// A set of finished keys, each with the index that the core finds for it.
#[derive(Clone, Debug)]
pub struct LexiconBuilder {
    /// Each key without the bits that are not stored, in the order of the indexes.
    keys: Vec<u32>,
    bucket_bits: u32,
}

impl LexiconBuilder {
    /// Takes up to [`Lexicon::MAX_KEYS`] keys. Those that the table cannot tell apart are merged.
    pub fn new(keys: impl IntoIterator<Item = u32>) -> Self {
        let keys: Vec<u32> = keys.into_iter().take(Lexicon::MAX_KEYS).collect();
        // With at most 4 keys a bucket, at most one absent key in 16,000 passes for a known one.
        let bucket_bits = keys.len().div_ceil(4).next_power_of_two().ilog2();
        Self::with_buckets(keys, bucket_bits)
    }

    /// The keys of a stored lexicon.
    pub fn read(layer: &Layer) -> Result<Self> {
        let stored = layer.data.as_chunks().0.iter().map(|&value| u16::from_le_bytes(value));
        let starts = Vec::from_iter(stored.clone().take((1 << layer.parameter) + 1));
        let keys = stored.skip(starts.len()).zip(0..=u16::MAX).map(|(fingerprint, index)| {
            let bucket = starts.partition_point(|&start| start <= index).saturating_sub(1);
            (bucket as u32) << 16 | u32::from(fingerprint)
        });
        let lexicon = Self::with_buckets(keys.collect(), layer.parameter);
        ensure!(lexicon.bytes() == layer.data, "its lexicon is out of order: export it again");
        Ok(lexicon)
    }

    /// This lexicon with more keys. Its own are not stored whole, so the buckets stay as they are.
    pub fn with(&self, more: impl IntoIterator<Item = u32>) -> Self {
        let keys = self.keys.iter().copied().chain(more).take(Lexicon::MAX_KEYS);
        Self::with_buckets(keys.collect(), self.bucket_bits)
    }

    fn with_buckets(mut keys: Vec<u32>, bucket_bits: u32) -> Self {
        keys.iter_mut().for_each(|key| *key = stored(*key, bucket_bits));
        keys.sort_unstable();
        keys.dedup();
        Self { keys, bucket_bits }
    }

    /// The index that the core finds for `key`.
    pub fn find(&self, key: u32) -> Option<usize> {
        self.keys.binary_search(&stored(key, self.bucket_bits)).ok()
    }

    pub fn keys(&self) -> &[u32] {
        &self.keys
    }

    pub(super) fn bucket_bits(&self) -> u32 {
        self.bucket_bits
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let starts = (0..=1 << self.bucket_bits)
            .map(|bucket| self.keys.partition_point(|key| key >> 16 < bucket) as u16);
        let fingerprints = self.keys.iter().map(|&key| key as u16);
        starts.chain(fingerprints).flat_map(u16::to_le_bytes).collect()
    }
}

fn stored(key: u32, bucket_bits: u32) -> u32 {
    let (bucket, fingerprint) = Lexicon::place(key, 1 << bucket_bits);
    (bucket as u32) << 16 | u32::from(fingerprint)
}

#[cfg(test)]
mod tests {
    use sprig_core::format::Encoding;
    use sprig_core::layers::{Key, Layers};

    use super::*;
    use crate::export::LayerWriter;

    #[test]
    fn the_core_finds_what_the_builder_finds() {
        let key = |number| Key::new(0).with(number).finish();
        for count in [0, 1, 5, 3000] {
            let built = LexiconBuilder::new((0..count).map(key));
            let mut writer = LayerWriter::default();
            writer.lexicon(&built).unwrap();
            let section = writer.finish("test");
            let read = Layers::new("test", Encoding::Float, &section.bytes).lexicon().unwrap();
            assert!((0..6000).all(|number| read.find(key(number)) == built.find(key(number))));
            assert!((0..count).all(|number| read.find(key(number)).is_some()));
            assert!((count..6000).filter(|&number| read.find(key(number)).is_some()).count() < 3);
        }
    }
}
