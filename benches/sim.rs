//! The simulator beside the game.

fn main() {}
