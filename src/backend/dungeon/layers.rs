//! A copier that lays one stored rectangle over another.
//!
//! It has the lanes of a tower. But the library holds a letter for each [`Palette`] code, and a write
//! head writes no element: it keeps the greater of its cell's value and what was read. When all
//! layers have arrived, each cell becomes the element of its code.

use super::palette::Palette;
use super::program::{self, LAYOUTS, Turn, WAVES};
use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::{DIGITS, ZERO, digit};
use crate::backend::ir::{self, Canvas, Program, Register, Term};
use crate::backend::lanes::{HEADING, Lanes};
use crate::backend::part::{
    LIMIT, Operand, Part, SCORE, VALUE, below, beside, spawning, when, when_other,
};
use crate::backend::spawners::Spawners;
use crate::diag::Diagnostic;
use crate::layout::dungeon::Stock;
use crate::model::element::Element;
use crate::model::level::Event::{
    Digging, PlayerEnters, ScoreChanges, ValueGetsZero, ValueGetsZeroOf,
};
use crate::model::level::{Level, Speed};

/// The frames from [`Cues::masonry`] until the walls need the painted floors no more.
const MASONRY_FRAMES: usize = 4;

/// The program's ties to the CEs in the play area.
#[derive(Clone, Copy)]
pub(super) struct Cues {
    /// The number of the room that a copy has just been started for, from 1.
    pub room: Register,
    /// All layers have arrived.
    pub masonry: ir::Signal,
    /// Carries the number of the element that the palette's next code stands for.
    pub decode: ir::Signal,
    /// The next codes are the enemies', which are to wait until the others are done.
    pub skip_enemies: ir::Signal,
    /// Only enemies are left.
    pub enemies: ir::Signal,
}

/// A floor, a layout and a wave.
const PASSES: usize = 3;

/// The frame in which the player arrives, unless it takes more walks than `stock` reckons with.
pub(super) fn ready_frame(stock: &Stock, lanes: usize) -> usize {
    let (rooms, width) = (stock.spec.rooms, stock.spec.floor_size().width as usize);
    let later_copies = PASSES * rooms - 1;
    let first_copy = 2 + stock.walks * rooms;
    let last_copy = first_copy + later_copies / lanes * width + later_copies % lanes;
    last_copy + width + MASONRY_FRAMES + 1
}

/// `elements` has the number of the element for each code of `palette` that is no enemy's.
pub(super) fn program(
    stock: &Stock,
    palette: &Palette,
    elements: &[usize],
) -> Result<(Program, Cues), Diagnostic> {
    let (piece, shelves) = (stock.spec.floor_size(), stock.layers().count());
    let sites = stock.sites().map(|(_, floor)| floor.origin).collect();
    let mut program = Program::new(Canvas { area: stock.area(), shelves, piece, sites });
    let cues = Cues {
        room: program.state("room_tag", stock.spec.rooms),
        masonry: program.signal("masonry"),
        decode: program.signal("decode"),
        skip_enemies: program.signal("skip_enemies"),
        enemies: program.signal("enemies"),
    };
    program::generate(
        &mut program,
        stock,
        PASSES,
        |program, Turn { pass, room, place, drawn, .. }| {
            let before = pass.above(LAYOUTS - 1) * stock.floors.len()
                + pass.equals(WAVES) * stock.layouts.len();
            let shelf = program.local("shelf", drawn + before);
            program
                .when(shelf.below(shelves), |program| program.copy(shelf.min(shelves - 1), place));
            program.set(cues.room, room + 1);
        },
    )?;
    program.part("palette");
    let (arrived, built) = (piece.width as usize, piece.width as usize + MASONRY_FRAMES);
    let waited = program.state("waited", built);
    program.each_frame(waited.below(built - 1), |program| {
        program.set(waited, (waited + 1).min(built));
        program.when(waited.equals(arrived), |program| program.raise(cues.masonry, 0));
    });
    let (below, above) = elements.split_at(palette.enemy_codes().start);
    decode(&mut program, "below_enemies", below, cues);
    program.raise(cues.skip_enemies, 0);
    decode(&mut program, "above_enemies", above, cues);
    program.raise(cues.enemies, 0);
    program.wake();
    Ok((program, cues))
}

/// Has the next codes turned into `elements`.
fn decode(program: &mut Program, name: &str, elements: &[usize], cues: Cues) {
    // A signal carries 1 more.
    let table = program.table(name, elements.iter().map(|number| number - 1));
    program.repeat(&format!("code_{name}"), elements.len(), |program, code| {
        program.raise(cues.decode, table.at(code));
    });
}

/// What the play area and the library are made of.
pub(super) struct Layers {
    /// A cell of a floor that no copy has reached.
    pub blank: Element,
    /// One that has a code and a tag as its value.
    pub painted: Element,
    /// In the wall to the right of each floor.
    pub writers: Spawners,
    /// What the library holds for each code from 1 on.
    pub symbols: Vec<Element>,
}

impl Layers {
    /// A floor that stays blank becomes `solid`.
    pub fn install(
        builder: &mut Builder<'_>,
        lanes: &Lanes,
        palette: &Palette,
        cues: Cues,
        solid: Element,
    ) -> Self {
        let unused = builder.at_wake().change_to(solid);
        let blank =
            builder.new_part("blank floor").looks_like(Element::STEELWALL).page(unused).id();
        let painted =
            builder.new_part("painted floor").looks_like(Element::EMPTY_SPACE).keeps_value().id();
        let writers = Spawners::in_wall(builder, &lanes.ports, &lanes.site_calls);
        lanes.launch(builder, &writers, &lanes.write_heads);

        // Codes past the letters get a CE each, whose score is how far past they are.
        let codes = palette.codes().count() - 1;
        let mut symbols: Vec<Element> = (0..codes.min(DIGITS)).map(digit).collect();
        for further in 0..codes.saturating_sub(DIGITS) {
            let name = format!("library symbol {}", further + 1);
            symbols
                .push(builder.new_part(&name).looks_like(Element::STEELWALL).score(further).id());
        }
        for (&read_head, &write_head) in lanes.read_heads.iter().zip(&lanes.write_heads) {
            let room = lanes.ports.register(cues.room);
            let reader = reads(builder.part(read_head), lanes, palette, room, codes > DIGITS);
            lanes.readers.end_of_line().into_iter().fold(reader, Part::page);

            // Only the topmost head that has not written in this frame finds the score changed.
            let write = spawning(when(ScoreChanges), painted, &[(HEADING, write_head)]);
            (builder.part(write_head).looks_like(Element::LAMP_ACTIVE).keeps_value().score(0))
                .indestructible()
                .run(when_other(ValueGetsZeroOf, read_head), [SCORE.set(Operand::TriggerScore)])
                .run(when(ScoreChanges), [VALUE.minus(SCORE), VALUE.plus(SCORE)])
                .page(write);
        }
        Self { blank, painted, writers, symbols }
    }

    /// Makes the painted cells become their elements. Returns the CEs of the sleeping enemies.
    pub fn decode(
        &self,
        builder: &mut Builder<'_>,
        lanes: &Lanes,
        palette: &Palette,
        cues: Cues,
        threshold: Element,
    ) -> Vec<Element> {
        let (unit, enemies) = (palette.unit(), palette.enemy_codes());
        let raised = |signal| lanes.ports.signal(signal).raised();
        let names = palette.enemies().map(|_| "sleeping enemy".to_owned());
        let sleepers = builder.new_parts(names);
        for (&sleeper, enemy) in sleepers.iter().zip(palette.enemies()) {
            make_sleeper(builder, sleeper, enemy, (threshold, palette.tags));
        }
        let sleeper_of_code = [
            SCORE.set(VALUE),
            SCORE.plus(unit),
            SCORE.over(unit),
            SCORE.plus(sleepers.first().map_or(0, |first| first.index().saturating_sub(1))),
            VALUE.modulo(palette.tags),
        ];
        let new_sleeper =
            (builder.new_part("sleeping enemy (new)").looks_like(Element::EMPTY_SPACE))
                .keeps_value()
                .run(below(), sleeper_of_code)
                .page(below().change_to(Element::CURRENT_CE_SCORE))
                .id();

        // Counting down would lose an enemy's tag, so the enemies are moved to the end of the line.
        let above = palette.codes().count() - enemies.end;
        builder.must_count_to((2 * above + enemies.len()).max(palette.codes().count()) * unit);
        let to_the_end = [VALUE.plus(above * unit), VALUE.modulo((above + enemies.len()) * unit)];
        (builder.part(self.painted))
            .run(raised(cues.decode), [SCORE.set(Signal::CARRIED), VALUE.minus(unit)])
            .page(when(ValueGetsZero).change_to(Element::CURRENT_CE_SCORE))
            .run(raised(cues.skip_enemies), to_the_end)
            .page(raised(cues.enemies).change_to(new_sleeper));
        sleepers
    }
}

/// Makes `head` a read head. It announces a cell by bringing its value to 0, with the cell's code and
/// the tag in its score. `room` has the tag as the head sets off.
fn reads<'a>(
    head: Part<'a>,
    lanes: &Lanes,
    palette: &Palette,
    room: Element,
    has_further_symbols: bool,
) -> Part<'a> {
    let (tags, unit, dug) =
        (palette.tags, palette.unit(), when_other(Digging, Element::ANY_ELEMENT));
    let take_tag = [SCORE.over(tags), SCORE.times(tags), SCORE.plus(room)];
    let excess = LIMIT - (DIGITS + 1);
    let further = [VALUE.plus(excess), VALUE.minus(excess), VALUE.plus(Operand::TriggerScore)];
    // Adding `tags` makes each score differ from the one before.
    let announce =
        [VALUE.times(unit), SCORE.plus(tags), SCORE.modulo(unit), SCORE.plus(VALUE), VALUE.set(0)];
    (head.looks_like(Element::BALLOON).runs_through(HEADING, Speed::EvenFaster).score(unit))
        .run(beside(HEADING.opposite(), lanes.readers.idle), take_tag)
        .run(dug.clone(), [VALUE.set(Operand::TriggerNumber), VALUE.minus(ZERO - 1)])
        .run(dug.clone(), further.into_iter().filter(|_| has_further_symbols))
        .run(dug, announce)
}

/// Makes `sleeper` become `enemy` when the player enters a `threshold` with its value, which is below `tags`.
pub(super) fn make_sleeper(
    builder: &mut Builder<'_>,
    sleeper: Element,
    enemy: Element,
    (threshold, tags): (Element, usize),
) {
    let (look, tag) = (look_of(builder.level, enemy), Operand::TriggerValue);
    // The value comes to 0 if it is the threshold's, and is then restored.
    let compare = [VALUE.plus(tags), VALUE.minus(tag), VALUE.modulo(tags), VALUE.plus(tag)];
    (builder.part(sleeper).looks_like(look).indestructible().keeps_value())
        .run(when_other(PlayerEnters, threshold), compare)
        .page(when(ValueGetsZero).change_to(enemy));
}

/// What `enemy` looks like; for a group, its first member that can be seen.
fn look_of(level: &Level, enemy: Element) -> Element {
    let seen = level.outcomes(enemy).into_iter().find(|it| it.empty_number().is_none());
    let shown = seen.unwrap_or(Element::CHAR_QUESTION);
    level.custom(shown).and_then(|custom| custom.graphic.get()).unwrap_or(shown)
}
