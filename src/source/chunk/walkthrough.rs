//! `solution` and `solution_tape`: the designer's own way through a chunk.

use std::path::Path;

use crate::diag::{Diagnostic, Diagnostics, Inputs, Span};
use crate::format::read_tape;
use crate::model::grid::Direction;
use crate::model::level::Version;
use crate::model::tape::Tape;
use crate::source::syntax::Cursor;

/// The longest solution, which is an hour.
const MOST_FRAMES: u64 = 180_000;

const SIDES: &[(&str, Direction)] = &[
    ("bottom", Direction::Down),
    ("left", Direction::Left),
    ("right", Direction::Right),
    ("top", Direction::Up),
];

/// A play of a chunk, as its designer has given it.
#[derive(Clone, Debug)]
pub(crate) struct Walkthrough {
    pub span: Span,
    pub begins: Begins,
    pub tape: Tape,
}

/// Where the player is when a walkthrough begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Begins {
    /// Where the chunk draws the player, or else before its bottom opening; its top one in a descent.
    Usually,
    /// Before this side: at this offset, or else at its first opening.
    Before(Direction, Option<i32>),
    /// It was recorded in the level that `play --chunk` builds.
    InTrial,
}

/// `"U16 R8", from left "R16 U8", from bottom 5 "U24"`.
pub(super) fn keys(cursor: &mut Cursor<'_>) -> Result<Vec<Walkthrough>, Diagnostic> {
    cursor.list(|cursor| {
        let (first, mut begins) = (cursor.span(), Begins::Usually);
        if cursor.eat("from") {
            let side = cursor.one_of("a side", SIDES)?;
            let place = cursor.at_number().then(|| cursor.number(1..=128)).transpose()?;
            begins = Begins::Before(side, place.map(|place: i32| place - 1));
        }
        let span = first.to(&cursor.span());
        let keys = cursor.text("keys between double quotes, such as \"U16 R8\"")?;
        let tape = Tape::from_keys(&keys, 1, Version::default());
        checked(tape.map_err(|error| Diagnostic::error(error.to_string())), begins, span)
    })
}

/// `"a.tape", "b.tape"`, beside the chunk's file.
pub(super) fn tapes(
    cursor: &mut Cursor<'_>,
    inputs: &Inputs,
) -> Result<Vec<Walkthrough>, Diagnostic> {
    cursor.list(|cursor| {
        let span = cursor.span();
        let written = cursor.text("a tape's path between double quotes")?;
        let folder = Path::new(span.source().name()).parent().unwrap_or(Path::new(""));
        let path = inputs.resolve(folder, &written);
        // Its warnings are about parts that a replay does not use.
        let read = |bytes: Vec<u8>| {
            read_tape(&bytes, &path.display().to_string(), &mut Diagnostics::new())
        };
        checked(inputs.read_bytes(&path).and_then(read), Begins::InTrial, span)
    })
}

fn checked(
    tape: Result<Tape, Diagnostic>,
    begins: Begins,
    span: Span,
) -> Result<Walkthrough, Diagnostic> {
    let tape = tape.map_err(|error| error.at(&span))?;
    let (fault, hint) = match tape.frames() {
        frames if frames > MOST_FRAMES => (
            format!("this solution lasts {frames} frames, and the limit is {MOST_FRAMES}"),
            "leave out the pauses",
        ),
        _ if tape.seed == 0 => {
            ("this tape has the seed 0, so it cannot be replayed".to_owned(), "record it again")
        }
        _ => return Ok(Walkthrough { span, begins, tape }),
    };
    Err(Diagnostic::error(fault).at(&span).hint(hint))
}
