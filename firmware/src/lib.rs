//! Serves the Sprig parser over a serial line, on any board.
//!
//! A board's binary sets up its peripherals, fills in a [`Board`] and a [`Memory`], and runs a
//! [`Server`]. The host is `trainer device`, or your own program, after `docs/serial-protocol.md`.
//!
//! ```
//! use embedded_hal::{delay::DelayNs, digital::OutputPin};
//! use embedded_hal_nb::serial::{Read, Write};
//! use sprig_firmware::{Board, Memory, Server};
//!
//! fn serve(board: Board<impl Read + Write, impl OutputPin, impl DelayNs>, memory: Memory) -> ! {
//!     Server::<_, _, _, 32>::start(board, memory).run()
//! }
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `confidence` | confidences, with float |
//! | `constraints` | trees that obey the host's constraints, which take 24 bytes of stack a word |
//! | `commands` | an utterance's commands, from a file of `trainer commands build` |
//!
//! It serves each [column](sprig_core::Column) whose feature is on in `sprig-core`.

#![no_std]
#![warn(missing_docs)]

#[cfg(test)]
extern crate std;

mod answer;
#[cfg(feature = "commands")]
mod commands;
mod link;
mod meter;
mod server;
mod wish;

// They are open to the trainer. The bytes on the wire are stable, and these types are not.
#[doc(hidden)]
pub mod frame;
#[doc(hidden)]
pub mod protocol;

pub use server::{Board, Memory, Server};

/// The line's speed, with 8 data bits, no parity and one stop bit.
pub const BAUD: u32 = 115_200;
