//! The boards that QEMU can stand in for.

/// How to build a board's firmware, and how to emulate it.
#[derive(Debug)]
pub struct Board {
    /// Also the name of its binary, its Cargo feature and its memory map in `firmware/boards`.
    pub name: &'static str,
    /// The Rust target.
    pub target: &'static str,
    /// The QEMU program.
    pub emulator: &'static str,
    /// Arguments that pick the machine, put its UART on `stdio`, and make it count instructions.
    pub machine: &'static [&'static str],
}

pub const STM32F405: Board = Board {
    name: "stm32f405",
    target: "thumbv7em-none-eabihf",
    emulator: "qemu-system-arm",
    // The firmware uses the second UART, because QEMU 10.0 crashes when the first is reset.
    machine: &["-M", "netduinoplus2", "-serial", "null", "-serial", "stdio", "-icount", "shift=0"],
};

pub const BOARDS: &[Board] = &[STM32F405];
