//! Tables and arrays: rows of cells, each with one word in its value.
//!
//! To reach a word, a signal hands the row's CE an address as its score, and each cell subtracts 1
//! in turn. The cell that reaches 0 raises an event, which carries its value.

use super::code::Memory;
use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::Tile;
use crate::backend::ir::{Array, ArrayType, Declared, MAX_ENTRY, Program, Table};
use crate::backend::part::{LIMIT, Operand, SCORE, VALUE, below, when, when_other};
use crate::model::element::Element;
use crate::model::level::Event::{ScoreGetsZero, ScoreGetsZeroOf};
use crate::model::sorted::VecMap;

/// The words of the tables that the game has to look things up in. Tables of one length share
/// their words where the entries are small enough.
#[derive(Default)]
pub(super) struct Tables {
    words: Vec<usize>,
    /// Each stretch of words, with the unit that its next table would get.
    stretches: Vec<(std::ops::Range<usize>, usize)>,
    fields: VecMap<usize, Field>,
}

/// Where a table is: entry `i` is the word at `address + i`, divided by `unit`, modulo `radix`.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub address: usize,
    pub unit: usize,
    pub radix: usize,
}

impl Tables {
    /// Stores `table`, unless it is there already.
    pub fn field(&mut self, table: Table, entries: &[usize]) -> Field {
        *self.fields.entry(table.0).or_insert_with(|| {
            let radix = entries.iter().max().map_or(1, |max| max + 1);
            let has_room = |(stretch, unit): &(std::ops::Range<usize>, usize)| {
                stretch.len() == entries.len() && unit * radix <= MAX_ENTRY + 1
            };
            let at = self.stretches.iter().position(has_room).unwrap_or_else(|| {
                let start = self.words.len();
                self.words.resize(start + entries.len(), 0);
                self.stretches.push((start..self.words.len(), 1));
                self.stretches.len() - 1
            });
            let (stretch, unit) = &mut self.stretches[at];
            for (word, entry) in self.words[stretch.clone()].iter_mut().zip(entries) {
                *word += entry * *unit;
            }
            Field {
                address: stretch.start + 1,
                unit: std::mem::replace(unit, *unit * radix),
                radix,
            }
        })
    }

    /// Each word reads its letters in the first frame.
    pub fn install(&self, builder: &mut Builder<'_>, ports: &[Signal], fetched: Element) {
        let word = builder.new_store("table word").keeps_value().id();
        address(builder, word, ports, Some(fetched));
        let new =
            builder.new_part("table word (new)").loads(VALUE).page(below().change_to(word)).id();
        self.words.iter().for_each(|&number| builder.push(Tile::numbered(new, number)));
    }
}

/// Where `array` is, and the address of its first item.
pub(super) fn locate(program: &Program, array: Array) -> (Memory, usize) {
    match program.arrays[array.0].what.is_row {
        true => (Memory::Row(array), 1),
        false => (Memory::Arrays, 1 + words(&program.arrays[..array.0])),
    }
}

fn words(arrays: &[Declared<ArrayType>]) -> usize {
    arrays.iter().filter(|it| !it.what.is_row).map(|it| it.what.length).sum()
}

/// Adds the cells of all arrays but the rows, and returns their CE.
pub(super) fn install_arrays(builder: &mut Builder<'_>, program: &Program) -> Element {
    let (word, words) =
        (builder.new_store("array word").keeps_value().id(), words(&program.arrays));
    builder.must_count_to(words);
    // They all start alike, so their order does not matter, and they can fill whole tiles.
    for _ in 0..words.min(LIMIT).div_ceil(Tile::HEIGHT as usize) {
        builder.push(Tile { above: word, unit: word, below: word });
    }
    word
}

/// The cell that is reached subtracts `to_erase` and adds `to_store`. The game then tells all the
/// other cells that the score has reached 0, but by then those two have been cleared.
pub(super) fn make_writable(
    builder: &mut Builder<'_>,
    word: Element,
    [to_store, to_erase]: [Element; 2],
) {
    builder.part(word).run(when(ScoreGetsZero), [VALUE.minus(to_erase), VALUE.plus(to_store)]);
    for writer in [to_store, to_erase] {
        builder.part(writer).run(when_other(ScoreGetsZeroOf, word), [SCORE.set(0)]);
    }
}

/// Lets `ports` reach the cells of `word`, and has `fetched` hear what they hold.
pub(super) fn address(
    builder: &mut Builder<'_>,
    word: Element,
    ports: &[Signal],
    fetched: Option<Element>,
) {
    for port in ports {
        builder.part(word).run(port.raised(), [SCORE.set(Signal::CARRIED), SCORE.minus(1)]);
    }
    if let Some(fetched) = fetched {
        let hear = [SCORE.set(Operand::TriggerValue)];
        builder.part(fetched).run(when_other(ScoreGetsZeroOf, word), hear);
    }
}
