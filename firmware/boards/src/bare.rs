//! The embedded-hal traits over plain registers, for a board that needs no more of a HAL.

use core::convert::Infallible;

use embedded_hal::{delay::DelayNs, digital};
use embedded_hal_nb::{nb, serial};

/// A 32-bit register of a peripheral.
#[derive(Clone, Copy)]
pub struct Register(usize);

impl Register {
    /// # Safety
    ///
    /// The chip has a register at `address`, and no value in it makes the chip write to memory.
    pub const unsafe fn at(address: usize) -> Self {
        Self(address)
    }

    pub fn read(self) -> u32 {
        // SAFETY: the caller of `at` has promised a register.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    pub fn write(self, value: u32) {
        // SAFETY: as above.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}

/// Declares a chip's registers.
#[macro_export]
macro_rules! registers {
    ($($name:ident = $address:literal),* $(,)?) => {$(
        // SAFETY: a board lists registers from its chip's manual, and none that starts a transfer.
        const $name: $crate::bare::Register = unsafe { $crate::bare::Register::at($address) };
    )*};
}

pub struct Uart {
    /// Takes a byte that has arrived.
    pub receive: fn() -> Option<u8>,
    /// Sends a byte, unless the transmitter is busy.
    pub send: fn(u8) -> bool,
}

impl serial::ErrorType for Uart {
    type Error = Infallible;
}

impl serial::Read for Uart {
    fn read(&mut self) -> nb::Result<u8, Infallible> {
        (self.receive)().ok_or(nb::Error::WouldBlock)
    }
}

impl serial::Write for Uart {
    fn write(&mut self, byte: u8) -> nb::Result<(), Infallible> {
        (self.send)(byte).then_some(()).ok_or(nb::Error::WouldBlock)
    }

    /// The firmware never turns the line off, so what it has sent leaves by itself.
    fn flush(&mut self) -> nb::Result<(), Infallible> {
        Ok(())
    }
}

/// Sets a pin's level.
pub struct Pin(pub fn(bool));

impl digital::ErrorType for Pin {
    type Error = Infallible;
}

impl digital::OutputPin for Pin {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0(false);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0(true);
        Ok(())
    }
}

/// Waits on a counter that runs at 16 MHz.
pub struct Delay(pub fn() -> u32);

impl DelayNs for Delay {
    fn delay_ns(&mut self, nanoseconds: u32) {
        let start = self.0();
        while self.0().wrapping_sub(start) <= nanoseconds / 62 {}
    }
}
