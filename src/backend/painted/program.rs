//! The program of a painter: it wipes the play area, has the floor's layout fill it, and wakes it.

use crate::backend::sites::{FRAMES_PER_COPY, Sites};
use std::ops::Range;

use super::painter::{Copied, FRAMES_TO_WAKE};
use super::stairs::Cues;
use super::store::{StageShelves, Store};
use super::{Content, Course, Stage};
use crate::backend::ir::{
    Array, Canvas, Expr, MAX, Procedure, Program, READY, Register, Signal, Storage, Term, select,
};
use crate::backend::part::LIMIT;
use crate::backend::select::{Climb, MOST_GEMS, paint_tower, share_of};
use crate::backend::stitch;
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::Size;
use crate::source::manifest::Gems;

/// The frames in which the wipers have come to the middle and the last holes are closed.
const MOPPING_FRAMES: usize = 2;

/// The frames that a floor takes besides its copies and its search: for the first frame, for the
/// ends of its loops, and for the return from a procedure.
const SPARE_FRAMES: usize = 3;

/// A program, with its ties to the rest of the level. The registers are read when a floor wakes.
pub(super) struct Script {
    pub program: Program,
    /// The numbers of the elements that the cells between the rooms and the exits become.
    pub outside: Register,
    pub exit: Option<Register>,
    pub gems: Option<Register>,
    pub time: Option<Register>,
    /// What the clock gains in each frame, where only some floors have a time limit.
    pub extra_time: Option<Register>,
    pub tag: Option<Register>,
    pub step: Option<[Signal; 2]>,
    pub cues: Option<Cues<Signal>>,
    /// The first floor's.
    pub launches: usize,
    pub ready_frame: usize,
    /// For each stage.
    pub waits: Vec<usize>,
}

/// The copies that are the same in every play.
struct Stored {
    /// Those of each stage.
    ranges: Vec<Range<usize>>,
    next: Register,
    end: Register,
    paint: Procedure,
}

struct Writer<'a> {
    course: &'a Course,
    store: &'a Store<'a>,
    /// The floor's stage.
    stage: Expr,
    sites: Sites,
    /// The gems that the floor's share is taken of.
    gems: Register,
    tag: Option<Register>,
    step: Option<[Signal; 2]>,
    /// What has to be as at the start when a floor begins.
    states: Vec<Register>,
    arrays: Vec<Array>,
}

/// `stairs` are the closed ones of a run.
pub(super) fn write(
    course: &Course,
    store: &Store<'_>,
    stairs: Option<Element>,
) -> Result<Script, Diagnostic> {
    let canvas = Canvas {
        area: store.area,
        shelves: store.shelves.len(),
        piece: store.piece(),
        sites: Vec::new(),
    };
    let program = &mut Program::new(canvas);
    let last = course.floors.len() - 1;
    let floor = program.state_from("floor", last, course.first);
    let stage = match course.stages.len() {
        1 => 0.into(),
        stages => program.state("stage", stages - 1).into(),
    };
    let rooms = course.stages.iter().filter_map(|it| match &it.content {
        Content::Dungeon(stock) => Some(stock.spec.rooms),
        _ => None,
    });
    let mut writer = Writer {
        course,
        store,
        stage,
        sites: Sites { area: store.area, margin: course.margin() as usize },
        gems: program.state("gems", MAX - MOST_GEMS),
        tag: rooms.max().map(|most| program.state_from("room_tag", most, 1)),
        step: None,
        states: Vec::new(),
        arrays: Vec::new(),
    };
    let (layouts, written) = program.block(|program| writer.layouts(program));
    written?;

    program.part("floors");
    if let Expr::Register(stage) = writer.stage {
        let stage_of = program.table("stage_of", course.floors.iter().copied());
        program.set(stage, stage_of.at(floor));
    }
    let (cues, wiping) = stairs.map(|_| writer.wipe(program, floor)).unzip();
    program.body.extend(layouts);
    program.part("floors");
    let mut setting = |name: &str, of: &dyn Fn(usize) -> usize| {
        let values = (0..course.stages.len()).map(of);
        let state = program.state(name, values.clone().max().unwrap_or(0));
        let value = program.one_of(&format!("{name}_of"), &writer.stage, values);
        program.set(state, value);
        state
    };
    let outside = setting("outside", &|it| store.outsides[it].index());
    let time_of = |stage: usize| usize::from(course.stages[stage].time);
    let timed = (0..course.stages.len()).filter(|&it| time_of(it) > 0).count();
    let start = |stage| if time_of(stage) == 0 { LIMIT / 2 } else { time_of(stage) };
    let time = (stairs.is_some() && timed > 0).then(|| setting("time", &start));
    let extra_time = (time.is_some() && timed < course.stages.len())
        .then(|| setting("extra_time", &|it| if time_of(it) == 0 { LIMIT / 2 } else { 0 }));
    let exit = stairs.map(|stairs| {
        let exit = program.state("exit", stairs.index().max(Element::EXIT_CLOSED.index()));
        program.set(exit, select(floor.equals(last), Element::EXIT_CLOSED.index(), stairs.index()));
        exit
    });
    let gems = writer.goal(program);
    program.wake();
    program.set(floor, (floor + 1).min(last));

    let builds = Vec::from_iter((0..course.stages.len()).map(|it| writer.effort(it)));
    let frames = |(copies, searching): (usize, usize)| {
        searching + copies * FRAMES_PER_COPY + SPARE_FRAMES + FRAMES_TO_WAKE
    };
    let first = builds[course.floors[course.first]];
    Ok(Script {
        program: program.clone(),
        outside,
        exit,
        gems,
        time,
        extra_time,
        tag: writer.tag,
        step: writer.step,
        cues,
        launches: first.0.max(1),
        ready_frame: frames(first),
        waits: builds.into_iter().map(|it| wiping.unwrap_or(0) + frames(it)).collect(),
    })
}

impl Writer<'_> {
    fn of(&self, program: &mut Program, name: &str, value: impl Fn(&Stage) -> usize) -> Expr {
        program.one_of(name, &self.stage, self.course.stages.iter().map(value))
    }

    /// The copies of a stage, and the frames that it takes besides.
    fn effort(&self, stage: usize) -> (usize, usize) {
        match (&self.course.stages[stage].content, &self.store.stages[stage]) {
            (Content::Tower(tower), _) => (tower.shape.slot_count(), 0),
            (Content::Map(map), _) => (map.search.rooms, stitch::search_frames(map.search.rooms)),
            (Content::Dungeon(stock), StageShelves::Dungeon(shelves)) => shelves.effort(stock),
            (_, StageShelves::Pieces(pieces)) => (pieces.len(), 0),
            _ => (0, 0),
        }
    }

    /// Has `write` run on the floors whose stages are `own`, with the stage's index among those.
    fn for_stages<T>(
        &self,
        program: &mut Program,
        own: &[usize],
        write: impl FnOnce(&mut Program, Expr) -> T,
    ) -> T {
        let all = 0..self.course.stages.len();
        let is_own = program.one_of(
            "is_its_turn",
            &self.stage,
            all.clone().map(|it| own.contains(&it).into()),
        );
        let indices = all.map(|it| own.iter().position(|&own| own == it).unwrap_or(0));
        let write = |program: &mut Program| match program.one_of("index_of", &self.stage, indices) {
            Expr::Number(index) => write(program, index.into()),
            index => {
                let which = program.state("which", own.len() - 1);
                program.set(which, index);
                write(program, which.into())
            }
        };
        if is_own == Expr::Number(1) { write(program) } else { program.when(is_own, write) }
    }

    /// Runs `write`, and notes the states and arrays that it declares as ones to reset.
    fn afresh<T>(
        &mut self,
        program: &mut Program,
        write: impl FnOnce(&Self, &mut Program) -> T,
    ) -> T {
        let (registers, arrays) = (program.registers.len(), program.arrays.len());
        let result = write(self, program);
        let states = (registers..program.registers.len()).map(Register);
        self.states.extend(
            states.filter(|it| matches!(program.registers[it.0].what, Storage::State { .. })),
        );
        self.arrays.extend((arrays..program.arrays.len()).map(Array));
        result
    }

    fn layouts(&mut self, program: &mut Program) -> Result<(), Diagnostic> {
        let (course, store, sites, gems) = (self.course, self.store, self.sites, self.gems);
        let those = |is_one: fn(&Content) -> bool| {
            Vec::from_iter(
                (0..course.stages.len()).filter(|&it| is_one(&course.stages[it].content)),
            )
        };
        let stored = self.stored(program);
        self.states.extend(self.tag);

        let towers = those(|it| matches!(it, Content::Tower(_)));
        if !towers.is_empty() {
            let Climb { step, lasting } = self.afresh(program, |writer, program| {
                program.set(gems, 0);
                writer.for_stages(program, &towers, |program, which| {
                    paint_tower(program, &store.towers, &which, sites, gems)
                })
            })?;
            self.arrays.retain(|it| Some(*it) != lasting);
            self.step = Some(step);
        }
        for (index, stage) in course.stages.iter().enumerate() {
            if let (Content::Dungeon(stock), StageShelves::Dungeon(shelves), Some(tag)) =
                (&stage.content, &store.stages[index], self.tag)
            {
                self.afresh(program, |writer, program| {
                    writer.for_stages(program, &[index], |program, _| {
                        shelves.paint(program, stock, sites, tag)
                    })
                })?;
            }
        }
        let Some(stored) = stored else { return Ok(()) };
        let maps = course.stages.iter().zip(&store.stages).filter_map(|(stage, shelves)| {
            match (&stage.content, shelves) {
                (Content::Map(map), StageShelves::Rooms(shelves)) => Some((&**map, &shelves[..])),
                _ => None,
            }
        });
        let (maps, indices) = (Vec::from_iter(maps), those(|it| matches!(it, Content::Map(_))));
        if !maps.is_empty() {
            self.for_stages(program, &indices, |program, which| {
                let plans = Vec::from_iter(maps.iter().map(|(map, shelves)| map.plan(shelves)));
                let is_found = stitch::stitch(program, &plans, &which, sites, gems)?;
                program.when(!is_found, |program| {
                    let stored_gems = program.one_of(
                        "stored_gems",
                        &which,
                        maps.iter().map(|it| it.0.stored.gems),
                    );
                    program.set(gems, stored_gems);
                    self.paint_stored(program, &stored);
                });
                Ok::<_, Diagnostic>(())
            })?;
        }
        let pictures = those(|it| matches!(it, Content::Picture(_)));
        if !pictures.is_empty() {
            let all = 0..course.stages.len();
            let is_one = program.one_of(
                "is_picture",
                &self.stage,
                all.map(|it| pictures.contains(&it).into()),
            );
            program.when(is_one, |program| self.paint_stored(program, &stored));
        }
        Ok(())
    }

    fn stored(&self, program: &mut Program) -> Option<Stored> {
        let (mut copies, mut ranges, margin) = (Vec::new(), Vec::new(), self.course.margin());
        for (stage, shelves) in self.course.stages.iter().zip(&self.store.stages) {
            let first = copies.len();
            match (&stage.content, shelves) {
                (_, StageShelves::Pieces(pieces)) => {
                    copies.extend(pieces.iter().map(|&(shelf, at)| Copied {
                        shelf,
                        site: self.sites.of(at),
                        layers: 0,
                    }))
                }
                (Content::Map(map), StageShelves::Rooms(shelves)) => {
                    copies.extend(map.stored.rooms.iter().map(|it| {
                        let site = self.sites.of(it.origin.offset(margin, margin));
                        Copied { shelf: shelves[it.shape], site, layers: it.layers }
                    }))
                }
                _ => {}
            }
            ranges.push(first..copies.len());
        }
        let last = copies.len().checked_sub(1)?;
        let (next, end) =
            (program.state("next_stored", last + 1), program.state("last_stored", last + 1));
        let paint = program.procedure("paint_stored", |program| {
            program.part("stored");
            program.each_frame(next.below(end), |program| {
                let width = self.sites.area.width as usize;
                let mut field = |name, of: &dyn Fn(&Copied) -> usize| {
                    program.one_of(name, &next.min(last), copies.iter().map(of))
                };
                let shelf = field("stored_shelf", &|it| it.shelf);
                let (x, y) = (
                    field("stored_x", &|it| it.site % width),
                    field("stored_y", &|it| it.site / width),
                );
                let layers = field("stored_layers", &|it| it.layers);
                program.when(READY, |program| {
                    program.copy_layers(shelf, Sites { margin: 0, ..self.sites }.at(x, y), layers);
                    program.set(next, (next + 1).min(last + 1));
                });
            });
        });
        Some(Stored { ranges, next, end, paint })
    }

    fn paint_stored(&self, program: &mut Program, stored: &Stored) {
        let first =
            program.one_of("first_stored_of", &self.stage, stored.ranges.iter().map(|it| it.start));
        let end =
            program.one_of("last_stored_of", &self.stage, stored.ranges.iter().map(|it| it.end));
        program.set(stored.next, first);
        program.set(stored.end, end);
        program.call(stored.paint);
    }

    /// Takes the last floor away, if there was one. Also returns the frames that this takes.
    fn wipe(&self, program: &mut Program, floor: Register) -> (Cues<Signal>, usize) {
        let gravity = ["gravity_off", "gravity_on"];
        let cues =
            Cues { floor: "floor_number", clear: "clear", mop: "mop", number: "number", gravity };
        let cues = cues.map(|name| program.signal(name));
        let Size { width, height } = self.sites.area;
        let flooded = width.min(height) as usize / 2 + 1;
        let lengths = self.arrays.iter().map(|it| program.arrays[it.0].what.length);
        let frames = lengths.fold(flooded + MOPPING_FRAMES + 1, usize::max);

        program.raise(cues.floor, floor);
        let gravity = self.of(program, "gravity_of", |it| it.gravity.into());
        program.when(!gravity.clone(), |program| program.raise(cues.gravity[0], 0));
        program.when(gravity, |program| program.raise(cues.gravity[1], 0));
        let tick = program.state("tick", frames);
        program.set(tick, floor.equals(self.course.first) * frames);
        program.each_frame(tick.below(frames), |program| {
            program.when(tick.below(flooded), |program| program.raise(cues.clear, 0));
            let mops = tick.above(flooded - 1) & tick.below(flooded + MOPPING_FRAMES);
            program.when(mops, |program| program.raise(cues.mop, 0));
            program.when(tick.equals(frames - 1), |program| program.raise(cues.number, 0));
            for &array in &self.arrays {
                program.store(array, tick.min(program.arrays[array.0].what.length - 1), 0);
            }
            program.set(tick, (tick + 1).min(frames));
        });
        for &state in &self.states {
            if let Storage::State { initial, .. } = program.registers[state.0].what {
                program.set(state, initial);
            }
        }
        (cues, frames)
    }

    /// The register with the gems that the exit asks for, unless the level's own number will do.
    fn goal(&self, program: &mut Program) -> Option<Register> {
        let percent = self.of(program, "share_of", |it| {
            if let Gems::Percent(share) = it.gems { share as usize } else { 0 }
        });
        (self.course.is_run() || percent != Expr::Number(0)).then(|| {
            let count = self.of(program, "count_of", |it| it.gems.needed(0).into());
            let goal = program.state("goal", MOST_GEMS);
            let share = if percent == Expr::Number(0) {
                percent
            } else {
                share_of(self.gems, percent).min(MOST_GEMS)
            };
            program.set(goal, (share + count).min(MOST_GEMS));
            goal
        })
    }
}
