//! The released items for diagnostics, and the reading and writing of files.

use std::fmt::{Debug, Display};
use std::ops::Range;
use std::path::Path;

use rndtower::diag::{Diagnostic, Diagnostics, Error, ErrorKind, Severity, Source, Span};
use rndtower::element::Element;
use rndtower::format::LevelInfo;
use rndtower::inspect::Report as InspectReport;
use rndtower::level::Level;
use rndtower::output::Overwrite;
use rndtower::sim::Refusal;
use rndtower::tape::Tape;
use rndtower::text::Names;
use rndtower::{format, inspect, output, text};
use serde::Serialize;

use super::Auto;

traits!(Source { Auto, Clone, Debug, Eq });
functions!(Source {
    fn new(name: impl Into<String>, text: &str) -> Source;
    fn name(it: &Source) -> &str;
    fn text(it: &Source) -> &str;
    fn span(it: &Source, range: Range<usize>) -> Span;
});

traits!(Span { Auto, Clone, Debug, Display, Eq });
functions!(Span {
    fn source(it: &Span) -> &Source;
    fn range(it: &Span) -> Range<usize>;
    fn text(it: &Span) -> &str;
    fn to(it: &Span, last: &Span) -> Span;
    fn line(it: &Span) -> usize;
    fn column(it: &Span) -> usize;
});

traits!(Severity { Auto, Copy, Debug, Eq });
variants!(Severity { Error, Warning });

traits!(Diagnostic { Auto, Clone, Debug, Display, Eq, From<Refusal>, std::error::Error });
fields!(Diagnostic {
    severity: Severity, message: String, span: Option<Span>, related: Vec<(Span, String)>,
    notes: Vec<String>, hint: Option<String>,
});
functions!(Diagnostic {
    fn coloured(it: &Diagnostic) -> String;
    fn error(message: impl Into<String>) -> Diagnostic;
    fn warning(message: impl Into<String>) -> Diagnostic;
    fn at(it: Diagnostic, span: &Span) -> Diagnostic;
    fn note(it: Diagnostic, note: impl Into<String>) -> Diagnostic;
    fn hint(it: Diagnostic, hint: impl Into<String>) -> Diagnostic;
});

traits!(Diagnostics {
    Auto, Clone, Debug, Default, Display, Extend<Diagnostic>, IntoIterator<Item = Diagnostic>,
});
functions!(Diagnostics {
    fn new() -> Diagnostics;
    fn push(it: &mut Diagnostics, diagnostic: Diagnostic);
    fn keep<T>(it: &mut Diagnostics, result: Result<T, Diagnostic>) -> Option<T>;
    fn has_errors(it: &Diagnostics) -> bool;
    fn check(it: &mut Diagnostics) -> Result<(), Error>;
    fn as_slice(it: &Diagnostics) -> &[Diagnostic];
});

traits!(ErrorKind { Auto, Copy, Debug, Eq });
variants!(ErrorKind { CheckFailed, BadInput });

traits!(Error { Auto, Clone, Debug, Display, From<Diagnostic>, From<Refusal>, std::error::Error });
functions!(Error {
    fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Error;
    fn check_failed(diagnostic: Diagnostic) -> Error;
    fn kind(it: &Error) -> ErrorKind;
    fn diagnostics(it: &Error) -> &[Diagnostic];
    fn note(it: Error, note: &str) -> Error;
});

traits!(LevelInfo { Auto, Clone, Debug, Default, Eq });
constants!(LevelInfo { FILE_NAME: &str });
functions!(LevelInfo {
    fn new(name: &str, author: &str, levels: usize) -> LevelInfo;
    fn load(path: &Path) -> Result<LevelInfo, Diagnostic>;
    fn from_bytes(bytes: &[u8]) -> LevelInfo;
    fn get(it: &'s LevelInfo, key: &str) -> Option<&'s str>;
    fn flag(it: &LevelInfo, key: &str) -> Option<bool>;
    fn set(it: &mut LevelInfo, key: &str, value: impl ToString);
    fn entries(it: &LevelInfo) -> impl Iterator<Item = (&str, &str)>;
    fn to_bytes(it: &LevelInfo, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Diagnostic>;
});

functions!(format {
    fn fit_name(text: &str) -> String;
    fn load_level(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level, Diagnostic>;
    fn read_level(bytes: &[u8], name: &str, diagnostics: &mut Diagnostics) -> Result<Level, Diagnostic>;
    fn write_level(level: &Level) -> Result<Vec<u8>, Diagnostic>;
    fn load_tape(path: &Path, diagnostics: &mut Diagnostics) -> Result<Tape, Diagnostic>;
    fn read_tape(bytes: &[u8], name: &str, diagnostics: &mut Diagnostics) -> Result<Tape, Diagnostic>;
    fn write_tape(tape: &Tape) -> Result<Vec<u8>, Diagnostic>;
});

traits!(Names { Auto, Debug, Default });
functions!(Names {
    fn of(level: &Level) -> Names;
    fn get(it: &Names, element: Element) -> &str;
});

functions!(text {
    fn convert(input: &Path, output: &Path, diagnostics: &mut Diagnostics) -> Result<(), Error>;
    fn load(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level, Error>;
    fn load_upgraded(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level, Error>;
    fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Result<Level, Error>;
    fn print(level: &Level) -> String;
});

traits!(InspectReport { Auto, Debug, Display, Serialize });

functions!(inspect {
    fn inspect(path: &Path, diagnostics: &mut Diagnostics) -> Result<InspectReport, Error>;
});

traits!(Overwrite { Auto, Copy, Debug, Default, Eq });
variants!(Overwrite { Own, Any });

functions!(output {
    fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic>;
});
