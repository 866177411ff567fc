//! The chunks that one floor may use, with their mirror images.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Shape;
use crate::diag::{Diagnostic, Diagnostics, Error, Spanned};
use crate::layout::FloorContext;
use crate::model::element::Element;
use crate::model::grid::Size;
use crate::source::chunk::{
    Chunk, Crossing, Crossings, Definitions, Port, Role, Rules, gem_value, is_exit, mirrored,
};
use crate::source::manifest::tower::{Select, TowerSpec};

/// The crossings between each two openings of a chunk are played.
const MOST_OPENINGS: usize = 64;

/// A chunk as drawn, or its mirror image.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    /// With its cells flipped, in a mirror image.
    pub chunk: Chunk,
    /// The same for a chunk and its mirror image, and for no other.
    pub family: usize,
    pub mirrored: bool,
    /// A chunk shares its weight with its mirror image, so this counts in halves.
    pub weight: u32,
    pub crossings: Crossings,
    /// The gems that it is sure to hold.
    pub gems: u32,
}

impl Variant {
    pub(super) fn new(family: usize, chunk: &Chunk, flip: bool, definitions: &Definitions) -> Self {
        let cells = if flip { mirrored(&chunk.cells) } else { chunk.cells.clone() };
        Self {
            family,
            mirrored: flip,
            weight: 2 * chunk.weight,
            crossings: Crossings::flood(&cells, definitions),
            gems: cells.cells().iter().map(|cell| gem_value(&cell.fill, definitions)).sum(),
            chunk: Chunk { cells, ..chunk.clone() },
        }
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        let mut pairs = self.chunk.cells.cells().iter().zip(other.chunk.cells.cells());
        pairs.all(|(own, other)| own.fill == other.fill)
    }

    /// Whether it may stand in `row`, which counts from 0.
    pub fn fits_row(&self, row: usize) -> bool {
        self.chunk.rules.rows.contains(&(row as u32 + 1))
    }

    pub(super) fn walk(&self, from: Port, to: Port) -> Option<Walk<'_>> {
        Some(Walk { crossing: self.crossings.between(from, to)?, rules: &self.chunk.rules })
    }

    pub fn players(&self) -> usize {
        self.chunk.cells.cells().iter().filter(|cell| cell.fill.is_player()).count()
    }
}

/// A crossing, with what the chunk's rules add to its keys.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub crossing: &'a Crossing,
    rules: &'a Rules,
}

impl<'a> Walk<'a> {
    pub fn needs(self) -> impl Iterator<Item = &'a str> {
        key_names(&self.crossing.needs, &self.rules.needs)
    }

    pub fn gives(self) -> impl Iterator<Item = &'a str> {
        key_names(&self.crossing.gives, &self.rules.gives)
    }
}

fn key_names<'a>(
    keys: &'a BTreeSet<Element>,
    named: &'a BTreeSet<String>,
) -> impl Iterator<Item = &'a str> {
    named.iter().map(String::as_str).chain(keys.iter().map(|key| -> &str { key.token() }))
}

/// The variants that the floor's rules admit, and the shape of a tower of them.
pub(super) fn gather(
    spec: &TowerSpec,
    context: &FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<(Shape, Vec<Variant>), Error> {
    let (chunks, definitions) = (&context.library.chunks, &context.library.definitions);
    check_tags(spec, chunks, diagnostics);
    let hardest = hardest(spec, context);
    let mut variants = Vec::new();
    for (family, chunk) in chunks.iter().enumerate() {
        if !admits(spec, chunk, context.floor, hardest) {
            continue;
        }
        let mut plain = Variant::new(family, chunk, false, definitions);
        diagnostics.keep(check_openings(&plain));
        if spec.select != Select::Manual {
            diagnostics.keep(check_role(&plain, definitions));
        }
        let flipped = chunk.mirror.then(|| Variant::new(family, chunk, true, definitions));
        let mut flipped = flipped.filter(|flipped| !flipped.looks_like(&plain));
        if let Some(flipped) = &mut flipped {
            (plain.weight, flipped.weight) = (chunk.weight, chunk.weight);
        }
        variants.extend([plain].into_iter().chain(flipped));
    }
    let shape = shape_of(spec, &variants, diagnostics)?;
    rehearse(&mut variants, context, diagnostics);
    Ok((shape, variants))
}

/// Leaves each variant with the crossings that hold when it is played.
fn rehearse(variants: &mut [Variant], context: &FloorContext<'_>, diagnostics: &mut Diagnostics) {
    let rehearsals: Vec<_> = variants.par_iter().map(context.rehearse).collect();
    let mut as_drawn = 0;
    for (variant, rehearsal) in variants.iter_mut().zip(rehearsals) {
        // A mirror image follows its chunk, and mostly fails in the same way.
        if !variant.mirrored || rehearsal.failed.len() > as_drawn {
            diagnostics.extend(rehearsal.warning(&variant.chunk, variant.mirrored));
        }
        as_drawn = rehearsal.failed.len();
        variant.crossings = rehearsal.crossings;
    }
}

/// Checks that `variants` has chunks, all of one size, and that a tower of them fits.
pub(super) fn shape_of(
    spec: &TowerSpec,
    variants: &[Variant],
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
    for odd in variants.iter().filter(|variant| size(variant) != size(usual)) {
        let message = format!("expected a chunk of {}, found {}", size(usual), size(odd));
        diagnostics.push(
            Diagnostic::error(message)
                .maybe_at(odd.chunk.span.as_ref())
                .note(format!("`{}` must be as large as `{}`", odd.chunk.name, usual.chunk.name))
                .hint("all chunks of a tower have one size; redraw it, or `exclude` it by a tag"),
        );
    }
    diagnostics.check()?;
    let shape =
        Shape { columns: spec.chunks_per_row, rows: spec.chunks_per_column, chunk: size(usual) };
    Ok(shape.checked(&spec.span)?)
}

/// The greatest difficulty on this floor. It rises evenly from the set's first floor to its last.
fn hardest(spec: &TowerSpec, context: &FloorContext<'_>) -> u32 {
    let rated = || context.library.chunks.iter().filter_map(|chunk| chunk.rules.difficulty);
    let (first, last) =
        spec.difficulty.or_else(|| rated().min().zip(rated().max())).unwrap_or_default();
    match (context.floor - 1, context.floors - 1) {
        (_, 0) => last,
        (climbed, all) => (first * (all - climbed) + last * climbed + all / 2) / all,
    }
}

fn admits(spec: &TowerSpec, chunk: &Chunk, floor: u32, hardest: u32) -> bool {
    let rules = &chunk.rules;
    let tagged = |tag: &Spanned<String>| rules.tags.contains(&tag.value.to_lowercase());
    // Every tower needs its two ends, so those without tags belong to every theme.
    let neutral = rules.tags.is_empty() && matches!(chunk.role, Role::Start | Role::Exit);
    chunk.weight > 0
        && rules.floors.contains(&floor)
        && rules.difficulty.is_none_or(|difficulty| difficulty <= hardest)
        && (spec.include.is_empty() || neutral || spec.include.iter().any(tagged))
        && !spec.exclude.iter().any(tagged)
}

fn check_tags(spec: &TowerSpec, chunks: &[Chunk], diagnostics: &mut Diagnostics) {
    let known = || chunks.iter().flat_map(|chunk| &chunk.rules.tags);
    for tag in spec.include.iter().chain(&spec.exclude) {
        if !known().any(|known| *known == tag.value.to_lowercase()) {
            let warning = Diagnostic::warning(format!("no chunk has the tag `{}`", tag.value));
            diagnostics.push(warning.at(&tag.span).suggest(&tag.value, known()));
        }
    }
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
        (_, 2..) => ("has more than one player", "keep one '@'"),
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
