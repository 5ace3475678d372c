//! The flags for what a chip has room for.

use crate::export::budget::Bytes;

#[derive(clap::Args, Clone, Copy)]
pub struct Budget {
    /// The most bytes for the int8 model file, such as 160K
    #[arg(long, value_name = "BYTES")]
    pub flash: Option<Bytes>,
    /// The most bytes for its workspace, such as 12K
    #[arg(long, value_name = "BYTES")]
    pub ram: Option<Bytes>,
    /// The bound on sentence length that --ram is for [default: 64]
    #[arg(long, value_name = "N", value_parser = super::bound_parser())]
    pub max_words: Option<u16>,
}
