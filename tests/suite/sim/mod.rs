//! The simulator against recorded traces.
