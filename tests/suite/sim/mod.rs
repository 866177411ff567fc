//! The simulator against recorded traces.

mod corpus;
