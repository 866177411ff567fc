//! The element layer.
