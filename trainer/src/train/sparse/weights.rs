//! A table of weights that also keeps its average over time, and the vectors that move it.

use serde::{Deserialize, Serialize};
use sprig_core::scorer::sparse::features::Table;

/// A sparse vector: the features of the right answer, less those of a wrong one.
pub struct Difference {
    entries: Vec<(u32, f32)>,
    pub squared_norm: f32,
}

impl Difference {
    pub fn new(right: &[u32], wrong: &[u32]) -> Self {
        // The low bit says which side a slot is from, so that plain integers are sorted.
        let mut keys: Vec<u32> = right.iter().map(|slot| slot << 1).collect();
        keys.extend(wrong.iter().map(|slot| slot << 1 | 1));
        keys.sort_unstable();
        let sum = |run: &[u32]| run.iter().map(|key| 1.0 - 2.0 * (key & 1) as f32).sum::<f32>();
        let mut entries = Vec::with_capacity(keys.len());
        let runs = keys.chunk_by(|first, second| first >> 1 == second >> 1);
        entries.extend(runs.map(|run| (run[0] >> 1, sum(run))).filter(|entry| entry.1 != 0.0));
        let squared_norm = entries.iter().map(|(_, count)| count * count).sum();
        Self { entries, squared_norm }
    }

    pub fn dot(&self, weights: &[f32]) -> f32 {
        self.entries.iter().map(|&(slot, count)| weights[slot as usize] * count).sum()
    }

    pub fn add_to(&self, weights: &mut [f32], step: f32) {
        self.entries.iter().for_each(|&(slot, count)| weights[slot as usize] += step * count);
    }
}

#[derive(Serialize, Deserialize)]
pub struct Weights {
    pub current: Vec<f32>,
    /// The sum of every change, times the examples that came before it and so missed it.
    missed: Vec<f32>,
    examples: u64,
}

impl Weights {
    pub fn new(slots: usize) -> Self {
        Self { current: vec![0.0; slots], missed: vec![0.0; slots], examples: 0 }
    }

    pub fn fills(&self, table: Table) -> bool {
        self.current.len() == table.slots() && self.missed.len() == table.slots()
    }

    #[inline]
    pub fn score(&self, slots: impl Iterator<Item = u32>) -> f32 {
        // Two sums hide each other's latency.
        let sums = slots.fold((0.0, 0.0), |(a, b), slot| (b, a + self.current[slot as usize]));
        sums.0 + sums.1
    }

    /// Enters in the average a change that was made to `current` during this example.
    pub fn record(&mut self, difference: &Difference, step: f32) {
        difference.add_to(&mut self.missed, step * self.examples as f32);
    }

    pub fn end_example(&mut self) {
        self.examples += 1;
    }

    /// The mean of the weights as they stood after each example.
    pub fn averaged(&self) -> Vec<f32> {
        let examples = self.examples.max(1) as f32;
        self.current.iter().zip(&self.missed).map(|(now, missed)| now - missed / examples).collect()
    }
}
