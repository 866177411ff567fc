//! Parses a level's chunks. The fixes for old versions come afterwards, in `compat`.

use super::LevelFile;
use super::tables::{self, *};
use super::unknown::is_for_other_engines;
use crate::diag::Diagnostics;
use crate::format::container::{self, Chunk, FILE_1_2, FILE_2_0, FILE_3_0, VERS};
use crate::format::fields::{self, Field, Raw};
use crate::format::kind::FileKind;
use crate::format::latin1;
use crate::format::reader::{Reader, Result};
use crate::model::element::Element;
use crate::model::grid::{Grid, Size};
use crate::model::level::{Content, CustomElement, Date, Engine, Extensible, Level, Page, Version};

/// The state of reading one file.
pub(super) struct Parser<'d> {
    pub file: LevelFile,
    pub diagnostics: &'d mut Diagnostics,
    pub size: Size,
    /// Whether the map has two bytes a cell rather than one.
    pub wide_cells: bool,
    has_map: bool,
}

pub(super) fn parse(bytes: &[u8], name: &str, diagnostics: &mut Diagnostics) -> Result<LevelFile> {
    let (mut input, first_line) = container::open(bytes, name, FileKind::Level)?;
    let level =
        Level { game_version: first_line.unwrap_or(Version::REFERENCE), ..Level::default() };
    let size = level.map.size();
    let file_version = first_line.unwrap_or(FILE_3_0);
    let file = LevelFile { level, file_version, has_author: false, defines_elements: false };
    let mut parser = Parser { file, diagnostics, size, wide_cells: true, has_map: false };
    if file_version < FILE_1_2 {
        parser.head(input.in_chunk(HEAD).take(HEAD_SIZE)?)?;
        input.bytes(HEAD_SIZE)?;
        let cells = input.in_chunk(BODY).take(parser.size.area() * parser.cell_width())?;
        parser.body(cells)?;
    } else {
        parser.chunks(&mut input)?;
    }
    if !parser.has_map {
        return Err(input.error("the file ends without a chunk BODY, which holds the map"));
    }
    if parser.size != parser.file.level.map.size() {
        return Err(input.error("the level's size is changed after its chunk BODY"));
    }
    Ok(parser.file)
}

impl Parser<'_> {
    fn chunks(&mut self, input: &mut Reader<'_>) -> Result<()> {
        loop {
            // Before 2.0, a chunk of two-byte cells declares the size that one-byte cells have.
            let halved = self.wide_cells && self.file.file_version < FILE_2_0;
            let true_size = |name, declared: usize| match name {
                HEAD if declared == HEAD_DECLARED_SIZE => HEAD_SIZE,
                BODY if halved => declared.saturating_mul(2),
                CONT if halved => declared.saturating_add(CONT_CELLS),
                _ => declared,
            };
            match container::next_chunk(input, self.diagnostics, true_size)? {
                Some(chunk) => self.chunk(&chunk)?,
                None => return Ok(()),
            }
        }
    }

    fn chunk(&mut self, chunk: &Chunk<'_>) -> Result<()> {
        let fixed_size = match chunk.name {
            VERS => Some(8),
            DATE => Some(4),
            NAME | AUTH => Some(Level::MAX_NAME_LENGTH),
            HEAD => Some(HEAD_SIZE),
            CNT2 => Some(CNT2_SIZE),
            _ => None,
        };
        if fixed_size.is_some_and(|size| !chunk.has_size(size, self.diagnostics)) {
            return Ok(());
        }
        self.file.defines_elements |=
            matches!(chunk.name, CUSX | GRPX | EMPX | CUS1 | CUS2 | CUS3 | CUS4 | GRP1);
        let mut input = chunk.content;
        let level = &mut self.file.level;
        match chunk.name {
            VERS => {
                self.file.file_version = input.version()?;
                level.game_version = input.version()?;
            }
            DATE => {
                level.date = Some(Date { year: input.u16()?, month: input.u8()?, day: input.u8()? })
            }
            NAME => level.name = latin1::decode(input.rest()),
            AUTH => {
                level.author = latin1::decode(input.rest());
                self.file.has_author = true;
            }
            INFO => self.info(input)?,
            BODY => self.body(input)?,
            ELEM => self.by_element(input)?,
            NOTE | CUSX | GRPX | EMPX => self.definition(chunk.name, input)?,
            HEAD => self.head(input)?,
            CONT => self.cont(input)?,
            CNT2 => self.cnt2(input)?,
            CNT3 => self.cnt3(input)?,
            CUS1 => self.cus1(input)?,
            CUS2 => self.cus2(input)?,
            CUS3 => self.cus3(input)?,
            CUS4 => self.cus4(input)?,
            GRP1 => self.grp1(input)?,
            CONF => self.conf(input)?,
            _ => level.unknown.push(chunk.keep_unknown(self.diagnostics)),
        }
        Ok(())
    }

    fn info(&mut self, mut input: Reader<'_>) -> Result<()> {
        let settings = &mut self.file.level.settings;
        while !input.is_empty() {
            let raw = Raw::read(&mut input)?;
            match raw.tag {
                WIDTH => self.size.width = side(raw.number(), &raw.value)?,
                HEIGHT => self.size.height = side(raw.number(), &raw.value)?,
                _ if raw.apply(ALWAYS, settings, self.diagnostics) => {}
                _ if raw.apply(GENERAL, settings, self.diagnostics) => {}
                tag if is_for_other_engines(None, tag) => {
                    settings.unknown_info.push(raw.to_unknown())
                }
                _ => settings.unknown_info.push(raw.keep_unknown(self.diagnostics)),
            }
        }
        settings.engine = engine(settings.engine.code());
        Ok(())
    }

    pub fn cell_width(&self) -> usize {
        1 + usize::from(self.wide_cells)
    }

    fn body(&mut self, mut input: Reader<'_>) -> Result<()> {
        let length = self.size.area() * self.cell_width();
        input.expect_len(length, format_args!("a map of {}", self.size))?;
        let mut map = Grid::filled(self.size, Element::EMPTY_SPACE);
        for cell in map.cells_mut() {
            *cell = self.cell(&mut input, self.wide_cells)?;
        }
        self.file.level.map = map;
        self.has_map = true;
        Ok(())
    }

    /// An element of two bytes or of one.
    pub fn cell(&mut self, input: &mut Reader<'_>, wide: bool) -> Result<Element> {
        let start = *input;
        let number = if wide { input.u16()? } else { input.u8()?.into() };
        Ok(fields::element(number, &start, self.diagnostics))
    }

    pub fn element(&mut self, input: &mut Reader<'_>) -> Result<Element> {
        self.cell(input, true)
    }

    pub fn content(&mut self, input: &mut Reader<'_>, wide: bool) -> Result<Content> {
        let mut content = Content::default();
        for cell in content.as_flattened_mut() {
            *cell = self.cell(input, wide)?;
        }
        Ok(content)
    }

    fn by_element(&mut self, mut input: Reader<'_>) -> Result<()> {
        let settings = &mut self.file.level.settings;
        while !input.is_empty() {
            let number = input.u16()?;
            let raw = Raw::read(&mut input)?;
            let is_it = |element: &Element| element.number() == number;
            let shared = BY_ELEMENT.iter().find(|(element, _)| is_it(element));
            let player = Element::PLAYERS.iter().position(is_it);
            if shared.is_some_and(|(_, table)| raw.apply(table, settings, self.diagnostics))
                || player.is_some_and(|at| {
                    raw.apply(PLAYER, &mut settings.players[at], self.diagnostics)
                })
            {
                continue;
            }
            let field = match is_for_other_engines(Some(number), raw.tag) {
                true => raw.to_unknown(),
                false => raw.keep_unknown(self.diagnostics),
            };
            settings.unknown_by_element.push((number, field));
        }
        Ok(())
    }

    /// A chunk of an element's number and that element's fields.
    fn definition(&mut self, name: [u8; 4], mut input: Reader<'_>) -> Result<()> {
        let start = input;
        let element = self.element(&mut input)?;
        let (level, diagnostics) = (&mut self.file.level, &mut *self.diagnostics);
        let (number, kind) = match name {
            NOTE => (element.envelope_number(), "an envelope"),
            CUSX => (element.custom_number(), "a custom element"),
            GRPX => (element.group_number(), "a group"),
            _ => (element.empty_number(), "empty space"),
        };
        let Some(number) = number else {
            let message = format!("expected {kind}, found `{element}`");
            // Only here does the game give up on the rest of the file.
            if name == GRPX {
                return Err(start.error(message));
            }
            diagnostics.push(start.warning(message + "; the chunk is skipped"));
            return Ok(());
        };
        match name {
            NOTE => all_fields(input, ENVELOPE, &mut level.envelopes[number - 1], diagnostics),
            CUSX => custom(input, &mut level.customs[number - 1], diagnostics),
            GRPX => all_fields(input, GROUP, &mut level.groups[number - 1], diagnostics),
            _ => all_fields(input, EMPTY, &mut level.empty_spaces[number], diagnostics),
        }
    }
}

/// A width or a height of the map.
pub(super) fn side(cells: u32, at: &Reader<'_>) -> Result<i32> {
    let most = Level::MAX_SIZE.width;
    i32::try_from(cells).ok().filter(|cells| (1..=most).contains(cells)).ok_or_else(|| {
        at.error(format_args!("expected a map of 1 to {most} cells a side, found {cells}"))
    })
}

/// Levels from before the other engines have 0 here.
pub(super) fn engine(code: u8) -> Engine {
    if code == 0 { Engine::RocksNDiamonds } else { Engine::from_code(code) }
}

/// As many default pages as a file asks for.
pub(super) fn blank_pages(count: usize, at: &Reader<'_>) -> Result<Vec<Page>> {
    let most = CustomElement::MAX_PAGES;
    if count > most {
        return Err(at.error(format_args!("expected at most {most} change pages, found {count}")));
    }
    Ok(vec![Page::default(); count.max(1)])
}

fn all_fields<T: Extensible>(
    mut input: Reader<'_>,
    table: &[Field<T>],
    owner: &mut T,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    while !input.is_empty() {
        let raw = Raw::read(&mut input)?;
        if !raw.apply(table, owner, diagnostics) {
            owner.keep(raw.keep_unknown(diagnostics));
        }
    }
    Ok(())
}

fn custom(
    mut input: Reader<'_>,
    custom: &mut CustomElement,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    custom.pages = loop {
        if input.is_empty() {
            diagnostics.push(input.warning("the number of change pages is missing"));
            break vec![Page::default()];
        }
        let raw = Raw::read(&mut input)?;
        if raw.tag == PAGE_COUNT {
            break blank_pages(raw.number() as usize, &raw.value)?;
        }
        if !raw.apply(tables::CUSTOM, custom, diagnostics) {
            custom.unknown.push(raw.keep_unknown(diagnostics));
        }
    };
    let (count, mut index) = (custom.pages.len(), 0);
    while !input.is_empty() {
        let start = input;
        let raw = Raw::read(&mut input)?;
        let Some(page) = custom.pages.get_mut(index) else {
            return Err(
                start.error(format_args!("found a field of change page {} of {count}", index + 1))
            );
        };
        if raw.tag == PAGE_INDEX {
            index = raw.number() as usize;
        } else if !raw.apply(PAGE, page, diagnostics) {
            page.unknown.push(raw.keep_unknown(diagnostics));
        }
    }
    Ok(())
}
