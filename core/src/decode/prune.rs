//! Drops the arcs that a first-order model finds unlikely.

use serde::{Deserialize, Serialize};

/// Which arcs survive for the higher orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pruning {
    /// How far an arc's log-marginal may lie below the best of its dependent, in Q8 nats:
    /// -256 ln ε for the threshold ε.
    pub margin: u16,
    /// The most heads that a word keeps, its head in the best first-order tree included.
    pub cap: Option<core::num::NonZeroU16>,
}
