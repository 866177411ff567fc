//! Keeping a lock so many doors from its key.
//!
//! Between the two, the way never turns back. So no other way from one to the other is shorter.

use std::ops::RangeInclusive;

use super::variants::Variant;
use crate::diag::Diagnostic;
use crate::model::grid::Direction;

/// The most keys and words whose distance one way keeps track of.
const MOST_LEADS: usize = 4;

/// How far a way has come with one key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lead {
    #[default]
    BeforeKey,
    /// The doors since the key, and the side to which the way has moved since.
    Under(u8, Option<Direction>),
    AfterLock,
}

pub(super) type Leads = [Lead; MOST_LEADS];

/// Each word that a room with `key_distance` wants: that room's family, the families that offer the word, and the distance.
pub(super) struct KeyDistances(Vec<(usize, Vec<usize>, RangeInclusive<u32>)>);

impl KeyDistances {
    pub fn of(variants: &[Variant]) -> Result<Self, Diagnostic> {
        let mut all = Vec::new();
        for lock in variants.chunk_by(|a, b| a.family == b.family).map(|it| &it[0]) {
            let Some(range) = &lock.chunk.rules.key_distance else { continue };
            for word in lock.chunk.wants() {
                let givers =
                    variants.iter().filter(|it| it.family != lock.family && it.chunk.offers(&word));
                all.push((lock.family, givers.map(|it| it.family).collect(), range.clone()));
            }
            if all.len() > MOST_LEADS {
                let fault = format!(
                    "makes it {} keys whose distance is set, and the limit is {MOST_LEADS}",
                    all.len()
                );
                return Err(lock
                    .chunk
                    .fault_at("key_distance", &fault)
                    .hint("remove one `key_distance`"));
            }
        }
        Ok(Self(all))
    }

    /// Whether `variant` has such a key. A tower holds it once, and on the way.
    pub fn has_key(&self, variant: &Variant) -> bool {
        self.0.iter().any(|(_, givers, _)| givers.contains(&variant.family))
    }

    /// `leads` once the way has left `variant` by `side`, if it may come there.
    pub fn after(
        &self,
        mut leads: Leads,
        variant: &Variant,
        side: Option<Direction>,
    ) -> Option<Leads> {
        for (lead, (lock, givers, range)) in leads.iter_mut().zip(&self.0) {
            *lead = match *lead {
                Lead::Under(doors, _) if variant.family == *lock => {
                    range.contains(&doors.into()).then_some(Lead::AfterLock)?
                }
                Lead::BeforeKey if givers.contains(&variant.family) => Lead::Under(0, None),
                _ if variant.family == *lock || givers.contains(&variant.family) => return None,
                other => other,
            };
            if let Lead::Under(doors, moved) = lead {
                let aside = side.filter(|it| it.is_horizontal());
                (aside.is_none() || *moved != aside.map(Direction::opposite)).then_some(())?;
                let is_far_enough = *range.end() == u32::MAX && u32::from(*doors) >= *range.start();
                (*doors, *moved) = (doors.checked_add(u8::from(!is_far_enough))?, moved.or(aside));
                (u32::from(*doors) <= *range.end()).then_some(())?;
            }
        }
        Some(leads)
    }
}
