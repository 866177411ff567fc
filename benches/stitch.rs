//! The stitch benchmark.

fn main() {}
