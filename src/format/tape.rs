//! Tape files.

use std::path::Path;

use enumset::EnumSet;

use super::container::{self, Append, Chunk, FILE_1_2, FILE_2_0, FILE_3_0, VERS, Writer};
use super::kind::FileKind;
use super::latin1;
use super::reader::{Reader, Result};
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::level::Version;
use crate::model::tape::{Devices, Input, Keys, Mouse, Run, Tape};

const HEAD: [u8; 4] = *b"HEAD";
const VERX: [u8; 4] = *b"VERX";
const SCRN: [u8; 4] = *b"SCRN";
const MOVE: [u8; 4] = *b"MOVE";
const INFO: [u8; 4] = *b"INFO";
const BODY: [u8; 4] = *b"BODY";
const FIXED_SIZES: [([u8; 4], usize); 5] = [(VERS, 8), (HEAD, 20), (VERX, 8), (SCRN, 2), (MOVE, 4)];

/// By their number in `HEAD`.
const DEVICES: [Devices; 3] = [Devices::Keys, Devices::Mouse, Devices::KeysAndMouse];
/// The bit among the notes in `HEAD`.
const SOLVED: u16 = 1;
const MAX_ENTRY_FRAMES: u32 = u8::MAX as u32;
const MAX_ENTRIES: usize = (Tape::MAX_FRAMES / MAX_ENTRY_FRAMES) as usize;

/// Reads the tape at `path`.
pub fn load_tape(path: &Path, diagnostics: &mut Diagnostics) -> Result<Tape> {
    read_tape(&diagnostics.inputs().read_bytes(path)?, &path.display().to_string(), diagnostics)
}

/// Reads a tape of any file version. Messages call it `name`.
pub fn read_tape(bytes: &[u8], name: &str, diagnostics: &mut Diagnostics) -> Result<Tape> {
    let (mut input, first_line) = container::open(bytes, name, FileKind::Tape)?;
    let tape = Tape::new(0, first_line.unwrap_or(Version::REFERENCE));
    let file_version = first_line.unwrap_or(FILE_3_0);
    let mut parser = Parser { tape, file_version, entries: 0, has_body: false, diagnostics };
    if file_version < FILE_1_2 {
        input = input.in_chunk(HEAD);
        parser.head(&mut input)?;
        let body = input.in_chunk(BODY).take(parser.entries.saturating_mul(2))?;
        parser.body(body)?;
    } else {
        while let Some(chunk) =
            container::next_chunk(&mut input, parser.diagnostics, |_, size| size)?
        {
            parser.chunk(&chunk)?;
        }
    }
    match parser.has_body {
        true => Ok(Tape { instant_pushes: parser.file_version < FILE_2_0, ..parser.tape }),
        false => Err(input.error("the file ends without a chunk BODY, which holds the keys")),
    }
}

struct Parser<'d> {
    tape: Tape,
    file_version: Version,
    entries: usize,
    has_body: bool,
    diagnostics: &'d mut Diagnostics,
}

impl Parser<'_> {
    fn chunk(&mut self, chunk: &Chunk<'_>) -> Result<()> {
        let fixed = FIXED_SIZES.iter().find(|(name, _)| *name == chunk.name);
        if fixed.is_some_and(|&(_, size)| !chunk.has_size(size, self.diagnostics)) {
            return Ok(());
        }
        let (mut input, tape) = (chunk.content, &mut self.tape);
        match chunk.name {
            VERS => (self.file_version, tape.game_version) = (input.version()?, input.version()?),
            HEAD if self.has_body => {
                return Err(input.error("it comes after the chunk BODY, whose keys it describes"));
            }
            HEAD => self.head(&mut input)?,
            VERX => tape.version_extras = Some(input.array()?),
            SCRN => tape.screen = input.array()?,
            MOVE => [tape.sticky_movement, tape.zigzag_movement] = input.array()?.map(|on| on != 0),
            INFO => {
                let length = input.u16()?;
                tape.level_set = latin1::decode(input.bytes(length.into())?);
                tape.level_number = input.u16()?;
            }
            BODY => self.body(input)?,
            _ => tape.unknown.push(chunk.keep_unknown(self.diagnostics)),
        }
        Ok(())
    }

    fn head(&mut self, input: &mut Reader<'_>) -> Result<()> {
        let tape = &mut self.tape;
        tape.seed = input.u32()?;
        tape.date = input.u32()?;
        self.entries = input.u32()? as usize;
        if self.file_version >= FILE_1_2 {
            tape.players = EnumSet::from_u8_truncated(input.u8()?);
            tape.devices = *DEVICES.get(usize::from(input.u8()?)).unwrap_or(&Devices::KeysAndMouse);
            let notes = input.u16()?;
            (tape.solved, tape.notes) = (notes & SOLVED != 0, notes & !SOLVED);
            let engine = input.version()?;
            tape.engine_version =
                if engine == Version::default() { tape.game_version } else { engine };
        }
        Ok(())
    }

    fn body(&mut self, mut input: Reader<'_>) -> Result<()> {
        let (players, mouse) = recorded(&self.tape);
        let entry_size = players.len() + 3 * usize::from(mouse) + 1;
        input.expect_len(
            self.entries.saturating_mul(entry_size),
            format_args!("{} entries", self.entries),
        )?;
        if self.entries > MAX_ENTRIES {
            self.diagnostics.push(
                input.warning(format_args!("the game plays only the first {MAX_ENTRIES} entries")),
            );
        }
        self.tape.runs.clear();
        for _ in 0..self.entries.min(MAX_ENTRIES) {
            let mut held = Input::default();
            for &player in &players {
                held.keys[player] = Keys::from_bits(input.u8()?);
            }
            if mouse {
                held.mouse = Mouse { x: input.u8()?, y: input.u8()?, button: input.u8()? };
            }
            // The game plays an entry for one frame before it looks at the length.
            self.entry(held, input.u8()?.max(1).into());
        }
        self.has_body = true;
        Ok(())
    }

    fn entry(&mut self, held: Input, frames: u32) {
        let tape = &mut self.tape;
        if self.file_version < FILE_1_2 && !held.keys[0].directions().is_empty() {
            // There were no diagonal moves, so each further direction gets a frame of its own.
            for (index, direction) in held.keys[0].directions().iter().enumerate() {
                tape.push(Keys::from(direction), if index == 0 { frames } else { 1 });
            }
        } else if (FILE_1_2..FILE_2_0).contains(&self.file_version) {
            // An entry was a wait that ended in one frame of keys.
            tape.push(Input { keys: [Keys::NONE; 4], ..held }, frames - 1);
            tape.push(held, 1);
        } else {
            tape.push(held, frames);
        }
    }
}

/// The indices of the players whose keys an entry holds, and whether it holds the mouse.
fn recorded(tape: &Tape) -> (Vec<usize>, bool) {
    let players = tape.players.iter().filter(|_| tape.devices != Devices::Mouse);
    (players.map(|player| player as usize).collect(), tape.devices != Devices::Keys)
}

/// The most frames of `run` that fit one entry. Before file version 2.0, an entry's keys last for
/// one frame.
fn entry_frames(tape: &Tape, run: &Run) -> u32 {
    let has_keys = run.input.keys != [Keys::NONE; 4];
    if tape.instant_pushes && has_keys { 1 } else { MAX_ENTRY_FRAMES }
}

/// The bytes of `tape` in the current file version, unless it has [`Tape::instant_pushes`]. The
/// chunks that game 4.4 added are written only where they differ from their defaults, so that
/// older games have nothing to warn of.
///
/// # Errors
/// If it is longer than the game can play, or its level set's name is too long.
pub fn write_tape(tape: &Tape) -> Result<Vec<u8>> {
    let entries: u64 =
        tape.runs.iter().map(|run| u64::from(run.frames.div_ceil(entry_frames(tape, run)))).sum();
    if entries > MAX_ENTRIES as u64 {
        let message =
            format!("the tape needs {entries} entries, but the game plays only {MAX_ENTRIES}");
        return Err(Diagnostic::error(message));
    }
    let mut level_set = latin1::encode(&tape.level_set);
    level_set.push(0);
    let name_length = u16::try_from(level_set.len())
        .map_err(|_| Diagnostic::error("the name of the tape's level set is too long"))?;

    let file_version = if tape.instant_pushes { FILE_1_2 } else { FILE_3_0 };
    let mut file = Writer::new(FileKind::Tape, file_version, tape.game_version);
    file.chunk(HEAD, |out| {
        [tape.seed, tape.date, entries as u32].into_iter().for_each(|number| out.u32(number));
        let devices = DEVICES.iter().position(|&devices| devices == tape.devices).unwrap_or(0);
        out.u8(tape.players.as_u8());
        out.u8(devices as u8);
        out.u16(tape.notes & !SOLVED | if tape.solved { SOLVED } else { 0 });
        out.extend(tape.engine_version.0);
    });
    if let Some(extras) = tape.version_extras {
        file.chunk(VERX, |out| out.extend(extras));
    }
    if tape.screen != Tape::DEFAULT_SCREEN {
        file.chunk(SCRN, |out| out.extend(tape.screen));
    }
    if !(tape.sticky_movement && tape.zigzag_movement) {
        file.chunk(MOVE, |out| {
            out.u8(tape.sticky_movement.into());
            out.u8(tape.zigzag_movement.into());
            out.u16(0);
        });
    }
    file.chunk(INFO, |out| {
        out.u16(name_length);
        out.extend(level_set);
        out.u16(tape.level_number);
    });
    file.chunk(BODY, |out| write_entries(out, tape));
    Ok(file.finish(&tape.unknown))
}

fn write_entries(out: &mut Vec<u8>, tape: &Tape) {
    let (players, mouse) = recorded(tape);
    for run in &tape.runs {
        let longest = entry_frames(tape, run);
        for done in (0..run.frames).step_by(longest as usize) {
            players.iter().for_each(|&player| out.u8(run.input.keys[player].bits()));
            if mouse {
                let Mouse { x, y, button } = run.input.mouse;
                [x, y, button].into_iter().for_each(|number| out.u8(number));
            }
            out.u8((run.frames - done).min(longest) as u8);
        }
    }
}
