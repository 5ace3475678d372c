//! Holds the DSP kernel to the portable one under QEMU, and counts its instructions.
//! It prints through semihosting, and its exit status says whether all bits were the same.

#![no_std]
#![no_main]

#[path = "../../../tests/kernels/src/cases.rs"]
mod cases;

use cortex_m_semihosting::{debug, hprintln};
use sprig_core::kernel::{Kernel, Matrix};
use stm32f4xx_hal::{pac, prelude::*, timer::Timer};

const MOST_ROWS: usize = 20;
const MOST_OUTPUTS: usize = 96;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: `main` runs once.
    let memory = unsafe { sprig_boards::memory(0) }.workspace;
    let kernel = Kernel::fastest();
    cases::check_all(kernel, memory);
    hprintln!("{}: the portable kernel's bits in {} cases", kernel.name(), cases::CASES);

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
