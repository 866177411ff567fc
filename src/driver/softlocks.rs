//! `softlocks = false`: drawing a floor again, and leaving rooms out, until no walk strands the player.

use super::BuiltLevel;
use crate::check::{Chooser, Expected, Possible};
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::map::{Map, Spot, Walks, is_one_way};
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::level::Level;
use crate::model::sorted::Order;
use crate::source::chunk::{Appears, Chunk};

/// The compiler's draws that are tried before a room is left out.
const RETRIES: u32 = 24;

/// The game's draws that are looked at one by one. With more, no room may have a one-way passage.
const MOST_DRAWS: usize = 3000;

/// A room past which the player can be stranded.
#[derive(Clone)]
struct Softlock {
    room: String,
    span: Option<Span>,
    is_required: bool,
    /// What it does, after its name.
    fault: &'static str,
}

impl Softlock {
    fn new(chunk: &Chunk, cell: Option<&Span>, fault: &'static str) -> Self {
        let (room, span) = (chunk.name.clone(), cell.or(chunk.span.as_ref()).cloned());
        Self { room, span, is_required: chunk.rules.appears == Appears::ExactlyOnce, fault }
    }
}

/// The first floor from `compile` that strands nobody. That takes the rooms to leave out, and a number for
/// each new draw. `span` is that of the key.
pub(super) fn avoid(
    compile: impl Fn(&[String], u32, &mut Diagnostics) -> Result<Vec<BuiltLevel>, Error>,
    span: &Span,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<BuiltLevel>, Error> {
    let mut left_out: Vec<Softlock> = Vec::new();
    loop {
        let (banned, mut found) =
            (Vec::from_iter(left_out.iter().map(|it| it.room.clone())), Vec::new());
        for retry in 0..RETRIES {
            let mut warnings = diagnostics.for_part();
            let levels = match compile(&banned, retry, &mut warnings) {
                Err(error) if banned.is_empty() && retry == 0 => {
                    diagnostics.extend(warnings);
                    return Err(error);
                }
                Err(_) => break,
                Ok(levels) => levels,
            };
            let all = levels.iter().map(softlocks).collect::<Result<Vec<_>, _>>()?.concat();
            if all.is_empty() {
                diagnostics.extend(left_out.iter().map(warning).chain(warnings));
                return Ok(levels);
            }
            found.extend(all);
            if !levels.iter().any(|it| it.expected.chooser() == Chooser::Compiler) {
                break;
            }
        }
        found.order_by_key(|it| it.is_required);
        found.retain(|it| !banned.contains(&it.room));
        let is_hopeless = found.first().is_none_or(|it| it.is_required);
        left_out.extend(found.into_iter().next());
        if is_hopeless {
            return Err(Error::check_failed(refusal(&left_out, span)));
        }
    }
}

fn warning(it: &Softlock) -> Diagnostic {
    Diagnostic::warning(format!("`{}` is left out, since it {}", it.room, it.fault))
        .maybe_at(it.span.as_ref())
        .hint("give the player a way back, or keep it from this floor")
}

fn refusal(rooms: &[Softlock], span: &Span) -> Diagnostic {
    let names = Vec::from_iter(rooms.iter().map(|it| format!("`{}`", it.room))).join(", ");
    let mut error =
        Diagnostic::error(format!("no layout is free of softlocks, with or without {names}"))
            .at(span);
    for room in rooms {
        error = error.note(format!("`{}` {}", room.room, room.fault));
        error.related.extend(room.span.clone().map(|span| (span, format!("in `{}`", room.room))));
    }
    error.hint(
        "give the player a way back, add rooms to take their place, or remove `softlocks = false`",
    )
}

/// The rooms past which some play of `built` strands the player; not always all of them.
fn softlocks(built: &BuiltLevel) -> Result<Vec<Softlock>, Diagnostic> {
    let level = &built.level()?;
    let program = match (&built.expected, &built.map) {
        (Expected::Built(program), _) => program,
        (Expected::Baked(_, cells), Some(map)) => {
            return Ok(Vec::from_iter(in_map(cells, map, built.gems_needed, level)));
        }
        _ => return Ok(Vec::new()),
    };
    let is_one_way =
        |element| level.outcomes(element).into_iter().any(|it| is_one_way(it, level.custom(it)));
    let rooms = program.rooms();
    let suspect = |chunk: &Chunk| match chunk
        .cells
        .cells()
        .iter()
        .find(|it| it.fill.choices().any(is_one_way))
    {
        Some(cell) => Some(Softlock::new(
            chunk,
            cell.span.as_ref(),
            "has a passage with no way back, and there are too many draws to check each",
        )),
        None => level.settings.players[0].gravity.then(|| Softlock {
            is_required: true,
            ..Softlock::new(
                chunk,
                None,
                "lies under gravity, and there are too many draws to check each",
            )
        }),
    };
    let suspects = Vec::from_iter(rooms.iter().filter_map(suspect));
    let Some(draws) = (!suspects.is_empty()).then(|| program.all_draws(MOST_DRAWS)).flatten()
    else {
        return Ok(suspects);
    };
    let in_draw = |Possible { cells, map, gems, .. }: &Possible| {
        let worst = |it: &crate::source::chunk::Cell| {
            it.fill.choices().min_by_key(|&it| (!is_one_way(it), it.gems())).unwrap_or_default()
        };
        in_map(&cells.map(worst), map, *gems, level)
    };
    Ok(Vec::from_iter(draws.iter().find_map(in_draw)))
}

fn in_map(cells: &Grid<Element>, map: &Map, gems: u16, level: &Level) -> Option<Softlock> {
    let (pos, _) = cells.iter().filter(|(_, it)| it.has(Property::Player)).last()?;
    let start = Spot { pos, gravity: level.settings.players[0].gravity, ..Spot::default() };
    let point =
        Walks::new(cells, level, true).with_levers(map).point_of_no_return(start, gems.into())?;
    let (chunk, cell) = map.cell(point)?;
    Some(Softlock::new(
        chunk,
        cell.span.as_ref(),
        "lets the player past a point from which the level cannot be won",
    ))
}
