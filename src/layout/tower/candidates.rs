//! The chunks that one floor may use, with their mirror images.

use std::sync::Arc;

use enumset::EnumSet;
use rustc_hash::FxHashMap;

use super::chokepoints::Mason;
use super::{Extent, Shape, Variant, fixed, misses};
use crate::contracts::{self, Contracts, Use};
use crate::diag::{Diagnostic, Diagnostics, Error, Spanned};
use crate::layout::FloorContext;
use crate::model::grid::{Direction, Size};
use crate::source::chunk::{Barriers, Belts, Chunk, Definitions, Library, Role, is_exit};
use crate::source::manifest::tower::{Select, TowerSpec, unmirrored};

/// The crossings between each two openings of a chunk are played.
pub(crate) const MOST_OPENINGS: usize = 64;

/// The variants that one floor may use.
#[derive(Clone)]
pub(crate) struct Candidates {
    pub shape: Shape,
    pub variants: Vec<Variant>,
    /// In a fixed tower, the index of each slot's variant.
    pub named: Option<Vec<Spanned<usize>>>,
}

impl Candidates {
    pub fn gather(
        spec: &TowerSpec,
        context: &FloorContext<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let mut candidates = match &spec.rows {
            Some(rows) => named(spec, rows, context.library, diagnostics)?,
            None => admitted(spec, context, diagnostics)?,
        };
        let (library, mut belts) = (context.library, Belts::default());
        for variant in &candidates.variants {
            let chunk = &library.chunks[variant.family];
            let added =
                belts.add(&chunk.name, &chunk.cells, variant.mirrored, &library.definitions);
            added.map_err(|error| chunk.explain(error))?;
        }
        candidates.place_locks(spec, context)?;
        Ok(candidates)
    }

    fn place_locks(
        &mut self,
        spec: &TowerSpec,
        context: &FloorContext<'_>,
    ) -> Result<(), Diagnostic> {
        let Self { shape, variants, named } = self;
        let Some(lock) = variants.iter().map(|it| &it.chunk).find(|it| it.rules.places_lock())
        else {
            return Ok(());
        };
        if spec.select == Select::Manual {
            let key = if lock.rules.chokepoint { "chokepoint" } else { "key_distance" };
            let fault =
                format!("has `{key}`, and the player who chooses the rooms can put it anywhere");
            return Err(lock.fault_at(key, &fault).hint("let the compiler or the game choose"));
        }
        let (chunks, definitions) =
            (variants.iter().map(|it| &it.chunk), &context.library.definitions);
        let barriers =
            Barriers::new(chunks.clone().flat_map(Chunk::drawn), definitions, context.settings);
        chunks.clone().try_for_each(Chunk::check_key_distance)?;
        barriers.check_bypasses(chunks)?;
        let mason = Mason { shape: *shape, barriers, definitions };
        variants
            .iter_mut()
            .filter(|it| it.chunk.rules.chokepoint)
            .try_for_each(|it| mason.guard(it))?;
        match named {
            Some(named) => mason.wall_named(variants, named)?,
            None if shape.columns > 1 && variants.iter().any(Variant::closes_row) => {
                mason.add_walled(variants, spec.select == Select::Random)
            }
            None => {}
        }
        Ok(())
    }

    /// What to find contracts for.
    pub fn rooms(&self, spec: &TowerSpec) -> Vec<contracts::Room<'_>> {
        let has_player = self.named.is_none() || self.variants.iter().any(|it| it.players() > 0);
        let uses = |variant: &Variant| match (variant.chunk.role, variant.players()) {
            _ if !has_player => EnumSet::empty(),
            (role, players) if self.named.is_some() => {
                let has = [(Use::Start, players > 0), (Use::Visit, role == Role::Side)];
                has.into_iter().filter(|it| it.1).fold(Use::Pass | Use::End, |all, it| all | it.0)
            }
            (_, 1..) if self.shape.slot_count() == 1 => Use::Start | Use::End,
            (Role::Start, _) => Use::Start.into(),
            (Role::Path, _) => Use::Pass.into(),
            (Role::Side, _) => Use::Visit.into(),
            (Role::Exit, _) => Use::End.into(),
        };
        let branches = spec.reachable_side_rooms && self.named.is_none() && self.shape.columns > 1;
        let rooms = self.variants.iter();
        rooms
            .map(|it| contracts::Room {
                chunk: &it.chunk,
                flood: &it.crossings,
                uses: if branches { uses(it) | Use::Branch } else { uses(it) },
                guides: &[],
            })
            .collect()
    }

    /// Gives each variant its contract, and warns of crossings that look open and are not.
    pub fn adopt(&mut self, contracts: &Contracts, diagnostics: &mut Diagnostics) {
        let mut as_drawn = 0;
        for (room, (variant, contract)) in
            self.variants.iter_mut().zip(&contracts.rooms).enumerate()
        {
            (variant.room, variant.contract) = (room, Arc::clone(contract));
            variant.gems = variant.gems.min(contract.gems);
            if variant.is_walled {
                continue;
            }
            let misses = misses::surprising(variant, contracts.gait);
            // A mirror image follows its chunk, and mostly fails in the same way.
            if self.named.is_none() && (!variant.mirrored || misses.len() > as_drawn) {
                diagnostics.extend(misses::warning(variant, &misses));
            }
            as_drawn = misses.len();
        }
    }
}

/// The variants that the floor's rules admit, and the shape of a tower of them.
fn admitted(
    spec: &TowerSpec,
    context: &FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Candidates, Error> {
    let (chunks, definitions) = (&context.library.chunks, &context.library.definitions);
    let hardest = spec.hardest(chunks, context.floor, context.floors);
    let mut variants = Vec::new();
    for (family, chunk) in chunks.iter().enumerate() {
        if !spec.admits(chunk, context.floor, hardest) || context.banned.contains(&chunk.name) {
            continue;
        }
        let mut plain = Variant::new(family, chunk, false, definitions);
        diagnostics.keep(check_openings(&plain));
        diagnostics.keep(chunk.check_one_player());
        if spec.select != Select::Manual {
            diagnostics.keep(check_role(&plain, definitions));
        }
        let mirrors = definitions.mirrors(&chunk.cells, chunk.mirror, spec.mirror);
        let mirrors = mirrors.map_err(|error| chunk.explain(error));
        let flipped = (diagnostics.keep(mirrors) == Some(true))
            .then(|| Variant::new(family, chunk, true, definitions));
        let mut flipped = flipped.filter(|flipped| !flipped.looks_like(&plain));
        if let Some(flipped) = &mut flipped {
            (plain.weight, flipped.weight) = (chunk.weight, chunk.weight);
        }
        variants.extend([plain].into_iter().chain(flipped));
    }
    let shape = shape_of(spec, &variants.iter().collect::<Vec<_>>(), diagnostics)?;
    set_extents(&mut variants, shape);
    let is_left_out = |it: &mut Variant| spec.select == Select::Manual && it.extent != Extent::ONE;
    for Variant { chunk, .. } in variants.extract_if(.., is_left_out).filter(|it| !it.mirrored) {
        let warning = Diagnostic::warning(format!("`{}` is left out", chunk.name));
        let note = "it covers several slots, and a lamp picks a chunk for one";
        let hint = "let the compiler or the game choose, or `exclude` it by a tag";
        diagnostics.push(warning.maybe_at(chunk.span.as_ref()).note(note).hint(hint));
    }
    Ok(Candidates { shape, variants, named: None })
}

fn set_extents(variants: &mut [Variant], shape: Shape) {
    for variant in variants {
        let (size, slot) = (variant.chunk.cells.size(), shape.chunk);
        let (rows, columns) = (size.height / slot.height, size.width / slot.width);
        variant.extent = Extent { rows: rows as usize, columns: columns as usize };
    }
}

/// Whether a chunk of `size` covers a whole number of slots.
pub(crate) fn covers_slots(size: Size, slot: Size) -> bool {
    size.width % slot.width == 0 && size.height % slot.height == 0
}

/// Checks that `variants` has chunks, that each covers whole slots of the smallest one's size, and
/// that the tower fits.
fn shape_of(
    spec: &TowerSpec,
    variants: &[&Variant],
    diagnostics: &mut Diagnostics,
) -> Result<Shape, Error> {
    let size = |variant: &Variant| variant.chunk.cells.size();
    let mut alike: FxHashMap<Size, usize> = FxHashMap::default();
    variants.iter().for_each(|variant| *alike.entry(size(variant)).or_default() += 1);
    let usual =
        variants.iter().rev().max_by_key(|variant| alike[&size(variant)]).ok_or_else(|| {
            Error::check_failed(
            Diagnostic::error("no chunk may be used on this floor").at(&spec.span).hint(
                "check `chunks`, `include` and `exclude`, and the chunks' `floors` and `weight`",
            ),
        )
        })?;
    let smallest = variants.iter().map(|it| size(it)).min_by_key(|it| it.area());
    let slot = smallest.filter(|&slot| alike.keys().all(|&it| covers_slots(it, slot)));
    let slot = slot.unwrap_or(size(usual));
    for odd in variants.iter().filter(|variant| !covers_slots(size(variant), slot)) {
        let message = format!("expected a chunk of {}, found {}", size(usual), size(odd));
        diagnostics.push(
            Diagnostic::error(message)
                .maybe_at(odd.chunk.span.as_ref())
                .note(format!("`{}` must be as large as `{}`, or a multiple of that", odd.chunk.name, usual.chunk.name))
                .hint("a chunk covers one slot or several whole ones; redraw it, or `exclude` it by a tag"),
        );
    }
    diagnostics.check()?;
    let shape = Shape {
        columns: spec.chunks_per_row,
        rows: spec.chunks_per_column,
        chunk: slot,
        heading: spec.heading,
    };
    Ok(shape.checked(&spec.span)?)
}

fn check_openings(variant: &Variant) -> Result<(), Diagnostic> {
    let (chunk, openings) = (&variant.chunk, variant.crossings.openings().len());
    if openings <= MOST_OPENINGS {
        return Ok(());
    }
    let message =
        format!("`{}` has {openings} openings, and the limit is {MOST_OPENINGS}", chunk.name);
    Err(Diagnostic::error(message).maybe_at(chunk.span.as_ref()).hint("close more of its border"))
}

fn check_role(variant: &Variant, definitions: &Definitions) -> Result<(), Diagnostic> {
    let chunk = &variant.chunk;
    let has_exit = (chunk.cells.cells().iter())
        .any(|cell| cell.fill.choices().all(|element| is_exit(element, definitions)));
    let (fault, hint) = match (chunk.role, variant.players()) {
        (Role::Start, 0) => ("has no player", "draw '@' where the player begins"),
        (Role::Path | Role::Side, 1) => {
            ("has a player", "give it `role = start`, or remove the '@'")
        }
        (Role::Exit, _) if !has_exit => ("has no exit", "draw 'E' where the tower ends"),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("the {} chunk `{}` {fault}", chunk.role, chunk.name))
        .maybe_at(chunk.span.as_ref())
        .hint(hint))
}

/// Checks that `chunk` has the mirror image that `name` asks for.
fn check_mirror(
    chunk: &Chunk,
    name: &Spanned<String>,
    definitions: &Definitions,
) -> Result<(), Diagnostic> {
    if chunk.mirror == Some(false) {
        let error = Diagnostic::error(format!("`{}` has `mirror = false`", chunk.name));
        return Err(error.at(&name.span).hint("remove that, or `mirrored` here"));
    }
    definitions.check_mirror(&chunk.cells).map_err(|error| chunk.explain(error))
}

/// The variants that `rows` names.
fn named(
    spec: &TowerSpec,
    rows: &[Vec<Spanned<String>>],
    library: &Library,
    diagnostics: &mut Diagnostics,
) -> Result<Candidates, Error> {
    let mut variants: Vec<Variant> = Vec::new();
    let index_of = |name: &Spanned<String>| {
        let bare = unmirrored(&name.value);
        let family =
            diagnostics.keep(library.chunk_named(bare.unwrap_or(&name.value), &name.span))?;
        let known =
            variants.iter().position(|it| (it.family, it.mirrored) == (family, bare.is_some()));
        let value = known.unwrap_or_else(|| {
            let chunk = &library.chunks[family];
            if bare.is_some() {
                diagnostics.keep(check_mirror(chunk, name, &library.definitions));
            }
            variants.push(Variant::new(family, chunk, bare.is_some(), &library.definitions));
            variants.len() - 1
        });
        Some(Spanned { value, span: name.span.clone() })
    };
    let mut rows = Vec::from_iter(rows);
    if spec.heading == Direction::Up {
        rows.reverse();
    }
    let named: Vec<_> = rows.into_iter().flatten().filter_map(index_of).collect();
    diagnostics.check()?;
    let placed: Vec<&Variant> = named.iter().map(|name| &variants[name.value]).collect();
    let shape = shape_of(spec, &placed, diagnostics)?;
    set_extents(&mut variants, shape);
    fixed::check_big_rooms(shape, &variants, &named)?;
    fixed::check_players(shape, &variants, &named)?;
    Ok(Candidates { shape, variants, named: Some(named) })
}
