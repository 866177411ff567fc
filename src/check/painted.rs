//! Checking a level that a painter builds: a random map, or the floors of a run.
//!
//! The simulator runs the written bytes. The painter's registers tell what it copies, each layout's
//! rules whether it may, and the sources what each cell has to be: dormant, and then awake.

use super::copy::cannot_follow;
use super::floors::{self, Wanted};
use super::program::{Chooser, Program};
use super::selection::Told;
use super::start_forms::StartForms;
use super::tracker::{AreaTracker, Fault, WrongCell, describe, with_waiting};
use super::woken::{Check, Drawn, Stairs, Woken};
use crate::backend::Machine;
use crate::backend::painted::{Content, Course, Painting};
use crate::contracts::Play;
use crate::diag::{Diagnostic, Diagnostics};
use crate::map::Map;
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect};
use crate::model::level::Level;
use crate::model::sorted::VecMap;
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::source::chunk::{Chunk, Fill};

/// The machine has stalled if it is this many frames late.
const STALL_FRAMES: u32 = 1000;

#[derive(Debug)]
pub(crate) struct PaintedLevel {
    pub course: Course,
    pub painting: Painting,
    /// The rooms of each stage that is the same in every play.
    pub fixed: Vec<Option<Map>>,
    /// The rooms of all floors.
    pub rooms: Vec<Chunk>,
}

impl Program for PaintedLevel {
    fn machine(&self) -> &Machine {
        &self.painting.machine
    }

    fn chooser(&self) -> Chooser {
        let is_fixed =
            self.course.stages.iter().all(|it| matches!(it.content, Content::Picture(_)));
        if is_fixed { Chooser::Compiler } else { Chooser::Game }
    }

    fn check(&self, level: Level) -> Result<Box<dyn Check<'_> + '_>, Diagnostic> {
        let fills = &self.painting.machine.stand_ins;
        Ok(Box::new(PaintCheck {
            start: Simulation::new(&level, 1)?,
            start_forms: StartForms::new(&level, fills.values()),
            stand_ins: fills.iter().map(|(&element, fill)| (fill, element)).collect(),
            level,
            it: self,
        }))
    }

    fn made(&self) -> Vec<Element> {
        self.machine().stand_ins.values().flat_map(|it| it.choices()).collect()
    }

    fn rooms(&self) -> Vec<Chunk> {
        self.rooms.clone()
    }
}

struct PaintCheck<'a> {
    it: &'a PaintedLevel,
    level: Level,
    start: Simulation,
    stand_ins: VecMap<&'a Fill, Element>,
    start_forms: StartForms,
}

impl<'a> Check<'a> for PaintCheck<'a> {
    fn run(&self, seed: u32) -> Result<Woken<'a>, Fault> {
        let game = self.start.restarted(seed).map_err(Diagnostic::from)?;
        let play = Play { game, tape: Tape::new(seed, self.level.game_version) };
        self.floor(play, self.it.course.first, &[])
    }

    fn next_floor(&self, play: Play, stairs: &Stairs) -> Result<Woken<'a>, Fault> {
        self.floor(play, stairs.floor + 1, &stairs.rooms).map_err(|fault| {
            let diagnostic = fault.diagnostic.note(format!("this is floor {}", stairs.floor + 2));
            Fault { diagnostic, ..fault }
        })
    }

    fn rare_drawings(&self) -> Vec<(String, bool)> {
        let stage = &self.it.course.stages[self.it.course.floors[self.it.course.first]];
        let Content::Map(map) = &stage.content else { return Vec::new() };
        map.stock.rooms().into_iter().map(|it| (it.name, false)).collect()
    }
}

impl<'a> PaintCheck<'a> {
    /// Plays on from the waiting room until the floor with this index wakes. `earlier` are the rooms of
    /// the floors before it.
    fn floor(&self, mut play: Play, floor: usize, earlier: &[String]) -> Result<Woken<'a>, Fault> {
        let PaintedLevel { course, painting, .. } = self.it;
        let (stage, machine, sim) = (course.floors[floor], &painting.machine, &mut play.game);
        let (area, seat, begun) = (machine.play_area, self.start.player(), sim.frame());
        let latest = if floor == course.first {
            machine.ready_frame.unwrap_or(0)
        } else {
            painting.waits[stage]
        };
        let (mut tracker, mut changes) = (AreaTracker::new(sim, area), Vec::new());
        let (mut copies, mut steps, mut warnings) = (Vec::new(), Vec::new(), Diagnostics::new());
        loop {
            let refusal = sim.step(Keys::NONE).err();
            play.tape.push(Keys::NONE, 1);
            if sim.player() != seat {
                break warnings.extend(refusal.map(cannot_follow));
            }
            refusal.map_or(Ok(()), |it| Err(Diagnostic::from(it)))?;
            if let Some(copied) = painting.tell.copied(sim) {
                let turn =
                    machine.step.and_then(|cells| (sim.value(cells[0]) as usize).checked_sub(1));
                copies.push(copied);
                steps.push(Told { turn, shelf: copied.shelf });
            }
            changes.clear();
            changes.extend(tracker.changes(sim));
            tracker.update(&changes, sim.frame());
            if sim.frame() > begun + latest + STALL_FRAMES {
                let message = format!("the machine has made no floor by frame {}", sim.frame());
                return Err(with_waiting(Diagnostic::error(message), &self.level, sim).into());
            }
        }

        let wanted = floors::wanted(
            (course, painting),
            self.it.fixed[stage].as_ref(),
            stage,
            &copies,
            steps,
        )?;
        let is_last = floor + 1 == course.floors.len();
        self.check_cells(sim, &tracker, &wanted, is_last)?;
        if sim.outcome() != Outcome::Playing {
            let over = "the level is over in the frame in which the player arrives";
            warnings
                .push(Diagnostic::warning(over).hint("keep enemies away from the player's cell"));
        } else if sim.gems_needed() != u32::from(wanted.gems) {
            let message = format!(
                "the exit asks for {} gems, and not for {}",
                sim.gems_needed(),
                wanted.gems
            );
            return Err(Diagnostic::error(message).into());
        }
        if sim.frame() - begun > latest {
            let message = format!(
                "the floor takes {} frames, and should take {latest} at most",
                sim.frame() - begun
            );
            match course.stages[stage].content {
                Content::Dungeon(_) => warnings.push(
                    Diagnostic::warning(message).note("that takes many failed walks in a row"),
                ),
                _ => return Err(Diagnostic::error(message).into()),
            }
        }
        let rooms = Vec::from_iter(
            earlier.iter().cloned().chain(wanted.drawn.drawings.iter().map(|it| it.0.clone())),
        );
        self.check_run_limits(&rooms)?;
        let stairs = painting.stairs.filter(|_| !is_last).map(|[closed, open]| Stairs {
            cells: area.positions().filter(|&pos| sim.element(pos) == Some(closed)).collect(),
            open,
            seat,
            floor,
            rooms,
        });
        let place = |rect: &Rect| Rect { origin: area.at(rect.origin), ..*rect };
        let drawn = Drawn { rooms: wanted.drawn.rooms.iter().map(place).collect(), ..wanted.drawn };
        Ok(Woken { play, drawn, warnings, stairs })
    }

    fn check_run_limits(&self, names: &[String]) -> Result<(), Diagnostic> {
        let count = |room: &Chunk| names.iter().filter(|it| **it == room.name).count() as u32;
        let broken = self
            .it
            .rooms
            .iter()
            .find(|it| it.rules.run_limit.is_some_and(|limit| count(it) > limit));
        broken.map_or(Ok(()), |room| {
            let message = format!("the run has `{}` {} times", room.name, count(room));
            Err(Diagnostic::error(message).maybe_at(room.span.as_ref()))
        })
    }

    /// `tracker` has the play area as it was in the frame before it woke.
    fn check_cells(
        &self,
        sim: &Simulation,
        tracker: &AreaTracker,
        wanted: &Wanted<'_>,
        is_last: bool,
    ) -> Result<(), Fault> {
        let (painting, area) = (&self.it.painting, tracker.rect);
        let in_level = |it: Element| painting.steels.get(&it).copied().unwrap_or(it);
        let stairs = painting.stairs.filter(|_| !is_last).map(|it| it[0]);
        let wrong = |pos: Pos| {
            let cell = wanted.cells[pos].as_ref();
            let fill = cell.map_or(Fill::One(wanted.outside), |it| it.fill.clone()).map(in_level);
            let (dormant, awake) = (tracker.cells[pos], sim.element(area.at(pos))?);
            let expected =
                cell.map_or(Some(painting.blank), |_| self.stand_ins.get(&fill).copied());
            let is_awake = match stairs {
                Some(stairs) if awake == stairs => {
                    fill.choices().any(|it| it == Element::EXIT_CLOSED)
                }
                Some(_) if awake == Element::EXIT_CLOSED => false,
                _ => self.start_forms.allows(&fill, awake) && awake != dormant,
            };
            let is_tagged =
                wanted.tags.get(&pos).is_none_or(|&tag| sim.value(area.at(pos)) as usize == tag);
            let is_placed = !fill.is_player() || sim.player().is_none_or(|it| it == area.at(pos));
            let is_spared =
                dormant == painting.blank && fill == Fill::One(in_level(wanted.outside));
            let (frame, found) = match () {
                () if expected != Some(dormant) && !is_spared => (tracker.since(pos), dormant),
                () if !(is_awake && is_tagged && is_placed) => (sim.frame(), awake),
                () => return None,
            };
            let (expected, span) = (fill.to_string(), cell.and_then(|it| it.span.clone()));
            Some(WrongCell {
                pos: area.at(pos),
                frame,
                expected,
                found: describe(&self.level, found),
                span,
            })
        };
        Fault::of_cells(wanted.cells.rect().positions().filter_map(wrong).collect())
    }
}
