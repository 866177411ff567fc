//! The concrete rooms that stand for all that a drawing can turn out to be.
//!
//! A weighted cell that nothing disturbs cannot matter, so it is played as one stand-in: the
//! outcome that is disturbed most easily. Only once it is disturbed are its other outcomes played.
//! A creature that nothing lets out of its pen cannot matter either, so it is played as empty space.

use super::contents::Contents;
use super::contract::Doubt;
use super::traits::{Trait, Traits};
use crate::model::element::{Element as E, Family, Property};
use crate::model::flood::Flood;
use crate::model::grid::{Grid, Pos};
use crate::model::level::Level;
use crate::model::passage::Ground;
use crate::model::rng::Rng;
use crate::model::sorted::{Order, VecMap, VecSet};
use crate::source::chunk::Chunk;

/// One concrete room.
#[derive(Clone, Debug, Default)]
pub(super) struct Scene {
    pub cells: Grid<E>,
    /// The pens and their fences. It stands for other rooms only while these stay as they are.
    pub pens: Vec<Pos>,
    /// The weighted cells that hold a stand-in.
    pub stand_ins: Vec<Pos>,
}

/// The weighted cells whose outcome has been chosen.
pub(super) type Chosen = VecMap<Pos, E>;

/// All scenes of a room.
#[derive(Clone, Debug)]
pub(super) struct Scenes {
    /// What each cell can be, its stand-in first.
    outcomes: Grid<Vec<E>>,
    pens: Vec<Pos>,
    /// The weighted cells for which no outcome can stand in.
    unmatched: Vec<Pos>,
}

/// What each cell of `chunk` can be, the most obstructive first.
pub(super) fn outcomes(chunk: &Chunk, level: &Level, traits: &Traits) -> Grid<Vec<E>> {
    chunk.cells.map(|cell| {
        let all: VecSet<E> = cell.fill.choices().flat_map(|it| level.outcomes(it)).collect();
        let mut all = Vec::from_iter(all);
        all.order_by_key(|&it| {
            let is_open = matches!(traits.ground(it), Ground::Floor | Ground::Soft | Ground::Port);
            (is_open, !traits.has(it, Trait::Falls), it.gems())
        });
        all
    })
}

impl Scenes {
    /// The ways to play a room with `outcomes` in full, the simplest first; or why there is none.
    pub fn of(
        outcomes: &Grid<Vec<E>>,
        contents: &Contents,
        level: &Level,
        traits: &Traits,
    ) -> Result<Vec<Self>, Doubt> {
        // Such rooms treat rocks and gems differently from each other, or look at their neighbours.
        let tells_apart = level.settings.em_slippery_gems
            || contents.any(traits, Trait::Reaches)
            || contents.all().any(|it| it.family() == Some(Family::Quicksand))
            || contents.all().any(|it| it.is_custom() && traits.has(it, Trait::Roams));
        let drawn_with = |one| contents.drawn.iter().copied().find(|&it| traits.has(it, one));
        let with_pens = |penned: Trait| {
            let is_penned = |it| traits.has(it, penned) && traits.has(it, Trait::Pennable);
            let (emptied, pens) = pen(outcomes, is_penned, traits)?;
            let is_free =
                emptied.cells().iter().flatten().any(|&it| traits.has(it, Trait::Erratic));
            (!is_free).then(|| Self::new(emptied, pens, tells_apart, traits))
        };
        let mut ways: Vec<Self> =
            [Trait::Roams, Trait::Erratic].into_iter().filter_map(with_pens).collect();
        ways.dedup_by(|a, b| a.pens == b.pens);
        match drawn_with(Trait::Erratic) {
            Some(creature) if ways.is_empty() => Err(Doubt::Creature(creature)),
            _ => Ok(ways),
        }
    }

    fn new(mut outcomes: Grid<Vec<E>>, pens: Vec<Pos>, tells_apart: bool, traits: &Traits) -> Self {
        let is_quiet = |&it: &E| {
            let loose = Trait::Falls | Trait::Slippery;
            !it.is_custom()
                && (traits.has(it, Trait::Inert) || traits.get(it) == loose)
                && !it.has(Property::Switchable)
                && it.family().is_none_or(|family| family == Family::Letter)
        };
        let mut unmatched = Vec::new();
        for pos in outcomes.rect().positions() {
            let cell = &mut outcomes[pos];
            *cell = cell.iter().flat_map(|&it| headings(it)).collect();
            if cell.len() > 1 && (tells_apart || !cell.iter().all(is_quiet)) {
                unmatched.push(pos);
            } else {
                cell.order_by_key(|&it| {
                    let has = |one| !traits.has(it, one);
                    (has(Trait::Falls), has(Trait::Slippery), it.has(Property::Indestructible))
                });
                if cell[0].has(Property::Indestructible) && cell.len() > 1 {
                    unmatched.push(pos);
                }
            }
        }
        Self { outcomes, pens, unmatched }
    }

    pub fn may_be_free(&self, pos: Pos) -> bool {
        self.outcomes[pos].iter().any(|it| it.has(Property::EmptySpace))
    }

    pub fn scene(&self, chosen: &Chosen) -> Scene {
        let cell = |pos| chosen.get(&pos).copied().unwrap_or(self.outcomes[pos][0]);
        let is_open = |&(pos, all): &(Pos, &Vec<E>)| all.len() > 1 && !chosen.contains_key(&pos);
        Scene {
            cells: Grid::from_fn(self.outcomes.size(), cell),
            pens: self.pens.clone(),
            stand_ins: self.outcomes.iter().filter(is_open).map(|(pos, _)| pos).collect(),
        }
    }

    pub fn pens(&self) -> &[Pos] {
        &self.pens
    }

    /// Calls `play` for enough scenes to stand for all. It returns the stand-ins that were disturbed.
    ///
    /// # Errors
    /// The first from `play`, or `too_many` if it would take more than `most` scenes.
    pub fn cover<T>(
        &self,
        most: usize,
        too_many: T,
        mut play: impl FnMut(&Chosen, &Scene) -> Result<VecSet<Pos>, T>,
    ) -> Result<(), T> {
        let (mut pending, mut count) = (vec![Chosen::new()], 1);
        while let Some(mut chosen) = pending.pop() {
            let mut disturbed = play(&chosen, &self.scene(&chosen))?;
            disturbed.extend(self.unmatched.iter().filter(|pos| !chosen.contains_key(pos)));
            let product = disturbed.iter().map(|&pos| self.outcomes[pos].len());
            if product.fold(1, usize::saturating_mul) > most {
                return Err(too_many);
            }
            for pos in disturbed {
                for &other in &self.outcomes[pos][1..] {
                    pending.push(chosen.clone().into_iter().chain([(pos, other)]).collect());
                    count += 1;
                }
                chosen.insert(pos, self.outcomes[pos][0]);
            }
            if count > most {
                return Err(too_many);
            }
        }
        Ok(())
    }
}

impl Scene {
    /// The draw numbered `number`. The first has the most obstructive outcome in every cell, and the
    /// second the poorest.
    pub fn sample(outcomes: &Grid<Vec<E>>, number: u32) -> Self {
        let mut rng = Rng::new(number.into(), 0);
        let cells = outcomes.map(|all| match number {
            0 => all[0],
            1 => all.iter().copied().min_by_key(|it| it.gems()).unwrap_or_default(),
            _ => all[rng.below(all.len())],
        });
        Self { cells, ..Self::default() }
    }
}

/// The forms in which `element` can start. The game turns a creature without a heading by what lies
/// beside it, and in a tower that a machine builds, that is still dormant.
fn headings(element: E) -> Vec<E> {
    let turns = [E::BUG, E::SPACESHIP, E::BD_BUTTERFLY, E::BD_FIREFLY].contains(&element);
    match turns {
        true => E::all().filter(|&it| it != element && it.undirected() == element).collect(),
        false => vec![element],
    }
}

/// The cells that the creatures for which `is_penned` holds can reach or touch.
pub(super) fn fences(
    outcomes: &Grid<Vec<E>>,
    is_penned: impl Fn(E) -> bool,
    traits: &Traits,
) -> Vec<Pos> {
    let is_free = |&it: &E| it.has(Property::EmptySpace) || traits.has(it, Trait::Roams);
    let all = outcomes.rect().positions();
    let starts = all.clone().filter(|&pos| outcomes[pos].iter().any(|&it| is_penned(it)));
    let reach = Flood::over(outcomes.size(), starts, |pos| outcomes[pos].iter().any(is_free));
    all.filter(|pos| pos.neighbours().into_iter().chain([*pos]).any(|it| reach.reaches(it)))
        .collect()
}

/// `outcomes` with empty space for the creatures that are to be penned, and their [`fences`].
/// None if one of them can eat its way out, or meet something that it would set off.
fn pen(
    outcomes: &Grid<Vec<E>>,
    is_penned: impl Fn(E) -> bool,
    traits: &Traits,
) -> Option<(Grid<Vec<E>>, Vec<Pos>)> {
    let pens = fences(outcomes, &is_penned, traits);
    let holds =
        |test: &dyn Fn(E) -> bool| pens.iter().any(|&pos| outcomes[pos].iter().any(|&it| test(it)));
    let is_eaten = holds(&|it| it.undirected() == E::YAMYAM) && holds(&|it| it == E::DIAMOND);
    let gives_way = |it: E| {
        let is_other = traits.has(it, Trait::Roams) && !is_penned(it);
        let responds = it.is_custom() && !is_penned(it) && !traits.has(it, Trait::Inert);
        it == E::ACID || it.family() == Some(Family::Amoeba) || is_other || responds
    };
    let emptied = outcomes.map(|all| {
        let mut kept: Vec<E> = all.iter().copied().filter(|&it| !is_penned(it)).collect();
        if kept.len() < all.len() && !kept.contains(&E::EMPTY_SPACE) {
            kept.push(E::EMPTY_SPACE);
        }
        kept
    });
    (!is_eaten && !holds(&gives_way)).then_some((emptied, pens))
}
