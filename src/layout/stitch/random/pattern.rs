//! One orientation of a room as the level stores it: with all its doors open, and with a layer for
//! each walled-up door, for the exit, for the player, and for each of a few fillings.

use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::stitch::RoomCanvas;
use crate::layout::stitch::catalog::Entry;
use crate::layout::stitch::door::Door;
use crate::layout::stitch::draw::Drawer;
use crate::layout::stitch::rooms::Cells;
use crate::layout::{Layered, Patch};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::source::chunk::{Cell, Connector, Fill, gem_value};

/// The bits of its layers. The fillings count down from the last.
pub(crate) const EXIT_BIT: usize = 0;
pub(crate) const PLAYER_BIT: usize = 1;
pub(crate) const FIRST_DOOR_BIT: usize = 2;
pub(crate) const LAST_BIT: usize = 11;

pub(crate) const MOST_FILLINGS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub cells: Layered,
    /// No two rooms of a map have these overlap.
    pub cover: Vec<Rect>,
    /// The female connector that would join each of its male ones. Those come first among its doors.
    pub mates: Vec<Mate>,
    /// At least 1. Without a recipe, that one has no layer.
    pub fillings: usize,
    pub is_filled: bool,
    /// The gems that its poorest filling adds.
    pub(super) filled_gems: u32,
    /// The indices that its doors have in the piece.
    pub(super) doors: Vec<usize>,
}

/// A female connector: what it is like, and its first cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mate {
    /// Its direction and its length.
    pub class: (usize, i32),
    pub first: Pos,
}

impl From<Door> for Mate {
    fn from(door: Door) -> Self {
        Self { class: (door.facing as usize, door.length), first: door.first }
    }
}

impl Pattern {
    /// For the shape of `entries`, with the exit if it `may_end` the map. It has no cover yet.
    pub(super) fn new(
        drawer: &Drawer<'_>,
        entries: &[&Entry],
        may_end: bool,
        (rng, diagnostics): (&mut Rng, &mut Diagnostics),
    ) -> Result<Self, Diagnostic> {
        let (maker, catalog) = (drawer.maker(), &drawer.catalog);
        // The entry without a door has the player, and comes last.
        let (entry, root) = (entries[0], entries.last().filter(|it| it.door.is_none()));
        let (shape, drawing) = (&catalog.shapes[entry.shape], &catalog.pieces[entry.piece].drawing);
        let mut doors = Vec::from_iter(0..shape.doors.len());
        doors.order_by_key(|&it| shape.doors[it].gender);
        let spare_bits = (LAST_BIT + 1).saturating_sub(FIRST_DOOR_BIT + doors.len());
        if FIRST_DOOR_BIT + doors.len() + usize::from(drawing.create.is_some()) > LAST_BIT + 1 {
            let most = LAST_BIT + 1 - FIRST_DOOR_BIT;
            let fault = format!(
                "has {} connectors, and the game can join {most}, or one less with a recipe",
                doors.len()
            );
            return Err(drawing.fault(&fault, "paint fewer, or use select = \"seeded\""));
        }

        let bare = Entry { door: Some(0), exits: Vec::new(), ..*entry };
        let drawn = |entry, joined: &[usize], has_exit| {
            maker.cells(entry, joined, has_exit, |it| maker.worst(it))
        };
        let patch = |cells: &Cells| patch(drawer, entry, cells);
        let open = drawn(&bare, &doors, false).0;
        let base = patch(&open);
        let mut cells = Layered::from(base.clone());
        let (furnished, anchors) = drawn(root.unwrap_or(&entry), &doors, may_end);
        let entrance =
            root.and_then(|it| maker.start(it)).unwrap_or_else(|| catalog.female(entry).first);
        let mut furnish = |recipe: Option<&str>| {
            let (cells, anchors) = (furnished.clone(), anchors.clone());
            let mut canvas =
                RoomCanvas::new((drawing, 0), cells, entrance, anchors, maker.definitions, rng);
            if may_end && !canvas.add_exit(maker.gravity) {
                return Err(
                    drawing.fault("has no cell for the exit", "give it more floor, or walls")
                );
            }
            recipe.inspect(|name| drawer.recipe_set.fill(name, &mut canvas, diagnostics));
            Ok(patch(&canvas.into_cells()))
        };
        let unfilled = furnish(None)?;
        let is_player = |pos: Pos| unfilled[pos].as_ref().is_some_and(|it| it.fill.is_player());
        for (bit, has_player) in [(PLAYER_BIT, true), (EXIT_BIT, false)] {
            let own = Grid::from_fn(base.size(), |pos| {
                unfilled[pos].clone().filter(|_| is_player(pos) == has_player)
            });
            cells.add_layer(bit, &own, &base);
        }
        for (bit, &door) in (FIRST_DOOR_BIT..).zip(&doors) {
            let others = Vec::from_iter(doors.iter().copied().filter(|&it| it != door));
            cells.add_layer(bit, &patch(&drawn(&bare, &others, false).0), &base);
        }
        let (mut fillings, mut gems) = (1, Vec::new());
        if let Some(recipe) = &drawing.create {
            if !drawer.recipe_set.is_written(&recipe.value) {
                let error = Diagnostic::error(format!(
                    "the game cannot run the closure `{}`",
                    recipe.value
                ));
                return Err(error
                    .at(&recipe.span)
                    .hint("write it as a recipe in the manifest, or use select = \"seeded\""));
            }
            fillings = spare_bits.min(MOST_FILLINGS);
            let worth = |it: &Patch| {
                it.cells()
                    .iter()
                    .flatten()
                    .map(|it| gem_value(&it.fill, maker.definitions))
                    .sum::<u32>()
            };
            for bit in (0..=LAST_BIT).rev().take(fillings) {
                let filled = furnish(Some(&recipe.value))?;
                gems.push(worth(&filled).saturating_sub(worth(&unfilled)));
                cells.add_layer(bit, &filled, &unfilled);
            }
        }
        let males =
            doors.iter().map(|&it| shape.doors[it]).filter(|it| it.gender == Connector::Male);
        let (mates, filled_gems) =
            (males.map(|it| it.mate().into()).collect(), gems.into_iter().min().unwrap_or(0));
        Ok(Self {
            cells,
            cover: Vec::new(),
            mates,
            fillings,
            is_filled: drawing.create.is_some(),
            filled_gems,
            doors,
        })
    }

    /// A bit for each of `doors`, which are indices in the piece.
    pub(super) fn mask(&self, doors: impl IntoIterator<Item = usize>) -> usize {
        let bit = |door| self.doors.iter().position(|&it| it == door).map_or(0, |at| 1 << at);
        doors.into_iter().map(bit).sum()
    }

    /// The layers that wall up all doors but those that are `joined`.
    pub(super) fn walling(&self, joined: &[usize]) -> usize {
        self.mask(self.doors.iter().copied().filter(|it| !joined.contains(it))) << FIRST_DOOR_BIT
    }
}

/// `cells` of the room of `entry`, with the weighted cells that nothing has taken the place of. On a
/// floor with chokepoints, whatever would let the player through its outline is steel.
fn patch(drawer: &Drawer<'_>, entry: &Entry, cells: &Cells) -> Patch {
    let (maker, catalog) = (drawer.maker(), &drawer.catalog);
    let (shape, drawing) = (&catalog.shapes[entry.shape], &catalog.pieces[entry.piece].drawing);
    let is_sealed = catalog.locks.iter().any(|it| it.is_chokepoint());
    Grid::from_fn(cells.size(), |pos| {
        let (element, (drawn, connector)) = (cells[pos]?, shape.cells[pos].as_ref()?);
        let is_plain = |it: Element| !it.has(Property::Player) && it.exit_states().is_none();
        let is_as_drawn =
            connector.is_none() && element == maker.worst(drawn) && drawn.choices().all(is_plain);
        let mut fill = if is_as_drawn { drawn.clone() } else { Fill::One(element) };
        let is_door = connector.is_some() && element == maker.materials.door;
        let is_rim = pos.neighbours().iter().any(|&it| cells.get(it).is_none_or(Option::is_none));
        if is_sealed && is_rim && !is_door && is_plain(element) && !drawer.barriers.holds(&fill) {
            fill = Fill::One(Element::STEELWALL);
        }
        let span = drawing.cells[shape.orientation.drawn_pos(pos, cells.size())]
            .as_ref()
            .and_then(|it| it.span.clone());
        Some(Cell { fill, span, connector: None })
    })
}
