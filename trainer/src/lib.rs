//! Sprig on a host: trains, quantizes, evaluates and runs models.

#[doc(hidden)]
pub mod budget;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod device;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod loss;
#[doc(hidden)]
pub mod models;
#[doc(hidden)]
pub mod nn;
#[doc(hidden)]
pub mod pack;
pub mod parse;
#[doc(hidden)]
pub mod train;
#[doc(hidden)]
pub mod treebank;
#[doc(hidden)]
pub mod vectors;
