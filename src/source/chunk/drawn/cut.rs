//! Finding the chunks on a level's map. They come in reading order.

use crate::diag::Diagnostic;
use crate::model::element::{Element, Family, Property};
use crate::model::flood::{Cost, Flood};
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::sorted::{Order, VecSet};

type Map = Grid<Element>;

/// Pieces of `size` that touch each other, inside the level's steel border if they fit only so.
pub(super) fn by_grid(map: &Map, size: Size) -> Result<Vec<Rect>, Diagnostic> {
    let divides = |area: Rect| area.size.width % size.width + area.size.height % size.height == 0;
    let inside = map.rect().grown(-1);
    let has_border = inside.size.area() > 0 && is_framed(map, inside);
    let area =
        if has_border && !divides(map.rect()) && divides(inside) { inside } else { map.rect() };
    let count = Size::new(area.size.width / size.width, area.size.height / size.height);
    if count.area() == 0 {
        return Err(Diagnostic::error(format!(
            "a level of {} holds no chunk of {size}",
            map.size()
        ))
        .hint("`grid` is one chunk's width and height"));
    }
    let piece = |at: Pos| Rect::new(area.at(Pos::new(at.x * size.width, at.y * size.height)), size);
    let pieces = Rect::new(Pos::default(), count).positions().map(piece);
    Ok(pieces.filter(|&piece| !is_unused(map, piece)).collect())
}

/// The insides of steel frames. The level's edge counts as steel, as it does in play.
pub(super) fn by_frames(map: &Map) -> Vec<Rect> {
    let regions = regions(map);
    let framed: Vec<Rect> = regions.iter().map(|region| frame_around(map, region)).collect();
    // The background between the frames is a region that encloses other frames. A chunk with a
    // sealed vault does too, but it has something drawn in it, and a frame of its own.
    let is_background = |region: &[Pos], rect: Rect| {
        framed.iter().any(|&other| encloses(rect, other))
            && (rect == map.rect() || is_plain(region.iter().map(|&pos| map[pos])))
    };
    let kept: Vec<Rect> = (regions.iter().zip(framed.iter().copied()))
        .filter(|&(region, rect)| !is_background(region, rect) && !is_unused(map, rect))
        .map(|(_, rect)| rect)
        .collect();
    let mut rects = kept.clone();
    rects.retain(|&rect| !kept.iter().any(|&outer| encloses(outer, rect)));
    rects.order_by_key(|rect| rect.origin);
    rects.dedup();
    let mut rects: Vec<_> = rects.iter().map(|&rect| with_own_walls(map, rect, &rects)).collect();
    rects.order_by_key(|rect| rect.origin);
    rects
}

/// The first cell outside `rects` that looks as if it was meant to be in one.
pub(super) fn stray(map: &Map, rects: &[Rect]) -> Option<(Pos, Element)> {
    // The editor puts a player and an exit on every new level.
    let is_scenery = |element: Element| {
        [Element::EMPTY_SPACE, Element::SAND, Element::STEELWALL, Element::EXIT_CLOSED]
            .contains(&element)
            || element.has(Property::Player)
            || is_letter(element)
    };
    (map.iter().map(|(pos, &element)| (pos, element)))
        .find(|&(pos, element)| !is_scenery(element) && !rects.iter().any(|r| r.contains(pos)))
}

fn is_steel(map: &Map, pos: Pos) -> bool {
    map.get(pos).is_none_or(|&element| element == Element::STEELWALL)
}

fn is_letter(element: Element) -> bool {
    element.family() == Some(Family::Letter)
}

/// Whether `elements` are all the same, but for labels.
fn is_plain(elements: impl Iterator<Item = Element>) -> bool {
    elements.filter(|&element| !is_letter(element)).collect::<VecSet<_>>().len() <= 1
}

fn is_unused(map: &Map, rect: Rect) -> bool {
    rect.positions().all(|pos| map[pos] == map[rect.origin])
}

fn ring(rect: Rect) -> impl Iterator<Item = Pos> {
    rect.grown(1).positions().filter(move |&pos| !rect.contains(pos))
}

fn is_framed(map: &Map, rect: Rect) -> bool {
    ring(rect).all(|pos| is_steel(map, pos))
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    let last = Pos::new(inner.right() - 1, inner.bottom() - 1);
    outer != inner && outer.contains(inner.origin) && outer.contains(last)
}

/// The groups of cells that no steel keeps apart, not even at a corner.
fn regions(map: &Map) -> Vec<Vec<Pos>> {
    let mut flood = Flood::new(map.size());
    let is_open = |&pos: &Pos| !is_steel(map, pos);
    let around =
        |pos| ring(Rect::new(pos, Size::new(1, 1))).filter(is_open).map(|to| (to, Cost::One));
    let regions = map.rect().positions().filter(is_open).map(|first| flood.spread([first], around));
    regions.filter(|region| !region.is_empty()).collect()
}

/// The smallest rectangle that holds `region` and has only steel around it.
fn frame_around(map: &Map, region: &[Pos]) -> Rect {
    let first = Rect::new(region[0], Size::new(1, 1));
    let mut rect = region.iter().copied().fold(first, Rect::including);
    while !is_framed(map, rect) {
        rect = ring(rect).filter(|&pos| !is_steel(map, pos)).fold(rect, Rect::including);
    }
    rect
}

/// Grows `rect` to include a side that the chunk itself closes with steel, which looks like a thick
/// frame. It does so only if that is the one way to make it as large as the largest chunk.
fn with_own_walls(map: &Map, rect: Rect, all: &[Rect]) -> Rect {
    let most = |side: fn(&Rect) -> i32| all.iter().map(side).max().unwrap_or(0);
    let full = Size::new(most(|rect| rect.size.width), most(|rect| rect.size.height));
    let origins = Rect::new(rect.origin.offset(-1, -1), Size::new(2, 2)).positions();
    let fits = |&larger: &Rect| {
        encloses(larger, rect)
            && (larger == rect.grown(1) || encloses(rect.grown(1), larger))
            && encloses(map.rect(), larger)
            && larger.grown(1).positions().all(|pos| rect.contains(pos) || is_steel(map, pos))
    };
    let mut ways: Vec<_> = origins.map(|origin| Rect::new(origin, full)).filter(fits).collect();
    // Where the steel is thick on both sides, the other chunks tell which side is the frame.
    for coordinate in [|rect: &Rect| rect.origin.x, |rect: &Rect| rect.origin.y] {
        let whole = || all.iter().filter(|other| other.size == full);
        let in_line = |way: &Rect| whole().any(|other| coordinate(other) == coordinate(way));
        if ways.iter().any(in_line) {
            ways.retain(in_line);
        }
    }
    if let [only] = ways[..] { only } else { rect }
}
