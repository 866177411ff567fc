//! `[stitch]`.

use super::{Area, Site};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::manifest::Table;

#[derive(Clone, Debug)]
pub(crate) struct Spec;

impl Spec {
    pub fn read(_: &Table<'_, '_>) -> Option<Self> {
        Some(Self)
    }

    pub fn lay_out(&self, _: Site<'_>, _: &mut Diagnostics) -> Result<Vec<Area>, Error> {
        Err(Diagnostic::error("[stitch] is not built yet").into())
    }
}

/// Closures that a stitched map can name under `create`.
#[derive(Clone, Debug, Default)]
pub struct Recipes {}
