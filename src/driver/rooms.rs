//! Finding a room of any kind in a set, and a floor to try it on.

use std::path::PathBuf;

use super::chunks::FloorChunks;
use super::{BuildOptions, LevelSet};
use crate::diag::{Diagnostic, Diagnostics, Error, Span, composed};
use crate::layout::lone_room::{Form, LoneRoom, Presence};
use crate::layout::{Recipes, alone};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::manifest::{Content, Generated, Manifest};

/// A compiled floor with its files read.
pub(crate) struct FloorRooms<'a> {
    pub manifest: &'a Manifest,
    pub generated: &'a Generated,
    /// From 1.
    number: u32,
    recipes: &'a Recipes,
    pub chunks: FloorChunks,
}

/// A room in the files of one floor.
#[derive(Clone)]
pub(crate) struct Listing {
    pub floor: u32,
    /// Its place in [`FloorRooms::rooms`].
    pub index: usize,
    pub form: Form,
    pub name: String,
    span: Option<Span>,
    /// The file that draws it, and where. With the name, it tells rooms apart across floors.
    origin: (PathBuf, usize),
    pub is_built_in: bool,
    presence: Presence,
    is_furnished: bool,
}

impl Listing {
    /// The least is the one to show. Of floors that have a chunk, a tower comes first, since its
    /// `solution` is recorded there.
    fn rank(&self) -> impl Ord + use<> {
        (self.is_built_in, self.form, self.presence, self.is_furnished, self.floor)
    }

    /// Whether no later floor can have a better one of its name.
    fn is_best(&self) -> bool {
        self.presence == Presence::Appears && !self.is_furnished
    }
}

/// The entry of each floor of the set; none for a finished level.
fn entries(manifest: &Manifest) -> impl Iterator<Item = Option<&Generated>> {
    manifest.floors.iter().flat_map(|floor| {
        let generated = match &floor.content {
            Content::Generated(generated) => Some(&**generated),
            Content::File(_) => None,
        };
        std::iter::repeat_n(generated, floor.count as usize)
    })
}

pub(crate) fn floor_count(manifest: &Manifest) -> u32 {
    manifest.floors.iter().map(|floor| floor.count).sum()
}

impl<'a> FloorRooms<'a> {
    pub fn read(
        manifest: &'a Manifest,
        number: u32,
        recipes: &'a Recipes,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let generated = entries(manifest).nth(number as usize - 1).flatten();
        let generated = generated.expect("only a compiled floor lists rooms");
        let chunks = FloorChunks::of(generated, diagnostics)?;
        Ok(Self { manifest, generated, number, recipes, chunks })
    }

    pub fn rooms(&self, diagnostics: &mut Diagnostics) -> Result<Vec<LoneRoom<'_>>, Error> {
        let (layout, place) = (&self.generated.layout, (self.number, floor_count(self.manifest)));
        alone::rooms(layout, &self.chunks.library, place, self.recipes, diagnostics)
    }

    fn listing(&self, index: usize, room: &LoneRoom<'_>) -> Listing {
        let span = room.drawing.span.as_ref();
        // A chunk that is cut from a level goes by the line of the manifest that lists the level.
        let level = self.generated.chunks.iter().find(|listed| Some(&listed.path.span) == span);
        let in_text = span.map(|span| (span.source().name().into(), span.range().start));
        Listing {
            floor: self.number,
            index,
            form: room.form,
            name: room.drawing.name.clone(),
            span: span.cloned(),
            origin: level.map(|it| (it.path.value.clone(), 0)).or(in_text).unwrap_or_default(),
            is_built_in: room.is_built_in,
            presence: room.presence,
            is_furnished: room.furnish.is_some(),
        }
    }
}

/// Adds the rooms of each floor to `all`, up to the first floor that is faulty. Warnings are left
/// to whoever uses a floor.
fn survey(
    manifest: &Manifest,
    recipes: &Recipes,
    all: &mut Vec<Listing>,
    diagnostics: &Diagnostics,
) -> Result<(), Error> {
    let (mut last, diagnostics) = (None::<FloorRooms<'_>>, &mut diagnostics.for_part());
    for (number, generated) in (1..).zip(entries(manifest)) {
        let Some(generated) = generated else { continue };
        let floor = match last.take().filter(|it| std::ptr::eq(it.generated, generated)) {
            Some(alike) => FloorRooms { number, ..alike },
            None => FloorRooms::read(manifest, number, recipes, diagnostics)?,
        };
        let rooms = floor.rooms(diagnostics)?.into_iter().enumerate();
        all.extend(rooms.map(|(index, room)| floor.listing(index, &room)));
        last = Some(floor);
    }
    Ok(())
}

/// Each room of the set once: where it is tried, and all floors on which it appears. Built-in rooms
/// that appear nowhere are left out.
pub(crate) fn each_once(
    manifest: &Manifest,
    recipes: &Recipes,
    diagnostics: &Diagnostics,
) -> Result<Vec<(Listing, Vec<u32>)>, Error> {
    let (mut all, mut rooms) = (Vec::new(), VecMap::new());
    survey(manifest, recipes, &mut all, diagnostics)?;
    for listing in all.iter().filter(|it| !it.is_built_in || it.presence == Presence::Appears) {
        let key = (&listing.origin, &listing.name);
        let (best, floors) = rooms.entry(key).or_insert_with(|| (listing, Vec::new()));
        *best = std::cmp::min_by_key(*best, listing, |it| it.rank());
        floors.extend((listing.presence == Presence::Appears).then_some(listing.floor));
    }
    Ok(rooms.into_values().map(|(best, floors)| (best.clone(), floors)).collect())
}

/// The room that `name` means, on `floor` or else on the best one for it.
pub(crate) fn find(
    manifest: &Manifest,
    (name, floor): (&str, Option<usize>),
    recipes: &Recipes,
    diagnostics: &mut Diagnostics,
) -> Result<Listing, Error> {
    let count = floor_count(manifest) as usize;
    if let Some(floor) = floor.filter(|floor| !(1..=count).contains(floor)) {
        let error = Diagnostic::error(format!("there is no floor {floor}"));
        return Err(error.hint(format!("this set has floors 1 to {count}")).into());
    }
    let mut all = Vec::new();
    let surveyed = survey(manifest, recipes, &mut all, diagnostics);
    let named = named(&all, name);
    let is_asked_for = |it: &&Listing| {
        floor.is_none_or(|floor| it.floor as usize == floor && it.presence == Presence::Appears)
    };
    let candidates = || named.iter().copied().filter(is_asked_for);
    let best = candidates().min_by_key(|it| it.rank());
    // A fault on a later floor matters only if that floor could change the answer.
    if !best.is_some_and(|it| floor.is_some() || it.is_best()) {
        surveyed?;
    }
    let Some(best) = best else {
        return Err(floor.filter(|_| !named.is_empty()).map_or_else(
            || unknown(name, &all).into(),
            |floor| absent(name, floor, &named).into(),
        ));
    };
    let is_namesake = |it: &&Listing| it.form != best.form && it.origin != best.origin;
    for other in candidates().filter(is_namesake).filter(|it| !it.is_built_in) {
        let (form, name) = (other.form, &other.name);
        diagnostics.push(
            Diagnostic::warning(format!("`{name}` is taken to mean `{}:{name}`", best.form))
                .maybe_at(other.span.as_ref())
                .hint(format!("for this room of the same name, write `{form}:{name}`")),
        );
    }
    Ok(best.clone())
}

/// Those of `all` that are called `name` or `FORM:name`, in any letter case as long as that leaves
/// no doubt.
fn named<'a>(all: &'a [Listing], name: &str) -> Vec<&'a Listing> {
    let called = |name: &str, form: Option<Form>| {
        let (name, mut alike) = (composed(name), Vec::from_iter(all));
        let lower = name.to_lowercase();
        alike.retain(|it| form.is_none_or(|form| it.form == form));
        alike.retain(|it| it.name.to_lowercase() == lower);
        if alike.iter().any(|it| it.name != alike[0].name) {
            alike.retain(|it| it.name == name);
        }
        alike
    };
    let whole = called(name, None);
    let with_form = name.split_once(':').filter(|_| whole.is_empty());
    with_form.and_then(|(form, name)| Some(called(name, Some(form.parse().ok()?)))).unwrap_or(whole)
}

fn unknown(name: &str, all: &[Listing]) -> Diagnostic {
    let has_form = name.contains(':');
    let written =
        |it: &Listing| if has_form { format!("{}:{}", it.form, it.name) } else { it.name.clone() };
    Diagnostic::error(format!("no room is named `{name}`"))
        .hint("`rndtower render MANIFEST --chunks -o chunks.png` shows them all")
        .suggest(name, VecSet::from_iter(all.iter().map(written)))
}

fn absent(name: &str, floor: usize, named: &[&Listing]) -> Diagnostic {
    let appearing = named.iter().filter(|it| it.presence == Presence::Appears);
    let floors = Vec::from_iter(VecSet::from_iter(appearing.map(|it| it.floor)));
    let span = named.iter().min_by_key(|it| it.rank()).and_then(|it| it.span.as_ref());
    let hint = match floors[..] {
        [] => "leave out `--floor` to try it all the same".to_owned(),
        [first, ..] => format!("write `--floor {first}`, or leave that out"),
    };
    Diagnostic::error(format!("`{name}` does not appear on floor {floor}"))
        .maybe_at(span)
        .note(format!("it appears on {}", in_words(&floors)))
        .hint(hint)
}

/// Rising `floors`, as in `floors 1, 4 to 9`.
pub(crate) fn in_words(floors: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(u32::to_string).collect(),
    };
    let runs = Vec::from_iter(floors.chunk_by(|a, b| a + 1 == *b).flat_map(run));
    match floors {
        [] => "no floor".to_owned(),
        [only] => format!("floor {only}"),
        _ => format!("floors {}", runs.join(", ")),
    }
}

/// A set whose one level holds the room `name` with a path around it, so that each of its openings
/// can be tried. It brings the player and the exit that the room lacks, and the keys and dynamite
/// that a player may bring to it.
///
/// The room is a chunk, a painted room, or a dungeon's layout or wave; `wave:NAME` and the like
/// choose among rooms of one name. The level has the settings of `floor`, which counts from 1, or
/// else of one on which the room appears. The seed and the recipes of `options` fill the room.
///
/// # Errors
/// If `manifest` has no such room, it does not appear on `floor`, or a source is faulty.
pub fn room_trial(
    manifest: &Manifest,
    name: &str,
    floor: Option<usize>,
    options: &BuildOptions,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    diagnostics.reading_into(&manifest.inputs, |diagnostics| {
        let room = find(manifest, (name, floor), &options.recipes, diagnostics)?;
        let floor = FloorRooms::read(manifest, room.floor, &options.recipes, diagnostics)?;
        let floor = floor.with_envelopes_of(&room)?;
        let seed = options.seed.unwrap_or(floor.generated.seed);
        floor.trial(room.index, seed, diagnostics)
    })
}

/// [`room_trial`] on a floor that has the room. `seed` is the compiler's.
///
/// # Errors
/// If `manifest` has no such room, or a source is faulty.
pub fn chunk_trial(
    manifest: &Manifest,
    name: &str,
    seed: Option<u64>,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    room_trial(manifest, name, None, &BuildOptions { seed, ..BuildOptions::default() }, diagnostics)
}
