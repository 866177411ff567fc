//! Checking a machine that somebody built by hand.

use std::str::FromStr;

use serde::Serialize;

use crate::check::tracker::{AreaTracker, Fault, WrongCell, describe, with_waiting};
use crate::diag::{Diagnostic, Error, ErrorKind};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::sim::{Playback, Simulation};

/// A rectangle that a level's machine should copy. As text it is `X,Y,WxH=X,Y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExpectedCopy {
    /// What is to be copied, as it is when the level starts.
    pub source: Rect,
    /// Where its top left cell goes.
    pub destination: Pos,
}

impl FromStr for ExpectedCopy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let pair = |text: &str, between: &[char]| -> Option<(i32, i32)> {
            let (first, second) = text.split_once(between)?;
            Some((
                first.trim().parse::<u16>().ok()?.into(),
                second.trim().parse::<u16>().ok()?.into(),
            ))
        };
        let parse = || {
            let (source, destination) = text.split_once('=')?;
            let (origin, size) = source.rsplit_once(',')?;
            let ((x, y), (to_x, to_y)) = (pair(origin, &[','])?, pair(destination, &[','])?);
            let (width, height) = pair(size, &['x', 'X', '×']).filter(|&(w, h)| w > 0 && h > 0)?;
            Some(Self {
                source: Rect::new(Pos::new(x, y), Size::new(width, height)),
                destination: Pos::new(to_x, to_y),
            })
        };
        parse().ok_or("expected X,Y,WxH=X,Y, such as 3,2,10x8=40,2")
    }
}

/// A copy that came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Arrival {
    /// What was copied.
    pub source: Rect,
    /// Where it arrived.
    pub destination: Rect,
    /// The first frame in which all of it was there.
    pub frame: u32,
}

struct Pending {
    source: Rect,
    expected: Grid<Element>,
    tracker: AreaTracker,
    /// The destination when it was nearest to right, and its wrong cells then.
    best: (AreaTracker, usize),
    arrived: Option<u32>,
}

/// Plays `tape` on `level` until each of `copies` has arrived. The space letter stands for empty space.
///
/// # Errors
/// If a copy has not arrived by the tape's end, or a rectangle is not inside the level.
pub fn verify_copies(
    level: &Level,
    tape: &Tape,
    copies: &[ExpectedCopy],
) -> Result<Vec<Arrival>, Error> {
    let (pending, sim) = &follow_all(level, tape, copies)?;
    let faults: Vec<_> = pending.iter().filter_map(|copy| copy.fault(level, sim)).collect();
    if !faults.is_empty() {
        return Err(Error::new(ErrorKind::CheckFailed, faults));
    }
    let arrival = |copy: &Pending| {
        Some(Arrival { source: copy.source, destination: copy.tracker.rect, frame: copy.arrived? })
    };
    Ok(pending.iter().filter_map(arrival).collect())
}

/// The cells of each copy that were wrong when it was nearest to right. Each has the frame in
/// which it was written, or else the one in which the copy stalled.
pub(crate) fn wrong_cells(
    level: &Level,
    tape: &Tape,
    copies: &[ExpectedCopy],
) -> Result<Vec<WrongCell>, Error> {
    let mut wrong = Vec::new();
    for Pending { expected, best: (tracker, _), .. } in follow_all(level, tape, copies)?.0 {
        let cells = tracker.cells.iter().filter(|&(pos, &found)| found != expected[pos]);
        wrong.extend(cells.map(|(pos, &found)| WrongCell {
            pos: tracker.rect.at(pos),
            frame: Some(tracker.since(pos)).filter(|&since| since > 0).unwrap_or(tracker.changed),
            expected: describe(level, expected[pos]),
            found: describe(level, found),
            span: None,
        }));
    }
    Ok(wrong)
}

fn follow_all(
    level: &Level,
    tape: &Tape,
    copies: &[ExpectedCopy],
) -> Result<(Vec<Pending>, Simulation), Error> {
    let mut playback = Playback::new(level, tape)?;
    let pending = copies.iter().map(|copy| Pending::new(playback.simulation(), copy));
    let mut pending: Vec<Pending> = pending.collect::<Result<_, _>>()?;
    while pending.iter().any(|copy| copy.arrived.is_none()) && playback.step()? {
        pending.iter_mut().for_each(|copy| copy.follow(playback.simulation()));
    }
    Ok((pending, playback.simulation().clone()))
}

impl Pending {
    fn new(sim: &Simulation, copy: &ExpectedCopy) -> Result<Self, Diagnostic> {
        let destination = Rect::new(copy.destination, copy.source.size);
        let level = Rect::new(Pos::default(), sim.size());
        for rect in [copy.source, destination] {
            if !level.contains(rect.origin)
                || !level.contains(Pos::new(rect.right() - 1, rect.bottom() - 1))
            {
                let message = format!(
                    "{} cells from {} reach outside the level, which is {}",
                    rect.size, rect.origin, level.size
                );
                return Err(Diagnostic::error(message).hint("cells count from 0,0 at the top left"));
            }
        }
        let written = |&element: &Element| {
            if element == Element::CHAR_SPACE { Element::EMPTY_SPACE } else { element }
        };
        let expected = AreaTracker::new(sim, copy.source).cells.map(written);
        let tracker = AreaTracker::new(sim, destination);
        let mut pending = Self {
            source: copy.source,
            expected,
            best: (tracker.clone(), usize::MAX),
            tracker,
            arrived: None,
        };
        pending.follow(sim);
        Ok(pending)
    }

    fn follow(&mut self, sim: &Simulation) {
        let changes = self.tracker.changes(sim);
        if self.arrived.is_some() || (changes.is_empty() && sim.frame() > 0) {
            return;
        }
        self.tracker.update(&changes, sim.frame());
        let wrong = self
            .tracker
            .cells
            .cells()
            .iter()
            .zip(self.expected.cells())
            .filter(|(a, b)| a != b)
            .count();
        if wrong <= self.best.1 {
            self.best = (self.tracker.clone(), wrong);
        }
        self.arrived = (wrong == 0).then_some(sim.frame());
    }

    fn fault(&self, level: &Level, sim: &Simulation) -> Option<Diagnostic> {
        let (tracker, missing) = (&self.best.0, self.best.1);
        let wrong = |(pos, &found): (Pos, &Element)| {
            (found != self.expected[pos] && tracker.since(pos) > 0).then(|| WrongCell {
                pos: tracker.rect.at(pos),
                frame: tracker.since(pos),
                expected: format!(
                    "{} from {}",
                    describe(level, self.expected[pos]),
                    self.source.at(pos)
                ),
                found: describe(level, found),
                span: None,
            })
        };
        let (first, &expected) =
            self.expected.iter().find(|&(pos, &cell)| tracker.cells[pos] != cell)?;
        let error =
            Fault::of_cells(tracker.cells.iter().filter_map(wrong).collect()).err().map_or_else(
                || {
                    let (pos, found) =
                        (tracker.rect.at(first), describe(level, tracker.cells[first]));
                    Diagnostic::error(format!(
                        "the copy to {} stalls after frame {}, with {missing} cells to go",
                        tracker.rect.origin, tracker.changed
                    ))
                    .note(format!(
                        "in frame {} at {pos}: expected {}, found {found}",
                        sim.frame(),
                        describe(level, expected)
                    ))
                    .hint(
                        "if the machine needs keys or more frames, give them with --tape or --keys",
                    )
                },
                |fault| fault.diagnostic,
            );
        let unwritten = self
            .expected
            .iter()
            .any(|(pos, &cell)| tracker.cells[pos] != cell && tracker.since(pos) == 0);
        Some(if unwritten { with_waiting(error, level, sim) } else { error })
    }
}
