//! The tower benchmark.

fn main() {}
