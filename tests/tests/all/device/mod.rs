//! The firmware and `trainer device`: on a mock serial line, under QEMU and on a pseudo-terminal.

mod image;
