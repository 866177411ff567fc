//! Checking that a level's machine builds the tower that its chunks draw.
//!
//! The simulator runs the written bytes, and what to expect comes from the chunks. The copy is
//! checked twice: dormant, in the frame before it wakes, which works for any element; and awake.

use super::lamps::LampPicker;
use super::selection::{self, Told};
use super::start_forms::StartForms;
use super::tracker::{AreaTracker, Fault, WrongCell, describe, rows_of, with_waiting};
use super::woken::{Check, Woken};
use crate::backend::Machine;
use crate::contracts::Play;
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::tower::{Selection, Shelf, Slot, Tower};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::level::Level;
use crate::model::sorted::{VecMap, VecSet};
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Refusal, Simulation};
use crate::source::chunk::Fill;

/// A machine has stalled if for this many frames no more cells are written and no lamp is walked
/// to. A working one never pauses for a tenth of that.
const STALL_FRAMES: u32 = 2000;

/// No lamp is more steps away than this.
const LONGEST_WALK: u32 = 512;

/// All that the checks of one level share, whatever the seed.
pub(crate) struct CopyCheck<'a> {
    level: Level,
    tower: &'a Tower,
    machine: &'a Machine,
    start: Simulation,
    shelves: Vec<Shelf>,
    /// Each shelf as its stand-ins.
    dormant: Vec<Grid<Element>>,
    is_stand_in: Vec<bool>,
    start_forms: StartForms,
}

impl<'a> CopyCheck<'a> {
    /// `level` is what the game will read from the file.
    pub fn new(level: Level, tower: &'a Tower, machine: &'a Machine) -> Result<Self, Diagnostic> {
        let stand_ins: VecMap<&Fill, Element> =
            machine.stand_ins.iter().map(|(&element, fill)| (fill, element)).collect();
        let shelves = tower.shelves();
        Ok(Self {
            start: Simulation::new(&level, 1)?,
            dormant: shelves.iter().map(|it| it.cells.map(|cell| stand_ins[&cell.fill])).collect(),
            shelves,
            is_stand_in: Element::all()
                .map(|element| machine.stand_ins.contains_key(&element))
                .collect(),
            start_forms: StartForms::new(&level, machine.stand_ins.values()),
            level,
            tower,
            machine,
        })
    }
}

impl<'a> Check<'a> for CopyCheck<'a> {
    /// The seed also picks the lamps to light.
    fn run(&self, seed: u32) -> Result<Woken<'a>, Fault> {
        let mut sim = self.start.restarted(seed).map_err(Diagnostic::from)?;
        let mut picker = LampPicker::new(self.tower, self.machine, seed);
        let mut opening = Tape::new(seed, self.level.game_version);
        let mut tracker = AreaTracker::new(&sim, self.machine.play_area);
        let (mut changes, mut steps, mut written) = (Vec::new(), Vec::new(), 0);
        let (mut stood, mut walked, mut best, mut progressed) = (Pos::default(), 0, (0, 0), 0);
        let refusal = loop {
            let keys = picker.as_mut().map_or(Keys::default(), |player| player.keys(&sim));
            opening.push(keys, 1);
            if let Some(pos) = sim.player().filter(|&pos| pos != stood)
                && keys != Keys::NONE
                && walked < LONGEST_WALK
            {
                (stood, walked, progressed) = (pos, walked + 1, sim.frame());
            }
            let refusal = sim.step(keys).err();
            let told = self
                .machine
                .step
                .map(|cells| cells.map(|it| (sim.value(it) as usize).checked_sub(1)));
            if let Some([turn, Some(shelf)]) = told {
                steps.push(Told { turn, shelf });
            }
            changes.clear();
            changes.extend(tracker.changes(&sim));
            let count = |element: Element| usize::from(self.is_stand_in[element.index()]);
            let gone: usize =
                changes.iter().map(|&(index, _)| count(tracker.cells.cells()[index])).sum();
            let left =
                written + changes.iter().map(|&(_, element)| count(element)).sum::<usize>() - gone;
            if (written > 0 && left == 0) || refusal.is_some() {
                break refusal;
            }
            tracker.update(&changes, sim.frame());
            written = left;
            let lit = picker.as_ref().map_or(0, LampPicker::lit);
            if written > best.0 || lit > best.1 {
                (best, walked, progressed) = ((written.max(best.0), lit), 0, sim.frame());
            }
            if sim.frame() - progressed > STALL_FRAMES {
                return Err(self.stalled(&sim, &tracker, picker.as_ref(), written));
            }
        };
        if let (Some(refusal), true) = (&refusal, written < tracker.rect.size.area()) {
            return Err(Diagnostic::from(refusal.clone()).into());
        }

        let candidates = self.candidates(&tracker, picker.as_ref());
        let placed: Vec<usize> = candidates.iter().map(|twins| twins[0]).collect();
        Fault::of_cells(self.wrong_dormant(&tracker, &placed, sim.frame(), |_| true))?;
        let drawn = selection::check(self.tower, &self.shelves, &candidates, &steps)?;
        let mut warnings = Diagnostics::new();
        match (refusal, sim.outcome()) {
            (Some(refusal), _) => warnings.push(cannot_follow(refusal)),
            (None, Outcome::Playing) => {
                self.check_awake(&sim, &placed)?;
                selection::check_gem_goal(self.tower, &drawn, sim.gems_needed())?;
            }
            (None, _) => warnings.push(
                Diagnostic::warning("the level is over in the frame in which the player arrives")
                    .hint("keep enemies away from the player's cell"),
            ),
        }
        self.check_library(&sim)?;
        if let Some(expected) = self.machine.ready_frame.filter(|&frame| frame != sim.frame()) {
            let message =
                format!("the tower wakes in frame {}, and not in frame {expected}", sim.frame());
            return Err(Diagnostic::error(message).into());
        }
        Ok(Woken {
            play: Play { game: sim, tape: opening },
            drawn: drawn.describe(self.tower, self.machine.play_area.origin),
            warnings,
            stairs: None,
        })
    }
}

impl<'a> CopyCheck<'a> {
    /// The shelves that each slot should hold. Where the game chooses, those that it is most like.
    fn candidates(
        &self,
        tracker: &AreaTracker,
        picker: Option<&LampPicker<'_>>,
    ) -> Vec<Vec<usize>> {
        let picks = match (&self.tower.selection, picker) {
            (_, Some(picker)) => picker.picks(),
            (Selection::Fixed(picks), _) => picks,
            _ => {
                return self
                    .tower
                    .shape
                    .slots()
                    .map(|slot| self.most_like(tracker, slot))
                    .collect();
            }
        };
        self.tower.shelves_for(picks).into_iter().map(|shelf| vec![shelf]).collect()
    }

    fn most_like(&self, tracker: &AreaTracker, slot: Slot) -> Vec<usize> {
        let found: Vec<Element> =
            self.tower.shape.rect(slot).positions().map(|pos| tracker.cells[pos]).collect();
        let all = 0..self.dormant.len();
        let same: Vec<usize> =
            all.clone().filter(|&index| self.dormant[index].cells() == found).collect();
        if !same.is_empty() {
            return same;
        }
        let differences = |&index: &usize| {
            self.dormant[index].cells().iter().zip(&found).filter(|(a, b)| a != b).count()
        };
        all.min_by_key(differences).into_iter().collect()
    }

    /// Each cell of the tower that has `placed`: its place in the play area, its shelf, and its place in that.
    fn cells(&self, placed: &'a [usize]) -> impl Iterator<Item = (Pos, usize, Pos)> {
        let shape = self.tower.shape;
        shape.slots().zip(placed).flat_map(move |(slot, &shelf)| {
            let rect = shape.rect(slot);
            Rect::new(Pos::default(), rect.size)
                .positions()
                .map(move |pos| (rect.at(pos), shelf, pos))
        })
    }

    fn wrong_cell(
        &self,
        pos: Pos,
        frame: u32,
        (shelf, within): (usize, Pos),
        found: Element,
    ) -> WrongCell {
        let cell = &self.shelves[shelf].cells[within];
        let found = self
            .machine
            .stand_ins
            .get(&found)
            .map_or_else(|| describe(&self.level, found), Fill::to_string);
        WrongCell { pos, frame, expected: cell.fill.to_string(), found, span: cell.span.clone() }
    }

    /// A cell that no stand-in has reached counts as wrong in frame `now`.
    fn wrong_dormant(
        &self,
        tracker: &AreaTracker,
        placed: &[usize],
        now: u32,
        counts: impl Fn(Element) -> bool,
    ) -> Vec<WrongCell> {
        let wrong = |(pos, shelf, within): (Pos, usize, Pos)| {
            let found = tracker.cells[pos];
            (found != self.dormant[shelf][within] && counts(found)).then(|| {
                let frame = if self.is_stand_in[found.index()] { tracker.since(pos) } else { now };
                self.wrong_cell(tracker.rect.at(pos), frame, (shelf, within), found)
            })
        };
        self.cells(placed).filter_map(wrong).collect()
    }

    fn check_awake(&self, sim: &Simulation, placed: &[usize]) -> Result<(), Fault> {
        let area = self.machine.play_area;
        let mut players = VecSet::new();
        let wrong = |(pos, shelf, within): (Pos, usize, Pos)| {
            let (pos, dormant) = (area.at(pos), self.dormant[shelf][within]);
            let fill = &self.shelves[shelf].cells[within].fill;
            players.extend(fill.is_player().then_some(pos));
            let found = sim.element(pos).unwrap_or_default();
            (found == dormant || !self.start_forms.allows(fill, found))
                .then(|| self.wrong_cell(pos, sim.frame(), (shelf, within), found))
        };
        Fault::of_cells(self.cells(placed).filter_map(wrong).collect())?;
        if let Some(gap) = area
            .grown(1)
            .positions()
            .find(|&pos| !area.contains(pos) && sim.element(pos) != Some(Element::STEELWALL))
        {
            return Err(Diagnostic::error(format!(
                "the steel frame is open at {gap} when the tower wakes"
            ))
            .into());
        }
        match players.last() {
            Some(start) if !sim.player().is_some_and(|player| players.contains(&player)) => {
                Err(Diagnostic::error(format!("the player is not at {start} when the tower wakes"))
                    .into())
            }
            _ => Ok(()),
        }
    }

    fn check_library(&self, sim: &Simulation) -> Result<(), Fault> {
        let mut wrong = Vec::new();
        for (index, (&shelf, dormant)) in self.machine.shelves.iter().zip(&self.dormant).enumerate()
        {
            if !rows_of(sim, shelf).eq(dormant.rows()) {
                let found = dormant.iter().filter_map(|(pos, cell)| {
                    Some((pos, sim.element(shelf.at(pos)).filter(|found| found != cell)?))
                });
                wrong.extend(found.map(|(pos, found)| {
                    self.wrong_cell(shelf.at(pos), sim.frame(), (index, pos), found)
                }));
            }
        }
        Fault::of_cells(wrong).map_err(|fault| Fault {
            diagnostic: fault.diagnostic.note("that cell is in the library"),
            ..fault
        })
    }

    /// A machine that has written a wrong cell is reported for that, since it came first.
    fn stalled(
        &self,
        sim: &Simulation,
        tracker: &AreaTracker,
        picker: Option<&LampPicker<'_>>,
        written: usize,
    ) -> Fault {
        let placed: Vec<usize> =
            self.candidates(tracker, picker).iter().map(|twins| twins[0]).collect();
        let wrong = self
            .wrong_dormant(tracker, &placed, sim.frame(), |found| self.is_stand_in[found.index()]);
        Fault::of_cells(wrong).err().unwrap_or_else(|| {
            let (frame, cells) = (tracker.changed, tracker.rect.size.area());
            let message = format!(
                "the machine stalls after frame {frame}, with {written} of {cells} cells written"
            );
            with_waiting(Diagnostic::error(message), &self.level, sim).into()
        })
    }
}

/// The warning for a level whose play the simulator refuses.
pub(super) fn cannot_follow(refusal: Refusal) -> Diagnostic {
    Diagnostic::warning(format!(
        "the level's play cannot be checked: {}",
        Diagnostic::from(refusal).message
    ))
    .hint("the level is built all the same; play it in the game to check it")
}
