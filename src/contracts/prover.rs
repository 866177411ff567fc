//! Finding witnesses for one crossing until they cover all that the room can turn out to be.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use enumset::EnumSet;

use super::check::{Check, Checked};
use super::contents::Contents;
use super::contract::{Crossing, Doubt, Effect, Ends, Kit, Seam, Solution, Witness};
use super::finder::{Finder, Limits, PATIENCE, Stuck};
use super::footprint::Footprint;
use super::guide::Guide;
use super::record::View;
use super::rest::{Failure, Luck};
use super::scene::{Chosen, Scene, Scenes, fences, outcomes};
use super::setup::{Arrival, Company, Floor, Ready};
use super::terms::Room;
use super::traits::{Trait, Traits};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos};
use crate::model::passage::Ground;
use crate::model::sorted::{VecMap, VecSet};
use crate::solve::witness::Move;
use crate::source::chunk::{Outline, Port};

/// The most scenes that are played for one crossing.
const MOST_SCENES: usize = 128;

/// The most weighted gems that a tidy witness picks up. Each multiplies the scenes.
const MOST_SPARED: usize = 3;

/// The samples that are played in place of a proof, for a room without and with weighted cells.
const SAMPLES: [u32; 2] = [3, 6];

/// One room, and all that has been prepared for playing it.
pub(super) struct Prover<'a> {
    pub floor: &'a Floor,
    pub contents: Contents,
    pub outcomes: Grid<Vec<Element>>,
    /// The ways to play it in full, or why there are none.
    ways: Result<Vec<Scenes>, Doubt>,
    pub waits_for_condition: bool,
    outline: &'a Outline,
    company: Company<'a>,
    /// The visits that it has had.
    pub earlier: &'a [&'a Crossing],
    spared: Vec<Pos>,
    fences: Vec<Pos>,
    patience: Cell<u32>,
    pub guides: Vec<Guide>,
    prepared: RefCell<VecMap<(Version, Arrival), Prepared>>,
}

type Prepared = Result<Rc<Ready>, Failure>;

/// Names one scene.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Version {
    Covering { way: usize, chosen: Chosen },
    Sample(u32),
}

/// What is to be shown.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub ends: Ends,
    pub kit: Kit,
    pub gems: u32,
    /// Witnesses to try first. With `gems`, they are only a start for gathering.
    pub known: &'a [Witness],
    pub may_search: bool,
    /// The ways to play the room that have failed for an easier claim.
    pub skipped_ways: usize,
}

/// What has been shown.
#[derive(Clone)]
pub(super) struct Proof {
    witnesses: Vec<Witness>,
    effect: Option<Effect>,
    pub doubt: Option<Doubt>,
    pub footprint: Footprint,
    pub accepts: EnumSet<Seam>,
    pub period: u32,
    pub wait: u32,
    pub skipped_ways: usize,
}

/// What a room does without the player.
pub(super) struct Idling {
    pub footprint: Footprint,
    pub gems: u32,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy)]
enum Setback {
    /// No witness was found for some scene. The cell counts from the room's corner.
    Stuck(Stuck),
    Unproved(Doubt),
}

impl Proof {
    pub fn solution(&self) -> Solution {
        let (witnesses, effect) = (self.witnesses.clone(), self.effect.unwrap_or_default());
        Solution { witnesses, effect, doubt: self.doubt }
    }
}

impl<'a> Prover<'a> {
    pub fn new(
        floor: &'a Floor,
        room: Room<'a>,
        company: Company<'a>,
        earlier: &'a [&'a Crossing],
    ) -> Self {
        let (level, traits) = (&floor.level, &floor.tools.traits);
        let contents = Contents::of(room.chunk, level);
        let outcomes = outcomes(room.chunk, level, traits);
        let doubt = (!company.givers.is_empty() && company.latch.is_none()).then_some(Doubt::Lever);
        let ways = match doubt.or_else(|| contents.doubt(level, traits)) {
            Some(doubt) => Err(doubt),
            None => Scenes::of(&outcomes, &contents, level, traits),
        };
        let is_gem =
            |all: &Vec<Element>| all.len() > 1 && all.iter().all(|&it| traits.gems(it) > 0);
        let gems = outcomes.iter().filter(|(_, all)| is_gem(all)).map(|(pos, _)| pos);
        Self {
            floor,
            waits_for_condition: contents.condition(level, floor.opens_anyway).is_some(),
            spared: gems.take(MOST_SPARED).collect(),
            fences: fences(&outcomes, |it| traits.has(it, Trait::Pennable), traits),
            guides: room.guides.to_vec(),
            contents,
            outcomes,
            ways,
            outline: &room.chunk.outline,
            company,
            earlier,
            patience: Cell::new(PATIENCE),
            prepared: RefCell::default(),
        }
    }

    /// Whether it is played as one scene, in which all creatures keep to a fixed course.
    pub fn is_plain(&self) -> bool {
        self.ways.is_ok()
            && !self.contents.any(&self.floor.tools.traits, Trait::Roams)
            && self.samples().len() == SAMPLES[0] as usize
    }

    /// Runs `attempt`, which uses up patience only if it fails in the end.
    pub fn patiently<T>(&self, attempt: impl FnOnce() -> Result<T, Stuck>) -> Result<T, Stuck> {
        let before = self.patience.get();
        attempt().inspect(|_| self.patience.set(before))
    }

    fn samples(&self) -> std::ops::Range<u32> {
        0..SAMPLES[usize::from(self.outcomes.cells().iter().any(|all| all.len() > 1))]
    }

    fn ready(&self, version: Version, scene: &Scene, arrival: Arrival) -> Prepared {
        let luck = version.luck();
        let prepare = || {
            let mut ready = self.floor.prepare(
                (scene, self.outline),
                (&self.company, self.earlier),
                arrival,
                luck,
            )?;
            if self.earlier.is_empty()
                && !self.contents.is_lively(&self.floor.level, &self.floor.tools.traits)
            {
                ready.wait = 0;
            }
            ready.staged.conditions *= u32::from(self.waits_for_condition);
            Ok(Rc::new(ready))
        };
        self.prepared.borrow_mut().entry((version, arrival)).or_insert_with(prepare).clone()
    }

    /// Plays the room without the player.
    pub fn idle(&self) -> Idling {
        let traits = &self.floor.tools.traits;
        // A stand-in may be worth more than the other outcomes of its cell.
        let least = |pos: Pos| self.outcomes[pos].iter().map(|&it| traits.gems(it)).min();
        let gems = self.outcomes.rect().positions().filter_map(least).sum();
        let new = |doubt| Idling { footprint: self.blank_footprint(), gems, doubt };
        let watch = |idling: &mut Idling, version, scene: &Scene| {
            let ready = self.ready(version, scene, Arrival::Later)?;
            let surplus = |&pos: &Pos| traits.gems(scene.cells[pos]) - least(pos).unwrap_or(0);
            let at_rest =
                scene.stand_ins.iter().filter(|pos| !ready.record.disturbed.contains(pos));
            let surplus: u32 = at_rest.map(surplus).sum();
            for game in &ready.rest.games {
                let cells = ready.staged.rect.positions().filter_map(|pos| game.element(pos));
                let left: u32 = cells.map(|it| traits.gems(it)).sum();
                idling.gems = idling.gems.min(left.saturating_sub(surplus));
            }
            idling.footprint.merge(&ready.record.footprint);
            Ok(ready.record.disturbed.clone())
        };
        let mut doubt = self.ways.as_ref().err().copied();
        for (way, scenes) in self.ways.iter().flatten().enumerate() {
            let mut idling = new(None);
            let too_many = Failure::Unknown(Doubt::TooManyOutcomes);
            let covered = scenes.cover(MOST_SCENES, too_many, |chosen, scene| {
                watch(&mut idling, Version::Covering { way, chosen: chosen.clone() }, scene)
            });
            match covered {
                Ok(()) => {
                    let roamed = |pos| scenes.pens().contains(&pos) && scenes.may_be_free(pos);
                    idling.footprint.add_pens(self.creature().unwrap_or_default(), roamed);
                    return idling;
                }
                Err(Failure::Lost) => doubt = Some(self.loose_creature()),
                Err(Failure::Unknown(Doubt::Restless)) => doubt = Some(self.loose_creature()),
                Err(Failure::Unknown(why)) => doubt = Some(why),
            }
        }
        let mut idling = new(doubt);
        for number in self.samples() {
            _ = watch(&mut idling, Version::Sample(number), &Scene::sample(&self.outcomes, number));
        }
        idling
    }

    /// The frames until it has come to rest, with or without a player who begins in it, in all that
    /// has been played so far.
    pub fn longest_rest(&self) -> u32 {
        self.prepared.borrow().values().flatten().map(|ready| ready.rest.frames).max().unwrap_or(0)
    }

    fn blank_footprint(&self) -> Footprint {
        Footprint::new(self.outcomes.size(), self.outline)
    }

    fn creature(&self) -> Option<Element> {
        let roams = |&it: &Element| self.floor.tools.traits.has(it, Trait::Roams);
        self.contents.drawn.iter().copied().chain(self.contents.all()).find(roams)
    }

    fn loose_creature(&self) -> Doubt {
        self.creature().map_or(Doubt::Restless, Doubt::Creature)
    }

    /// Shows `claim` for every scene and every outcome of the generator, or else for samples.
    pub fn prove(&self, claim: Claim<'_>) -> Result<Proof, Stuck> {
        if claim.ends.from != Port::Start {
            return self.prove_from(claim, Arrival::Later);
        }
        self.prove_from(claim, Arrival::Waiting).or_else(|stuck| {
            self.sample(claim, Arrival::AtOnce, self.begin(claim), Doubt::Hurried)
                .map_err(|_| stuck)
        })
    }

    fn begin(&self, claim: Claim<'_>) -> Proof {
        Proof {
            witnesses: if claim.gems == 0 { claim.known.to_vec() } else { Vec::new() },
            effect: None,
            doubt: None,
            footprint: self.blank_footprint(),
            accepts: EnumSet::all(),
            period: 0,
            wait: 0,
            skipped_ways: claim.skipped_ways,
        }
    }

    fn prove_from(&self, claim: Claim<'_>, arrival: Arrival) -> Result<Proof, Stuck> {
        let mut doubt = self.ways.as_ref().err().copied().unwrap_or(Doubt::Luck);
        let mut proof = self.begin(claim);
        for (way, scenes) in self.ways.iter().flatten().enumerate().skip(claim.skipped_ways) {
            let too_many = Setback::Unproved(Doubt::TooManyOutcomes);
            let covered = scenes.cover(MOST_SCENES, too_many, |chosen, scene| {
                let version = Version::Covering { way, chosen: chosen.clone() };
                self.hold(claim, version, scene, arrival, &mut proof)
            });
            doubt = match covered {
                Ok(()) => return Ok(proof),
                Err(Setback::Stuck(_)) if !scenes.pens().is_empty() => self.loose_creature(),
                Err(Setback::Stuck(stuck)) => return Err(stuck),
                Err(Setback::Unproved(doubt)) => doubt,
            };
            proof =
                Proof { witnesses: proof.witnesses, skipped_ways: way + 1, ..self.begin(claim) };
        }
        self.sample(claim, arrival, proof, doubt)
    }

    fn sample(
        &self,
        claim: Claim<'_>,
        arrival: Arrival,
        mut proof: Proof,
        doubt: Doubt,
    ) -> Result<Proof, Stuck> {
        for number in self.samples() {
            let scene = Scene::sample(&self.outcomes, number);
            match self.hold(claim, Version::Sample(number), &scene, arrival, &mut proof) {
                Ok(_) => {}
                Err(Setback::Stuck(stuck)) => return Err(stuck),
                Err(Setback::Unproved(_)) => return Err(self.stuck_at_entry(claim, &scene)),
            }
        }
        Ok(Proof { doubt: Some(doubt), period: 0, ..proof })
    }

    fn stuck_at_entry(&self, claim: Claim<'_>, scene: &Scene) -> Stuck {
        let players = scene.cells.iter().filter(|&(_, it)| it.has(Property::Player));
        let entry = claim.ends.from.door(scene.cells.rect()).map(|(cell, _)| cell);
        let cell = entry.or(players.last().map(|(pos, _)| pos)).unwrap_or_default();
        Stuck { cell, element: scene.cells[cell], is_for_condition: false }
    }

    /// Adds to `proof` that `claim` holds in `scene`, and returns the stand-ins that were disturbed.
    fn hold(
        &self,
        claim: Claim<'_>,
        version: Version,
        scene: &Scene,
        arrival: Arrival,
        proof: &mut Proof,
    ) -> Result<VecSet<Pos>, Setback> {
        let (tools, (luck, _)) = (&self.floor.tools, version.luck());
        let at_entry = || Setback::Stuck(self.stuck_at_entry(claim, scene));
        let ready = self.ready(version, scene, arrival).map_err(|failure| match failure {
            Failure::Lost => at_entry(),
            Failure::Unknown(Doubt::Restless) => Setback::Unproved(self.loose_creature()),
            Failure::Unknown(doubt) => Setback::Unproved(doubt),
        })?;
        let Ready { rest, staged, record: known, wait, listeners } = &*ready;
        let entry = claim.ends.from.door(staged.rect).map(|(cell, _)| cell);
        let site = staged.site(self.outline);
        let view =
            View { traits: &tools.traits, scene, site, doors: [None; 2] }.between(claim.ends);
        let mut record = known.clone();
        for game in &rest.games {
            let start = self.floor.enter(game, (*staged, self.outline), claim.ends, claim.kit);
            let goal = staged.goal(self.outline, &start, claim.ends, listeners);
            let check =
                |witness: &Witness| Check::new(tools, view, goal, luck, &start).run(witness);
            let held =
                proof.witnesses.iter().enumerate().find_map(|(at, it)| Some((at, check(it).ok()?)));
            let (index, Checked { mut effect, record: seen, has_specials, .. }) = match held {
                Some(held) => held,
                None if !claim.may_search => return Err(at_entry()),
                None => {
                    let Self { spared, fences, patience, guides, .. } = self;
                    let limits = Limits {
                        view,
                        known,
                        spared,
                        fences,
                        patience,
                        guides,
                        period: rest.period,
                    };
                    let finder = Finder { tools, goal, limits: Some(limits), is_tidy: true };
                    let found = finder.find(&start, claim.known, claim.gems).map_err(|stuck| {
                        Setback::Stuck(Stuck { cell: staged.rect.local(stuck.cell), ..stuck })
                    })?;
                    let checked = check(&found);
                    proof.witnesses.push(found);
                    let checked = checked.map_err(|failure| match failure {
                        Failure::Lost if !scene.pens.is_empty() => self.loose_creature(),
                        Failure::Lost => Doubt::Luck,
                        Failure::Unknown(Doubt::Restless) => self.loose_creature(),
                        Failure::Unknown(doubt) => doubt,
                    });
                    (proof.witnesses.len() - 1, checked.map_err(Setback::Unproved)?)
                }
            };
            let period = if luck == Luck::Every { rest.period } else { 0 };
            let wait = if luck == Luck::Every { *wait } else { 0 };
            effect.time += tools.time_of_wait(period + wait);
            let worst = proof.effect.map_or(Some(effect), |known| known.worst(effect));
            proof.effect = Some(worst.ok_or(Setback::Unproved(Doubt::Luck))?);
            proof.doubt = proof.doubt.or(has_specials.then_some(Doubt::Specials));
            (proof.period, proof.wait) = (proof.period.max(period), proof.wait.max(wait));
            if let Some(element) = entry.and_then(|cell| game.element(cell)) {
                let steps_in = matches!(proof.witnesses[index].moves.first(), Some(Move::Step(_)));
                let is_prompt = luck == Luck::Seeded || (period + wait == 0 && steps_in);
                proof.accepts &= seams_into(&tools.traits, element, is_prompt);
            }
            record.merge(&seen);
        }
        proof.footprint.merge(&record.footprint);
        Ok(record.disturbed)
    }
}

impl Version {
    fn luck(&self) -> (Luck, u32) {
        match self {
            Self::Covering { .. } => (Luck::Every, 1),
            Self::Sample(number) => (Luck::Seeded, 1 + number),
        }
    }
}

/// The seams by which a player can come into `element`, where the way on begins promptly or not.
pub(super) fn seams_into(traits: &Traits, element: Element, is_prompt: bool) -> EnumSet<Seam> {
    let is_possible = |seam: &Seam| match seam {
        Seam::Stand => true,
        _ if !is_prompt => false,
        Seam::Rush => matches!(traits.ground(element), Ground::Floor | Ground::Soft | Ground::Port),
        Seam::Cling => traits.has(element, Trait::Grip),
        Seam::Slide => element == Element::EMPTY_SPACE,
    };
    EnumSet::all().iter().filter(is_possible).collect()
}
