//! The things that the player sets out to do: goals that the level asks for, and experiments for
//! when those lead nowhere.

use super::chart::{Cell, Chart};
use super::moves::{Line, Move, Pilot, STEP};
use super::nature::Interest;
use super::survey::Survey;
use super::walk::{Manner, Target, Walk, is_safe, linger, walk};
use crate::model::grid::Direction;
use crate::model::passage::Ground;
use crate::model::tape::Keys;

/// The longest wait for something else to happen, such as a machine's finishing.
const LONGEST_VIGIL: u32 = 30_000;
/// A level that changes in none of so many frames is taken to have stopped.
const STANDSTILL: u32 = 1_000;

/// A line of play, sized up.
pub(super) struct Stage<'a> {
    pub line: Line,
    pub chart: Chart<'a>,
    pub survey: Survey,
}

impl<'a> Stage<'a> {
    pub fn of(line: Line, pilot: &mut Pilot<'a>) -> Self {
        let chart = Chart::of(&line.game, pilot.natures);
        let survey = Survey::of(&chart, pilot.aim, pilot.aim.gems(&line.game));
        pilot.work += (chart.len() / 6 + 2 * survey.order.len() + 100) as u64;
        pilot.frame_work = 4 + 2 * u64::from(chart.restless);
        Self { line, chart, survey }
    }

    /// The cells that a plain walk reaches, nearest first.
    pub fn at_hand(&self) -> &[Cell] {
        let order = &self.survey.order;
        &order[..order.partition_point(|&cell| self.survey.trouble(cell) == 0)]
    }

    /// Whether the player can only wait.
    pub fn is_confined(&self) -> bool {
        let (chart, player) = (&self.chart, self.chart.player);
        let is_wall = |way| {
            let nature = chart.nature(chart.next(player, way));
            nature.ground == Ground::Solid && !nature.is(Interest::Switch)
        };
        self.line.game.player().is_none() || Direction::ALL.into_iter().all(is_wall)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Errand {
    Go(Target),
    /// Stand in the cell and step that way so many times, which pushes or presses.
    Lean(Cell, Direction, u32),
    /// Dig the cell out and let things fall.
    Undermine(Cell),
    /// Drop something in the cell and run.
    Blast(Cell),
    Fidget,
    Pause(u32),
    /// Wait for the level to move the player.
    Vigil,
}

/// What the level asks for next, the most promising first. `whim` disturbs the order.
pub(super) fn goals(stage: &Stage, whim: u32, pilot: &mut Pilot) -> Vec<Errand> {
    let Stage { chart, survey, line } = stage;
    let wants_gems = pilot.aim.gems(&line.game) > 0;
    let is_ready = !wants_gems && pilot.aim.chores(chart) == 0;
    let is_barred = survey.exit.is_none_or(|exit| survey.trouble(exit) > 0)
        || (wants_gems && survey.gems_at_hand == 0);
    let is_hurried = line.game.time_left().is_some_and(|time| time < 30);

    let mut ranked = Vec::new();
    for &cell in survey.order.iter().take_while(|&&cell| survey.trouble(cell) <= 3) {
        let nature = chart.nature(cell);
        let mut offer = |errand, reluctance: u32| {
            let rank = survey.steps(cell) + 25 * u32::from(survey.trouble(cell)) + reluctance;
            ranked.push((rank, errand));
        };
        if Some(cell) == survey.exit && is_ready {
            offer(Errand::Go(Target::Stand(cell)), 0);
        } else if (nature.gems > 0 && wants_gems)
            || nature.key.is_some_and(|key| !chart.keys.contains(key) && (is_barred || !is_ready))
        {
            offer(Errand::Go(Target::Take(cell)), 0);
        } else if nature.is(Interest::Prize) && (is_barred || !is_ready) {
            offer(Errand::Go(Target::Take(cell)), if is_hurried { 0 } else { 4 });
        }
        if survey.trouble(cell) > 0 || nature.ground == Ground::Exit {
            continue;
        }
        for way in Direction::ALL {
            let next = chart.nature(chart.next(cell, way));
            if next.is(Interest::Switch) && (next.is(Interest::Chore) || is_barred) {
                offer(Errand::Lean(cell, way, 1), if next.is(Interest::Chore) { 0 } else { 40 });
            }
        }
    }
    pilot.work += (survey.order.len() + ranked.len()) as u64;
    if whim > 0 {
        ranked.iter_mut().for_each(|(rank, _)| *rank += pilot.rng.below(whim as usize) as u32);
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut errands: Vec<_> = ranked.into_iter().take(4).map(|(_, errand)| errand).collect();
    if errands.is_empty() && survey.exit.is_none() {
        errands.push(Errand::Vigil);
    }
    errands
}

/// Something to try at random, more likely near the player or near what is in the way.
pub(super) fn experiment(stage: &Stage, pilot: &mut Pilot) -> Errand {
    let Stage { chart, line, .. } = stage;
    let mut sites = stage.at_hand().to_vec();
    sites.retain(|&cell| chart.nature(cell).ground != Ground::Exit);
    pilot.work += 2 * sites.len() as u64;
    let focus = match pilot.rng.below(4) {
        0 => Some(chart.player),
        1 => None,
        _ => sore_spot(stage, pilot),
    };
    if let Some(focus) = focus.map(|cell| chart.pos(cell)) {
        let distance = |cell: Cell| {
            let pos = chart.pos(cell);
            (pos.x - focus.x).abs().max((pos.y - focus.y).abs())
        };
        let nearest = sites.iter().map(|&cell| distance(cell)).min().unwrap_or(0);
        let radius = nearest + pilot.rng.below(4) as i32;
        sites.retain(|&cell| distance(cell) <= radius);
    }

    let beside = |wanted: &dyn Fn(Cell, Direction) -> bool| -> Vec<(Cell, Direction)> {
        let pairs = sites.iter().flat_map(|&cell| Direction::ALL.map(|way| (cell, way)));
        pairs.filter(|&(cell, way)| wanted(chart.next(cell, way), way)).collect()
    };
    for _ in 0..8 {
        let errand = match pilot.rng.below(16) {
            0..=3 => {
                let is_loose = |cell| chart.nature(cell).is(Interest::Falls);
                let props = sites.iter().copied().filter(|&cell| {
                    chart.nature(cell).ground == Ground::Soft
                        && chart.around(cell)[..5].iter().any(|&near| is_loose(near))
                });
                pilot.one_of(&props.collect::<Vec<_>>()).map(Errand::Undermine)
            }
            4..=6 => {
                let pushes = beside(&|next, way| {
                    let nature = chart.nature(next);
                    nature.ground == Ground::Pushable
                        && (way.is_horizontal() || !nature.is(Interest::Falls))
                });
                let times = 1 + pilot.rng.below(3) * pilot.rng.below(4);
                pilot.one_of(&pushes).map(|(cell, way)| Errand::Lean(cell, way, times as u32))
            }
            7..=9 if pilot.can_drop(&line.game) => pilot.one_of(&sites).map(Errand::Blast),
            10 | 11 => {
                let switches = beside(&|next, _| chart.nature(next).is(Interest::Switch));
                pilot.one_of(&switches).map(|(cell, way)| Errand::Lean(cell, way, 1))
            }
            12 | 13 => pilot.one_of(&sites).map(|cell| Errand::Go(Target::Stand(cell))),
            14 => Some(Errand::Fidget),
            15 => Some(Errand::Pause(STEP << pilot.rng.below(8))),
            _ => None,
        };
        if let Some(errand) = errand {
            return errand;
        }
    }
    Errand::Fidget
}

/// A place where something has to change: an obstacle on the way to what is wanted, or a hidden gem.
fn sore_spot(stage: &Stage, pilot: &mut Pilot) -> Option<Cell> {
    let Stage { chart, survey, line } = stage;
    let lacks_gems = survey.gems_at_hand < pilot.aim.gems(&line.game);
    let mut wanted: Vec<_> = (survey.order.iter().copied())
        .filter(|&cell| {
            let nature = chart.nature(cell);
            let is_remote = survey.trouble(cell) > 0;
            (lacks_gems && (nature.hidden_gems > 0 || (nature.gems > 0 && is_remote)))
                || (nature.key.is_some() && is_remote)
                || nature.is(Interest::Chore)
        })
        .collect();
    if let Some(exit) = survey.exit.filter(|&exit| survey.trouble(exit) > 0) {
        wanted.extend(std::iter::repeat_n(exit, 1 + wanted.len() / 2));
    }
    let cell = pilot.one_of(&wanted)?;
    Some(survey.first_obstacle(cell).filter(|_| !pilot.one_in(4)).unwrap_or(cell))
}

impl Errand {
    /// Runs the errand, or as much of it as works. `None` if nothing came of it.
    pub fn run(self, stage: &Stage, manner: Manner, pilot: &mut Pilot) -> Option<Line> {
        let Stage { line, chart, .. } = stage;
        let target = match self {
            Self::Go(target) => target,
            Self::Lean(cell, ..) | Self::Undermine(cell) | Self::Blast(cell) => Target::Stand(cell),
            Self::Fidget | Self::Pause(_) | Self::Vigil => Target::Stand(chart.player),
        };
        let mut line = match walk(line, chart, target, manner, pilot)? {
            Walk::Arrived(line) if !pilot.has_arrived(&line.game) => line,
            Walk::Arrived(line) | Walk::Stalled(line) => return Some(line),
        };
        let pause = match self {
            Self::Go(_) => return Some(line),
            Self::Vigil => return vigil(line, pilot),
            Self::Lean(cell, way, times) => {
                if times > 1 || chart.nature(chart.next(cell, way)).ground == Ground::Pushable {
                    line = hesitate(line, pilot)?;
                    for _ in 0..times {
                        pilot.play(&mut line, Move::Step(way))?;
                    }
                    3 * STEP
                } else {
                    pilot.play(&mut line, Move::Step(way))?;
                    1
                }
            }
            Self::Undermine(_) => {
                line = hesitate(line, pilot)?;
                line = run_off(line, 1, pilot)?;
                STEP * (2 + pilot.rng.below(5) as u32)
            }
            Self::Blast(_) => {
                pilot.play(&mut line, Move::Drop)?;
                line = run_off(line, 2 + pilot.rng.below(6), pilot)?;
                STEP
            }
            Self::Fidget => {
                for _ in 0..=pilot.rng.below(8) {
                    let way = pilot.any_way();
                    let step = match pilot.rng.below(8) {
                        0 => Move::Wait(1 + pilot.rng.below(2 * STEP as usize) as u32),
                        1 | 2 => Move::Snap(way),
                        _ => Move::Step(way),
                    };
                    line = pilot.after(&line, step).unwrap_or(line);
                }
                1
            }
            Self::Pause(frames) => frames,
        };
        settle(linger(line, pause, pilot)?, pilot)
    }
}

/// Waits a while at random, since a rock that is to hit a creature has to be timed.
fn hesitate(line: Line, pilot: &mut Pilot) -> Option<Line> {
    if line.game.is_at_rest() || pilot.one_in(2) {
        return Some(line);
    }
    let frames = 1 + pilot.rng.below(20 * STEP as usize) as u32;
    Some(pilot.after(&line, Move::Wait(frames)).unwrap_or(line))
}

/// Takes up to `steps` at random, without turning back.
fn run_off(mut line: Line, steps: usize, pilot: &mut Pilot) -> Option<Line> {
    let mut back = None;
    for _ in 0..steps {
        let mut ways = Direction::ALL;
        pilot.rng.shuffle(&mut ways);
        let next = ways.into_iter().filter(|&way| Some(way) != back).find_map(|way| {
            pilot.may_step(&line.game, way).then_some(())?;
            let next = pilot.after(&line, Move::Step(way))?;
            (next.game.player() != line.game.player() && is_safe(&next, 2, pilot))
                .then_some((next, way))
        });
        let Some((next, way)) = next else { break };
        (line, back) = (next, Some(way.opposite()));
    }
    back.map(|_| line)
}

/// Waits for fuses and explosions, which hide what a deed has come to.
fn settle(mut line: Line, pilot: &mut Pilot) -> Option<Line> {
    for _ in 0..6 {
        pilot.work += line.game.size().area() as u64 / 8;
        let is_busy = |&tile| pilot.natures.get(tile).is(Interest::Busy);
        if pilot.has_arrived(&line.game) || !line.game.rows().flatten().any(is_busy) {
            break;
        }
        line = linger(line, 6 * STEP, pilot)?;
    }
    Some(line)
}

/// Waits until the level moves the player or changes a neighbouring cell.
pub(super) fn vigil(mut line: Line, pilot: &mut Pilot) -> Option<Line> {
    let outlook = |line: &Line| {
        let at = line.game.player()?;
        Some((at, Direction::ALL.map(|way| line.game.element(at.step(way)))))
    };
    let (start, mut still) = (outlook(&line), 0);
    for _ in 0..LONGEST_VIGIL {
        pilot.hold(&mut line, Keys::NONE, 1)?;
        if outlook(&line) != start || pilot.has_arrived(&line.game) {
            return Some(line);
        }
        still = if line.game.changed() { 0 } else { still + 1 };
        if still > STANDSTILL || line.game.is_at_rest() && still > STEP || pilot.is_spent() {
            break;
        }
    }
    None
}
