//! Words to scores.

#[cfg(feature = "window")]
pub mod window;
