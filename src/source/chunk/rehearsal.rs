//! Which of a chunk's crossings a player can really make.

use super::{Chunk, Crossings, Port};
use crate::diag::Diagnostic;
use crate::model::grid::Direction;

/// The crossings of a chunk that hold, and the ports of those that do not.
#[derive(Clone, Debug)]
pub(crate) struct Rehearsal {
    pub crossings: Crossings,
    pub failed: Vec<(Port, Port)>,
}

impl Rehearsal {
    /// What to tell the designer of `chunk`, if a crossing has failed.
    pub fn warning(&self, chunk: &Chunk, mirrored: bool) -> Option<Diagnostic> {
        let whose = if mirrored { "the mirror image of " } else { "" };
        let (first, others) = self.failed.split_first()?;
        let way = |&(from, to): &(Port, Port)| format!("from {} to {}", named(from), named(to));
        let message =
            format!("in {whose}`{}`, no way {} holds when it is played", chunk.name, way(first));
        let warning = Diagnostic::warning(message).maybe_at(chunk.span.as_ref());
        Some(
            (others
                .iter()
                .fold(warning, |warning, other| warning.note(format!("nor {}", way(other)))))
            .note("towers use only the ways that hold")
            .hint("look for a rock that falls into the way, or an enemy that cannot be passed"),
        )
    }
}

fn named(port: Port) -> String {
    match port {
        Port::Start => "the player".to_owned(),
        Port::Exit => "the exit".to_owned(),
        Port::Door(Direction::Up, at) => format!("the top opening in column {}", at + 1),
        Port::Door(Direction::Down, at) => format!("the bottom opening in column {}", at + 1),
        Port::Door(side, at) => format!("the {side} opening in row {}", at + 1),
    }
}
