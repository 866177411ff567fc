//! The `rndtower` command.

fn main() {}
