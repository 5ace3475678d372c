//! What a model says of its language and its data. No parse reads it.

use serde::{Deserialize, Serialize};

use super::container::Container;

/// The optional `about` section. What its maker did not state is empty.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct About<'a> {
    pub language: &'a str,
    pub credits: &'a str,
}

impl<'a> About<'a> {
    pub const SECTION: &'static str = "about";

    pub fn of(file: &Container<'a>) -> Option<Self> {
        postcard::from_bytes(file.section(Self::SECTION)?.1).ok()
    }
}
