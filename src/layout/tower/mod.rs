//! `[tower]`: chunks in rows and columns, with a way from the bottom row to the top.
//!
//! [`Plan`] holds every way that the rooms' contracts allow. The compiler draws from it for a seeded
//! tower, and a machine from its [`Junctions`] for a random one, so both keep the same rules.

mod apart;

mod branches;
mod candidates;

mod chokepoints;
mod choose;
mod copies;
mod draw;
mod explore;
mod fixed;
mod gems;
mod goals;
mod hard_draws;
mod junctions;
mod keys;
mod leads;
mod left_out;
mod lenient;
mod misses;
mod odds;
mod placed;
mod plan;
mod planning;
mod proof;

mod shape;
mod shelves;
mod stages;
mod step;
mod tally;
mod tracking;
mod unfit;
mod variants;
mod way;
mod way_state;
mod weights;

pub(crate) use candidates::{Candidates, MOST_OPENINGS, covers_slots};

pub(crate) use choose::Caution;
pub(crate) use draw::Assignment;
pub(crate) use gems::{GemGoal, Share};
pub(crate) use goals::Goals;
pub(crate) use junctions::{STAGES_PER_WORD, Turn};
pub(crate) use keys::KeyUse;
pub(crate) use left_out::Usage;
pub(crate) use placed::Placed;
pub(crate) use plan::Plan;

pub(crate) use shape::{Block, Extent, Shape, Slot};
pub(crate) use shelves::{Shelf, first_shelves};
pub(crate) use step::{ODDS_RANGE, Step};
pub(crate) use variants::Variant;
pub(crate) use way::{unreachable_room, way_up};

use std::sync::Arc;

use self::choose::{GamePlan, Planned, Planner};
use super::{Room, arrival};
use crate::contracts::Contracts;
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::map::{Gap, GapReason, Goal, Map};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::source::chunk::{Cell, Definitions, Fill, Role, gem_value};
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
    pub gems: GemGoal,
    pub contracts: Arc<Contracts>,
    pub usage: Usage,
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
    /// The compiler has: an index into the variants for each slot, as in [`Placed::new`].
    Fixed(Vec<usize>),
    Player,
    Game(Plan),
}

/// Lays out a tower of `candidates`, which have been given their `contracts`.
///
/// Where the compiler draws, [`Caution::Full`] has it pass over towers whose way is poor or slow.
pub(crate) fn lay_out(
    spec: &TowerSpec,
    (candidates, contracts): (&Candidates, &Arc<Contracts>),
    (goals, caution): (&Goals<'_>, Caution),
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Tower, Error> {
    let (shape, planner) = (candidates.shape, Planner { candidates, contracts, goals, spec });
    let mut tower = Tower {
        span: spec.span.clone(),
        shape,
        copier: spec.copier,
        variants: candidates.variants.clone(),
        selection: Selection::Player,
        rooms: Vec::new(),
        gems: GemGoal::default(),
        contracts: Arc::clone(contracts),
        usage: Usage::of_all(&candidates.variants),
        gaps: vec![Gap::general(GapReason::PlayerChooses)],
        guide: None,
        suspicion: None,
    };
    if spec.copier != Copier::Baked {
        candidates
            .variants
            .iter()
            .try_for_each(|it| arrival::check(&it.chunk, goals.definitions))?;
    }
    let unfit = |error: Error| error.or_at(&spec.span);
    let (variants, drawn) = match (&candidates.named, spec.select) {
        (Some(named), _) => {
            let picks: Vec<usize> = named.iter().map(|it| it.value).collect();
            tower.suspicion = fixed::check(spec, &tower.placed(&picks), named);
            let kinds = picks.iter().map(|&pick| tower.variants[pick].chunk.role).collect();
            (candidates.variants.clone(), Assignment { picks, kinds })
        }
        (None, Select::Manual) => {
            tower.guide = planner.careful().ok().map(|planned| planned.plan);
            tower.gems = goals.gem_goal(|it| GemGoal::of_picks(it, shape, &tower.variants));
            return Ok(tower);
        }
        (None, Select::Random) => {
            let GamePlan { planned, gems, gaps } = planner.for_game(caution).map_err(unfit)?;
            let Planned { mut plan, variants, warnings } = planned;
            diagnostics.extend(warnings);
            let usage = Usage::of(&plan, &variants, diagnostics);
            let variants = plan.drop_unused(variants);
            return Ok(Tower {
                variants,
                selection: Selection::Game(plan),
                gems,
                usage,
                gaps,
                ..tower
            });
        }
        (None, Select::Seeded) => {
            let (planned, drawn) = planner.draw(rng, caution == Caution::Full).map_err(unfit)?;
            tower.usage = Usage::of(&planned.plan, &planned.variants, diagnostics);
            diagnostics.extend(planned.warnings);
            (planned.variants, drawn)
        }
    };

    let placed = Placed::new(shape, &variants, &drawn.picks);
    let mut rooms = Vec::from_iter(placed.rooms().map(|(block, variant)| (block, variant.clone())));
    rooms.iter_mut().for_each(|it| draw_cells(&mut it.1, goals.definitions, rng));
    let mut tower = finish(tower, rooms, &drawn.kinds);
    let Goal { gems, gaps } = goals.of_tower(&placed, planner.is_open());
    (tower.gems, tower.gaps) = (GemGoal::fixed(gems), gaps);
    Ok(tower)
}

/// Draws the weighted cells of `variant`, which may add to its gems.
fn draw_cells(variant: &mut Variant, definitions: &Definitions, rng: &mut Rng) {
    for Cell { fill, .. } in variant.chunk.cells.cells_mut() {
        let least = gem_value(fill, definitions);
        *fill = Fill::One(fill.draw(rng));
        variant.gems += gem_value(fill, definitions) - least;
    }
}

/// `tower` with the rooms that the compiler has `placed`. `kinds` has one for each slot.
fn finish(tower: Tower, placed: Vec<(Block, Variant)>, kinds: &[Role]) -> Tower {
    let (shape, mut rooms) = (tower.shape, Vec::new());
    let (mut variants, mut picks) = (Vec::<Variant>::new(), vec![0; kinds.len()]);
    for (block, variant) in placed {
        rooms.push(Room {
            chunk: variant.chunk.name.clone(),
            kind: kinds[shape.index(block.first)].to_string(),
            rect: shape.area(block),
            mirrored: variant.mirrored,
            difficulty: variant.chunk.rules.difficulty,
            ..Room::default()
        });
        let twin = |other: &Variant| other.family == variant.family && other.looks_like(&variant);
        let pick = variants.iter().position(twin).unwrap_or_else(|| {
            variants.push(variant);
            variants.len() - 1
        });
        block.slots().for_each(|slot| picks[shape.index(slot)] = pick);
    }
    rooms.order_by_key(|room| room.rect.origin);
    Tower { variants, selection: Selection::Fixed(picks), rooms, ..tower }
}

impl Tower {
    /// The map of the tower that has `picks`.
    pub fn map(&self, picks: &[usize]) -> Map {
        Map { supply: self.contracts.supply, ..self.placed(picks).map() }
    }

    /// The play area of the tower that has `picks`.
    pub fn cells(&self, picks: &[usize]) -> Grid<&Cell> {
        let (mut cells, mut uses) = (Grid::filled(self.shape.size(), None), Vec::new());
        for (block, variant) in self.placed(picks).rooms() {
            let earlier = uses.iter().filter(|&&family| family == variant.family).count();
            let copy = earlier.checked_sub(1).and_then(|it| variant.later_copies.get(it));
            for (pos, cell) in copy.unwrap_or(&variant.chunk.cells).iter() {
                cells[self.shape.area(block).at(pos)] = Some(cell);
            }
            uses.push(variant.family);
        }
        cells.map(|cell| cell.expect("the rooms cover the play area"))
    }

    /// The play area of a tower that needs no machine.
    pub fn baked_cells(&self) -> Option<Grid<Element>> {
        let (Selection::Fixed(picks), Copier::Baked) = (&self.selection, self.copier) else {
            return None;
        };
        Some(self.cells(picks).map(|cell| cell.fill.choices().next().unwrap_or_default()))
    }
}
