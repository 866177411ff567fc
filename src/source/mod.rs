//! All that designers write: chunk files, manifests, `.rnd` levels and painted maps.

pub(crate) mod chunk;
pub(crate) mod manifest;
pub(crate) mod pattern;
pub(crate) mod syntax;
pub(crate) mod table;
pub mod text;
mod value;
