//! The machine that builds a stitched map, or the floors of a run one after the other.
//!
//! | File | Does |
//! |---|---|
//! | `painter`, `ribbon` | Copy a room to any place, and store the rooms |
//! | `store` | Gathers the rooms of all floors on one set of shelves |
//! | `program` | Goes through the floors, and runs the program of each one's layout |
//! | `stairs`, `lasting` | Take a floor away again, and know what cannot be |

pub(crate) mod lasting;
pub(super) mod painter;
mod program;
mod ribbon;
mod stairs;
mod store;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) use painter::{Copied, Tell};
pub(crate) use store::StageShelves;

use self::painter::Painter;
use self::stairs::{Landing, Stairs};
use self::store::Store;
use super::blueprint::{Blueprint, Works, assemble};
use super::builder::Builder;
use super::floor_plan::FloorPlan;
use super::part::{SCORE, below, when};
use super::product::Product;
use super::stand_ins::{self, Looks};
use super::starts::Samples;
use super::{Machine, ir, stitch};
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::dungeon;
use crate::layout::tower::Tower;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::{Action, ActionKind, Argument, Event, Level, Operator, Page, Settings};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Cell, Fill, Renumbering};
use crate::source::manifest::Gems;

/// What some floors are built from.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub content: Content,
    /// The numbers that its custom elements and groups have in the level.
    pub numbers: Renumbering,
    pub gems: Gems,
    pub time: u16,
    pub gravity: bool,
}

impl Stage {
    /// One whose elements keep their numbers.
    pub fn new(content: Content, gems: Gems, settings: &Settings) -> Self {
        let (time, gravity) = (settings.time, settings.players[0].gravity);
        Self { content, numbers: Renumbering::default(), gems, time, gravity }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// One that the game draws.
    Tower(Arc<Tower>),
    Dungeon(Arc<dungeon::Stock>),
    Map(Arc<stitch::Stitcher>),
    /// A floor that is the same in every play, with its frame.
    Picture(Arc<Grid<Cell>>),
}

/// All that one machine builds.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub stages: Vec<Stage>,
    /// The stage of each floor.
    pub floors: Vec<usize>,
    /// The index of the floor that a play begins on.
    pub first: usize,
    /// The custom elements that can lie on a floor that is followed by another.
    pub passing: VecSet<Element>,
}

impl Course {
    pub fn is_run(&self) -> bool {
        self.floors.len() > 1
    }

    /// The cells of steel that the play area keeps around each floor. They are the first to give way.
    pub fn margin(&self) -> i32 {
        self.is_run().into()
    }
}

/// A level's painter, as its check needs to know it.
#[derive(Clone, Debug)]
pub(crate) struct Painting {
    pub machine: Machine,
    pub tell: Tell,
    pub blank: Element,
    /// Closed and open, in a run.
    pub stairs: Option<[Element; 2]>,
    /// The CEs that play the game's steel.
    pub steels: VecMap<Element, Element>,
    /// For each stage.
    pub shelves: Vec<StageShelves>,
    /// The frames that each stage takes at most, from the stairs or the start.
    pub waits: Vec<u32>,
}

/// Gives `level` the map and the CEs that build `course`. It has the elements in `own` already.
pub(crate) fn install(
    level: &mut Level,
    course: &Course,
    own: &VecSet<Element>,
) -> Result<Painting, Diagnostic> {
    let (machine, _, parts) = assemble(&Job { course, own }, level, own)?;
    let Parts { painting, step, .. } = parts;
    let place_of = |unit| level.map.iter().find(|&(_, &it)| it == unit).map(|(pos, _)| pos);
    let step = step.map(|units| units.map(|it| place_of(it).unwrap_or_default()));
    let machine = Machine { step, stand_ins: painting.machine.stand_ins, ..machine };
    Ok(Painting { machine, ..painting })
}

struct Job<'a> {
    course: &'a Course,
    own: &'a VecSet<Element>,
}

struct Parts {
    painting: Painting,
    cleared: Element,
    landing: Option<Landing>,
    /// See [`Machine::step`].
    step: Option<[Element; 2]>,
}

impl Blueprint for Job<'_> {
    type Parts = Parts;

    fn product(&self) -> Product {
        if self.course.is_run() { Product::Run } else { Product::Map }
    }

    fn lanes(&self) -> RangeInclusive<usize> {
        0..=0
    }

    fn install(&self, builder: &mut Builder<'_>, _: usize) -> Result<Works<Parts>, Diagnostic> {
        let course = self.course;
        let cleared =
            builder.new_part("cleared").looks_like(Element::STEELWALL).indestructible().id();
        let mut store = Store::new(builder, course);
        builder.costs.charge_to("stairs");
        let stairs = course.is_run().then(|| {
            let mut elements = VecSet::from_iter(store.elements());
            elements.extend(self.own.iter().flat_map(|&it| builder.level.outcomes(it)));
            let customs = self.own.iter().filter_map(|&it| builder.level.custom(it));
            elements.extend(customs.flat_map(|it| {
                it.pages.iter().filter(|it| it.can_change).flat_map(Page::products)
            }));
            Stairs::new(builder, cleared, &elements, self.own)
        });
        let steels = stairs.as_ref().map(|it| it.steels.clone()).unwrap_or_default();
        store.replace(&steels);

        builder.costs.charge_to("copier");
        let script = program::write(course, &store, stairs.as_ref().map(|it| it.closed))?;
        ir::check(&script.program).map_err(|it| builder.product.beyond_the_machine(it))?;
        let has_layers = store.shelves.iter().any(|it| !it.layers.is_empty());
        let painter =
            Painter::new(builder, script.program.clone(), cleared, (has_layers, script.tag))?;
        let register = |it| painter.ports.register(it);
        let (wake, fill_in) =
            (builder.wake, builder.at_wake().change_to(Element::TRIGGER_CE_SCORE));
        builder.part(wake).run(when(Event::ValueGetsZero), [SCORE.set(register(script.outside))]);
        builder.part(painter.blank).page(fill_in);
        script.gems.inspect(|&it| builder.set_at_wake(ActionKind::SetGems, register(it)));
        script.time.inspect(|&it| builder.set_at_wake(ActionKind::SetTime, register(it)));
        if let Some(extra) = script.extra_time {
            let add =
                Action::new(ActionKind::SetTime, Operator::Add, Argument::CeScoreOfActionElement);
            let page = Page { action_element: register(extra), ..below().run(add) };
            let clock = builder.new_part("endless clock").page(page).id();
            builder.push(clock);
        }

        builder.costs.charge_to("stand-ins");
        let (before, mut diagnostics) = (builder.used(), Diagnostics::new());
        let cells = store.shelves.iter().flat_map(|it| it.cells());
        let kinds = stand_ins::kinds(builder.level, cells, &mut diagnostics)
            .map_err(|it| it.into_first())?;
        let mut samples = Samples::install(builder, &stand_ins::drawn(&kinds));
        script.exit.inspect(|&it| samples.vary(Element::EXIT_CLOSED, register(it)));
        let mut define = |fill: &Fill| match fill {
            Fill::One(element) if store.tagged.contains(element) => {
                stand_ins::tagged(builder, *element)
            }
            _ => stand_ins::define(builder, fill, &samples, Looks::Steel),
        };
        let stand_ins: VecMap<&Fill, Element> =
            kinds.into_iter().map(|it| (it, define(it))).collect();
        let stand_in_ces = builder.used() - before;

        builder.costs.charge_to("stairs");
        let landing = stairs.as_ref().zip(script.cues).map(|(stairs, cues)| {
            let cues = cues.map(|it| painter.ports.signal(it));
            painter.number_cells(builder, cues.number.raised());
            let passing = course.passing.iter().chain(store.tagged.iter()).copied().collect();
            stairs.finish(builder, cues, &passing, course.floors.len())
        });
        let painting = Painting {
            machine: Machine {
                stand_ins: stand_ins.iter().map(|(&fill, &it)| (it, fill.clone())).collect(),
                ..Machine::default()
            },
            tell: painter.tell,
            blank: painter.blank,
            stairs: stairs.map(|it| [it.closed, it.open]),
            steels,
            shelves: store.stages.clone(),
            waits: script.waits.iter().map(|&it| it as u32).collect(),
        };
        let step = script.step.map(|signals| signals.map(|it| painter.ports.signal(it).0));
        let timing = (script.launches, script.ready_frame);
        let copier = painter.finish(builder, &store.shelves, &|it| stand_ins[&it], timing);
        let parts = Parts { painting, cleared, landing, step };
        Ok(Works { program: script.program, copier, stand_in_ces, parts })
    }

    fn draw(&self, map: &mut Grid<Element>, plan: &FloorPlan, parts: &Parts) {
        map.fill(plan.play_area, parts.cleared);
        parts.landing.iter().for_each(|it| it.draw(map, plan.play_area));
    }
}
