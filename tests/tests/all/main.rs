//! Tests across crates, in one binary so that they are linked once.

#[allow(dead_code, reason = "each topic uses its own few helpers")]
mod support;

mod device;
mod treebanks;
mod window;
