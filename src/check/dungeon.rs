//! Checking a dungeon that the game has generated against the rules and the sources.
//!
//! The simulator runs the written bytes. When all layers have arrived, the play area tells the walk
//! and each room's floor, layout and wave. The rules then say what the rooms have to be, and the
//! sources what each cell has to become.

use std::collections::BTreeSet;

use super::copy::cannot_follow;
use super::program::{Chooser, Program};
use super::start_forms::StartForms;
use super::tracker::{Fault, WrongCell, describe, with_waiting};
use super::woken::{Check, Drawn, Woken};
use crate::backend::Machine;
use crate::backend::dungeon::Generator;
use crate::contracts::Play;
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::dungeon::{
    Dealt, DrawnDungeon, DungeonPlan, Duties, Layer, Paint, Picks, Situation, Stock, Tile,
};
use crate::model::element::{Element, Property};
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::sorted::{Order, VecSet};
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::source::chunk::{Appears, Cell, Chunk, Fill};

/// The machine has stalled if it is this many frames late.
const STALL_FRAMES: u32 = 1000;

/// All that the checks of one level share, whatever the seed.
pub(crate) struct DungeonCheck<'a> {
    level: Level,
    stock: &'a Stock,
    generator: &'a Generator,
    start: Simulation,
    is_scaffolding: Vec<bool>,
    start_forms: StartForms,
}

/// A room's floor, when its layers have arrived.
struct PaintedRoom {
    place: Pos,
    floor: Rect,
    frame: u32,
    /// Each cell's paint, and the number of the room that it is tagged with.
    cells: Grid<(Option<Paint>, usize)>,
}

/// What a cell first was that is no part of the machine, and in which frame.
type Settled = Grid<Option<(Element, u32)>>;

#[derive(Debug)]
pub(crate) struct GeneratedDungeon {
    pub stock: Stock,
    pub generator: Generator,
}

impl Program for GeneratedDungeon {
    fn machine(&self) -> &Machine {
        &self.generator.machine
    }

    fn chooser(&self) -> Chooser {
        Chooser::Game
    }

    fn check(&self, level: Level) -> Result<Box<dyn Check<'_> + '_>, Diagnostic> {
        Ok(Box::new(DungeonCheck::new(level, &self.stock, &self.generator)?))
    }

    fn rooms(&self) -> Vec<Chunk> {
        let room = |layer: &Layer| {
            let (drawing, cells) = (&layer.drawing, Vec::from_iter(layer.elements().map(Cell::of)));
            let cells =
                Grid::from_cells(Size::new(cells.len() as i32, 1), cells).unwrap_or_default();
            let mut chunk = Chunk::new(drawing.name.clone(), drawing.span.clone(), cells);
            chunk.rules.appears = drawing.appears;
            chunk
        };
        self.stock.layers().map(room).collect()
    }

    fn made(&self) -> Vec<Element> {
        self.stock.elements().chain(self.generator.walls.all()).collect()
    }
}

impl<'a> DungeonCheck<'a> {
    fn new(level: Level, stock: &'a Stock, generator: &'a Generator) -> Result<Self, Diagnostic> {
        let fills: Vec<Fill> = stock.elements().map(Fill::One).collect();
        Ok(Self {
            start: Simulation::new(&level, 1)?,
            is_scaffolding: Element::all().map(|it| generator.scaffolding.contains(&it)).collect(),
            start_forms: StartForms::new(&level, fills.iter()),
            level,
            stock,
            generator,
        })
    }
}

impl<'a> Check<'a> for DungeonCheck<'a> {
    fn run(&self, seed: u32) -> Result<Woken<'a>, Fault> {
        let area = self.generator.machine.play_area;
        let mut sim = self.start.restarted(seed).map_err(Diagnostic::from)?;
        while sim.element(area.origin) == self.start.element(area.origin) {
            self.check_progress(&sim)?;
            sim.step(Keys::NONE).map_err(Diagnostic::from)?;
        }
        let painted = self.painted_rooms(&sim)?;
        let walk: Vec<Pos> = painted.iter().map(|room| room.place).collect();
        let plan = DungeonPlan::of_walk(&walk, self.stock.places, &self.stock.walk)
            .map_err(broken_rule)?;
        let picks = painted.iter().zip(&plan.rooms).map(|(it, room)| self.picks(it, room.into()));
        let readings: Vec<Vec<Picks<'_>>> = picks.collect::<Result<_, _>>()?;
        let picks = lawful_picks(&readings, self.stock)?;
        let mut drawn = DrawnDungeon::new(self.stock, &plan, &picks);
        drawn.rooms.iter_mut().for_each(|room| room.rect.origin = area.at(room.rect.origin));

        let mut warnings = Diagnostics::new();
        let settled = self.finish(&mut sim, &mut warnings)?;
        self.check_cells(&sim, &settled, &drawn, &picks)?;

        let mut opening = Tape::new(seed, self.level.game_version);
        opening.push(Keys::NONE, sim.frame());
        let drawn = describe_draw(drawn, &picks, self.stock);
        Ok(Woken { play: Play { game: sim, tape: opening }, drawn, warnings, stairs: None })
    }

    fn rare_drawings(&self) -> Vec<(String, bool)> {
        // A bare room is only a stop-gap.
        let layouts = self.stock.layouts.iter().filter(|it| it.drawing.kind.is_some());
        let waves = self.stock.waves.iter().map(|it| (it.drawing.name.clone(), false));
        layouts.map(|it| (it.drawing.name.clone(), it.mirrored)).chain(waves).collect()
    }
}

impl<'a> DungeonCheck<'a> {
    fn ready_frame(&self) -> u32 {
        self.generator.machine.ready_frame.unwrap_or(0)
    }

    fn check_progress(&self, sim: &Simulation) -> Result<(), Diagnostic> {
        if sim.frame() < self.ready_frame() + STALL_FRAMES {
            return Ok(());
        }
        let message = format!("the machine has made no dungeon by frame {}", sim.frame());
        Err(with_waiting(Diagnostic::error(message), &self.level, sim))
    }

    /// In the order of the walk.
    fn painted_rooms(&self, sim: &Simulation) -> Result<Vec<PaintedRoom>, Diagnostic> {
        let Generator { machine, palette, painted, .. } = self.generator;
        let mut rooms = Vec::new();
        for (place, floor) in self.stock.sites() {
            let floor = Rect::new(machine.play_area.at(floor.origin), floor.size);
            if floor.positions().any(|pos| sim.element(pos) == Some(*painted)) {
                let read = |pos| palette.read(sim.value(floor.at(pos)) as usize);
                let cells = Grid::from_fn(floor.size, read);
                rooms.push(PaintedRoom { place, floor, frame: sim.frame(), cells });
            }
        }
        let (count, wanted) = (rooms.len(), self.stock.spec.rooms);
        if count != wanted {
            return Err(broken_rule(format!("it has {count} rooms, and not {wanted}")));
        }
        rooms.order_by_key(|room| room.cells.cells()[0].1);
        for (number, room) in (1..).zip(&rooms) {
            if let Some((pos, _)) = room.cells.iter().find(|(_, cell)| cell.1 != number) {
                let pos = room.floor.at(pos);
                return Err(Diagnostic::error(format!("{pos} is not painted as room {number}")));
            }
        }
        Ok(rooms)
    }

    /// The layers that suit `situation` and make `room`, for each layout that can have done so.
    fn picks(&self, room: &PaintedRoom, situation: Situation) -> Result<Vec<Picks<'a>>, Fault> {
        let suitable = |layers: &'a [Layer]| layers.iter().filter(move |it| it.suits(situation));
        let mut candidates = Vec::new();
        for layout in suitable(&self.stock.layouts) {
            let mut waves: Vec<_> = suitable(&self.stock.waves)
                .filter(|_| layout.drawing.takes_wave())
                .map(Some)
                .collect();
            waves.extend(waves.is_empty().then_some(None));
            for floor in &self.stock.floors {
                candidates.extend(waves.iter().map(|&wave| Picks { floor, layout, wave }));
            }
        }
        let wrong = |picks: Picks<'a>| {
            room.cells.iter().filter(move |&(pos, cell)| picks.paint(pos) != cell.0)
        };
        let fitting = candidates.iter().copied().filter(|&it| wrong(it).next().is_none());
        let mut fitting = Vec::from_iter(fitting);
        fitting.dedup_by_key(|it| it.layout.drawing.id());
        if !fitting.is_empty() {
            return Ok(fitting);
        }
        let Situation { kind, difficulty, .. } = situation;
        let note = format!("no layout and wave for a {kind} room of difficulty {difficulty} fit");
        let nearest = candidates.into_iter().min_by_key(|&it| wrong(it).count());
        let name =
            |paint: Option<Paint>| paint.map_or("nothing".to_owned(), |it| self.name(it.tile));
        let cells = nearest.into_iter().flat_map(|picks| {
            wrong(picks).map(move |(pos, found)| WrongCell {
                pos: room.floor.at(pos),
                frame: room.frame,
                expected: name(picks.paint(pos)),
                found: name(found.0),
                span: picks.layout.drawing.span.clone(),
            })
        });
        Err(match Fault::of_cells(cells.collect()) {
            Err(fault) => Fault { diagnostic: fault.diagnostic.note(note), ..fault },
            Ok(()) => Diagnostic::error(note).into(),
        })
    }

    /// Plays on until the player has left the waiting room.
    fn finish(&self, sim: &mut Simulation, warnings: &mut Diagnostics) -> Result<Settled, Fault> {
        let area = self.generator.machine.play_area;
        let mut settled: Settled = Grid::filled(area.size, None);
        while sim.player() == self.start.player() {
            self.check_progress(sim)?;
            let refusal = sim.step(Keys::NONE).err();
            for (cell, pos) in settled.cells_mut().iter_mut().zip(area.positions()) {
                let element = sim.element(pos).filter(|it| !self.is_scaffolding[it.index()]);
                *cell = cell.or(element.map(|it| (it, sim.frame())));
            }
            match refusal {
                Some(refusal) if sim.player() == self.start.player() => {
                    return Err(Diagnostic::from(refusal).into());
                }
                refusal => warnings.extend(refusal.map(cannot_follow)),
            }
        }
        if sim.outcome() != Outcome::Playing {
            let over = "the level is over in the frame in which the player arrives";
            warnings
                .push(Diagnostic::warning(over).hint("keep enemies away from the player's cell"));
        }
        if sim.frame() > self.ready_frame() {
            let (frame, latest) = (sim.frame(), self.ready_frame());
            let message = format!("the player arrives in frame {frame}, and not by frame {latest}");
            warnings
                .push(Diagnostic::warning(message).note("that takes many failed walks in a row"));
        }
        Ok(settled)
    }

    fn check_cells(
        &self,
        sim: &Simulation,
        settled: &Settled,
        drawn: &DrawnDungeon<'_>,
        picks: &[Picks<'_>],
    ) -> Result<(), Fault> {
        let area = self.generator.machine.play_area;
        let wrong = |(pos, &tile): (Pos, &Tile)| {
            let (found, frame) = settled[pos]
                .unwrap_or_else(|| (sim.element(area.at(pos)).unwrap_or_default(), sim.frame()));
            let pos = area.at(pos);
            (!self.holds(sim, pos, tile, found)).then(|| {
                let mut rooms = drawn.rooms.iter().zip(picks);
                let layout = rooms.find(|(room, _)| room.rect.contains(pos)).map(|it| it.1.layout);
                let (expected, found) = (self.name(tile), describe(&self.level, found));
                WrongCell {
                    pos,
                    frame,
                    expected,
                    found,
                    span: layout.and_then(|it| it.drawing.span.clone()),
                }
            })
        };
        Fault::of_cells(drawn.map.iter().filter_map(wrong).collect())
    }

    /// Whether `found` at `pos` is `tile`. A room's doorways and enemies have its number as their
    /// value, by which the one wakes the other.
    fn holds(&self, sim: &Simulation, pos: Pos, tile: Tile, found: Element) -> bool {
        let is_tagged = |room: usize| sim.value(pos) as usize == room + 1;
        match tile {
            Tile::Floor(_) => found == Element::EMPTY_SPACE,
            Tile::Threshold(room) => found == self.generator.threshold && is_tagged(room),
            Tile::Sleeper(room, enemy) => {
                let pages = self.level.custom(found).map_or(&[][..], |it| &it.pages);
                pages.iter().any(|page| page.can_change && page.target == enemy) && is_tagged(room)
            }
            Tile::Object(element) => {
                let is_placed =
                    !element.has(Property::Player) || sim.player().is_none_or(|it| it == pos);
                is_placed && self.start_forms.allows(&Fill::One(element), found)
            }
            Tile::Wall(_) | Tile::Frame(_) => self.generator.walls.element(tile) == Some(found),
        }
    }

    fn name(&self, tile: Tile) -> String {
        match tile {
            Tile::Threshold(_) => "its room's threshold".to_owned(),
            Tile::Sleeper(_, enemy) => format!("a sleeping {}", describe(&self.level, enemy)),
            _ => describe(&self.level, self.generator.walls.element(tile).unwrap_or_default()),
        }
    }
}

pub(super) fn describe_draw<'a>(
    drawn: DrawnDungeon<'a>,
    picks: &[Picks<'a>],
    stock: &'a Stock,
) -> Drawn<'a> {
    // A wave's images are not told apart.
    let waves = picks.iter().filter_map(|it| Some((it.wave?.drawing.name.clone(), false)));
    let rooms = &drawn.rooms;
    Drawn {
        drawings: rooms.iter().map(|it| (it.chunk.clone(), it.mirrored)).chain(waves).collect(),
        fingerprint: fingerprint(VecSet::from_iter(rooms.iter().map(|room| room.grid))),
        rooms: rooms.iter().map(|it| it.rect).collect(),
        way: 0,
        map: Some(Box::new(move || drawn.graph(stock))),
    }
}

/// One of the `readings` of each room, such that the dungeon keeps the rules of its drawings.
pub(super) fn lawful_picks<'a>(
    readings: &[Vec<Picks<'a>>],
    stock: &Stock,
) -> Result<Vec<Picks<'a>>, Diagnostic> {
    lawful(readings, &stock.duties, Dealt::default(), &mut BTreeSet::new())
}

fn broken_rule(how: String) -> Diagnostic {
    Diagnostic::error(format!("the game's walk breaks a rule: {how}"))
}

/// One of the `readings` of each further room, such that all limits and needs are kept and no
/// required drawing is missing. A room has several if layouts look the same. `tried` has the
/// beginnings that have been followed up.
fn lawful<'a>(
    readings: &[Vec<Picks<'a>>],
    duties: &Duties,
    dealt: Dealt<'a>,
    tried: &mut BTreeSet<(usize, Dealt<'a>)>,
) -> Result<Vec<Picks<'a>>, Diagnostic> {
    let Some((room, later)) = readings.split_first() else {
        let fault = "is not in the dungeon, and has to appear";
        return duties.missing(&dealt).map_or(Ok(Vec::new()), |it| Err(it.error("appears", fault)));
    };
    let mut first_fault = None;
    for &picks in room {
        let (drawing, mut next) = (&picks.layout.drawing, dealt.clone());
        if drawing.appears != Appears::Often || !drawing.gives.is_empty() {
            next.add(drawing);
        }
        let rest =
            dealt.check(drawing).and_then(|()| match tried.insert((later.len(), next.clone())) {
                true => lawful(later, duties, next, tried),
                false => Err(drawing.error("appears", "breaks a rule of the rooms")),
            });
        match rest {
            Ok(rest) => return Ok([vec![picks], rest].concat()),
            Err(fault) => _ = first_fault.get_or_insert(fault),
        }
    }
    first_fault.map_or(Ok(Vec::new()), Err)
}
