//! Checks the target's fastest kernel. It prints and exits through semihosting.

#![no_std]
#![no_main]

mod cases;

use sprig_core::kernel::Kernel;

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let kernel = Kernel::fastest();
    cases::check_all(kernel, bytemuck::cast_slice_mut(&mut [0_u32; 12 << 10]));
    semihosting::println!(
        "{}: the portable kernel's bits in {} cases",
        kernel.name(),
        cases::CASES
    );
    semihosting::process::exit(0)
}
