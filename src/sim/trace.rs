//! Traces: a simulation's state after every frame, one JSON object a line.

use std::fmt::Write;

use super::{Outcome, Simulation};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::Player;

/// Writes the lines of a trace, remembering the field so that each lists only what has changed.
#[derive(Clone, Debug)]
pub struct Tracer {
    seen: Grid<(Element, i32)>,
}

impl Tracer {
    /// A tracer whose first line lists every cell of `simulation` that is not empty.
    pub fn new(simulation: &Simulation) -> Self {
        Self { seen: Grid::filled(simulation.size(), (Element::EMPTY_SPACE, 0)) }
    }

    /// The line for the frame just played:
    /// `{"frame": 7, "rng": 1234, "player": [x, y], "gems": 3, "cells": [[x, y, element, value],
    /// …]}`.
    pub fn line(&mut self, simulation: &Simulation) -> String {
        let player = simulation
            .position_of(Player::One)
            .map_or("null".to_owned(), |pos| format!("[{}, {}]", pos.x, pos.y));
        let mut line = format!(
            r#"{{"frame": {}, "rng": {}, "player": {player}, "gems": {}, "cells": ["#,
            simulation.frame(),
            simulation.random_checksum(),
            simulation.gems_needed(),
        );
        let mut separator = "";
        let cells = self.seen.rect().positions().zip(simulation.rows().flatten());
        for ((pos, &element), seen) in cells.zip(self.seen.cells_mut()) {
            let value = simulation.value(pos);
            if std::mem::replace(seen, (element, value)) != (element, value) {
                let _ = write!(
                    line,
                    "{separator}[{}, {}, {}, {value}]",
                    pos.x,
                    pos.y,
                    element.number()
                );
                separator = ", ";
            }
        }
        line + "]}"
    }

    /// The last line: `{"end": 500, "solved": false}`.
    pub fn end(simulation: &Simulation) -> String {
        format!("{{{}}}", ending(simulation))
    }
}

fn ending(simulation: &Simulation) -> String {
    format!(r#""end": {}, "solved": {}"#, simulation.frame(), simulation.outcome() == Outcome::Won)
}

/// One line for the whole last frame: `{"end", "solved", "rng", "rows": [[element, …], …]}`.
pub fn final_line(simulation: &Simulation) -> String {
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    let row =
        |row: &[Element]| list(row.iter().map(|element| element.number().to_string()).collect());
    let rows = list(simulation.rows().map(row).collect());
    format!(
        r#"{{{}, "rng": {}, "rows": {rows}}}"#,
        ending(simulation),
        simulation.random_checksum()
    )
}
