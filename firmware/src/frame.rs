//! Messages as bytes on a wire: postcard, then a checksum, in COBS between two zeros.

use crc::{CRC_32_ISO_HDLC, Crc, Digest, NoTable};
use postcard::ser_flavors::Flavor;
use serde::Serialize;

// A serial line is slow enough to spare the table's kilobyte of flash.
static CHECKSUM: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);
const CHECKSUM_BYTES: usize = 4;

/// The longest run of bytes that one COBS code covers.
const RUN_BYTES: usize = 254;

/// The most bytes that a message may have, if a [`Receiver`] has a buffer of `buffer_bytes`.
pub const fn capacity(buffer_bytes: usize) -> usize {
    buffer_bytes.saturating_sub(buffer_bytes / RUN_BYTES + 1 + CHECKSUM_BYTES)
}

/// Gives each byte of the message's frame to `output`.
pub fn send(message: &impl Serialize, output: &mut dyn FnMut(u8)) {
    // The first zero ends whatever noise or cut frame the receiver holds.
    output(0);
    let encoder = Encoder { output, run: heapless::Vec::new(), checksum: CHECKSUM.digest() };
    // The encoder never fails. A message that does ends as a cut frame, which receivers report.
    let _ = postcard::serialize_with_flavor(message, encoder);
}

/// Unlike postcard's own COBS flavor, this needs no buffer for the whole frame.
struct Encoder<'a> {
    output: &'a mut dyn FnMut(u8),
    run: heapless::Vec<u8, RUN_BYTES>,
    checksum: Digest<'static, u32, NoTable>,
}

impl Encoder<'_> {
    fn stuff(&mut self, byte: u8) {
        if byte == 0 || (self.run.push(byte).is_ok() && self.run.is_full()) {
            self.end_run();
        }
    }

    fn end_run(&mut self) {
        (self.output)(self.run.len() as u8 + 1);
        self.run.iter().for_each(|&byte| (self.output)(byte));
        self.run.clear();
    }
}

impl Flavor for Encoder<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    // Inlined, it would take flash for each field of each message.
    #[inline(never)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.checksum.update(bytes);
        bytes.iter().for_each(|&byte| self.stuff(byte));
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<()> {
        for byte in self.checksum.clone().finalize().to_le_bytes() {
            self.stuff(byte);
        }
        self.end_run();
        (self.output)(0);
        Ok(())
    }
}

/// Why a frame gave no message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameError {
    /// Bytes were lost, added or changed.
    Damaged,
    /// The frame does not fit the buffer.
    TooLarge {
        /// The bytes between the frame's zeros.
        bytes: usize,
        /// The bytes in the buffer.
        limit: usize,
    },
}

/// Collects the bytes of one frame at a time.
pub struct Receiver<Buffer> {
    buffer: Buffer,
    /// The bytes since the last zero, also those that did not fit.
    received: usize,
}

impl<Buffer: AsMut<[u8]> + AsRef<[u8]>> Receiver<Buffer> {
    /// Frames longer than `buffer` will be refused.
    pub fn new(buffer: Buffer) -> Self {
        Self { buffer, received: 0 }
    }

    /// The most bytes that a message may have.
    pub fn capacity(&self) -> usize {
        capacity(self.buffer.as_ref().len())
    }

    /// Whether a frame has begun and not ended.
    pub fn is_inside_frame(&self) -> bool {
        self.received > 0
    }

    /// Takes a byte from the line. At the end of a frame, gives its message's bytes.
    pub fn push(&mut self, byte: u8) -> Option<Result<&[u8], FrameError>> {
        if byte == 0 {
            return self.is_inside_frame().then(|| self.end_frame());
        }
        if let Some(slot) = self.buffer.as_mut().get_mut(self.received) {
            *slot = byte;
        }
        self.received = self.received.saturating_add(1);
        None
    }

    fn end_frame(&mut self) -> Result<&[u8], FrameError> {
        let bytes = core::mem::take(&mut self.received);
        let buffer = self.buffer.as_mut();
        let limit = buffer.len();
        let frame = buffer.get_mut(..bytes).ok_or(FrameError::TooLarge { bytes, limit })?;
        let decoded = cobs::decode_in_place(frame).map_err(|_| FrameError::Damaged)?;
        match frame.get(..decoded).and_then(|bytes| bytes.split_last_chunk::<CHECKSUM_BYTES>()) {
            Some((message, sum)) if CHECKSUM.checksum(message).to_le_bytes() == *sum => Ok(message),
            _ => Err(FrameError::Damaged),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{vec, vec::Vec};

    use super::*;

    fn frame(message: &[u8]) -> Vec<u8> {
        let mut wire = Vec::new();
        send(&message, &mut |byte| wire.push(byte));
        wire
    }

    fn receive(wire: &[u8], buffer_bytes: usize) -> Vec<Result<Vec<u8>, FrameError>> {
        let mut receiver = Receiver::new(vec![0; buffer_bytes]);
        let contents = |message: &[u8]| postcard::from_bytes::<&[u8]>(message).unwrap().to_vec();
        wire.iter().filter_map(|&byte| Some(receiver.push(byte)?.map(contents))).collect()
    }

    #[test]
    fn messages_of_every_length_arrive_if_they_fit_the_capacity() {
        for length in 0..800 {
            let needed = length + if length < 128 { 1 } else { 2 };
            let buffer_bytes = (0..).find(|&bytes| capacity(bytes) >= needed).unwrap();
            for message in
                [vec![7; length], vec![0; length], (0..=255).cycle().take(length).collect()]
            {
                assert_eq!(receive(&frame(&message), buffer_bytes), [Ok(message)]);
            }
        }
    }

    #[test]
    fn a_frame_past_the_buffer_is_refused_with_both_sizes() {
        let wire = [frame(&[7; 40]), frame(b"next")].concat();
        let refused = Err(FrameError::TooLarge { bytes: 46, limit: 32 });
        assert_eq!(receive(&wire, 32), [refused, Ok(b"next".to_vec())]);
    }

    #[test]
    fn any_changed_byte_or_cut_is_noticed_and_spares_the_next_frame() {
        let good = frame(b"She gave\0him the keys.");
        let mut damaged = Vec::new();
        for place in 1..good.len() - 1 {
            damaged.push(good[place + 1..].to_vec());
            damaged.push(good[..place].to_vec());
            for change in 1..=255 {
                let mut wire = good.clone();
                wire[place] ^= change;
                damaged.push(wire);
            }
        }
        for wire in damaged {
            let mut received = receive(&[&wire[..], &frame(b"next")].concat(), 64);
            assert_eq!(received.pop(), Some(Ok(b"next".to_vec())));
            assert!(received.iter().all(|frame| *frame == Err(FrameError::Damaged)), "{wire:?}");
        }
    }
}
