//! The product in the Cortex-M's DSP instructions.
//!
//! `SXTB16` widens bytes 0 and 2, or 1 and 3, of a group to a pair of i16, and `SMLAD` multiplies
//! two such pairs and adds both products. Four rows at a time share the widening of each weight.

use core::arch::{asm, naked_asm};

use bytemuck::{Pod, Zeroable, cast, cast_mut};

use super::{GROUP, Matrix, SCRATCH_WORDS, TILE, Tile, portable};

/// The rows that are multiplied together.
const ROWS: usize = 4;

/// The groups that are widened at a time.
const CHUNK: usize = 24;

/// A group of each row: the even bytes as i16 pairs, then the odd ones.
type Widened = [[u32; ROWS]; 2];

/// A tile's sums, `[output][row]`.
type Sums = [[i32; ROWS]; TILE];

/// The weights of one group, for every output of a tile.
type Block = [[i8; GROUP]; TILE];

/// What the kernel works in.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Scratch {
    sums: Sums,
    widened: [Widened; CHUNK],
}

pub fn multiply(
    scratch: &mut [u32],
    matrix: &Matrix,
    mut input: &[[i8; GROUP]],
    mut output: &mut [i16],
) {
    // `LDRD` faults on any other address.
    let is_aligned = matrix.weights.as_ptr().cast::<u32>().is_aligned();
    let Some(scratch) = scratch.first_chunk_mut().filter(|_| is_aligned) else {
        return portable::multiply(matrix, input, output);
    };
    let scratch = cast_mut::<[u32; SCRATCH_WORDS], Scratch>(scratch);
    let mut left = (input.len() / matrix.groups).min(output.len() / matrix.outputs);
    while left > 0 {
        // Three rows are cheaper as four, and two are cheaper one by one.
        let rows = if left >= ROWS - 1 { left.min(ROWS) } else { 1 };
        let (Some(input), Some(output)) = (
            input.split_off(..rows * matrix.groups),
            output.split_off_mut(..rows * matrix.outputs),
        ) else {
            return;
        };
        if rows == 1 {
            multiply_row(matrix, input, &mut scratch.sums, output);
        } else {
            multiply_rows(matrix, input, scratch, output);
        }
        left -= rows;
    }
}

fn multiply_row(matrix: &Matrix, input: &[[i8; GROUP]], sums: &mut Sums, output: &mut [i16]) {
    let input = input.as_ptr_range();
    for tile in matrix.tiles() {
        // SAFETY: `multiply` found the weights aligned, and gave a row with as many groups as a
        // tile has blocks, which is at least one.
        unsafe { sum_row(tile.weights.as_ptr(), input.start, input.end, sums) };
        store(matrix, &tile, sums, output);
    }
}

fn multiply_rows(
    matrix: &Matrix,
    input: &[[i8; GROUP]],
    scratch: &mut Scratch,
    output: &mut [i16],
) {
    let Scratch { sums, widened } = scratch;
    for tile in matrix.tiles() {
        *sums = [[0; ROWS]; TILE];
        for (index, weights) in tile.weights.chunks(CHUNK).enumerate() {
            let widened = &mut widened[..weights.len()];
            // Rows that fit one chunk are widened once, for all tiles.
            if tile.first == 0 || matrix.groups > CHUNK {
                widen(input, matrix.groups, index * CHUNK, widened);
            }
            let widened = widened.as_ptr_range();
            // SAFETY: `multiply` found the weights aligned. `widened` has one entry for
            // each of their blocks, and a chunk is never empty.
            unsafe { add_rows(weights.as_ptr(), widened.start, widened.end, sums) };
        }
        store(matrix, &tile, sums, output);
    }
}

/// Writes every entry of `widened`, from group `first` on. `input` has three or four rows of
/// `groups`, and its last stands in for a missing one.
#[inline(never)]
fn widen(input: &[[i8; GROUP]], groups: usize, first: usize, widened: &mut [Widened]) {
    let starts = [0, groups, 2 * groups, input.len() - groups];
    let rows = starts.map(|start| &input[start + first..][..widened.len()]);
    for (group, widened) in widened.iter_mut().enumerate() {
        let mut pairs = [[0; ROWS]; 2];
        for row in 0..ROWS {
            // SAFETY: the instructions touch only these registers.
            unsafe {
                asm!(
                env!("DSP_DIRECTIVE"),
                                    "sxtb16 {even}, {bytes}",
                                    "sxtb16 {odd}, {bytes}, ror #8",
                                    bytes = in(reg) cast::<_, u32>(rows[row][group]),
                                    even = out(reg) pairs[0][row],
                                    odd = lateout(reg) pairs[1][row],
                                    options(pure, nomem, nostack, preserves_flags),
                                );
            }
        }
        *widened = pairs;
    }
}

/// Rescales a tile's sums into each row of `output`.
#[inline(never)]
fn store(matrix: &Matrix, tile: &Tile, sums: &Sums, output: &mut [i16]) {
    for (row, output) in (0..ROWS).zip(output.chunks_exact_mut(matrix.outputs)) {
        let output = output.get_mut(tile.first..).unwrap_or_default();
        let rescale = |output: &mut [i16]| {
            for ((output, sums), &scale) in output.iter_mut().zip(sums).zip(tile.scales) {
                *output = portable::rescale(sums[row], scale);
            }
        };
        // A whole tile has a constant length, so its loop is unrolled.
        match output.first_chunk_mut::<TILE>() {
            Some(whole) => rescale(whole),
            None => rescale(output),
        }
    }
}

/// One half of a group, for two outputs (r4-r7 and r8-r11) and four rows.
macro_rules! half_group {
    ($weights:literal, $rotation:literal) => {
        concat!(
            concat!("ldrd r2, r3, ", $weights, "\n"),
            concat!("sxtb16 r2, r2", $rotation, "\n"),
            concat!("sxtb16 r3, r3", $rotation, "\n"),
            "ldrd r12, lr, [r1], #8
             smlad r4, r2, r12, r4
             smlad r5, r2, lr, r5
             smlad r8, r3, r12, r8
             smlad r9, r3, lr, r9
             ldrd r12, lr, [r1], #8
             smlad r6, r2, r12, r6
             smlad r7, r2, lr, r7
             smlad r10, r3, r12, r10
             smlad r11, r3, lr, r11",
        )
    };
}

/// Adds the products of four widened rows to a tile's sums, two outputs at a time.
///
/// # Safety
///
/// `start..end` is not empty, and `weights` has as many blocks, at a multiple of 4.
#[unsafe(naked)]
unsafe extern "C" fn add_rows(
    weights: *const Block,
    start: *const Widened,
    end: *const Widened,
    sums: &mut Sums,
) {
    naked_asm!(
    env!("DSP_DIRECTIVE"),
            // The loop takes every register, so the arguments and the end of the sums go on the stack.
            "push {{r4-r11, lr}}",
            "add r12, r3, #{sums_bytes}",
            "push {{r0-r3, r12}}",
            "2:",
            "ldm r3, {{r4-r11}}",
            // The loop does two groups a turn. An odd number starts in its middle.
            "subs r2, r2, r1",
            "tst r2, #{widened_bytes}",
            "bne 4f",
            "3:",
            half_group!("[r0]", ""),
            half_group!("[r0], #{block_bytes}", ", ror #8"),
            "4:",
            half_group!("[r0]", ""),
            half_group!("[r0], #{block_bytes}", ", ror #8"),
            "ldr r2, [sp, #8]",
            "cmp r1, r2",
            "bne 3b",
            "ldm sp, {{r0-r3, r12}}",
            "stm r3!, {{r4-r11}}",
            "adds r0, #8",
            "stm sp, {{r0-r3}}",
            "cmp r3, r12",
            "bne 2b",
            "add sp, #20",
            "pop {{r4-r11, pc}}",
            sums_bytes = const size_of::<Sums>(),
            widened_bytes = const size_of::<Widened>(),
            block_bytes = const size_of::<Block>(),
        )
}

/// One output's group of weights, times the row's even (r8) and odd (r9) bytes.
macro_rules! output_group {
    ($sum:literal, $weights:literal) => {
        concat!(
            concat!("sxtb16 r12, ", $weights, "\n"),
            concat!("smlad ", $sum, ", r12, r8, ", $sum, "\n"),
            concat!("sxtb16 r12, ", $weights, ", ror #8\n"),
            concat!("smlad ", $sum, ", r12, r9, ", $sum),
        )
    };
}

/// Sets the first row of a tile's sums to the products of one row, four outputs at a time.
///
/// # Safety
///
/// `start..end` is not empty, and `weights` has as many blocks, at a multiple of 4.
#[unsafe(naked)]
unsafe extern "C" fn sum_row(
    weights: *const Block,
    start: *const [i8; GROUP],
    end: *const [i8; GROUP],
    sums: &mut Sums,
) {
    naked_asm!(
    env!("DSP_DIRECTIVE"),
            "push {{r0, r1, r4-r11, lr}}",
            "add lr, r3, #{sums_bytes}",
            "2:",
            "movs r4, #0",
            "movs r5, #0",
            "movs r6, #0",
            "movs r7, #0",
            "3:",
            "ldr r9, [r1], #4",
            "sxtb16 r8, r9",
            "sxtb16 r9, r9, ror #8",
            "ldrd r10, r11, [r0, #8]",
            output_group!("r6", "r10"),
            output_group!("r7", "r11"),
            "ldrd r10, r11, [r0], #{block_bytes}",
            output_group!("r4", "r10"),
            output_group!("r5", "r11"),
            "cmp r1, r2",
            "bne 3b",
            "str r4, [r3], #{output_bytes}",
            "str r5, [r3], #{output_bytes}",
            "str r6, [r3], #{output_bytes}",
            "str r7, [r3], #{output_bytes}",
            "ldrd r0, r1, [sp]",
            "adds r0, #16",
            "str r0, [sp]",
            "cmp r3, lr",
            "bne 2b",
            "pop {{r0, r1, r4-r11, pc}}",
            sums_bytes = const size_of::<Sums>(),
            output_bytes = const size_of::<[i32; ROWS]>(),
            block_bytes = const size_of::<Block>(),
        )
}
