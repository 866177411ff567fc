//! A level that no layout has made.

use super::assemble::Assembler;
use super::{BuiltLevel, fitted};
use crate::chunk::Definitions;
use crate::diag::{Diagnostics, Error};
use crate::layout::Area;
use crate::manifest::{Generated, Manifest};

/// A level of `area` with the settings of `floor`, but with an exit that asks for no gems.
pub(crate) fn trial_level(
    manifest: &Manifest,
    floor: &Generated,
    definitions: &Definitions,
    name: &str,
    area: Area,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltLevel, Error> {
    let settings =
        floor.level.settings(floor.layout.settings(definitions), definitions, diagnostics);
    diagnostics.check()?;
    let author = fitted(&manifest.author, "", diagnostics);
    Assembler { author, settings, gems: None, envelopes: &floor.level.envelopes, definitions }
        .baked(fitted(name, "", diagnostics), area, diagnostics)
}
