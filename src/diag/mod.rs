//! What went wrong, where, and how to mend it.
//!
//! A phase adds each [`Diagnostic`] to a [`Diagnostics`] list and carries on as far as it can, so
//! that one run reports many faults. [`Diagnostics::check`] turns the errors into an [`Error`].

mod inputs;
mod render;
mod source;

use crate::model::sorted::Order;
use std::fmt;
use std::io::ErrorKind as Io;
use std::path::Path;

pub(crate) use inputs::{Entries, InputFiles, Inputs, Stamp};
pub use source::{Source, Span};
pub(crate) use source::{Spanned, composed};

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The work cannot be finished.
    Error,
    /// The work goes on, but the result may not be what was meant.
    Warning,
}

/// One fault. Its message is in lower case and has no full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the work.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The offending text.
    pub span: Option<Span>,
    /// Other text that has a part in it, with a few words on each.
    pub related: Vec<(Span, String)>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// How to mend it.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// A longer word is not checked for misspellings, since comparing it would be slow.
    const LONGEST_WORD: usize = 80;

    /// A fault that stops the work.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span: None,
            related: Vec::new(),
            notes: Vec::new(),
            hint: None,
        }
    }

    /// A fault that lets the work go on.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// The system refused to `verb` ("read", "write") the file at `path`.
    pub(crate) fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        let diagnostic = Self::error(format!("cannot {verb} {}: {error}", path.display()));
        match error.kind() {
            Io::NotFound | Io::NotADirectory => diagnostic.hint("check the spelling of the path"),
            Io::IsADirectory => diagnostic.hint("name a file, not a folder"),
            Io::AlreadyExists => {
                diagnostic.hint("a file is where a folder has to be; move it away")
            }
            Io::PermissionDenied | Io::ReadOnlyFilesystem => {
                diagnostic.hint("check its permissions, or choose another place")
            }
            Io::StorageFull | Io::QuotaExceeded | Io::FileTooLarge => {
                diagnostic.hint("make room on the disk, or choose another place")
            }
            _ => diagnostic,
        }
    }

    /// Points it at the offending text.
    #[must_use]
    pub fn at(self, span: &Span) -> Self {
        Self { span: Some(span.clone()), ..self }
    }

    /// Points it at the offending text, if there is any.
    #[must_use]
    pub(crate) fn maybe_at(self, span: Option<&Span>) -> Self {
        Self { span: span.cloned(), ..self }
    }

    /// Shows other text that has a part in it.
    #[must_use]
    pub(crate) fn related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.related.push((span.clone(), label.into()));
        self
    }

    /// Adds a fact that explains it.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says how to mend it.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// If `found` looks like a misspelling of one of `known`, replaces the hint with a suggestion
    /// of that.
    #[must_use]
    pub(crate) fn suggest<S: AsRef<str>>(
        self,
        found: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let found = found.to_lowercase();
        let length = found.chars().count();
        let tolerance = 1 + length / 4;
        let nearest = known
            .into_iter()
            .take_while(|_| length <= Self::LONGEST_WORD)
            .filter(|name| name.as_ref().chars().count().abs_diff(length) <= tolerance)
            .map(|name| (strsim::osa_distance(&found, &name.as_ref().to_lowercase()), name))
            .filter(|(distance, _)| *distance <= tolerance)
            .min_by_key(|(distance, _)| *distance);
        match nearest {
            Some((_, name)) => self.hint(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }
}

/// The diagnostics of a run, in the order found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    found: Vec<Diagnostic>,
    inputs: Inputs,
}

impl Diagnostics {
    /// The most diagnostics of one severity that are kept. More would only hide the first.
    const MOST: usize = 100;

    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty list that also records the files which are read by the functions that it is passed
    /// to. A write that is given it replaces none of them, and [`watch`](crate::watch) watches them.
    pub fn recording() -> Self {
        Self { found: Vec::new(), inputs: Inputs::recording() }
    }

    /// What opens files for this run.
    pub(crate) fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// An empty list for a part of this run, whose files are recorded with the others.
    pub(crate) fn for_part(&self) -> Self {
        Self { found: Vec::new(), inputs: self.inputs.clone() }
    }

    /// Runs `work`, whose files are recorded in `inputs`.
    pub(crate) fn reading_into<T>(
        &mut self,
        inputs: &Inputs,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.inputs, inputs.clone());
        let result = work(self);
        self.inputs = outer;
        result
    }

    /// Adds one, unless the list has it already or has a hundred of its severity.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.count(diagnostic.severity) < Self::MOST && !self.found.contains(&diagnostic) {
            self.found.push(diagnostic);
        }
    }

    /// Adds the error of `result`, if any, and returns its value, so that the caller can go on.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// Whether the list has reached its limit of errors, so that a phase can stop early.
    pub(crate) fn is_full(&self) -> bool {
        self.count(Severity::Error) == Self::MOST
    }

    fn count(&self, severity: Severity) -> usize {
        self.found.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.found.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Returns the errors as one [`ErrorKind::BadInput`], sorted by position. The warnings stay in
    /// the list.
    pub fn check(&mut self) -> Result<(), Error> {
        let mut errors: Vec<_> =
            self.found.extract_if(.., |d| d.severity == Severity::Error).collect();
        errors.order_by_key(|error| {
            error.span.as_ref().map(|span| (span.source().name().to_owned(), span.range().start))
        });
        if errors.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::BadInput, errors)) }
    }

    /// The diagnostics in the order found.
    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.found
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.found.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_all(&self.found, f)
    }
}

/// Why work stopped. The command's exit status follows from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input was understood, but a check failed, or no layout or solution exists.
    CheckFailed,
    /// A file or an argument is wrong, or cannot be read or written.
    BadInput,
}

/// The faults that stopped a piece of work.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// Work stopped for `diagnostics`.
    pub fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { kind, diagnostics: diagnostics.into_iter().collect() }
    }

    /// A check failed, or no layout or solution exists.
    pub fn check_failed(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::CheckFailed, [diagnostic])
    }

    /// Why work stopped.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The faults.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The first of the faults.
    pub(crate) fn into_first(self) -> Diagnostic {
        self.diagnostics
            .into_iter()
            .next()
            .unwrap_or_else(|| Diagnostic::error("the work has stopped"))
    }

    /// Points the faults that have no text of their own at `span`.
    #[must_use]
    pub(crate) fn or_at(mut self, span: &Span) -> Self {
        for diagnostic in &mut self.diagnostics {
            diagnostic.span.get_or_insert_with(|| span.clone());
        }
        self
    }

    /// Adds a fact to each fault, such as the floor that it is on.
    #[must_use]
    pub fn note(mut self, note: &str) -> Self {
        self.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.notes.push(note.into()));
        self
    }
}

/// A single diagnostic becomes [`ErrorKind::BadInput`].
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::BadInput, [diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_all(&self.diagnostics, f)
    }
}

impl std::error::Error for Error {}

fn write_all(diagnostics: &[Diagnostic], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let rendered: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
    f.write_str(&rendered.join("\n\n"))
}
