//! What keeps a set from being written, once its floors have been laid out and played.

use super::{Loss, Verdict};
use crate::diag::{Diagnostic, Diagnostics, Error, ErrorKind, Severity, Spanned};
use crate::driver::BuiltLevel;
use crate::source::manifest::Requirement;

/// The reasons for a missing proof that an error repeats.
const MOST_REASONS: usize = 3;

/// An error for each room that no floor draws because of a fault of its own. Where another floor
/// can draw it, that is only a warning.
pub(crate) fn faulty_rooms<'a>(
    levels: impl Iterator<Item = &'a BuiltLevel> + Clone,
) -> Vec<Diagnostic> {
    let usages = || levels.clone().map(|level| &level.usage);
    let is_drawn = |name: &String| {
        usages().any(|usage| usage.sound.contains(name))
            || levels.clone().flat_map(|level| &level.rooms).any(|room| room.chunk == *name)
    };
    let report = |(name, fault): &(String, Diagnostic)| match is_drawn(name) {
        true => as_warning(fault.clone()).note("another floor can draw it"),
        false => fault.clone(),
    };
    usages().flat_map(|usage| &usage.faulty).map(report).collect()
}

/// What is wrong with `level`, which has lost the play `loss`. A warning, if it may be so.
pub(crate) fn lost_play(
    level: &BuiltLevel,
    loss: Loss,
    required: Option<&Spanned<Requirement>>,
) -> Diagnostic {
    let mut error = loss.diagnostic;
    if let Some(cause) = level.suspicion.clone().filter(|_| level.flaw.is_none()) {
        let (notes, related) =
            ([vec![error.message], cause.notes, error.notes].concat(), error.related);
        error = Diagnostic { notes, related, ..cause };
    } else if !loss.is_certain {
        let reasons = level.winnable.reasons.iter().take(MOST_REASONS);
        error =
            reasons.fold(error, |error, reason| error.note(format!("there is no proof: {reason}")));
    }
    let advice = match (loss.chunk, loss.is_certain) {
        (Some(chunk), false) => {
            format!("if the solver has only missed the way, give `{chunk}` a `solution`; ")
        }
        (None, false) if !level.is_finished() => {
            "if the solver has only missed the way, give the hardest chunk a `solution`; "
                .to_owned()
        }
        _ => String::new(),
    };
    let is_required = required.is_none_or(|it| it.value != Requirement::Nothing);
    if level.winnable.verdict != Verdict::Failed || !is_required {
        return as_warning(error);
    }
    let mend = error.hint.take().map_or(String::new(), |hint| hint + "; ");
    let hint = format!("{mend}{advice}`require = \"nothing\"` builds it as it is");
    Diagnostic { severity: Severity::Error, ..error }.hint(hint)
}

/// The error for a `level` that has lost no play, and yet has a lower verdict than is `required`.
pub(crate) fn shortfall(level: &BuiltLevel, required: &Spanned<Requirement>) -> Option<Diagnostic> {
    let least = match required.value {
        Requirement::Nothing => return None,
        Requirement::Sampled => Verdict::Sampled,
        Requirement::Proved => Verdict::Proved,
    };
    let winnable =
        Some(&level.winnable).filter(|it| (Verdict::Unchecked..least).contains(&it.verdict))?;
    let message = format!("expected the verdict `{least}`, found `{}`", winnable.verdict);
    let error = winnable
        .gaps
        .iter()
        .fold(Diagnostic::error(message).at(&required.span), |error, gap| gap.explain(error));
    Some(error.hint("mend or leave out the rooms at fault, or remove `require`"))
}

/// Fails with the errors among `faults`, unless they are `tolerated`. The others become warnings.
pub(crate) fn settle(
    faults: Vec<Diagnostic>,
    tolerated: bool,
    diagnostics: &mut Diagnostics,
) -> Result<(), Error> {
    let mut errors = Diagnostics::new();
    for fault in faults {
        match fault.severity {
            Severity::Error if !tolerated => errors.push(fault),
            _ => diagnostics.push(as_warning(fault)),
        }
    }
    if errors.has_errors() { Err(Error::new(ErrorKind::CheckFailed, errors)) } else { Ok(()) }
}

pub(crate) fn as_warning(diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..diagnostic }
}
