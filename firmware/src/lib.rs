//! Serves the Sprig parser over a serial line, on any board.
//!
//! A board's binary sets up its peripherals, fills in a [`Board`] and a [`Memory`], and runs a
//! [`Server`]. A host speaks to it in the [`protocol`]'s messages, each in a [`frame`].

#![no_std]
#![warn(missing_docs)]

#[cfg(test)]
extern crate std;

mod answer;
pub mod frame;
mod link;
mod meter;
pub mod protocol;
mod server;

pub use server::{Board, Memory, Server};

/// The line's speed, with 8 data bits, no parity and one stop bit.
pub const BAUD: u32 = 115_200;
