//! Tests of dungeon.
