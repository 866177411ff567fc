//! `run = true`: all floors in one level. Each is compiled as a level of its own first, and the run's
//! machine then takes over what it is made of.

mod merge;

use std::any::Any;
use std::sync::Arc;

use self::merge::Merged;
use super::BuiltLevel;
use super::winning::judge;
use crate::backend::painted::{self, Content, Course, Stage, lasting};
use crate::backend::{MOST_GEMS, dungeon::WallSet};
use crate::check::{Chooser, CopiedTower, Expected, GeneratedDungeon, PaintedLevel};
use crate::diag::{Diagnostic, Error, Span};
use crate::layout::tower::{Selection, Usage};
use crate::map::{Gap, GapReason, Map};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos};
use crate::model::level::{ActionKind, Level, Page, Settings};
use crate::model::sorted::{Order, VecSet};
use crate::source::chunk::{Cell, Chunk};
use crate::source::manifest::Gems;

/// A floor as a level of its own.
#[derive(Clone)]
pub(super) struct Floor {
    pub built: BuiltLevel,
    /// What its manifest asks for. Its level is compiled without the inventory, which it may not get.
    pub settings: Settings,
}

/// What a floor is made of.
struct Parts {
    stage: Stage,
    fixed: Option<Map>,
    rooms: Vec<Chunk>,
    /// The level that defines its elements, and those of them that no machine has made.
    level: Level,
    own: VecSet<Element>,
}

impl Parts {
    fn of(Floor { built, settings }: &Floor) -> Result<Self, Diagnostic> {
        let (level, mut own, count) =
            (built.level()?, built.own.clone(), Gems::Count(built.gems_needed));
        let program = built.expected.program().map(|it| it as &dyn Any);
        let (mut fixed, mut rooms) =
            (built.map.as_deref().cloned(), built.expected.program().map(|it| it.rooms()));
        let (content, gems) = if let Some(CopiedTower { tower, .. }) =
            program.and_then(|it| it.downcast_ref())
        {
            match &tower.selection {
                Selection::Fixed(picks) => {
                    fixed = Some(tower.map(picks));
                    (framed(&tower.cells(picks).map(|&it| it.clone())), count)
                }
                _ => (
                    Content::Tower(Arc::new(tower.clone())),
                    tower.gems.share().map_or(count, |it| Gems::Percent(it.percent)),
                ),
            }
        } else if let Some(GeneratedDungeon { stock, .. }) =
            program.and_then(|it| it.downcast_ref())
        {
            let is_defined = |it: &Element| {
                level.custom(*it).is_some_and(|it| it.properties.contains(Property::Indestructible))
            };
            own.extend(
                WallSet::new(&stock.spec.walls)
                    .all()
                    .filter(is_defined)
                    .filter(|it| !built_by_machine(&level, *it)),
            );
            (Content::Dungeon(Arc::new(stock.clone())), count)
        } else if let Some(PaintedLevel { course, .. }) = program.and_then(|it| it.downcast_ref()) {
            (course.stages[0].content.clone(), course.stages[0].gems)
        } else {
            let cell = |pos| {
                fixed
                    .as_ref()
                    .and_then(|it| it.cell(built.play_area.local(pos)))
                    .and_then(|it| it.1.span.clone())
            };
            let cells = Grid::from_fn(level.map.size(), |pos| Cell {
                span: cell(pos),
                ..Cell::of(level.map[pos])
            });
            (Content::Picture(Arc::new(cells)), count)
        };
        let rooms = rooms
            .take()
            .or(fixed.as_ref().map(|map| map.rooms.iter().map(|it| it.chunk.clone()).collect()));
        let stage = Stage::new(content, gems, settings);
        Ok(Self {
            stage,
            fixed,
            rooms: rooms.unwrap_or_default(),
            level: Level { settings: settings.clone(), ..level },
            own,
        })
    }

    /// Each element that it draws, with a cell that does.
    fn drawn(&self) -> Vec<(Element, Option<Span>)> {
        let of =
            |cell: &Cell| Vec::from_iter(cell.fill.choices().map(|it| (it, cell.span.clone())));
        let mut all: Vec<_> = match &self.stage.content {
            Content::Tower(tower) => {
                tower.shelves().iter().flat_map(|it| it.cells.cells()).flat_map(of).collect()
            }
            Content::Map(map) => {
                let cells = map.stock.patterns.iter().flat_map(|it| it.cells.cells()).flat_map(of);
                cells.chain([(map.stock.outside(), None)]).collect()
            }
            Content::Dungeon(stock) => {
                let drawn = stock
                    .layers()
                    .flat_map(|layer| layer.elements().map(|it| (it, layer.drawing.span.clone())));
                drawn.chain(self.own.iter().map(|&it| (it, None))).collect()
            }
            Content::Picture(cells) => cells.cells().iter().flat_map(of).collect(),
        };
        all.order_by_key(|it| it.0);
        all.dedup_by_key(|it| it.0);
        all
    }

    /// `element`, and all that it can turn into or leave behind.
    fn forms(&self, element: Element) -> VecSet<Element> {
        let (mut all, mut pending) = (VecSet::new(), vec![element]);
        while let Some(next) = pending.pop() {
            if all.insert(next) {
                pending.extend(self.level.group(next).iter().flat_map(|it| &it.members));
                let custom = self.level.custom(next);
                let pages = custom.iter().flat_map(|it| &it.pages).filter(|it| it.can_change);
                let left = custom
                    .iter()
                    .flat_map(|it| it.content.iter().flatten().copied().chain([it.leaves]));
                pending
                    .extend(pages.flat_map(Page::products).chain(left).map(|it| it.resolved(next)));
            }
        }
        all
    }
}

/// Whether the machine of a dungeon has taken the number of a wall that its rooms do not have.
fn built_by_machine(level: &Level, element: Element) -> bool {
    level
        .custom(element)
        .is_some_and(|it| it.pages.iter().any(|page| page.can_change || page.has_action))
}

fn framed(cells: &Grid<Cell>) -> Content {
    let cell =
        |pos: Pos| cells.get(pos.offset(-1, -1)).cloned().unwrap_or(Cell::of(Element::STEELWALL));
    Content::Picture(Arc::new(Grid::from_fn(cells.rect().grown(1).size, cell)))
}

/// The level of `floors`, whose play begins on the one with the index `first`.
pub(super) fn level(floors: &[Floor], first: usize) -> Result<BuiltLevel, Error> {
    let (mut distinct, mut stage_of) = (Vec::<&Floor>::new(), Vec::new());
    for floor in floors {
        let known = distinct
            .iter()
            .position(|it| it.built.bytes == floor.built.bytes && it.settings == floor.settings);
        stage_of.push(known.unwrap_or(distinct.len()));
        distinct.extend(known.is_none().then_some(floor));
    }
    let (mut all, mut merged, mut passing) = (Vec::new(), None, VecSet::new());
    let mut gaps = Vec::from_iter(distinct.iter().flat_map(|it| it.built.gaps.clone()));
    for (index, floor) in distinct.iter().enumerate() {
        let number = stage_of.iter().position(|&it| it == index).unwrap_or(0) + 1;
        let on_floor = |error: Diagnostic| error.note(format!("this is floor {number}"));
        let mut parts = Parts::of(floor)?;
        check_floor(&floor.built, &parts).map_err(on_floor)?;
        let forms =
            Vec::from_iter(parts.drawn().into_iter().map(|(it, span)| (parts.forms(it), span)));
        let elements = forms.iter().flat_map(|it| it.0.iter().copied()).collect();
        let merged = merged.get_or_insert_with(|| Merged::new(&parts.level));
        parts.stage.numbers =
            merged.adopt((&floor.built, &parts.level), (&parts.own, &elements), number)?;
        if number < floors.len() {
            for (element, span) in
                forms.iter().flat_map(|(all, span)| all.iter().map(move |&it| (it, span)))
            {
                lasting::check(&parts.level, element)
                    .map_err(|it| on_floor(it.maybe_at(span.as_ref())))?;
                gaps.extend(changes_pace(&parts.level, element).then(|| Gap {
                    span: span.clone(),
                    ..Gap::general(GapReason::Doubt(
                        "the player may come to the next floor at another pace".to_owned(),
                    ))
                }));
            }
            passing.extend(parts.own.iter().map(|&it| parts.stage.numbers.get(it)));
        }
        all.push(parts);
    }

    let Merged { mut level, own, looks, origins, .. } = merged.expect("a run has floors");
    let stages = Vec::from_iter(all.iter().map(|it| it.stage.clone()));
    let begins = &stages[stage_of[first]];
    level.settings.time = begins
        .time
        .max(stages.iter().map(|it| it.time).max().filter(|_| begins.time == 0).unwrap_or(0));
    (level.settings.gems_needed, level.settings.players[0].gravity) =
        (floors[first].built.gems_needed, begins.gravity);
    let course = Course { stages, floors: stage_of, first, passing };
    let painting = painted::install(&mut level, &course, &own)?;
    let (play_area, ready_frame, budget) =
        (painting.machine.play_area, painting.machine.ready_frame, painting.machine.budget);
    let (fixed, rooms): (_, Vec<_>) = all.into_iter().map(|it| (it.fixed, it.rooms)).unzip();
    let program = PaintedLevel { course, painting, fixed, rooms: rooms.concat() };
    let built = BuiltLevel::new(&level, play_area, Expected::Built(Arc::new(program)))?;
    let levels = distinct.iter().map(|it| &it.built);
    Ok(BuiltLevel {
        ready_frame,
        budget,
        floors: Some(floors.len()),
        gems_range: floors[first].built.gems_range,
        stored_map: levels
            .clone()
            .filter_map(|it| it.stored_map)
            .max_by_key(|it| it.plays * 1000 / it.of),
        has_other_draws: levels.clone().any(|it| it.expected.chooser() == Chooser::Compiler),
        flaw: levels.clone().find_map(judge::hopeless).map(|it| it.diagnostic),
        walls: levels.clone().find_map(|it| it.walls.clone()),
        usage: Usage {
            sound: levels.clone().flat_map(|it| it.usage.sound.clone()).collect(),
            faulty: levels.flat_map(|it| it.usage.faulty.clone()).collect(),
        },
        gaps: Gap::tidied(gaps),
        origins: Some(origins),
        own,
        looks,
        ..built
    })
}

fn changes_pace(level: &Level, element: Element) -> bool {
    let sets_speed = |page: &Page| page.has_action && page.action.kind == ActionKind::SetSpeed;
    element == Element::SPEED_PILL
        || level.custom(element).is_some_and(|it| it.pages.iter().any(sets_speed))
}

fn check_floor(built: &BuiltLevel, parts: &Parts) -> Result<(), Diagnostic> {
    let is_walled_in = |outside: Element| {
        parts
            .level
            .custom(outside)
            .map_or(outside.properties(), |it| it.properties)
            .contains(Property::Indestructible)
    };
    let (fault, hint) = match &parts.stage.content {
        _ if built.expected.chooser() == Chooser::Player => {
            ("the player cannot choose the rooms of a run", "use select = \"random\"")
        }
        _ if usize::from(built.gems_range[1]) > MOST_GEMS => {
            ("a floor of a run can ask for 999 gems at most", "ask for fewer")
        }
        _ if parts.level.settings.auto_exit_sokoban => {
            ("`auto_exit_sokoban` would end the whole run", "remove it, and draw an exit")
        }
        Content::Map(map) if !is_walled_in(map.stock.outside()) => (
            "in a run, `outside` is also the frame of a map, and so has to be steel",
            "use `steelwall` or `invisible_steelwall`",
        ),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(fault).hint(hint))
}
