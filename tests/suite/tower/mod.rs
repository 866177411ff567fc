//! Tests of tower.
