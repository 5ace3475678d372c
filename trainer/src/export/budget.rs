//! What a chip has room for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sprig_core::Model;

/// The bound that `ram` refers to, unless another is given.
pub const DEFAULT_MAX_WORDS: u16 = 64;

/// A number of bytes, written as `4096`, `160K` or `1.5M`. K and M are powers of 1,024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Bytes(pub usize);

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = match unit.to_ascii_uppercase().as_str() {
            "" | "B" => 1.0,
            "K" | "KB" | "KIB" => 1024.0,
            "M" | "MB" | "MIB" => 1024.0 * 1024.0,
            _ => f64::NAN,
        };
        let bytes = number.trim().parse().unwrap_or(f64::NAN) * unit;
        match (1.0..=f64::from(1 << 30)).contains(&bytes) {
            true => Ok(Self(bytes as usize)),
            false => {
                Err(format!("{text:?} is no size up to 1024M: write it as 4096, 160K or 1.5M"))
            }
        }
    }
}

impl TryFrom<toml::Value> for Bytes {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

/// Limits on an int8 model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// The most bytes for the model file.
    pub flash: Option<Bytes>,
    /// The most bytes for its workspace.
    pub ram: Option<Bytes>,
    /// The bound on sentence length that `ram` is for.
    pub max_words: Option<u16>,
}

/// The bytes of a model's file and of its workspace.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub flash: usize,
    pub ram: usize,
}

impl Budget {
    pub fn is_set(&self) -> bool {
        self.flash.is_some() || self.ram.is_some()
    }

    /// Fails for a bound that would have no effect.
    pub fn check_bound(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.max_words.is_none() || self.ram.is_some(),
            "a model has no bound of its own: --max-words only says what --ram is for, so add --ram"
        );
        Ok(())
    }

    pub fn bound(&self) -> usize {
        self.max_words.unwrap_or(DEFAULT_MAX_WORDS).into()
    }

    pub fn footprint(&self, model: &Model) -> Footprint {
        Footprint { flash: model.as_bytes().len(), ram: model.workspace_size(self.bound()) }
    }

    /// Fails with each figure that is over its limit.
    pub fn check(&self, needs: Footprint) -> Result<(), String> {
        let ram = format!("RAM at {} words", self.bound());
        let parts = [(needs.flash, self.flash, "flash"), (needs.ram, self.ram, &ram)];
        let excess = parts.into_iter().filter_map(|(needed, limit, what)| {
            let limit = limit.filter(|limit| needed > limit.0)?.0;
            Some(format!(
                "{needed} bytes of {what} ({}K), where the budget is {limit}",
                needed.div_ceil(1024)
            ))
        });
        let excess = Vec::from_iter(excess).join(", and ");
        if excess.is_empty() { Ok(()) } else { Err(excess) }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flash = self.flash.map(|flash| format!("{} bytes of flash", flash.0));
        let ram = self.ram.map(|ram| format!("{} bytes of RAM at {} words", ram.0, self.bound()));
        f.write_str(&Vec::from_iter(flash.into_iter().chain(ram)).join(" and "))
    }
}

#[cfg(test)]
mod tests {
    use super::Bytes;

    #[test]
    fn sizes_read_as_people_write_them() {
        for (text, bytes) in
            [("4096", 4096), ("160K", 163_840), ("12 KiB", 12_288), ("1.5m", 3 << 19)]
        {
            assert_eq!(text.parse(), Ok(Bytes(bytes)));
        }
        assert!(
            ["", "K", "-1", "0", "12G", "nan"].iter().all(|text| text.parse::<Bytes>().is_err())
        );
    }
}
