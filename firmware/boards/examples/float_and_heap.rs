//! What Sprig's firmware must not be. The test for floats and allocators has to find them here.

#![no_std]
#![no_main]

extern crate alloc;

use core::alloc::{GlobalAlloc, Layout};
use core::hint::black_box;

// The HAL holds the interrupt vectors.
use stm32f4xx_hal as _;

struct Exhausted;

// SAFETY: an allocator may always fail.
unsafe impl GlobalAlloc for Exhausted {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        black_box(core::ptr::null_mut())
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: Exhausted = Exhausted;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The Cortex-M4 multiplies an f32 with an instruction, and an f64 with a routine.
    black_box(alloc::boxed::Box::new((black_box(2f32) * 3.0, black_box(2f64) * 3.0)));
    sprig_boards::reset()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    sprig_boards::reset()
}
