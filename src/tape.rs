//! Recorded key presses.
