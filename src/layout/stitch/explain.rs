//! Why there is no map, in the designer's terms.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::partial::Rejection;
use super::piece::Piece;
use super::proof::Proof;
use super::search::{DeadConnector, SearchFailure, SearchLog, Unmet};
use crate::diag::{Diagnostic, Span};
use crate::model::sorted::VecSet;
use crate::source::chunk::Connector;

/// The most connectors that one message lists.
const MOST_LISTED: usize = 4;

pub(super) struct Explainer<'a> {
    pub catalog: &'a Catalog,
    /// The `[stitch]` header.
    pub span: &'a Span,
    /// Where each type's rule stands, if a manifest gives it.
    pub rule_spans: Vec<Option<&'a Span>>,
}

impl Explainer<'_> {
    pub fn explain(&self, failure: &SearchFailure, log: &SearchLog) -> Diagnostic {
        let size = rooms(self.catalog.settings.rooms);
        let error = match failure {
            SearchFailure::Proved(proof) => {
                let mut error = self.proof(proof);
                error.message = format!("a map of {size} is impossible: {}", error.message);
                error
            }
            SearchFailure::Exhausted => {
                let message = format!("a map of {size} is impossible: every combination fails");
                self.dead_ends(Diagnostic::error(message), log).hint(self.hint_to_loosen())
            }
            SearchFailure::GaveUp => {
                let message =
                    format!("gave up at the search limit; a map of {size} may still exist");
                let limit = self.catalog.settings.work_limit();
                let hint = format!("raise `search_limit` from {limit}, {}", self.hint_to_loosen());
                self.dead_ends(Diagnostic::error(message), log).hint(hint)
            }
        };
        let error = if error.span.is_none() { error.at(self.span) } else { error };
        match log.tries {
            0 => error,
            tries => error.note(format!(
                "tried {} placements from {tries} fresh start{}; the furthest had {}",
                log.placed,
                if tries == 1 { "" } else { "s" },
                rooms(log.furthest as u32),
            )),
        }
    }

    fn proof(&self, proof: &Proof) -> Diagnostic {
        let all = 0..self.catalog.kinds.len();
        let rule = |kind: usize| &self.catalog.kinds[kind].rule;
        let fewer = "lower `rooms`";
        match *proof {
            Proof::Contradiction(kind) => self
                .about(kind, format!("no map can keep the rule {}", self.rule(kind)))
                .note("the spawn room is at distance 0, and every other room at 1 or more")
                .hint("keep each least at or below its most"),
            Proof::TooFar(kind) => self
                .about(kind, format!("the rule {} takes more rooms", self.rule(kind)))
                .hint("raise `rooms`, or lower `least_distance`"),
            Proof::TooMany(least) => {
                let error =
                    Diagnostic::error(format!("the rules ask for {least}, with the spawn room"));
                self.citing(error, all.filter(|&kind| rule(kind).least > 0))
                    .hint("raise `rooms`, or lower a `least`")
            }
            Proof::TooFew { kind: Some(kind), most } => self
                .about(kind, format!("the rule {} can have only {}", self.rule(kind), rooms(most)))
                .note(self.supply())
                .hint("add a room of this type with a female connector, or lower `least`"),
            Proof::TooFew { kind: None, most } => {
                let error = Diagnostic::error(format!("only {} can be used", rooms(most)));
                self.citing(error, all.filter(|&kind| rule(kind).most.is_some()))
                    .note(self.supply())
                    .hint(format!("{fewer}, raise a `most`, or add rooms with female connectors"))
            }
            Proof::FewMales(males) => {
                let message = format!(
                    "each room but the first takes a male connector, and there are at most {males}"
                );
                self.citing(
                    Diagnostic::error(message),
                    all.filter(|&kind| rule(kind).most.is_some()),
                )
                .hint(format!("{fewer}, or add a room with both a female and a male connector"))
            }
            Proof::ConnectorsRunOut { kind, most, ref rejections, ref dead } => {
                let mut error = match kind {
                    Some(kind) => {
                        let found = rooms(most);
                        self.about(
                            kind,
                            format!(
                                "the connectors lead to at most {found} for the rule {}",
                                self.rule(kind)
                            ),
                        )
                    }
                    None => {
                        Diagnostic::error(format!("the connectors lead to at most {}", rooms(most)))
                    }
                };
                for &socket in dead.iter().take(MOST_LISTED) {
                    let (shape, door) = self.catalog.sockets[socket].example;
                    error = error.note(self.stuck(&DeadConnector {
                        shape,
                        door,
                        socket,
                        rejections: BTreeMap::new(),
                    }));
                }
                error.notes.extend(self.unjoined(kind));
                let limits = rejections.iter().filter_map(|rejection| rejection.kind());
                self.citing(error, limits.filter(|&other| Some(other) != kind))
                    .note("a map grows from the spawn room, by male connectors into female ones")
                    .hint(self.hint_to_loosen())
            }
        }
    }

    fn dead_ends(&self, mut error: Diagnostic, log: &SearchLog) -> Diagnostic {
        if let Some((placed, unmet)) = log.unmet {
            let what = match unmet {
                Unmet::Kind(kind) => {
                    error = error.maybe_at(self.rule_spans[kind]);
                    format!("the rule {}", self.rule(kind))
                }
                Unmet::Piece(piece) if self.catalog.lock(piece).is_some() => {
                    format!(
                        "the rule for the lock of `{}`",
                        self.catalog.pieces[piece].drawing.name
                    )
                }
                Unmet::Piece(piece) => {
                    format!(
                        "`appears = exactly once` of `{}`",
                        self.catalog.pieces[piece].drawing.name
                    )
                }
            };
            error = error.note(format!("after {}, {what} could not be met", rooms(placed as u32)));
        }
        if let Some((placed, stuck)) = &log.stuck {
            error = error.note(format!("after {}, {}", rooms(*placed as u32), self.stuck(stuck)));
        }
        error
    }

    fn stuck(&self, stuck: &DeadConnector) -> String {
        let male = self.catalog.shapes[stuck.shape].doors[stuck.door];
        let mut rejections = stuck.rejections.clone();
        if let overlapping @ 1.. = self.catalog.sockets[stuck.socket].overlapping {
            *rejections.entry(Rejection::Overlap).or_default() += overlapping;
        }
        let reason = |(rejection, count): (Rejection, usize)| match (rejection, rejection.kind()) {
            (_, Some(kind)) => format!("{count} would break the rule {}", self.rule(kind)),
            (Rejection::Edge, _) => format!("{count} would leave the level"),
            (Rejection::Locked, _) => {
                format!("{count} would need a key, dynamite or a word that no earlier room gives")
            }
            (Rejection::Bypass, _) => format!("{count} would lie before a chokepoint"),
            (Rejection::KeyDistance, _) => format!("{count} would break a `key_distance`"),
            (Rejection::Used, _) => format!("{count} would repeat a room"),
            (Rejection::Reserved, _) => format!("{count} would take a place that a `least` needs"),
            _ => format!("{count} would overlap"),
        };
        let reasons: Vec<String> = rejections.into_iter().map(reason).collect();
        let reasons = if reasons.is_empty() {
            format!(
                "no female connector of length {} faces {}",
                male.length,
                male.facing.opposite()
            )
        } else {
            format!("of the rooms that match it, {}", reasons.join(", "))
        };
        format!("nothing joins {}: {reasons}", self.connector(stuck.shape, stuck.door))
    }

    /// The female connectors of rooms of `kind` that no male connector can take.
    fn unjoined(&self, kind: Option<usize>) -> Vec<String> {
        let catalog = self.catalog;
        let joinable = catalog.sockets.iter().flat_map(|socket| &socket.entries);
        let mut seen: VecSet<usize> = joinable.map(|&entry| catalog.entries[entry].piece).collect();
        let entries =
            catalog.entries.iter().filter(|entry| kind.is_none_or(|kind| kind == entry.kind));
        let unjoined = entries.filter(|entry| entry.door.is_some() && seen.insert(entry.piece));
        let note = |entry| {
            let female = catalog.female(entry);
            let connector = self.connector(entry.shape, entry.door.unwrap_or_default());
            let (length, facing) = (female.length, female.facing.opposite());
            format!(
                "{connector} needs a male one of length {length} that faces {facing}, with space before it"
            )
        };
        unjoined.take(MOST_LISTED).map(note).collect()
    }

    fn connector(&self, shape: usize, door: usize) -> String {
        let piece = &self.catalog.pieces[self.catalog.shapes[shape].piece];
        piece.drawing.connector_at(piece.doors[door].first)
    }

    fn supply(&self) -> String {
        let has_female =
            |piece: &&Piece| piece.doors.iter().any(|it| it.gender == Connector::Female);
        let joining = self.catalog.pieces.iter().filter(has_female).count();
        let once = if self.catalog.settings.repeat { "" } else { ", and `repeat` is off" };
        format!(
            "{joining} of the {} drawn have a female connector{once}",
            rooms(self.catalog.pieces.len() as u32)
        )
    }

    /// A type's rule in the manifest's words.
    fn rule(&self, kind: usize) -> String {
        let kind = &self.catalog.kinds[kind];
        let rule = &kind.rule;
        let keys = [
            ("least", Some(rule.least).filter(|&least| least > 0)),
            ("most", rule.most),
            ("in_a_row", rule.in_a_row),
            ("least_distance", Some(rule.least_distance).filter(|&least| least > 0)),
            ("most_distance", rule.most_distance),
        ];
        let given: Vec<_> =
            keys.iter().filter_map(|(key, it)| Some(format!("{key} = {}", (*it)?))).collect();
        format!("`{} = {{ {} }}`", kind.name, given.join(", "))
    }

    fn about(&self, kind: usize, message: String) -> Diagnostic {
        Diagnostic::error(message).maybe_at(self.rule_spans[kind])
    }

    fn citing(&self, error: Diagnostic, kinds: impl Iterator<Item = usize>) -> Diagnostic {
        let kinds: VecSet<usize> = kinds.collect();
        kinds
            .into_iter()
            .fold(error, |error, kind| error.note(format!("the rule {} applies", self.rule(kind))))
    }

    fn hint_to_loosen(&self) -> String {
        let settings = &self.catalog.settings;
        let options =
            [("rotate", settings.rotate), ("mirror", settings.mirror), ("repeat", settings.repeat)];
        let off: Vec<&str> = options.iter().filter(|(_, on)| !on).map(|(key, _)| *key).collect();
        match off[..] {
            [] => "loosen a rule, or add rooms that fit".to_owned(),
            _ => format!("loosen a rule, add rooms that fit, or turn on `{}`", off.join("` or `")),
        }
    }
}

impl Rejection {
    /// The type whose rule it is.
    fn kind(self) -> Option<usize> {
        match self {
            Self::Most(kind) | Self::InARow(kind) | Self::Distance(kind) => Some(kind),
            _ => None,
        }
    }
}

fn rooms(count: u32) -> String {
    if count == 1 { "1 room".to_owned() } else { format!("{count} rooms") }
}
