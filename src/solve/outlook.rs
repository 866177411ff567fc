//! What keeps the exit shut in a position, and whether anything can still change that.

use super::answer::{Obstacle, Progress};
use super::classes::{Feature, makes_gems};
use super::node::Node;
use super::snapshot::Cell;
use crate::model::element::{Element as E, Family, Property};
use crate::model::flood::Flood;
use crate::model::grid::{Direction, Pos};
use crate::model::passage::Ground;

/// Something that the exit waits for.
#[derive(Clone, Copy)]
struct Need {
    /// The lamp, piece, penguin or gem that is most at fault.
    cell: Option<Cell>,
    /// The level does not hold what it takes.
    is_short: bool,
}

/// A position, seen as if all that can be moved or blown up were gone.
pub(super) struct Outlook<'a> {
    node: &'a Node<'a>,
    open: Flood,
}

impl<'a> Outlook<'a> {
    pub fn of(node: &'a Node) -> Self {
        let Node { snapshot, play, .. } = node;
        let is_wall = |cell| {
            let tile = snapshot.tile(cell);
            snapshot.class(cell).ground == Ground::Solid
                && (tile.is_custom() || tile.has(Property::Wall))
        };
        let open =
            Flood::over(play.game.size(), play.game.player(), |pos| !is_wall(snapshot.cell(pos)));
        Self { node, open }
    }

    /// Whether the exit needs more than there is, with nothing at hand that could make more or
    /// move the player. It is no proof, since a CE far away might.
    pub fn is_lost(&self) -> bool {
        let snapshot = &self.node.snapshot;
        let may_surprise = |cell| {
            let (tile, class) = (snapshot.tile(cell), snapshot.class(cell));
            class.is(Feature::Scripted)
                || class.is(Feature::Busy)
                || tile == E::EMC_ANDROID
                || tile.family() == Some(Family::MagicBall)
        };
        self.needs().iter().any(|need| need.is_short) && !self.at_hand().any(may_surprise)
    }

    /// The position in a verdict's terms.
    pub fn progress(&self) -> Progress {
        let Node { play, snapshot, reach } = self.node;
        let gems_needed = play.game.gems_needed();
        let remote_gem = reach.order.iter().copied().find(|&cell| {
            snapshot.class(cell).gems > 0
                && reach.obstruction(cell) > 0
                && reach.gems_in_reach < gems_needed
        });
        let obstacle =
            reach.exit.into_iter().chain(remote_gem).find_map(|cell| reach.first_obstacle(cell));
        let exit_in_reach = reach.exit.is_some_and(|exit| reach.obstruction(exit) == 0);

        let needs = self.needs();
        let short = needs.iter().find(|need| need.is_short);
        let waits_for = short.into_iter().chain(&needs).find_map(|need| need.cell);
        let is_gem = |cell| snapshot.class(cell).gems > 0;
        // What lies behind an obstacle is not at fault for it.
        let is_at_fault = |&cell: &Cell| short.is_some() || (exit_in_reach && !is_gem(cell));
        let at_fault = waits_for.filter(is_at_fault).or(obstacle).or(waits_for);

        let is_free = !self.node.is_confined();
        let named = |cell: Option<Cell>| {
            let cell = cell.filter(|_| is_free)?;
            Some(Obstacle { cell: snapshot.pos(cell), element: snapshot.tile(cell) })
        };
        Progress {
            frame: play.game.frame(),
            player: play.game.player(),
            gems_needed,
            gems_in_reach: reach.gems_in_reach,
            exit_in_reach,
            obstacle: named(obstacle),
            exit_waits_for: named(waits_for),
            refusal: None,
            sticking_point: (at_fault.map(|cell| snapshot.pos(cell)).or(play.game.player()))
                .filter(|_| is_free),
        }
    }

    fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.open.cells().map(|pos| self.node.snapshot.cell(pos))
    }

    /// The open cells and the walls around them, some more than once.
    fn at_hand(&self) -> impl Iterator<Item = Cell> {
        self.open_cells().flat_map(|cell| self.node.snapshot.around(cell))
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.open.reaches(self.node.snapshot.pos(cell))
    }

    /// The cells of the whole field that hold `element`.
    fn all(&self, element: E) -> Vec<Cell> {
        let snapshot = &self.node.snapshot;
        (0..snapshot.len()).filter(|&cell| snapshot.tile(cell) == element).collect()
    }

    /// What every exit within the walls waits for. Nothing if they shut all exits out.
    fn needs(&self) -> Vec<Need> {
        let Node { play, snapshot, .. } = self.node;
        let is_exit = |&cell: &Cell| snapshot.class(cell).ground == Ground::Exit;
        let exits: Vec<_> = self.open_cells().filter(is_exit).map(|it| snapshot.tile(it)).collect();
        if exits.is_empty() && (0..snapshot.len()).any(|cell| is_exit(&cell)) {
            return Vec::new();
        }
        let are_shut = exits.iter().all(|&it| it.exit_states().is_some_and(|all| all.closed == it));
        let ask_for_all = !exits.iter().any(|exit| exit.has(Property::SpElement));
        let conditions = play.game.conditions();
        let is_sokoban_open = conditions.empty_fields + conditions.loose_objects > 0;
        [
            (are_shut && ask_for_all && conditions.unlit_lamps > 0)
                .then(|| self.each_of(E::LAMP, conditions.unlit_lamps)),
            (are_shut && ask_for_all && is_sokoban_open).then(|| self.sokoban()),
            (ask_for_all && conditions.penguins > 0)
                .then(|| self.each_of(E::PENGUIN, conditions.penguins)),
            (are_shut && !exits.is_empty() && play.game.gems_needed() > 0).then(|| self.gems()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The need to light `count` lamps or to see so many penguins out.
    fn each_of(&self, element: E, count: usize) -> Need {
        let cells = self.all(element);
        // A penguin may have an exit of its own behind the walls.
        let usable = cells.iter().filter(|&&cell| element == E::PENGUIN || self.is_open(cell));
        let remoteness = |&&cell: &&Cell| (!self.is_open(cell), self.node.reach.obstruction(cell));
        Need {
            cell: cells.iter().max_by_key(remoteness).copied(),
            is_short: usable.count() < count,
        }
    }

    fn sokoban(&self) -> Need {
        let Node { play, snapshot, .. } = self.node;
        let conditions = play.game.conditions();
        let (objects, fields) = (self.all(E::SOKOBAN_OBJECT), self.all(E::SOKOBAN_FIELD_EMPTY));
        let is_usable = |cell| self.is_open(cell) && !self.is_cornered(cell);
        let usable = |cells: &[Cell]| cells.iter().filter(|&&cell| is_usable(cell)).count();
        let pairs = usable(&objects).min(usable(&fields));
        // The piece that is stuck or, of the kind of which there are more, farthest from a partner.
        let worst = |pieces: &[Cell], partners: &[Cell], needed: usize| {
            let apart = |a: Pos, b: Pos| a.x.abs_diff(b.x) + a.y.abs_diff(b.y);
            let ranked = pieces.iter().filter(|_| needed > 0).map(|&cell| {
                let gaps = partners.iter().map(|&it| apart(snapshot.pos(it), snapshot.pos(cell)));
                (
                    !is_usable(cell),
                    needed,
                    snapshot.tile(cell) == E::SOKOBAN_OBJECT,
                    gaps.min(),
                    cell,
                )
            });
            ranked.max()
        };
        let worst = worst(&objects, &fields, conditions.loose_objects).max(worst(
            &fields,
            &objects,
            conditions.empty_fields,
        ));
        Need {
            cell: worst.map(|(.., cell)| cell),
            is_short: pairs < conditions.loose_objects.max(conditions.empty_fields),
        }
    }

    /// Whether `cell` holds a Sokoban object that walls keep from being pushed either way.
    fn is_cornered(&self, cell: Cell) -> bool {
        let snapshot = &self.node.snapshot;
        let is_walled = |way: Direction| {
            [way, way.opposite()].into_iter().any(|way| !self.is_open(snapshot.next(cell, way)))
        };
        snapshot.tile(cell) == E::SOKOBAN_OBJECT
            && is_walled(Direction::Left)
            && is_walled(Direction::Up)
    }

    fn gems(&self) -> Need {
        let Node { play, snapshot, reach } = self.node;
        let worth =
            |cell| snapshot.class(cell).gems.saturating_add(snapshot.class(cell).hidden_gems);
        let supply: u32 = self.open_cells().map(|cell| u32::from(worth(cell))).sum();
        let has_source = self.at_hand().any(|cell| makes_gems(&snapshot.tile(cell)));
        let is_short = supply < play.game.gems_needed() && !has_source;
        // A machine keeps gems of its own, so one behind the walls counts only if it is near.
        let is_walled_in = |&cell: &Cell| {
            let pos = snapshot.pos(cell);
            let mut near = (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| pos.offset(dx, dy)));
            !self.is_open(cell) && near.any(|pos| self.open.reaches(pos))
        };
        let mut gems = (0..snapshot.len()).filter(|&cell| snapshot.class(cell).gems > 0);
        let cell = if is_short {
            gems.find(is_walled_in)
        } else {
            gems.filter(|&cell| self.is_open(cell)).min_by_key(|&cell| reach.obstruction(cell))
        };
        Need { cell, is_short }
    }
}
