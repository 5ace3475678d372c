//! Scores to trees. Decoders see scores, never a network.
