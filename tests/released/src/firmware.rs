//! `sprig-firmware`.

use embedded_hal::{delay::DelayNs, digital::OutputPin};
use embedded_hal_nb::serial::{Read, Write};
use sprig_firmware::{BAUD, Board, Memory, Server};

use crate::Plain;

implements!(Board<(), (), ()>: Plain);
implements!(Memory: Send + Sync + Unpin);
implements!(Server<(), (), (), 1>: Send + Sync + Unpin);
covariant!(Memory);

const _: () = assert!(BAUD == 115_200_u32);

/// A board's binary names every field, so these two can gain none.
fn board<S, P, D>(name: &'static str, parts: (S, P, D), counter: fn() -> u32) -> Board<S, P, D> {
    Board { name, serial: parts.0, busy: parts.1, delay: parts.2, counter }
}

fn memory<'a>(model: &'a [u8], ram: [&'a mut [u8]; 2], stack_used: fn() -> usize) -> Memory<'a> {
    let [request, workspace] = ram;
    Memory { model, request, workspace, static_bytes: 0_usize, stack_bytes: 0_usize, stack_used }
}

fn server<'a, S: Read + Write, P: OutputPin, D: DelayNs, const WORDS: usize>() {
    let _: fn(Board<S, P, D>, Memory<'a>) -> Server<'a, S, P, D, WORDS> = Server::start;
    let _: fn(&mut Server<'a, S, P, D, WORDS>) -> ! = Server::run;
    let _: fn(&mut Server<'a, S, P, D, WORDS>) = Server::serve;
}
