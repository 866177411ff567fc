//! The changes of every frame and their causes, in the form that `page.js` reads.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::level::EventKind;
use crate::model::sorted::VecSet;
use crate::sim::{Cause, Change, Effect, Simulation};
use crate::source::text::Names;

/// A change takes about 10 bytes of the page and 20 of the browser's memory.
const MOST_CHANGES: usize = 4_000_000;
const MOST_FRAMES: u32 = 500_000;
/// How many causes of a change are kept, starting with the direct one.
const MOST_CAUSES: usize = 12;

/// Numbers as text: five bits a character from the lowest, and a sixth that says more follow.
#[derive(Default)]
pub(super) struct Digits(pub String);

impl Digits {
    const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-";

    pub fn push(&mut self, mut number: u32) {
        while number >= 32 {
            self.0.push(Self::ALPHABET[32 + number as usize % 32].into());
            number /= 32;
        }
        self.0.push(Self::ALPHABET[number as usize].into());
    }

    /// 0 stands for no cell.
    fn push_cell(&mut self, cell: Option<Pos>) {
        self.push(cell.map_or(0, |cell| (1 + cell.y * 128 + cell.x) as u32));
    }
}

/// A cause without its cell.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Reason {
    what: String,
    when: String,
    /// The custom element and the number of its page.
    page: Option<(u16, usize)>,
}

pub(super) struct Recording<'a> {
    area: Rect,
    names: &'a Names,
    /// Each cell's element and CE value.
    state: Grid<Option<(Element, i32)>>,
    /// For each frame the player's cell, the gems needed and the number of changes; then for each
    /// change the cells since the last one, the element, the value and the cause.
    pub frames: Digits,
    pub frame_count: u32,
    pub change_count: usize,
    /// For each cause, from 1: its reason, its cell, and its own cause.
    pub causes: Digits,
    cause_numbers: FxHashMap<(u32, Option<Pos>, u32), u32>,
    pub reasons: Vec<Reason>,
    reason_numbers: FxHashMap<Reason, u32>,
    /// Those that the page has to show or to name.
    pub elements: VecSet<Element>,
}

impl<'a> Recording<'a> {
    pub fn new(area: Rect, names: &'a Names) -> Self {
        Self {
            area,
            names,
            state: Grid::filled(area.size, None),
            frames: Digits::default(),
            frame_count: 0,
            change_count: 0,
            causes: Digits::default(),
            cause_numbers: FxHashMap::default(),
            reasons: Vec::new(),
            reason_numbers: FxHashMap::default(),
            elements: VecSet::from([Element::PLAYER_1]),
        }
    }

    pub fn is_full(&self) -> bool {
        self.change_count > MOST_CHANGES || self.frame_count > MOST_FRAMES
    }

    /// Adds the simulation's last frame, and says whether there is room for another.
    pub fn add(&mut self, simulation: &Simulation) -> bool {
        // A cell's last new element explains it better than what then happened to its value.
        let mut lasts: FxHashMap<(Pos, bool), &Change> = FxHashMap::default();
        for change in simulation.changes() {
            match change.effect {
                Effect::Element { .. } => lasts.insert((change.cell, true), change),
                Effect::Value { .. } => lasts.insert((change.cell, false), change),
                _ => None,
            };
        }
        let mut changed = Vec::new();
        for ((index, pos), known) in (0..).zip(self.area.positions()).zip(self.state.cells_mut()) {
            let element = simulation.element(pos).unwrap_or_default();
            let now = (element, if element.is_custom() { simulation.value(pos) } else { 0 });
            let before = known.replace(now);
            if before != Some(now) {
                let is_new = before.is_none_or(|before| before.0 != element);
                let change = lasts.get(&(pos, is_new)).or(lasts.get(&(pos, !is_new)));
                changed.push((index, now, change.copied()));
            }
        }

        self.frames.push_cell(simulation.player());
        self.frames.push(simulation.gems_needed());
        self.frames.push(changed.len() as u32);
        self.frame_count += 1;
        self.change_count += changed.len();
        let mut last_index = 0;
        for (index, (element, value), change) in changed {
            let cause = change.map_or(0, |change| self.cause(change));
            for number in [index - last_index, element.number().into(), value.unsigned_abs(), cause]
            {
                self.frames.push(number);
            }
            self.elements.insert(element);
            last_index = index;
        }
        !self.is_full()
    }

    /// The number of the chain that led to `change`. Chains share their outer links.
    fn cause(&mut self, change: &Change) -> u32 {
        let chain: Vec<Cause> = change.causes().take(MOST_CAUSES).collect();
        chain.into_iter().rev().fold(0, |outer, cause| {
            let (reason, cell) = self.reason(cause);
            let next = self.cause_numbers.len() as u32 + 1;
            *self.cause_numbers.entry((reason, cell, outer)).or_insert_with(|| {
                self.causes.push(reason);
                self.causes.push_cell(cell);
                self.causes.push(outer);
                next
            })
        })
    }

    fn reason(&mut self, cause: Cause) -> (u32, Option<Pos>) {
        let name = |element| self.names.get(element);
        let plain = |what: String| Reason { what, when: String::new(), page: None };
        let (reason, cell) = match cause {
            Cause::Turn { cell, element } => {
                (plain(format!("the turn of {}", name(element))), Some(cell))
            }
            Cause::Explosion { cell } => (plain("the explosion".to_owned()), Some(cell)),
            Cause::Page { cell, element, page, event, trigger } => {
                let when = match (event, trigger) {
                    (None, _) => "postponed during its move".to_owned(),
                    (Some(event), Some(trigger)) if event.kind() == EventKind::Indirect => {
                        format!("when {} {}", event.words(), name(trigger))
                    }
                    (Some(event), _) => format!("when {}", event.words()),
                };
                let what = format!("page {page} of {}", name(element));
                self.elements.insert(element);
                (Reason { what, when, page: Some((element.number(), page)) }, Some(cell))
            }
            _ => (plain(cause.describe(|it| self.names.get(it))), None),
        };
        let number = self.reason_numbers.entry(reason).or_insert_with_key(|reason| {
            self.reasons.push(reason.clone());
            self.reasons.len() as u32 - 1
        });
        (*number, cell)
    }
}
