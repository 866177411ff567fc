//! From a library's layouts and waves to the layers that a level stores.

use std::sync::Arc;

use enumset::EnumSet;

use super::Stock;
use super::layer::Layer;
use super::painter::Painter;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::dungeon::duties::Duties;
use crate::layout::dungeon::plan::DungeonPlan;
use crate::layout::dungeon::pool::PatternPool;
use crate::layout::dungeon::tester::RoomTester;
use crate::layout::dungeon::{Tile, WalkRules, doors, stations};
use crate::layout::{FloorContext, arrival};
use crate::model::element::Element;
use crate::model::grid::Size;
use crate::model::level::Group;
use crate::model::rng::Rng;
use crate::model::sorted::{Order, VecMap};
use crate::source::chunk::{Appears, Definitions, Fill};
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::{Pattern, RoomKind};

/// The walks that are tried, to learn how often one has to be drawn again.
const TRIAL_WALKS: usize = 2000;

/// A request is refused if more of its walks fail than this.
const MOST_FAILURES: f64 = 0.9;

/// The share of plays that may take more walks than [`Stock::walks`].
const LATE_PLAYS: f64 = 1e-7;

/// The stock of a dungeon that the game lays out in `places`.
pub(crate) fn prepare(
    spec: &DungeonSpec,
    places: Size,
    context: &FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Stock, Error> {
    let mut pool =
        PatternPool::read(context.library, spec, (context.floor, context.banned), diagnostics)?;
    let mut definitions = std::mem::take(&mut pool.definitions);
    leave_draws_to_the_game(pool.rooms.iter_mut().chain(&mut pool.waves), &mut definitions)?;
    let mirrored = pool.rooms.iter().chain(&pool.waves).filter(|it| it.mirror);
    let drawn = mirrored.flat_map(|it| it.cells.cells()).flat_map(|cell| cell.fill.choices());
    definitions.add_images(drawn).map_err(|error| error.at(&spec.span))?;

    let tester = RoomTester::new((spec, &pool), definitions.clone(), &[], context, diagnostics)?;
    let walk = stations::assign(&mut pool, spec, &tester, context)?;
    let walks = walks(spec, places, &walk).map_err(Error::check_failed)?;
    // No seed has a part in it, so a play that is lost cannot be hidden by another draw.
    let mut painter = Painter {
        spec,
        definitions: &definitions,
        tester: &tester,
        walk: &walk,
        gems: context.gems.wanted(),
        rng: Rng::new(0, 0),
        diagnostics,
    };

    let mut layouts = Vec::new();
    for pattern in &mut pool.rooms {
        let is_private = |it: Element| definitions.is_private(it);
        let has_private = pattern.cells.cells().iter().any(|it| it.fill.choices().any(is_private));
        // The game cannot give a second copy its own private elements.
        if has_private && pattern.appears != Appears::ExactlyOnce {
            pattern.appears = Appears::AtMost(1);
        }
        layouts.extend(pattern.rooms.iter().flat_map(|kind| painter.layouts(Some(pattern), kind)));
    }
    let duties = Duties::new(layouts.iter().map(|it| &it.drawing), spec)?;
    duties.check_every_walk(spec, walk.stations.len())?;
    let mut waves: Vec<Layer> =
        pool.waves.iter().flat_map(|it| painter.waves(it, &layouts)).collect();
    for layers in [&mut layouts, &mut waves] {
        layers.order_by_key(|it| (it.drawing.rooms, it.drawing.difficulties.clone()));
    }
    painter.add_bare_layouts(&mut layouts);
    let floors = spec.floors.iter().map(|&pattern| painter.floor(pattern)).collect();
    let shell = painter.shell();
    diagnostics.check()?;
    let tiles = || layouts.iter().chain(&waves).flat_map(Layer::paints).map(|it| it.tile);
    let sleepers =
        tiles().filter_map(|it| if let Tile::Sleeper(_, enemy) = it { Some(enemy) } else { None });
    let awake =
        tiles().filter_map(|it| if let Tile::Object(element) = it { Some(element) } else { None });
    let holders = doors::holders(sleepers, awake, &definitions);
    let warden = spec.shut_doors.then(|| doors::shut(&mut definitions, &holders, true));
    let warden = warden.transpose().map_err(|error| error.at(&spec.span))?;
    let (spec, definitions) = (spec.clone(), Arc::new(definitions));
    let stock = Stock {
        spec,
        places,
        shell,
        floors,
        layouts,
        waves,
        duties,
        definitions,
        tester: Arc::new(tester),
        walk,
        walks,
        warden,
    };
    for start in stock.layouts.iter().filter(|it| it.drawing.rooms == RoomKind::Start) {
        arrival::check(&stock.room(start, None, EnumSet::all()).chunk, &stock.definitions)?;
    }
    Ok(stock)
}

/// The value of [`Stock::walks`].
fn walks(spec: &DungeonSpec, places: Size, rules: &WalkRules) -> Result<usize, Diagnostic> {
    let mut rng = Rng::new(0, 0);
    let fails = |_: &usize| !DungeonPlan::walk_succeeds(spec.rooms, places, rules, &mut rng);
    let failures = (0..TRIAL_WALKS).filter(fails).count() as f64;
    if failures > MOST_FAILURES * TRIAL_WALKS as f64 {
        return Err(spec.too_many_walks(places, TRIAL_WALKS - failures as usize, TRIAL_WALKS));
    }
    // Two standard errors more than were seen.
    let error = (failures * (1.0 - failures / TRIAL_WALKS as f64)).sqrt();
    let share = (failures + 2.0 * error + 1.0) / TRIAL_WALKS as f64;
    Ok(LATE_PLAYS.log(share).ceil() as usize)
}

/// Makes each weighted symbol a group, from which the game draws anew in each cell and each play.
fn leave_draws_to_the_game<'a>(
    patterns: impl Iterator<Item = &'a mut Pattern>,
    definitions: &mut Definitions,
) -> Result<(), Diagnostic> {
    let mut groups: VecMap<Fill, Element> = VecMap::new();
    for pattern in patterns {
        let span = pattern.span.clone();
        for cell in pattern.cells.cells_mut() {
            let Fill::Weighted(choices) = &cell.fill else { continue };
            if !groups.contains_key(&cell.fill) {
                let group = members(choices).and_then(|members| {
                    definitions.add_group(Group { members, ..Group::default() })
                });
                groups.insert(cell.fill.clone(), group.map_err(|it| it.maybe_at(span.as_ref()))?);
            }
            cell.fill = Fill::One(groups[&cell.fill]);
        }
    }
    Ok(())
}

/// Each of `choices` as often as its weight, or as near to its share as a group allows.
fn members(choices: &[(Element, u32)]) -> Result<Vec<Element>, Diagnostic> {
    let (count, most) = (choices.len(), Group::MAX_MEMBERS);
    if count > most {
        let message = format!("a symbol has {count} choices, and the game can draw among {most}");
        return Err(Diagnostic::error(message).hint("put some into a `group`, which counts as one"));
    }
    let total: usize = choices.iter().map(|&(_, weight)| weight as usize).sum();
    let mut seats = vec![1; count];
    for _ in count..total.min(most) {
        let owed = |at: usize| {
            (choices[at].1 as usize * total.min(most)) as i64 - (seats[at] * total) as i64
        };
        let neediest = (0..count).max_by_key(|&at| owed(at)).unwrap_or(0);
        seats[neediest] += 1;
    }
    Ok(choices.iter().zip(seats).flat_map(|(&(it, _), seats)| vec![it; seats]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_has_the_weights_of_its_symbol_or_the_nearest() {
        let [rock, sand] = [Element::ROCK, Element::SAND];
        let rocks = |weights: [u32; 2]| {
            let members = members(&[(rock, weights[0]), (sand, weights[1])]).unwrap();
            (members.iter().filter(|&&it| it == rock).count(), members.len())
        };
        assert_eq!([[3, 1], [300, 100], [1, 999]].map(rocks), [(3, 4), (12, 16), (1, 16)]);
    }
}
