//! Drawing a room's layout and its wave. The tables are made from the rules of [`Drawing`], and a
//! rule that no drawing has costs nothing.

use crate::backend::ir::{Array, Expr, Program, Register, TICKETS, Term, select};
use crate::diag::Diagnostic;
use crate::layout::dungeon::{Drawing, DrawingId, Duty, Layer, Situation, Stock, UNUSED_ODDS};
use crate::model::sorted::VecSet;
use crate::source::pattern::RoomKind;

/// The number of a boss's room with its door on the first side. Each other kind has its own number.
pub(super) const FIRST_BOSS_ROLE: usize = 5;

const ROLES: usize = FIRST_BOSS_ROLE + 4;

fn role_of(room: Situation) -> usize {
    match room.kind {
        RoomKind::Boss => FIRST_BOSS_ROLE + room.door as usize,
        kind => kind as usize,
    }
}

/// A bit for the role of each of `rooms`, and one for its difficulty.
fn bits(rooms: impl Iterator<Item = Situation>) -> (usize, usize) {
    rooms.fold((0, 0), |(roles, levels), it| {
        (roles | 1 << role_of(it), levels | 1 << (it.difficulty - 1))
    })
}

/// The room that is being drawn for.
pub(super) struct Wanted {
    role: Expr,
    role_bit: Register,
    level_bit: Register,
}

impl Wanted {
    /// `level` is the difficulty less 1.
    pub fn new(program: &mut Program, role: Expr, level: Expr) -> Self {
        let bits = program.table("bits", (0..ROLES).map(|at| 1 << at));
        let role_bit = program.local("role_bit", bits.at(role.clone()));
        Self { role, role_bit, level_bit: program.local("level_bit", (level * 2).max(1)) }
    }

    /// Declares tables of `entries`, which are [`bits`], and returns whether one of them has the
    /// room's role, and whether it has its difficulty. One more, after the last, has neither.
    fn matches<I: Iterator<Item = (usize, usize)>>(
        &self,
        program: &mut Program,
        name: &str,
        entries: I,
    ) -> impl Fn(Register) -> (Expr, Expr) + use<I> {
        let (roles, levels): (Vec<_>, Vec<_>) = entries.chain([(0, 0)]).unzip();
        let roles = program.table(&format!("{name}_roles"), roles);
        let levels = program.table(&format!("{name}_levels"), levels);
        let (role, level) = (self.role_bit, self.level_bit);
        move |at| (roles.at(at) / role % 2, levels.at(at) / level % 2)
    }

    /// An index into the layouts of `stock`, for the walk's `room`.
    pub fn layout(
        &self,
        program: &mut Program,
        stock: &Stock,
        room: Register,
    ) -> Result<Register, Diagnostic> {
        let layouts = &stock.layouts;
        let (unit, total) = scale(layouts, "layouts")?;
        let boost = UNUSED_ODDS.min((TICKETS / total) as u32);
        let copies = Copies::declare(program, stock);
        // A draw without any odds ends at its last index, which then stands for a bare room.
        let none = layouts.iter().any(|it| it.drawing.odds == 0).then_some(0);
        let mut table = |name: &str, entry: &dyn Fn(&Drawing) -> usize| {
            program.table(name, layouts.iter().map(|it| entry(&it.drawing)).chain(none))
        };
        let odds = |it: &Drawing, copies| {
            it.station.map_or((it.odds_after(copies, boost) / unit) as usize, |_| 0)
        };
        let again = table("used_odds", &|it| odds(it, u32::from(copies.counter(it) > 0)));
        let fresh = table("unused_odds", &|it| odds(it, 0));
        let counter = table("counter", &|it| copies.counter(it));
        let limit = table("limit", &|it| copies.limit(it));
        let turn = table("turn", &|it| stock.duties.of(it).map_or(0, |duty| duty.turn));

        let words = Words::of(layouts);
        let needs = (0..words.most(|it| &it.needs))
            .map(|nth| table(&format!("need_{nth}"), &|it| words.flag(&it.needs, nth)));
        let needs = Vec::from_iter(needs);
        let given = (!needs.is_empty()).then(|| program.array("given", words.needed.len() + 1, 1));
        given.inspect(|&given| program.store(given, 0, 1));
        let stationed = |room| {
            layouts.iter().position(|it| it.drawing.station == Some(room)).map_or(0, |at| at + 1)
        };
        let station = (!stock.walk.stations.is_empty()).then(|| {
            let stations = program.table("stations", (0..stock.spec.rooms).map(stationed));
            program.local("station", stations.at(room))
        });
        let due = self.due(program, stock, &copies, station);

        let matches =
            self.matches(program, "layout", layouts.iter().map(|it| bits(it.situations())));
        let mut layout = program.draw("layout", layouts.len() + none.iter().len(), |_, at| {
            let (used, (role, level)) = (copies.array.at(counter.at(at)), matches(at));
            let odds = select(used.clone().min(1), again.at(at), fresh.at(at)) * (role & level);
            let met = given.iter().flat_map(|given| needs.iter().map(|it| given.at(it.at(at))));
            let has_turn =
                due.map(|due| due.equals(0) | due.equals(turn.at(at)) & used.clone().equals(0));
            met.chain(has_turn).fold(odds * used.below(limit.at(at)), |odds, holds| odds * holds)
        });
        if none.is_some() {
            let bare = |role| {
                let is_for = |it: &Layer| it.situations().any(|room| role_of(room) == role);
                layouts.iter().position(|it| it.drawing.odds == 0 && is_for(it)).unwrap_or(0)
            };
            let bare = program.table("bare", (0..ROLES).map(bare)).at(self.role.clone());
            let (is_none, last) = (layout.equals(layouts.len()), layouts.len() - 1);
            layout = program.local("layout_or_bare", select(is_none, bare, layout.min(last)));
        }
        if let Some(station) = station {
            layout = program.local("layout_here", select(station.min(1), station - 1, layout));
        }
        let more = (copies.array.at(counter.at(layout)) + 1).min(copies.most);
        program.store(copies.array, counter.at(layout), more);
        given.inspect(|&given| words.give(program, given, layout));
        Ok(layout)
    }

    /// The turn whose missing drawings the room has to choose from, or 0. None if there are no duties.
    fn due(
        &self,
        program: &mut Program,
        stock: &Stock,
        copies: &Copies<'_>,
        station: Option<Register>,
    ) -> Option<Register> {
        let last_first = Vec::from_iter(stock.duties.0.iter().rev());
        if last_first.is_empty() {
            return None;
        }
        let rooms_of = |duty: &&Duty| {
            let layers = stock.layouts.iter().filter(|it| it.drawing.id() == duty.drawing.id());
            bits(layers.flat_map(Layer::situations).filter(|it| it.kind == duty.room))
        };
        let matches = self.matches(program, "duty", last_first.iter().map(rooms_of));
        let counters = last_first.iter().map(|it| copies.counter(&it.drawing));
        let counter = program.table("duty_counter", counters);
        let patience = program.table("patience", last_first.iter().map(|it| it.patience));
        let turn = program.table("duty_turn", last_first.iter().map(|it| it.turn));
        let passed = program.state("combat_rooms", stock.spec.rooms);
        let due = program.state("due", last_first.len() + 1);

        program.set(due, 0);
        program.repeat("duty", last_first.len(), |program, at| {
            let (role, level) = matches(at);
            let waits = role & copies.array.at(counter.at(at)).equals(0);
            let is_due = level & patience.at(at).at_most(passed);
            program.set(due, select(waits, is_due * turn.at(at), due));
        });
        let is_combat = self.role_bit.equals(1 << RoomKind::Combat as usize);
        let is_combat = station.into_iter().fold(is_combat, |it, station| it & station.equals(0));
        program.set(passed, (passed + is_combat).min(stock.spec.rooms));
        Some(due)
    }

    /// An index into `waves`, or their number if none suits the room.
    pub fn wave(&self, program: &mut Program, waves: &[Layer]) -> Result<Register, Diagnostic> {
        let (unit, _) = scale(waves, "waves")?;
        let odds = waves.iter().map(|it| (it.drawing.odds / unit) as usize);
        let odds = program.table("wave_odds", odds.chain([0]));
        let matches = self.matches(program, "wave", waves.iter().map(|it| bits(it.situations())));
        Ok(program.draw("wave", waves.len() + 1, |_, at| {
            let (role, level) = matches(at);
            odds.at(at) * (role & level)
        }))
    }
}

/// How often the dungeon has each layout so far.
struct Copies<'a> {
    array: Array,
    /// Those that have a counter, from 1. The rest are for one room only, and share counter 0.
    counted: Vec<DrawingId<'a>>,
    /// Where the counters stop.
    most: usize,
}

impl<'a> Copies<'a> {
    fn declare(program: &mut Program, stock: &'a Stock) -> Self {
        let drawings = || stock.layouts.iter().map(|it| &it.drawing);
        let mut counted = Vec::new();
        for drawing in drawings() {
            let can_return = drawing.rooms.contains(RoomKind::Combat)
                || drawings().any(|it| it.id() == drawing.id() && it.rooms != drawing.rooms);
            if (can_return || stock.duties.of(drawing).is_some())
                && !counted.contains(&drawing.id())
            {
                counted.push(drawing.id());
            }
        }
        let limits = drawings().filter_map(|it| it.appears.limit()).map(|limit| limit as usize);
        let most = limits.filter(|&limit| limit < stock.spec.rooms).max().unwrap_or(1);
        Self { array: program.array("used", counted.len() + 1, most), counted, most }
    }

    fn counter(&self, drawing: &Drawing) -> usize {
        self.counted.iter().position(|&it| it == drawing.id()).map_or(0, |at| at + 1)
    }

    /// The count at which `drawing` is used up. A limit of 1 is in its odds already.
    fn limit(&self, drawing: &Drawing) -> usize {
        let limit = drawing.appears.limit().filter(|&it| it > 1 && self.counter(drawing) > 0);
        limit.map_or(self.most + 1, |limit| limit as usize)
    }
}

type WordSet = std::collections::BTreeSet<String>;

/// The words that some layout needs. Each has a flag, from 1, and flag 0 is always set.
struct Words<'a> {
    layouts: &'a [Layer],
    needed: VecSet<&'a String>,
}

impl<'a> Words<'a> {
    fn of(layouts: &'a [Layer]) -> Self {
        Self { layouts, needed: layouts.iter().flat_map(|it| &it.drawing.needs).collect() }
    }

    fn flags(&self, words: &WordSet) -> impl Iterator<Item = usize> {
        (1..).zip(self.needed.iter()).filter(|(_, it)| words.contains(**it)).map(|(flag, _)| flag)
    }

    fn flag(&self, words: &WordSet, nth: usize) -> usize {
        self.flags(words).nth(nth).unwrap_or(0)
    }

    /// The most flags among the `words` of one layout.
    fn most(&self, words: fn(&Drawing) -> &WordSet) -> usize {
        self.layouts.iter().map(|it| self.flags(words(&it.drawing)).count()).max().unwrap_or(0)
    }

    /// Sets the flags of what `layout` gives.
    fn give(&self, program: &mut Program, given: Array, layout: Register) {
        let width = self.most(|it| &it.gives).max(1);
        let row = |it: &'a Layer| (0..width).map(move |nth| self.flag(&it.drawing.gives, nth));
        let gives = program.table("gives", self.layouts.iter().flat_map(row));
        program.repeat("gift", width, |program, nth| {
            program.store(given, gives.at(layout * width + nth), 1);
        });
    }
}

/// The greatest common divisor of the odds of `layers`, and the greatest total that one room draws
/// from, in that unit.
fn scale(layers: &[Layer], what: &str) -> Result<(u32, usize), Diagnostic> {
    let divides = |unit: &u32| layers.iter().all(|it| it.drawing.odds.is_multiple_of(*unit));
    let greatest = layers.iter().map(|it| it.drawing.odds).max().unwrap_or(1);
    let unit = (1..=greatest).rev().find(divides).unwrap_or(1);
    let weight = |layer: &Layer| (layer.drawing.odds / unit) as usize;
    let total = |room| layers.iter().filter(|it| it.suits(room)).map(weight).sum();
    let total = layers.iter().flat_map(Layer::situations).map(total).max().unwrap_or(0);
    if total > TICKETS {
        let message = format!("the odds of one room's {what} add up to {total}");
        return Err(Diagnostic::error(format!("{message}, and the game can draw among {TICKETS}"))
            .hint("use smaller weights"));
    }
    Ok((unit, total.max(1)))
}
