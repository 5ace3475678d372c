//! From a speech recogniser's text to pins. `voice.yaml` has the templates.

#![no_std]

#[rustfmt::skip]
pub mod intents;

use embedded_hal::digital::OutputPin;
use intents::{Device, Intent, Motion};

/// What the house can switch.
pub struct Pins<Pin> {
    pub lamp: Pin,
    pub fan: Pin,
    pub garage: Pin,
    pub lock: Pin,
}

impl<Pin: OutputPin> Pins<Pin> {
    /// Carries out an intent. One that has no pin is left to the caller.
    pub fn obey(&mut self, intent: Intent) -> Result<(), Pin::Error> {
        let (pin, is_high) = match intent {
            Intent::Switch { device: Device::Lamp, state } => (&mut self.lamp, state),
            Intent::Switch { device: Device::Fan, state } => (&mut self.fan, state),
            Intent::Dim { level } => (&mut self.lamp, level.whole() > 0),
            Intent::Door { motion } => (&mut self.garage, motion == Motion::Open),
            Intent::Lock { locked } => (&mut self.lock, locked),
            _ => return Ok(()),
        };
        pin.set_state(is_high.into())
    }
}
