//! The values of a TOML or JSON file, each with its place. Manifests and painted maps are both read
//! from this tree.

mod deserialize;
mod invisible;
pub(crate) mod json;
mod node;
pub(crate) mod toml;

pub(crate) use node::{Content, KeyFault, Node};
