//! The dungeon benchmark.

fn main() {}
