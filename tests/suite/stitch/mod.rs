//! Tests of stitch.
