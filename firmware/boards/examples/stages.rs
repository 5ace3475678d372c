//! Counts the instructions of each stage under QEMU, with the model in the board's region.

#![no_std]
#![no_main]

use cortex_m_semihosting::{debug, hprintln};
use sprig_core::{Model, Parser, hook::Stage};
use stm32f4xx_hal::{pac, prelude::*, timer::Timer};

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: `main` runs once.
    let memory = unsafe { sprig_boards::memory(0) };
    let model = Model::open(memory.model).unwrap();
    let chip = pac::Peripherals::take().unwrap();
    let counter = Timer::new(chip.TIM2, &mut chip.RCC.constrain()).release();
    counter.arr().write(|register| register.arr().set(u32::MAX));
    counter.cr1().write(|register| register.cen().set_bit());

    let now = || counter.cnt().read().bits();
    let (mut counts, mut last) = ([0_u64; Stage::NAMES.len()], now());
    let mut profiler = |stage: Stage| {
        counts[stage as usize] += u64::from(now().wrapping_sub(last));
        last = now();
    };
    let mut parser = Parser::new(&model, memory.workspace, 64).unwrap();
    parser.set_profiler(&mut profiler);
    let sample = include_str!("../../../tests/data/sample.conllu").lines();
    let sentences = sample.filter_map(|line| line.strip_prefix("# text = "));
    let words: usize =
        sentences.map(|text| parser.parse_sentence(text).unwrap().words().len()).sum();
    for (name, count) in Stage::NAMES.iter().zip(counts) {
        hprintln!("{}: {} instructions a word", name, count / words as u64);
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
