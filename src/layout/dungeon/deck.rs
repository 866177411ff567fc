//! Which layout or chunk, and which wave, each room gets.

use std::collections::BTreeSet;

use super::map::Chamber;
use super::nature::Nature;
use super::pattern::{Form, Mark, Pattern};
use super::routes;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::grid::{Pos, Rect, Size};
use crate::model::rng::Rng;
use crate::source::chunk::{Definitions, Library};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};

/// The patterns that one floor may draw.
pub(super) struct Decks {
    /// Layouts and chunks.
    rooms: Vec<Pattern>,
    waves: Vec<Pattern>,
}

/// A pattern as one room has it.
#[derive(Clone, Copy)]
pub(super) struct Card<'a> {
    pub pattern: &'a Pattern,
    pub mirrored: bool,
}

/// What one room has been dealt.
pub(super) struct Hand<'a> {
    pub drawing: Option<Card<'a>>,
    pub wave: Option<Card<'a>>,
}

impl Decks {
    pub fn read(
        library: &Library,
        spec: &DungeonSpec,
        floor: u32,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let parse = |block| Pattern::parse(block, &library.definitions, diagnostics);
        let mut patterns: Vec<_> = library.patterns.iter().filter_map(parse).collect();
        patterns.extend(chunks(library, spec, diagnostics));
        // So that moving a block to another file changes no level.
        patterns.sort_by(|a, b| (a.form, &a.name).cmp(&(b.form, &b.name)));
        for (first, second) in patterns.iter().zip(patterns.iter().skip(1)) {
            if let (true, Some(span)) =
                ((first.form, &first.name) == (second.form, &second.name), &first.span)
            {
                diagnostics.push(
                    Diagnostic::error(format!("two {}s are named `{}`", first.form, first.name))
                        .maybe_at(second.span.as_ref())
                        .related(span, "the first")
                        .hint("rename one of them"),
                );
            }
        }
        patterns.retain(|it| {
            it.weight > 0 && it.floors.contains(&floor) && (spec.built_in || !it.is_built_in())
        });
        for pattern in &mut patterns {
            diagnostics.keep(pattern.check_player());
            if pattern.form != Form::Chunk {
                diagnostics.keep(pattern.fit(spec.grid));
            }
        }
        diagnostics.check()?;
        let (waves, rooms) = patterns.into_iter().partition(|pattern| pattern.form == Form::Wave);
        Ok(Self { rooms, waves })
    }

    /// A hand for each room. A chunk brings its own enemies, and so gets no wave.
    pub fn deal(
        &self,
        chambers: &[Chamber],
        definitions: &Definitions,
        rng: &mut Rng,
    ) -> Vec<Hand<'_>> {
        let mut seen = BTreeSet::new();
        let hand = |chamber| {
            let drawing = draw(&self.rooms, chamber, &mut seen, definitions, rng);
            let wave = match drawing {
                Some(card) if card.pattern.form == Form::Chunk => None,
                _ => draw(&self.waves, chamber, &mut seen, definitions, rng),
            };
            Hand { drawing, wave }
        };
        chambers.iter().map(hand).collect()
    }
}

/// The library's chunks that can be rooms.
fn chunks(library: &Library, spec: &DungeonSpec, diagnostics: &mut Diagnostics) -> Vec<Pattern> {
    let (mut rooms, mut misfits) = (Vec::new(), Vec::new());
    for chunk in &library.chunks {
        match Pattern::of_chunk(chunk, spec) {
            Some(room) => rooms.push(room),
            None => misfits.push(chunk),
        }
    }
    if let Some(first) = misfits.first() {
        let (floor, room) = (spec.floor_size(), spec.room_size());
        let message = format!(
            "chunk `{}` is {}, so the dungeon leaves it out",
            first.name,
            first.cells.size()
        );
        let warning = Diagnostic::warning(message).maybe_at(first.span.as_ref()).hint(format!(
            "a room is {floor}, or {room} with its walls; `grid` and `block` change that"
        ));
        diagnostics.push(match misfits.len() - 1 {
            0 => warning,
            more => warning.note(format!("the same goes for {more} more")),
        });
    }
    rooms
}

/// Draws by weight from the patterns that suit `chamber` best: those that the level has not `seen`
/// yet, the designer's before the built-in ones. A chunk that blocks a door is the last resort.
fn draw<'a>(
    deck: &'a [Pattern],
    chamber: &Chamber,
    seen: &mut BTreeSet<(Form, &'a str)>,
    definitions: &Definitions,
    rng: &mut Rng,
) -> Option<Card<'a>> {
    let room = &chamber.room;
    let mut ranked = Vec::new();
    for pattern in deck {
        let repeat = seen.contains(&(pattern.form, &pattern.name));
        if pattern.rooms.contains(room.kind)
            && pattern.difficulty.contains(&room.difficulty())
            && (pattern.repeats || !repeat)
        {
            let mirrored = pattern.mirror && rng.below(2) == 1;
            let ways =
                [mirrored, mirrored ^ pattern.mirror].map(|mirrored| Card { pattern, mirrored });
            let fitting = ways.into_iter().find(|card| card.joins_doors(chamber, definitions));
            let rank = (fitting.is_none(), repeat, !repeat && pattern.is_built_in());
            ranked.push((rank, fitting.unwrap_or(ways[0])));
        }
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min()?;
    let cards = ranked.iter().filter(|(rank, _)| *rank == best).map(|(_, card)| *card);
    let card = rng.weighted(cards, |card| card.pattern.weight)?;
    seen.insert((card.pattern.form, &card.pattern.name));
    Some(card)
}

impl<'a> Card<'a> {
    /// Each mark with the cells of `floor` that it stands for. They are none where a small room
    /// squeezes a mark out.
    pub fn blocks(self, floor: Rect) -> impl Iterator<Item = (Rect, &'a Mark)> {
        let grid = self.pattern.marks.size();
        let edge = move |x: i32, y: i32| {
            let scale = |at, from, to| (2 * at * to + from) / (2 * from);
            Pos::new(
                scale(x, grid.width, floor.size.width),
                scale(y, grid.height, floor.size.height),
            )
        };
        self.pattern.marks.iter().map(move |(Pos { x, y }, mark)| {
            let x = if self.mirrored { grid.width - 1 - x } else { x };
            let (from, to) = (edge(x, y), edge(x + 1, y + 1));
            (Rect::new(floor.at(from), Size::new(to.x - from.x, to.y - from.y)), mark)
        })
    }

    /// False for a chunk that would have to be cut open. A layout always gives way.
    fn joins_doors(self, chamber: &Chamber, definitions: &Definitions) -> bool {
        if self.pattern.form != Form::Chunk {
            return true;
        }
        let is_open = |mark: &Mark| {
            mark.fill.choices().all(|one| Nature::of(one, definitions) <= Nature::Ground)
        };
        let blocked: BTreeSet<Pos> = self
            .blocks(chamber.floor)
            .filter(|(_, mark)| !is_open(mark))
            .map(|(cell, _)| cell.origin)
            .collect();
        let goals = routes::essentials(chamber, |pos| !blocked.contains(&pos));
        routes::cuts(chamber, &goals, |pos| Some(blocked.contains(&pos))).is_empty()
    }
}

impl Hand<'_> {
    /// The pattern of the room's floor.
    pub fn floor(&self, usual: &[FloorPattern], rng: &mut Rng) -> FloorPattern {
        let own = self.drawing.and_then(|card| card.pattern.paving);
        own.unwrap_or_else(|| usual[rng.below(usual.len())])
    }

    /// The name under which the room is reported, and whether it is flipped.
    pub fn title(&self) -> (String, bool) {
        self.drawing
            .map_or(("bare".to_owned(), false), |card| (card.pattern.name.clone(), card.mirrored))
    }
}
