//! Runs Chu-Liu-Edmonds once, for `tools/decoder-growth` to count its instructions.
//!
//! Usage: `spanning_growth random|nested|ring|tied WORDS`. Prints the bytes of stack in use at the
//! decoder's deepest call of the hook.

use std::ops::ControlFlow;

use rand::{Rng, SeedableRng};
use sprig_core::arena::Arena;
use sprig_core::decode::Decoder;
use sprig_core::hook::Hook;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [pattern, words] = arguments.as_slice() else {
        return Err("give a pattern and a number of words".into());
    };
    let words: usize = words.parse()?;
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut score: Box<dyn FnMut(usize, usize) -> i32> = match pattern.as_str() {
        "random" => Box::new(|_, _| random.random_range(-5000..5000)),
        // Words 1 and 2 form a cycle, which forms one with word 3, and so on to the last word.
        "nested" => Box::new(|head, word| i32::from(head + 1 == word) - 2 * head.max(word) as i32),
        "ring" => Box::new(|head, word| i32::from(head == word % words + 1)),
        "tied" => Box::new(|_, _| 0),
        _ => return Err(format!("unknown pattern {pattern:?}").into()),
    };
    let width = words + 1;
    let mut arcs: Vec<i32> =
        (0..width * width).map(|arc| score(arc / width, arc % width)).collect();
    let mut memory = vec![0u32; Decoder::Spanning.scratch_bytes::<i32>(words) / 4];
    let arena = Arena::new(bytemuck::cast_slice_mut(&mut memory));
    println!("{}", measured(&mut arcs, arena, &mut vec![0; words])?);
    Ok(())
}

#[inline(never)]
fn measured(
    arcs: &mut [i32],
    arena: Arena,
    heads: &mut [u16],
) -> Result<usize, sprig_core::ParseError> {
    let (top, mut depth) = (stack_position(), 0);
    let mut probe = || {
        depth = depth.max(top.abs_diff(stack_position()));
        ControlFlow::Continue(())
    };
    Decoder::Spanning.best(arcs, heads.len(), None, arena, heads, &mut Hook::new(&mut probe))?;
    Ok(depth)
}

#[inline(never)]
fn stack_position() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
