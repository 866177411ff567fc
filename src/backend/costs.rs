//! What each part of a machine takes of the playfield and of the CEs.

use std::fmt;

#[derive(Clone, Debug)]
struct Cost {
    part: String,
    cells: usize,
    ces: usize,
}

/// A CE that several parts share counts for the first of them.
#[derive(Clone, Debug)]
pub(super) struct Costs {
    parts: Vec<Cost>,
    current: usize,
}

impl Costs {
    pub fn new(first_part: &str) -> Self {
        let mut costs = Self { parts: Vec::new(), current: 0 };
        costs.charge_to(first_part);
        costs
    }

    /// Names the part that pays for what is added from now on.
    pub fn charge_to(&mut self, part: &str) {
        self.current = self.parts.iter().position(|it| it.part == part).unwrap_or_else(|| {
            self.parts.push(Cost { part: part.to_owned(), cells: 0, ces: 0 });
            self.parts.len() - 1
        });
    }

    pub fn add(&mut self, cells: usize, ces: usize) {
        let cost = &mut self.parts[self.current];
        (cost.cells, cost.ces) = (cost.cells + cells, cost.ces + ces);
    }
}

impl fmt::Display for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sum = |of: fn(&Cost) -> usize| self.parts.iter().map(of).sum();
        let all = Cost { part: "all".to_owned(), cells: sum(|it| it.cells), ces: sum(|it| it.ces) };
        write!(f, "{:12} {:>6} {:>4}", "part", "cells", "CEs")?;
        let mut rows = self.parts.iter().chain([&all]);
        rows.try_for_each(|Cost { part, cells, ces }| write!(f, "\n{part:12} {cells:6} {ces:4}"))
    }
}
