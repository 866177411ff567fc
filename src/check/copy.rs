//! Checking that a level's machine builds the tower that its chunks draw.
//!
//! The simulator runs the written bytes, and what to expect comes from the chunks. The copy is
//! checked twice: dormant, in the frame before it wakes, which works for any element; and awake.

use rustc_hash::FxHashMap;

use super::lamps::LampPicker;
use super::selection::{self, Told};
use super::start_forms::StartForms;
use super::tracker::{AreaTracker, Fault, WrongCell, describe, differences, rows_of, with_waiting};
use super::woken::{Check, Woken};
use crate::backend::Machine;
use crate::contracts::Play;
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::tower::{Selection, Shelf, Slot, Tower};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::sorted::{VecMap, VecSet};
use crate::model::tape::{Keys, Tape};
use crate::sim::{FirstFrame, Outcome, Refusal, Simulation};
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
    /// Where no seed and no key has a part in it.
    first_frame: Option<FirstFrame>,
    shelves: Vec<Shelf>,
    /// Each shelf as its stand-ins.
    dormant: Vec<Grid<Element>>,
    /// The shelves that have the same stand-ins, by those.
    twins: FxHashMap<Vec<Element>, Vec<usize>>,
    /// Each shelf as it wakes, with an element that play never makes for chance and the player.
    awake: Vec<Grid<Element>>,
    is_stand_in: Vec<bool>,
    start_forms: StartForms,
}

impl<'a> CopyCheck<'a> {
    /// `level` is what the game will read from the file.
    pub fn new(level: Level, tower: &'a Tower, machine: &'a Machine) -> Result<Self, Diagnostic> {
        let stand_ins: VecMap<&Fill, Element> =
            machine.stand_ins.iter().map(|(&element, fill)| (fill, element)).collect();
        let shelves = tower.shelves();
        let dormant =
            Vec::from_iter(shelves.iter().map(|it| it.cells.map(|cell| stand_ins[&cell.fill])));
        let mut twins = FxHashMap::<_, Vec<_>>::default();
        for (index, shelf) in dormant.iter().enumerate() {
            twins.entry(shelf.cells().to_vec()).or_default().push(index);
        }
        let awake = |fill: &Fill| match fill {
            Fill::One(element) if !fill.is_player() => *element,
            _ => Element::DEFAULT,
        };
        let start = Simulation::new(&level, 1)?;
        let is_manual = matches!(tower.selection, Selection::Player);
        Ok(Self {
            first_frame: if is_manual { None } else { FirstFrame::of(&start) },
            start,
            dormant,
            twins,
            awake: shelves.iter().map(|it| it.cells.map(|cell| awake(&cell.fill))).collect(),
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
        // Only the report of a fault needs to know what came before the last dormant frame.
        let last_dormant = self.machine.ready_frame.map(|frame| frame.saturating_sub(1));
        last_dormant
            .and_then(|frame| self.follow(seed, frame).ok())
            .map_or_else(|| self.follow(seed, 0), Ok)
    }
}

impl<'a> CopyCheck<'a> {
    /// Plays until the tower wakes, and watches the play area from frame `first_watched` on.
    fn follow(&self, seed: u32, first_watched: u32) -> Result<Woken<'a>, Fault> {
        let mut sim = match &self.first_frame {
            Some(first) => first.with_seed(seed),
            None => self.start.restarted(seed).map_err(Diagnostic::from)?,
        };
        let mut picker = LampPicker::new(self.tower, self.machine, seed);
        let mut opening = Tape::new(seed, self.level.game_version);
        (0..sim.frame()).for_each(|_| opening.push(Keys::NONE, 1));
        let mut tracker = AreaTracker::new(&sim, self.machine.play_area);
        let mut written =
            tracker.cells.cells().iter().filter(|it| self.is_stand_in[it.index()]).count();
        let mut steps = Vec::new();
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
            if sim.frame() < first_watched && refusal.is_none() && sim.outcome() == Outcome::Playing
            {
                progressed = sim.frame();
                continue;
            }
            let changes = tracker.changes(&sim);
            let (mut left, cells) = (written, tracker.cells.cells());
            for &(index, element) in &changes {
                left += usize::from(self.is_stand_in[element.index()]);
                left -= usize::from(self.is_stand_in[cells[index].index()]);
            }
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
        let found = Vec::from_iter(tracker.rows(self.tower.shape.rect(slot))).concat();
        if let Some(twins) = self.twins.get(&found) {
            return twins.clone();
        }
        let differences = |&index: &usize| {
            self.dormant[index].cells().iter().zip(&found).filter(|(a, b)| a != b).count()
        };
        (0..self.dormant.len()).min_by_key(differences).into_iter().collect()
    }

    /// Each slot's place in the play area, with the shelf that `placed` has for it.
    fn slots(&self, placed: &'a [usize]) -> impl Iterator<Item = (Rect, usize)> {
        let shape = self.tower.shape;
        shape.slots().zip(placed).map(move |(slot, &shelf)| (shape.rect(slot), shelf))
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
        let mut wrong = Vec::new();
        for (rect, shelf) in self.slots(placed) {
            for (within, found) in differences(tracker.rows(rect), &self.dormant[shelf]) {
                let pos = rect.at(within);
                let frame = if self.is_stand_in[found.index()] { tracker.since(pos) } else { now };
                let cell = self.wrong_cell(tracker.rect.at(pos), frame, (shelf, within), found);
                wrong.extend(counts(found).then_some(cell));
            }
        }
        wrong
    }

    fn check_awake(&self, sim: &Simulation, placed: &[usize]) -> Result<(), Fault> {
        let area = self.machine.play_area;
        let (mut players, mut wrong) = (VecSet::new(), Vec::new());
        for (rect, shelf) in self.slots(placed) {
            let rect = Rect { origin: area.at(rect.origin), ..rect };
            // Most cells are just what is drawn.
            for (within, found) in differences(rows_of(sim, rect), &self.awake[shelf]) {
                let (pos, fill) = (rect.at(within), &self.shelves[shelf].cells[within].fill);
                players.extend(fill.is_player().then_some(pos));
                if found == self.dormant[shelf][within] || !self.start_forms.allows(fill, found) {
                    wrong.push(self.wrong_cell(pos, sim.frame(), (shelf, within), found));
                }
            }
        }
        Fault::of_cells(wrong)?;
        let (frame, corner) = (area.grown(1), Pos::new(area.right(), area.bottom()));
        let (row, column) = (Size::new(frame.size.width, 1), Size::new(1, frame.size.height));
        let sides = [
            Rect::new(frame.origin, row),
            Rect::new(frame.origin, column),
            Rect::new(Pos::new(corner.x, frame.origin.y), column),
            Rect::new(Pos::new(frame.origin.x, corner.y), row),
        ];
        let is_open = |&pos: &Pos| sim.element(pos) != Some(Element::STEELWALL);
        if let Some(gap) = sides.into_iter().flat_map(Rect::positions).find(is_open) {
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
            for (pos, found) in differences(rows_of(sim, shelf), dormant) {
                wrong.push(self.wrong_cell(shelf.at(pos), sim.frame(), (index, pos), found));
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
