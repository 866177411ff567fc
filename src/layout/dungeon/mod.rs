//! `[dungeon]`.

use super::{Area, Site};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::manifest::Table;

#[derive(Clone, Debug)]
pub(crate) struct Spec;

impl Spec {
    pub fn read(_: &Table<'_, '_>) -> Option<Self> {
        Some(Self)
    }

    pub fn lay_out(&self, _: Site<'_>, _: &mut Diagnostics) -> Result<Area, Error> {
        Err(Diagnostic::error("[dungeon] is not built yet").into())
    }
}

pub(super) fn built_in() -> Vec<crate::diag::Source> {
    Vec::new()
}
