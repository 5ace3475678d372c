//! The checks and the mock board of the seeded tests, for the fuzz targets.

#[path = "../../tests/all/hostile/checks.rs"]
pub mod checks;
#[path = "../../tests/all/hostile/commands.rs"]
pub mod commands;
#[path = "../../tests/all/device/mock.rs"]
pub mod mock;
