//! `[tower]`: chunks in rows and columns, with a way from the bottom row to the top.
//!
//! [`Plan`] holds every way that the rooms' contracts allow. The compiler draws from it for a seeded
//! tower, and a machine from its [`Junctions`] for a random one, so both keep the same rules.

mod apart;
mod candidates;
mod carried;
mod choose;
mod draw;
mod explore;
mod fixed;
mod gems;
mod goals;
mod junctions;
mod keys;
mod lenient;
mod misses;
mod plan;
mod planning;
mod proof;
mod route;
mod shape;
mod step;
mod tracking;
mod unfit;
mod variants;
mod way;

pub(crate) use candidates::{Candidates, MOST_OPENINGS};
pub(crate) use carried::Demand;
pub(crate) use choose::Caution;
pub(crate) use goals::Goals;
pub(crate) use junctions::{Junctions, STAGES_PER_WORD, Turn};
pub(crate) use keys::KeyUse;
pub(crate) use plan::Plan;
pub(crate) use proof::{Gap, GapReason};
pub(crate) use route::Route;
pub(crate) use shape::{Shape, Slot};
pub(crate) use step::{ODDS_RANGE, Step};
pub(crate) use variants::Variant;
pub(crate) use way::way_up;

use self::choose::{GamePlan, Planner};
use super::Room;
use crate::contracts::Contracts;
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::rng::Rng;
use crate::source::chunk::{Cell, Definitions, Fill, Role, gem_value};
use crate::source::manifest::Gems;
use crate::source::manifest::tower::{Copier, Select, TowerSpec};

/// A tower that has been laid out, as far as the compiler does that.
#[derive(Clone, Debug)]
pub(crate) struct Tower {
    /// Its table in the manifest.
    pub span: Span,
    pub shape: Shape,
    pub copier: Copier,
    /// What the level's library holds.
    pub variants: Vec<Variant>,
    pub selection: Selection,
    /// In the play area's coordinates; none unless the selection is fixed.
    pub rooms: Vec<Room>,
    pub gems_needed: u16,
    /// The kind of dynamite that its contracts count.
    pub supply: Option<Element>,
    /// Why it is not proved that each of its draws can be won.
    pub gaps: Vec<Gap>,
    /// Where the player chooses: the towers that can be climbed, if there are any.
    pub guide: Option<Plan>,
    /// What to say of a fixed tower, unless it is then won.
    pub suspicion: Option<Diagnostic>,
}

/// Who picks the chunks.
#[derive(Clone, Debug)]
pub(crate) enum Selection {
    /// The compiler has: an index into the variants for each slot.
    Fixed(Vec<usize>),
    Player,
    Game(Plan),
}

/// Lays out a tower of `candidates`, which have been given their `contracts`.
///
/// Where the compiler draws, [`Caution::Full`] has it pass over towers whose way is poor or slow.
pub(crate) fn lay_out(
    spec: &TowerSpec,
    (candidates, contracts): (&Candidates, &Contracts),
    (goals, caution): (&Goals<'_>, Caution),
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Tower, Error> {
    let (shape, planner) = (
        candidates.shape,
        Planner { candidates, contracts, goals, identical_neighbours: spec.identical_neighbours },
    );
    let mut tower = Tower {
        span: spec.span.clone(),
        shape,
        copier: spec.copier,
        variants: candidates.variants.clone(),
        selection: Selection::Player,
        rooms: Vec::new(),
        gems_needed: 0,
        supply: contracts.supply,
        gaps: vec![Gap::general(GapReason::PlayerChooses)],
        guide: None,
        suspicion: None,
    };
    let unfit = |error: Error| error.or_at(&spec.span);
    let (mut placed, kinds) = match (&candidates.named, spec.select) {
        (Some(named), _) => {
            let placed: Vec<Variant> =
                named.iter().map(|it| candidates.variants[it.value].clone()).collect();
            tower.suspicion = fixed::check(spec, shape, &placed, named, diagnostics);
            let kinds = placed.iter().map(|variant| variant.chunk.role).collect();
            (placed, kinds)
        }
        (None, Select::Manual) => {
            tower.guide = planner.careful().ok().map(|planned| planned.plan);
            tower.gems_needed = goals.demand(tower.least_gems(), &[]).gems as u16;
            return Ok(tower);
        }
        (None, Select::Random) => {
            let GamePlan { planned, gems_needed, gaps } =
                planner.for_game(caution).map_err(unfit)?;
            let mut plan = planned.plan;
            diagnostics.extend(planned.warnings);
            let variants = plan.drop_unused(planned.variants, diagnostics);
            return Ok(Tower {
                variants,
                selection: Selection::Game(plan),
                gems_needed,
                gaps,
                ..tower
            });
        }
        (None, Select::Seeded) => {
            planner.draw(rng, caution == Caution::Full, diagnostics).map_err(unfit)?
        }
    };

    let luck: u32 = placed.iter_mut().map(|it| draw_cells(it, goals.definitions, rng)).sum();
    let sure: u32 = placed.iter().map(|variant| variant.gems).sum();
    let mut demand =
        goals.demand(if spec.copier == Copier::Baked { sure + luck } else { sure }, &placed);
    let rooms: Vec<&Variant> = placed.iter().collect();
    if caution == Caution::Full
        && goals.gems.is_some_and(|gems| matches!(gems.value, Gems::Percent(_)))
        && let Some(route) = Route::through(shape, &rooms, demand)
    {
        goals.lower(&mut demand, route.gems, diagnostics);
    }
    tower.gems_needed = demand.gems as u16;
    tower.gaps = proof::gaps_of_tower(shape, &rooms, contracts, demand);
    Ok(finish(tower, placed, &kinds))
}

/// Draws the weighted cells of `variant`, and returns the gems that this adds to the least it has.
fn draw_cells(variant: &mut Variant, definitions: &Definitions, rng: &mut Rng) -> u32 {
    let draw = |Cell { fill, .. }: &mut Cell| {
        let least = gem_value(fill, definitions);
        *fill = Fill::One(fill.draw(rng));
        gem_value(fill, definitions) - least
    };
    variant.chunk.cells.cells_mut().iter_mut().map(draw).sum()
}

/// `tower` with the chunks that the compiler has `placed`, one for each slot.
fn finish(tower: Tower, placed: Vec<Variant>, kinds: &[Role]) -> Tower {
    let mut rooms = Vec::new();
    for ((slot, variant), kind) in tower.shape.slots().zip(&placed).zip(kinds) {
        rooms.push(Room {
            chunk: variant.chunk.name.clone(),
            kind: kind.to_string(),
            rect: tower.shape.rect(slot),
            mirrored: variant.mirrored,
            difficulty: variant.chunk.rules.difficulty,
            ..Room::default()
        });
    }
    rooms.sort_by_key(|room| room.rect.origin);
    let mut variants: Vec<Variant> = Vec::new();
    let index_of = |variant: Variant| {
        let twin = |other: &Variant| other.family == variant.family && other.looks_like(&variant);
        variants.iter().position(twin).unwrap_or_else(|| {
            variants.push(variant);
            variants.len() - 1
        })
    };
    let selection = Selection::Fixed(placed.into_iter().map(index_of).collect());
    Tower { variants, selection, rooms, ..tower }
}

impl Tower {
    /// Gives each copy of a room that the compiler has placed its own private elements. Returns
    /// `definitions` with those added, if there are any.
    pub fn separate_copies(
        &mut self,
        definitions: &Definitions,
    ) -> Result<Option<Definitions>, Diagnostic> {
        let Selection::Fixed(picks) = &mut self.selection else { return Ok(None) };
        let (stored, mut grown) = (self.variants.clone(), None);
        let mut is_taken = vec![false; stored.len()];
        for pick in picks.iter_mut().filter(|pick| !stored[**pick].chunk.private.is_empty()) {
            let numbers =
                grown.get_or_insert_with(|| definitions.clone()).place(&stored[*pick].chunk)?;
            let copy =
                Variant { chunk: numbers.chunk(&stored[*pick].chunk), ..stored[*pick].clone() };
            if std::mem::replace(&mut is_taken[*pick], true) {
                *pick = self.variants.len();
                self.variants.push(copy);
            } else {
                self.variants[*pick] = copy;
            }
        }
        Ok(grown)
    }

    /// The play area of a tower that needs no machine.
    pub fn baked_cells(&self) -> Option<Grid<Element>> {
        let (Selection::Fixed(picks), Copier::Baked) = (&self.selection, self.copier) else {
            return None;
        };
        let mut cells = Grid::filled(self.shape.size(), Element::EMPTY_SPACE);
        for (slot, &pick) in self.shape.slots().zip(picks) {
            for (pos, cell) in self.variants[pick].chunk.cells.iter() {
                cells[self.shape.rect(slot).at(pos)] =
                    cell.fill.choices().next().unwrap_or_default();
            }
        }
        Some(cells)
    }
}
