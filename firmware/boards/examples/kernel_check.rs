//! Holds the DSP kernel to the portable one under QEMU, and counts its instructions.
//! It prints through semihosting, and its exit status says whether all bits were the same.

#![no_std]
#![no_main]

use cortex_m_semihosting::{debug, hprintln};
use sprig_core::kernel::{GROUP, Kernel, Matrix, TILE};
use stm32f4xx_hal::{pac, prelude::*, timer::Timer};

const CASES: usize = 600;
const MOST_ROWS: usize = 20;
const MOST_OUTPUTS: usize = 96;

/// What no case should write.
const UNTOUCHED: i16 = 0x5a5a;

/// A xorshift generator.
struct Random(u32);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as usize % limit
    }
}

fn check(kernel: Kernel, case: usize, random: &mut Random, memory: &mut [u8]) {
    let (outputs, inputs) = (1 + random.below(50), 1 + random.below(300));
    let rows = random.below(12);
    let extreme = case.is_multiple_of(3);
    let (data, input) = memory.split_at_mut(memory.len() / 2);

    let data = &mut data[usize::from(case.is_multiple_of(50))..];
    let data = &mut data[..Matrix::bytes(outputs, inputs).unwrap()];
    data.fill_with(|| if extreme { 127 + random.below(3) } else { random.below(256) } as u8);
    if case.is_multiple_of(2) {
        // Small multipliers keep the results from saturating.
        let scales = data.len() - 4 * outputs.next_multiple_of(TILE);
        data[scales..].chunks_mut(4).for_each(|scale| scale[1] = 0);
    }
    let input = &mut input[random.below(4)..][..rows * inputs.next_multiple_of(GROUP)];
    let input: &mut [i8] = bytemuck::cast_slice_mut(input);
    let steps = if extreme { 1 } else { 254 };
    input.fill_with(|| ((random.below(steps + 1) * 254 / steps) as i32 - 127) as i8);

    let matrix = Matrix::new(data, outputs, inputs).unwrap();
    // Sometimes the output has more rows than the input, and sometimes fewer.
    let length = (rows * outputs + random.below(3) * outputs).saturating_sub(random.below(60));
    let [expected, found] = [Kernel::PORTABLE, kernel].map(|kernel| {
        let mut output = [UNTOUCHED; 700];
        kernel.multiply(&matrix, input, &mut output[..length]);
        output
    });
    assert!(expected == found, "case {case}: {rows} rows of {inputs} by {outputs}");
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: `main` runs once.
    let memory = unsafe { sprig_boards::memory(0) }.workspace;
    let kernel = Kernel::fastest();
    let mut random = Random(1);
    (0..CASES).for_each(|case| check(kernel, case, &mut random, memory));
    hprintln!("{}: the portable kernel's bits in {} cases", kernel.name(), CASES);

    let chip = pac::Peripherals::take().unwrap();
    let counter = Timer::new(chip.TIM2, &mut chip.RCC.constrain()).release();
    counter.arr().write(|register| register.arr().set(u32::MAX));
    counter.cr1().write(|register| register.cen().set_bit());
    for (inputs, rows) in [(96, MOST_ROWS), (96, 1), (288, MOST_ROWS)] {
        let (data, rest) = memory.split_at_mut(Matrix::bytes(MOST_OUTPUTS, inputs).unwrap());
        let (input, output) = rest.split_at_mut(rows * inputs);
        let output = bytemuck::cast_slice_mut(&mut output[..2 * rows * MOST_OUTPUTS]);
        let matrix = Matrix::new(data, MOST_OUTPUTS, inputs).unwrap();
        let start = counter.cnt().read().bits();
        kernel.multiply(&matrix, bytemuck::cast_slice(input), core::hint::black_box(output));
        let instructions = counter.cnt().read().bits().wrapping_sub(start);
        hprintln!("{}x{} by {}: {} instructions", MOST_OUTPUTS, inputs, rows, instructions);
    }
    exit(debug::EXIT_SUCCESS)
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", panic);
    exit(debug::EXIT_FAILURE)
}
