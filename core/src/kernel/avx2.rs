//! The product in AVX2.

use core::arch::x86_64::*;

use bytemuck::cast;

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
    while rows::<4>(matrix, &mut input, &mut output).is_some() {}
    while rows::<1>(matrix, &mut input, &mut output).is_some() {}
}

/// Takes `ROWS` rows off the front of `input` and `output`, if both have them.
#[target_feature(enable = "avx2")]
fn rows<const ROWS: usize>(
    matrix: &Matrix,
    input: &mut &[[i8; GROUP]],
    output: &mut &mut [i16],
) -> Option<()> {
    let (inputs, output) = matrix.take_rows::<ROWS>(input, output)?;
    let ones = _mm256_set1_epi16(1);
    for tile in matrix.tiles() {
        let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
        for (group, &weights) in tile.weights.iter().enumerate() {
            let weights: [__m256i; 2] = cast(weights);
            let magnitudes = [_mm256_abs_epi8(weights[0]), _mm256_abs_epi8(weights[1])];
            for row in 0..ROWS {
                let input = _mm256_set1_epi32(cast(inputs[row][group]));
                for half in 0..2 {
                    // The sign moves to the input. 2 × 128 × 127 does not saturate an i16.
                    let signed = _mm256_sign_epi8(input, weights[half]);
                    let pairs = _mm256_maddubs_epi16(magnitudes[half], signed);
                    let quads = _mm256_madd_epi16(pairs, ones);
                    sums[row][half] = _mm256_add_epi32(sums[row][half], quads);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            matrix.store(&tile, rescale(&tile, sums), row, output);
        }
    }
    Some(())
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
