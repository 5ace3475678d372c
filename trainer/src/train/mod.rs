//! Training: one driver, and a learner for each scorer.

pub mod tokenizer;
