//! The distance-aware convolution's maximum over a sentence, for each factor (section 3.2).

use sprig_core::scorer::window::features::{self, CONVOLUTION_DISTANCES, convolution_distance};
use sprig_core::scorer::window::{Factor, Shape};

use super::network::Filters;
use crate::train::layers::{tanh, vectorized};

/// The filters that are pooled together, so that their maxima stay in registers.
const LANES: usize = 16;
/// A power of two, so that a row's number needs no bounds check.
const TABLE_ROWS: usize = CONVOLUTION_DISTANCES.next_power_of_two();

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

/// One sentence's part of the convolution, with its values regrouped by sets of `LANES` filters.
#[derive(Default)]
pub struct Pooling {
    words: usize,
    /// The distance row for each centre minus node, from `1 - words` to `words`; then the absent
    /// node's row, `words` times. Any node's rows for all centres are one slice of this.
    rows: Vec<u8>,
    /// `v'_l`, by set and centre.
    lexical: Vec<Lanes>,
    /// By set and node.
    tables: Vec<[Lanes; TABLE_ROWS]>,
    /// For each centre, the terms that a run of factors shares.
    shared: Vec<Lanes>,
    /// For each filter, the gradients of `v'_l` and `v'_d` at its winning centre.
    d_lexical: Vec<f32>,
    d_distance: Vec<f32>,
}

impl Pooling {
    /// `products` has the filters' output for each word, without their bias.
    pub fn start(&mut self, shape: &Shape, filters: &Filters, values: &[f32], products: &[f32]) {
        let width = shape.pooled_width();
        let words = products.len() / width;
        self.words = words;
        self.rows.clear();
        self.rows.extend((1..=2 * words).map(|at| convolution_distance(at, words, words) as u8));
        self.rows.resize(3 * words, convolution_distance(1, words + 1, words) as u8);
        self.lexical.clear();
        self.tables.clear();
        for set in 0..width.div_ceil(LANES) {
            let lanes = |row: &[f32]| {
                let part = &row[set * LANES..width.min((set + 1) * LANES)];
                let mut lanes = Lanes::default();
                lanes.0[..part.len()].copy_from_slice(part);
                lanes
            };
            let bias = lanes(filters.lexical.bias.of(values));
            self.lexical.extend(products.chunks_exact(width).map(|row| sum(&lanes(row), &bias)));
            self.tables.extend(filters.distances.tables.iter().map(|table| {
                let mut rows = table.of(values).chunks_exact(width);
                std::array::from_fn(|_| rows.next().map(lanes).unwrap_or_default())
            }));
        }
    }

    /// Writes each factor's maxima at the end of its row of `first`, and their centres, counted
    /// from 0, in its row of `winners`.
    pub fn forward(
        &mut self,
        shape: &Shape,
        factors: &[Factor],
        first: &mut [f32],
        winners: &mut [u16],
    ) {
        vectorized(
            #[inline(always)]
            || match shape.convolution.multiplies() {
                true => self.pool::<true>(shape, factors, first, winners),
                false => self.pool::<false>(shape, factors, first, winners),
            },
        );
    }

    /// Neighbouring factors differ in their last node only, so the other terms are added once.
    #[inline(always)]
    fn pool<const MULTIPLIES: bool>(
        &mut self,
        shape: &Shape,
        factors: &[Factor],
        first: &mut [f32],
        winners: &mut [u16],
    ) {
        let (words, width, last) = (self.words, shape.pooled_width(), shape.nodes() - 1);
        let nodes = |factor: &Factor| features::nodes(*factor, words);
        let (stride, mut start) = (shape.first_width(), 0);
        self.shared.resize(words, Lanes::default());
        for run in factors.chunk_by(|one, next| nodes(one)[..last] == nodes(next)[..last]) {
            let sets = self.lexical.chunks_exact(words).zip(self.tables.chunks_exact(last + 1));
            for (set, (lexical, tables)) in sets.enumerate() {
                match MULTIPLIES {
                    true => self.shared.fill(Lanes::default()),
                    false => self.shared.copy_from_slice(lexical),
                }
                for (table, node) in tables[..last].iter().zip(nodes(&run[0])) {
                    for (shared, &row) in self.shared.iter_mut().zip(rows(&self.rows, node)) {
                        *shared = sum(shared, &table[usize::from(row) % TABLE_ROWS]);
                    }
                }
                let (filter, lanes) = (set * LANES, LANES.min(width - set * LANES));
                for (index, factor) in (start..).zip(run) {
                    let rows = rows(&self.rows, nodes(factor)[last]);
                    let (maxima, centres) =
                        maximum::<MULTIPLIES>(lexical, &self.shared, &tables[last], rows);
                    let column = (index + 1) * stride - width + filter;
                    store(&mut first[column..][..lanes], maxima);
                    store(&mut winners[index * width + filter..][..lanes], centres);
                }
            }
            start += run.len();
        }
    }

    /// Takes the gradient at the end of each row of `d_first` back to the winning centres' rows of
    /// `d_products`, and to the distance tables.
    #[expect(clippy::too_many_arguments, reason = "the forward pass's values and their gradients")]
    pub fn backward(
        &mut self,
        shape: &Shape,
        filters: &Filters,
        factors: &[Factor],
        winners: &[u16],
        d_first: &[f32],
        d_products: &mut [f32],
        gradients: &mut [f32],
    ) {
        let width = shape.pooled_width();
        let d_rows = d_first.chunks_exact(shape.first_width());
        for ((factor, winners), d_row) in
            factors.iter().zip(winners.chunks_exact(width)).zip(d_rows)
        {
            let nodes = &features::nodes(*factor, self.words)[..shape.nodes()];
            let d_pooled = &d_row[d_row.len() - width..];
            let (d_lexical, d_distance) = if shape.convolution.multiplies() {
                self.split_product(nodes, winners, d_pooled);
                (&self.d_lexical[..], &self.d_distance[..])
            } else {
                (d_pooled, d_pooled)
            };
            for (filter, (&centre, d_value)) in winners.iter().zip(d_lexical).enumerate() {
                d_products[usize::from(centre) * width + filter] += d_value;
            }
            for (table, &node) in filters.distances.tables.iter().zip(nodes) {
                let (d_table, rows) = (table.of_mut(gradients), rows(&self.rows, node));
                for (filter, (&centre, d_value)) in winners.iter().zip(d_distance).enumerate() {
                    d_table[usize::from(rows[usize::from(centre)]) * width + filter] += d_value;
                }
            }
        }
    }

    /// Sets `d_lexical` and `d_distance` from the gradient of `v'_l · tanh(v'_d)`.
    fn split_product(&mut self, nodes: &[usize], winners: &[u16], d_pooled: &[f32]) {
        // The two buffers first gather `v'_l` and `v'_d` themselves.
        self.d_lexical.clear();
        self.d_lexical.extend(winners.iter().enumerate().map(|(filter, &centre)| {
            self.lexical[filter / LANES * self.words + usize::from(centre)].0[filter % LANES]
        }));
        self.d_distance.clear();
        self.d_distance.resize(winners.len(), 0.0);
        for (role, &node) in nodes.iter().enumerate() {
            let rows = rows(&self.rows, node);
            for (filter, (value, &centre)) in self.d_distance.iter_mut().zip(winners).enumerate() {
                let row = usize::from(rows[usize::from(centre)]) % TABLE_ROWS;
                *value += self.tables[filter / LANES * nodes.len() + role][row].0[filter % LANES];
            }
        }
        vectorized(
            #[inline(always)]
            || {
                let pairs = self.d_lexical.iter_mut().zip(&mut self.d_distance);
                for ((lexical, distance), d_value) in pairs.zip(d_pooled) {
                    let gate = tanh(*distance);
                    *distance = d_value * *lexical * (1.0 - gate * gate);
                    *lexical = d_value * gate;
                }
            },
        );
    }
}

/// The distance row from `node` to each centre, out of [`Pooling::rows`].
#[inline(always)]
fn rows(all: &[u8], node: usize) -> &[u8] {
    let words = all.len() / 3;
    &all[words.checked_sub(node).unwrap_or(2 * words)..][..words]
}

#[inline(always)]
fn sum(left: &Lanes, right: &Lanes) -> Lanes {
    let mut sum = *left;
    for lane in 0..LANES {
        sum.0[lane] += right.0[lane];
    }
    sum
}

/// Copies as many lanes as `to` holds. A full set takes one store, and no library call.
#[inline(always)]
fn store<T: Copy>(to: &mut [T], lanes: [T; LANES]) {
    match <&mut [T; LANES]>::try_from(&mut *to) {
        Ok(full) => *full = lanes,
        Err(_) => to.copy_from_slice(&lanes[..to.len()]),
    }
}

/// Each lane's largest `v_o` over the centres, and the first centre that has it.
#[inline(always)]
fn maximum<const MULTIPLIES: bool>(
    lexical: &[Lanes],
    shared: &[Lanes],
    table: &[Lanes; TABLE_ROWS],
    rows: &[u8],
) -> ([f32; LANES], [u16; LANES]) {
    let (mut maxima, mut centres) = ([f32::NEG_INFINITY; LANES], [0; LANES]);
    for (centre, ((lexical, shared), &row)) in lexical.iter().zip(shared).zip(rows).enumerate() {
        let terms = sum(shared, &table[usize::from(row) % TABLE_ROWS]);
        for lane in 0..LANES {
            let value =
                if MULTIPLIES { lexical.0[lane] * tanh(terms.0[lane]) } else { terms.0[lane] };
            let wins = value > maxima[lane];
            maxima[lane] = if wins { value } else { maxima[lane] };
            centres[lane] = if wins { centre as u16 } else { centres[lane] };
        }
    }
    (maxima, centres)
}
