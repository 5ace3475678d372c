//! Trained models for [`sprig_core`], as bytes that stay in flash.
//!
//! A program links only the models that it names. They are under CC BY-SA 4.0, and each one's card
//! gives the attribution that a product must carry.

#![no_std]

use sprig_core::include_model;

/// English, in int8.
pub static EN: &[u8] = include_model!("../en.sprig");

/// English in 160 KiB, for chips with 16 KiB of RAM.
pub static EN_NANO: &[u8] = include_model!("../en-nano.sprig");

/// The most accurate English model, for a desktop.
pub static EN_LARGE: &[u8] = include_model!("../en-large.sprig");

/// [`EN`] in float, which needs the `float` feature of `sprig-core`.
pub static EN_FLOAT: &[u8] = include_model!("../en-float.sprig");
