//! The level layer.
