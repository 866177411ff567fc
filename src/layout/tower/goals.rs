//! What a floor's settings ask of the player.

use super::Variant;
use super::carried::Demand;
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::model::level::Settings;
use crate::source::chunk::Definitions;
use crate::source::manifest::Gems;

const FRAMES_PER_SECOND: u32 = 50;

/// The seconds or steps of a time limit that a proof leaves unused. The clock may tick just after
/// the tower wakes, and the player dies as it reaches 0.
const SPARE_TIME: u32 = 2;

pub(crate) struct Goals<'a> {
    pub gems: Option<&'a Spanned<Gems>>,
    pub settings: &'a Settings,
    pub definitions: &'a Definitions,
    /// Anything less than a proof is an error.
    pub wants_proof: bool,
}

impl Goals<'_> {
    /// What a way has to achieve in a tower of `variants` that is sure to have `present` gems.
    pub(super) fn demand(&self, present: u32, variants: &[Variant]) -> Demand {
        let gems = self.gems.map_or(0, |gems| gems.value.needed(present));
        Demand::new(gems, self.settings, variants)
    }

    /// Lowers a share of the gems to those that the way is `sure` to yield.
    pub(super) fn lower(&self, demand: &mut Demand, sure: u32, diagnostics: &mut Diagnostics) {
        if sure < demand.gems {
            diagnostics.push(
                Diagnostic::warning(format!(
                    "the exit asks for {sure} gems, and not for {}",
                    demand.gems
                ))
                .maybe_at(self.gems.map(|gems| &gems.span))
                .note("the way up is only sure to yield so many, and the rest may be out of reach")
                .hint("ask for a smaller share, or put gems within reach in the poorest chunks"),
            );
            demand.gems = sure;
        }
    }
}

impl Demand {
    /// The time leaves room for the player to wait until all of `variants` have come to rest.
    pub(crate) fn new(gems: u16, settings: &Settings, variants: &[Variant]) -> Self {
        let limit = u32::from(settings.time).saturating_sub(SPARE_TIME);
        let rest = variants.iter().map(|variant| variant.contract.rest).max().unwrap_or(0);
        let time = match settings.count_steps {
            true => limit,
            false => (limit * FRAMES_PER_SECOND).saturating_sub(rest),
        };
        Self { gems: gems.into(), time: (settings.time > 0).then_some(time) }
    }
}
