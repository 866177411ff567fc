//! Stitched maps.

mod example;
mod failures;
mod files;
mod model;
mod project;
mod properties;
mod rooms;
