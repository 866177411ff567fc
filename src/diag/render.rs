//! Diagnostics as text, with the offending lines.

use std::fmt;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Severity, Span};

impl Diagnostic {
    /// The same text as `Display` gives, with terminal colours.
    pub fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let primary =
            self.span.iter().map(|span| snippet(span, AnnotationKind::Primary.span(span.range())));
        let related = self.related.iter().map(|(span, label)| {
            snippet(span, AnnotationKind::Context.span(span.range()).label(label))
        });
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(primary.chain(related))
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.hint.iter().map(|hint| Level::HELP.with_name("hint").message(hint)));
        renderer.render(&[group])
    }
}

fn snippet<'a>(span: &'a Span, annotation: Annotation<'a>) -> Snippet<'a, Annotation<'a>> {
    Snippet::source(span.source().text()).path(span.source().name()).annotation(annotation)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}
