//! The layer that only the sparse scorer has.

#[cfg(feature = "float")]
use super::Float;
use super::{Arithmetic, EMBEDDING_BITS, Fixed, Layer};

/// The columns of an embedding that [`SparseLayers::gather`] reads. They share one int8 scale.
pub const GATHER_COLUMNS: usize = 64;

pub trait SparseLayers: Arithmetic {
    /// Sums single values of a [`Kind::Embedding`](super::Kind::Embedding), which are numbered row after row.
    fn gather(self, embedding: &Layer, slots: impl Iterator<Item = u32>) -> Self::Score;
}

impl SparseLayers for Fixed {
    #[inline(always)]
    fn gather(self, embedding: &Layer, slots: impl Iterator<Item = u32>) -> i32 {
        let parts = embedding.data.split_at_checked(embedding.rows * GATHER_COLUMNS);
        let (values, scales) = parts.unwrap_or_default();
        let weight = |slot: u32| {
            let scale = scales.get(slot as usize / GATHER_COLUMNS)?;
            Some(i32::from(*values.get(slot as usize)? as i8) * i32::from(*scale))
        };
        let sum = slots.filter_map(weight).fold(0, i32::wrapping_add);
        // A product that saturates is past 16 bits in Q8 either way.
        let scaled = sum.saturating_mul((embedding.parameter as u16).into());
        scaled.saturating_add(1 << (EMBEDDING_BITS - 1)) >> EMBEDDING_BITS
    }
}

#[cfg(feature = "float")]
impl SparseLayers for Float {
    #[inline(always)]
    fn gather(self, embedding: &Layer, slots: impl Iterator<Item = u32>) -> f32 {
        let (values, _) = embedding.data.as_chunks();
        slots.filter_map(|slot| values.get(slot as usize)).map(|&v| f32::from_le_bytes(v)).sum()
    }
}
