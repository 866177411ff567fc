//! One chunk, and the ways through it, in words and as a play.

use super::Scene;
use crate::contracts::{Cache, Contract, Crossing};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::driver::rooms::{self, FloorRooms};
use crate::layout::Recipes;
use crate::layout::lone_room::Form;
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::sorted::VecMap;
use crate::source::chunk::Port;
use crate::source::manifest::Manifest;

impl Scene {
    /// The way through the chunk `name` that the compiler has found for `crossing`, which is two
    /// ends such as `bottom:top`, `start:left3` or `right:exit`. The floor is chosen as for
    /// [`room_trial`](crate::room_trial).
    ///
    /// # Errors
    /// If `manifest` has no such chunk, or the chunk no such crossing.
    pub fn of_crossing(
        manifest: &Manifest,
        (name, floor): (&str, Option<usize>),
        crossing: &str,
        recipes: &Recipes,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let room = rooms::find(manifest, (name, floor), recipes, diagnostics)?;
        if room.form != Form::Chunk {
            let error = Diagnostic::error(format!("`{name}` is no chunk, so it has no crossings"));
            return Err(error.hint("leave out `--crossing`, and play it with `--keys`").into());
        }
        let floor = FloorRooms::read(manifest, room.floor, recipes, diagnostics)?;
        let (chunks, index) = (&floor.chunks, room.index);
        let contract = chunks.contracts(&Cache::default(), diagnostics).swap_remove(index);
        let (chunk, wanted) = (&chunks.library.chunks[index], crossing.to_lowercase());
        let is_named = |port, word: &str| word == side_name(port) || word == full_name(port);
        let found = wanted.split_once(':').and_then(|(from, to)| {
            plain(&contract).find(|it| is_named(it.ends.from, from) && is_named(it.ends.to, to))
        });
        let Some(found) = found else {
            let message = format!("`{}` has no crossing `{crossing}`", chunk.name);
            let known = summary(&contract, chunks.terms().supply).into_iter();
            let error = known.fold(Diagnostic::error(message), Diagnostic::note);
            return Err(error.hint("name two ends, as in `--crossing bottom:top`").into());
        };
        let play = chunks.demonstrate(chunk, &contract, found)?;
        let floor = floor.with_envelopes_of(&room)?;
        let chunk = &floor.chunks.library.chunks[index];
        let set = floor.chunk_trial(chunk, floor.generated.seed, diagnostics)?;
        let mut scene = Self::of_set(&set, diagnostics)?.swap_remove(0);
        (scene.start, scene.tape) = (Some(play.start), Some(play.tape));
        Ok(scene)
    }
}

/// The crossings without a detour.
pub(super) fn plain(contract: &Contract) -> impl Iterator<Item = &Crossing> + Clone {
    contract.crossings.iter().filter(|crossing| crossing.ends.via.is_none())
}

/// Lines such as `bottom > left, top` and `left > top with key_1, 2 dynamite`. A side with several
/// doors has their columns or rows, as in `top3`.
pub(super) fn summary(contract: &Contract, supply: Option<Element>) -> Vec<String> {
    let ports = || plain(contract).flat_map(|it| [it.ends.from, it.ends.to]);
    let name = |port: Port| {
        let is_other = |it: Port| it != port && side_name(it) == side_name(port);
        if ports().any(is_other) { full_name(port) } else { side_name(port).to_owned() }
    };
    let mut lines: VecMap<(String, String), Vec<String>> = VecMap::new();
    for crossing in plain(contract) {
        let items: Vec<Element> = crossing.needs.items(supply).collect();
        let count = |same: &[Element]| match same {
            [one] => one.to_string(),
            _ => format!("{} {}", same.len(), same[0]),
        };
        let needs = Vec::from_iter(items.chunk_by(Element::eq).map(count)).join(", ");
        let (ends, to) = (crossing.ends, name(crossing.ends.to));
        let all = lines.entry((name(ends.from), needs)).or_default();
        all.extend((!all.contains(&to)).then_some(to));
    }
    let line = |((from, needs), to): ((String, String), Vec<String>)| {
        let with = if needs.is_empty() { "" } else { " with " };
        format!("{from} > {}{with}{needs}", to.join(", "))
    };
    lines.into_iter().map(line).collect()
}

fn side_name(port: Port) -> &'static str {
    match port {
        Port::Start => "start",
        Port::Exit => "exit",
        Port::Door(side, _) | Port::Inset(side, _) => match side {
            Direction::Up => "top",
            Direction::Down => "bottom",
            Direction::Left => "left",
            Direction::Right => "right",
        },
    }
}

fn full_name(port: Port) -> String {
    match port {
        Port::Door(_, at) => format!("{}{}", side_name(port), at + 1),
        _ => side_name(port).to_owned(),
    }
}
