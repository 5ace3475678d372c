//! Text to tokens.

mod characters;
mod fold;
#[rustfmt::skip]
mod tables;

pub use characters::{Class, class, lower};
pub use fold::{Folded, folded};
