//! Compiling a floor that is a tower: its rooms' contracts, its layout, and its level.

use super::{Job, defaults};
use crate::contracts::{self, Room, Terms};
use crate::diag::{Diagnostics, Error, ErrorKind};
use crate::driver::BuiltLevel;
use crate::driver::solutions::Solutions;
use crate::layout::FloorContext;
use crate::layout::tower::{self, Candidates, Caution, Goals, Variant};
use crate::source::manifest::Gems;
use crate::source::manifest::tower::{Select, TowerSpec};

/// The compiler's draws that keep to the usual rules. Later ones pass over poor and slow ways.
const USUAL_DRAWS: u32 = 4;

impl Job<'_> {
    pub(super) fn tower(
        &self,
        spec: &TowerSpec,
        name: String,
        context: FloorContext<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<BuiltLevel, Error> {
        let is_chosen = spec.rows.is_none() && self.attempt == 0;
        self.compile_tower(spec, name, &context, diagnostics).map_err(|error| match error.kind() {
            ErrorKind::CheckFailed if is_chosen => {
                let has_tower = |spec: &TowerSpec| {
                    self.compile_tower(spec, String::new(), &context, &mut Diagnostics::new())
                        .is_ok()
                };
                Error::check_failed(defaults::blame(error.into_first(), spec, &context, has_tower))
            }
            _ => error,
        })
    }

    fn compile_tower(
        &self,
        spec: &TowerSpec,
        name: String,
        context: &FloorContext<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<BuiltLevel, Error> {
        let assembler = self.assembler;
        let mut candidates = Candidates::gather(spec, context, diagnostics)?;
        let gems = context.gems;
        let terms = Terms {
            heading: spec.heading,
            gems: gems.wanted(),
            separates_copies: spec.select != Select::Manual,
            plays_pairs: spec.rows.is_none(),
            ..Terms::for_visits(&context.library.chunks, context.settings, assembler.definitions)
        };
        let solutions_of = |variant: &Variant| {
            let chunk = &context.library.chunks[variant.family];
            Solutions::of(chunk, variant.mirrored, terms, self.seed, diagnostics)
        };
        let solutions: Vec<Solutions> = candidates.variants.iter().map(solutions_of).collect();
        let rooms = candidates.rooms(spec).into_iter().zip(&solutions);
        let mut rooms = Vec::from_iter(rooms.map(|(room, it)| Room { guides: &it.guides, ..room }));
        let is_counted = matches!(gems, Gems::Count(_));
        if spec.rows.is_some() && is_counted && !self.is_played && self.attempt < USUAL_DRAWS {
            // Only its plays depend on the crossings of a tower whose rooms are given.
            rooms
                .iter_mut()
                .filter(|room| room.guides.is_empty())
                .for_each(|room| room.uses.clear());
        }
        let contracts = contracts::find(&rooms, terms, context.cache);
        let played = rooms.iter().zip(&solutions).zip(&contracts.rooms).zip(&candidates.variants);
        for (((room, solutions), contract), _) in played.filter(|(_, it)| !it.is_walled) {
            diagnostics.extend(solutions.warnings(*room, contract, terms));
        }
        candidates.adopt(&contracts, diagnostics);

        let goals = Goals {
            gems,
            settings: &assembler.settings,
            definitions: assembler.definitions,
            wants_proof: self.wants_proof,
            trusts_side_rooms: self.attempt
                < if spec.select == Select::Random { 1 } else { USUAL_DRAWS },
        };
        let cautions: &[Caution] = match spec.select {
            Select::Random => &[Caution::Full, Caution::Usual, Caution::Lenient],
            _ if self.attempt >= USUAL_DRAWS => &[Caution::Full],
            _ => &[Caution::Usual],
        };
        let copy_limits: Vec<Option<usize>> = match spec.select {
            Select::Random => {
                candidates.copy_limits(assembler.definitions).into_iter().map(Some).collect()
            }
            Select::Seeded | Select::Manual => vec![None],
        };
        // A more cautious plan takes a larger machine, and more copies a larger library. Either may
        // not fit in the level.
        let (mut failure, mut rng) = (None, context.rng.clone());
        for &caution in cautions {
            let mut is_hopeless = true;
            for limit in &copy_limits {
                let mut warnings = Diagnostics::new();
                let limited = limit
                    .map(|it| candidates.with_copies(it, assembler.definitions, &mut warnings));
                let tower = tower::lay_out(
                    spec,
                    (limited.as_ref().unwrap_or(&candidates), &contracts),
                    (&goals, caution),
                    &mut rng,
                    &mut warnings,
                );
                is_hopeless &= tower.is_err();
                match tower.and_then(|tower| assembler.tower(name.clone(), tower, &mut warnings)) {
                    Ok(level) => {
                        diagnostics.extend(warnings);
                        return Ok(level);
                    }
                    // What the most cautious machine lacks is not what the designer has to make room for.
                    Err(error) if caution == Caution::Usual && limit == &copy_limits[0] => {
                        failure = Some((error, warnings))
                    }
                    Err(error) => _ = failure.get_or_insert((error, warnings)),
                }
            }
            if is_hopeless {
                break;
            }
        }
        let (error, warnings) = failure.expect("there is a caution to try");
        diagnostics.extend(warnings);
        Err(error)
    }
}
