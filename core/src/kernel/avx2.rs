//! The product in AVX2.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::rows::Row;
use super::{GROUP, MULTIPLIER_BITS, Matrix, TILE, Tile};

cpufeatures::new!(features, "avx2");

pub fn detect() -> bool {
    features::get()
}

#[target_feature(enable = "avx2")]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx2")]
pub fn multiply(matrix: &Matrix, mut input: &[[i8; GROUP]], mut output: &mut [i16]) {
    if matrix.has_seven_bits {
        while rows::<4, true>(matrix, &mut input, &mut output).is_some() {}
        rows::<3, true>(matrix, &mut input, &mut output);
        rows::<2, true>(matrix, &mut input, &mut output);
        rows::<1, true>(matrix, &mut input, &mut output);
    } else {
        while rows::<4, false>(matrix, &mut input, &mut output).is_some() {}
        while rows::<1, false>(matrix, &mut input, &mut output).is_some() {}
    }
}

/// A tile's sums for each row.
type Sums<const ROWS: usize> = [[__m256i; 2]; ROWS];

/// What makes a weight of seven bits unsigned, as the instruction wants one side.
const OFFSET: i8 = 64;

/// Takes `ROWS` rows off the front of `input` and `output`, if both have them.
#[target_feature(enable = "avx2")]
fn rows<const ROWS: usize, const SEVEN_BITS: bool>(
    matrix: &Matrix,
    input: &mut &[[i8; GROUP]],
    output: &mut &mut [i16],
) -> Option<()> {
    let (inputs, output) = matrix.take_rows::<ROWS>(input, output)?;
    let mut starts = [0; ROWS];
    if SEVEN_BITS {
        for (start, input) in starts.iter_mut().zip(inputs) {
            *start = -i32::from(OFFSET) * total(input);
        }
    }
    for tile in matrix.tiles() {
        let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
        if SEVEN_BITS {
            for row in 0..ROWS {
                sums[row] = [_mm256_set1_epi32(starts[row]); 2];
            }
            add_seven_bits(&tile, &inputs, &mut sums);
        } else {
            add_eight_bits(&tile, &inputs, &mut sums);
        }
        for (row, sums) in sums.into_iter().enumerate() {
            matrix.store(&tile, rescale(&tile, sums), row, output);
        }
    }
    Some(())
}

/// The sum of a row's inputs.
#[inline]
#[target_feature(enable = "avx2")]
fn total(input: &[[i8; GROUP]]) -> i32 {
    let (vectors, rest) = input.as_chunks::<8>();
    let mut sums = _mm256_setzero_si256();
    for &vector in vectors {
        add_pairs(&mut sums, _mm256_maddubs_epi16(_mm256_set1_epi8(1), cast(vector)));
    }
    let rest = rest.as_flattened().iter().map(|&input| i32::from(input));
    cast::<_, [i32; 8]>(sums).into_iter().sum::<i32>() + rest.sum::<i32>()
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_pairs(sums: &mut __m256i, pairs: __m256i) {
    *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_eight_bits<const ROWS: usize>(tile: &Tile, inputs: &[Row; ROWS], sums: &mut Sums<ROWS>) {
    for (group, &weights) in tile.weights.iter().enumerate() {
        let weights: [__m256i; 2] = cast(weights);
        let magnitudes = [_mm256_abs_epi8(weights[0]), _mm256_abs_epi8(weights[1])];
        for row in 0..ROWS {
            let input = _mm256_set1_epi32(cast(inputs[row][group]));
            for half in 0..2 {
                // The sign moves to the input. 2 × 128 × 127 does not saturate an i16.
                let signed = _mm256_sign_epi8(input, weights[half]);
                add_pairs(&mut sums[row][half], _mm256_maddubs_epi16(magnitudes[half], signed));
            }
        }
    }
}

/// Adds the products of the weights plus [`OFFSET`], two groups at a time: 4 × 127 × 63 fits an i16.
#[inline]
#[target_feature(enable = "avx2")]
fn add_seven_bits<const ROWS: usize>(tile: &Tile, inputs: &[Row; ROWS], sums: &mut Sums<ROWS>) {
    let unsigned = |weights| _mm256_add_epi8(weights, _mm256_set1_epi8(OFFSET));
    let times =
        |weights, group: [i8; GROUP]| _mm256_maddubs_epi16(weights, _mm256_set1_epi32(cast(group)));
    let (pairs, last) = tile.weights.as_chunks::<2>();
    let paired = inputs.map(|input| &input.as_chunks::<2>().0[..pairs.len()]);
    for (index, &weights) in pairs.iter().enumerate() {
        let [[a, b], [c, d]]: [[__m256i; 2]; 2] = cast(weights);
        let weights = [[unsigned(a), unsigned(c)], [unsigned(b), unsigned(d)]];
        for row in 0..ROWS {
            let [first, second] = paired[row][index];
            for (sums, weights) in sums[row].iter_mut().zip(weights) {
                add_pairs(
                    sums,
                    _mm256_add_epi16(times(weights[0], first), times(weights[1], second)),
                );
            }
        }
    }
    if let [weights] = *last {
        for row in 0..ROWS {
            for (sums, weights) in sums[row].iter_mut().zip(cast::<_, [__m256i; 2]>(weights)) {
                add_pairs(sums, times(unsigned(weights), inputs[row][2 * pairs.len()]));
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn rescale(tile: &Tile, mut sums: [__m256i; 2]) -> [i16; TILE] {
    let scales: [__m256i; 2] = cast(*tile.scales);
    for (sum, scale) in sums.iter_mut().zip(scales) {
        let multiplier = _mm256_srai_epi32::<16>(_mm256_slli_epi32::<16>(scale));
        let product = _mm256_mullo_epi32(*sum, multiplier);
        let scaled = _mm256_srai_epi32::<{ MULTIPLIER_BITS as i32 }>(product);
        *sum = _mm256_add_epi32(scaled, _mm256_srai_epi32::<16>(scale));
    }
    // Packing works within each 128-bit half, so the middle quarters come out swapped.
    cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(sums[0], sums[1])))
}
