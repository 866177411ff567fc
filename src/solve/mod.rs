//! The solve layer.
