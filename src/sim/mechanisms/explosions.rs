//! What sets an explosion off, and which cells it sets on fire. `fires` burns those down.

use super::{EMPTY, Game, numbered};
use crate::model::element::{Element as E, Property};
use crate::model::level::{Event, ExplosionShape};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Blast, CellId, Mark, PlayerId};

/// An explosion that is spreading, with its centre as that was at the start.
struct Explosion {
    centre: CellId,
    blast: Blast,
    source: E,
    value: i16,
    score: i32,
    frames: i16,
}

/// How a cell takes an explosion.
enum Exposure {
    Immune,
    /// A player's shield covers it.
    Shielded,
    Burns,
}

impl Blast {
    fn shaped(shape: ExplosionShape) -> Self {
        match shape {
            ExplosionShape::Cross => Self::Cross,
            ExplosionShape::Single => Self::Single,
            _ => Self::Square,
        }
    }

    /// The places of the 3 × 3 that it reaches, in reading order.
    fn places(self) -> &'static [usize] {
        match self {
            Self::Square => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
            Self::Cross => &[1, 3, 4, 5, 7],
            Self::Single | Self::Arm => &[4],
        }
    }
}

impl Explosion {
    /// At the centre even what is proof against explosions burns, and nothing goes off again.
    fn is_centre(&self, at: CellId) -> bool {
        at == self.centre && self.blast != Blast::Arm
    }
}

fn is_dynabomb(element: E) -> bool {
    PlayerId::among(E::DYNABOMB_PLAYER_1_ACTIVE, element).is_some()
        || (E::DYNABOMB_INCREASE_NUMBER..=E::DYNABOMB_INCREASE_POWER).contains(&element)
}

impl Game<'_> {
    pub(super) fn burn_fuse(&mut self, at: CellId) {
        if self.pause_is_over(at, 0) {
            self.detonate(at);
        }
    }

    /// The element that a player explodes like, if the level names one.
    pub(super) fn explosive_of(&self, who: PlayerId) -> Option<E> {
        self.rules.settings.players[who.index()].explosion.get()
    }

    /// Makes whatever is in a cell explode. A player who is exposed there explodes in its place.
    pub(super) fn detonate(&mut self, at: CellId) {
        let (source, shape) = match self.exposed_player(at) {
            Some(who) => {
                let body = self.team[who].body;
                self.put(at, body);
                let model = self.explosive_of(who).filter(|model| model.is_custom());
                (body, self.traits(model.unwrap_or(body)).explosion)
            }
            None => match self.occupant(at) {
                // The small explosion of a lamp or a penguin is a full one under a player.
                source
                    if self.has_player(at) && !source.is_custom() && source != E::DC_LANDMINE =>
                {
                    (source, ExplosionShape::Square)
                }
                source => (source, self.traits(source).explosion),
            },
        };
        if self.is(source, Property::CanMove) && !source.is_custom() {
            self.add_points(source);
        }
        match is_dynabomb(source) {
            true => self.detonate_dynabomb(at),
            false => self.set_off(at, Blast::shaped(shape)),
        }
        self.broadcast(at, source, Event::ExplosionOf.into());
    }

    fn detonate_dynabomb(&mut self, centre: CellId) {
        let owner = PlayerId::among(E::DYNABOMB_PLAYER_1_ACTIVE, self.tile(centre));
        let (reach, pierces) = owner.map_or((1, false), |who| {
            self.team.involve(who);
            let player = &mut self.team[who];
            player.dynabombs += 1;
            (player.dynabomb_reach, player.dynabombs_pierce)
        });
        self.set_off(centre, Blast::Single);
        for dir in DirMask::AROUND {
            (0..reach).try_fold(centre, |last, _| self.extend_arm(self.step(last, dir), pierces));
        }
    }

    /// Takes a dynabomb's arm into a cell. Returns that if the arm goes on beyond it.
    fn extend_arm(&mut self, at: CellId, pierces: bool) -> Option<CellId> {
        let found = self.tile(at);
        if !self.inside(at) || self.is(found, Property::Indestructible) {
            return None;
        }
        // A bomb that another explosion has swallowed must still go off in its time.
        if found != E::EXPLOSION || !self.is(self.site(at).fire.fuel, Property::ActiveBomb) {
            self.set_off(at, Blast::Arm);
        }
        let is_soft = matches!(found, EMPTY | E::EXPLOSION) || self.is(found, Property::Diggable);
        (pierces || is_soft).then_some(at)
    }

    /// Explosions wait for the end of the frame.
    fn set_off(&mut self, at: CellId, blast: Blast) {
        if self.exploding {
            self.explode(at, blast);
        } else {
            self.site_mut(at).charge = Some(blast);
            self.field.burning.insert(at);
        }
    }

    pub(super) fn explode(&mut self, centre: CellId, blast: Blast) {
        let explosion = self.prime(centre, blast);
        for &place in blast.places() {
            let at = self.field.neighbour(centre, DirMask::SQUARE[place]);
            let goes_off_itself = at != centre && self.site(at).charge.is_some();
            if self.inside(at) && !(goes_off_itself && self.rules.switches.explosions_spare_charges)
            {
                self.engulf(at, place, &explosion);
            }
        }
        if explosion.source == E::YAMYAM {
            let turns = self.rules.settings.yamyam_contents.len().max(1);
            self.world.shared.yamyam_turn = (self.world.shared.yamyam_turn + 1) % turns;
        }
    }

    /// Gathers what explodes in its centre, even if it was between two cells.
    fn prime(&mut self, centre: CellId, blast: Blast) -> Explosion {
        let source = self.occupant(centre);
        let model = self.player_in(centre).and_then(|who| self.explosive_of(who)).unwrap_or(source);
        let explosion = Explosion {
            centre,
            blast,
            source,
            value: self.actor(centre).value,
            score: self.score(self.tile(centre)),
            frames: self.traits(model).explosion_frames,
        };
        if !self.is(self.site(centre).floor, Property::Indestructible) {
            self.site_mut(centre).floor = EMPTY;
        }
        if self.in_transit(centre) {
            self.abort_move(centre);
            self.put(centre, source);
        }
        explosion
    }

    fn exposure(&self, at: CellId, found: E, explosion: &Explosion) -> Exposure {
        let withstands = self.is(found, Property::ExplosionProof) && !explosion.is_centre(at);
        match () {
            () if withstands || found == E::FLAMES => Exposure::Immune,
            () if self.is_shielded(at) => Exposure::Shielded,
            () => Exposure::Burns,
        }
    }

    /// The explosion reaches the cell at `place` of its 3 × 3.
    fn engulf(&mut self, at: CellId, place: usize, explosion: &Explosion) {
        let found = self.occupant(at);
        if !self.is(found, Property::ExplosionProof) {
            self.abort_move(at);
        }
        match self.exposure(at, found, explosion) {
            Exposure::Shielded if self.is(found, Property::ActiveBomb) => {
                let floor = std::mem::take(&mut self.site_mut(at).floor);
                self.put(at, floor);
            }
            Exposure::Immune | Exposure::Shielded => {}
            Exposure::Burns => self.set_on_fire(at, found, place, explosion),
        }
    }

    fn set_on_fire(&mut self, at: CellId, found: E, place: usize, explosion: &Explosion) {
        let is_centre = explosion.is_centre(at);
        let fuel = if found == E::EXPLOSION { self.site(at).fire.fuel } else { found };
        // A gate burns, and is there again afterwards.
        let endures =
            self.is(found, Property::Walkable) && self.is(found, Property::Indestructible);
        self.leave_colony(at, fuel);
        self.clear(at);
        let remains = self.remains(fuel, place, explosion);
        self.put(at, E::EXPLOSION);
        self.mark(at, Mark::HALTED);
        let site = self.site_mut(at);
        site.cargo = remains;
        site.fire.light(explosion.frames);
        if endures && !is_centre {
            site.floor = found;
        }
        // Quirk: a centre keeps the fuel of an earlier fire. A dead amoeba passes its own on.
        if !is_centre || explosion.source == E::AMOEBA_TO_DIAMOND {
            site.fire.fuel = fuel;
        }
    }

    /// What will be left of `destroyed` when the fire is out.
    fn remains(&mut self, destroyed: E, place: usize, explosion: &Explosion) -> E {
        let &Explosion { centre, source, value, score, .. } = explosion;
        let named = match self.exposed_player(centre) {
            Some(who) if self.team[who].body == E::SP_MURPHY => EMPTY,
            Some(who) => who.own(E::PLAYER_IS_EXPLODING_1),
            None => self.scattered(source, place).unwrap_or_else(|| self.hidden_in(destroyed)),
        };
        let number = match named {
            _ if !source.is_custom() => return named,
            E::CURRENT_CE_VALUE => value.into(),
            E::CURRENT_CE_SCORE => score,
            _ => return named.resolved(source),
        };
        numbered(number).unwrap_or_else(|| {
            let what = "exploding into a number that is no element";
            self.refuse(centre, Unsupported::Undefined(source, what));
            EMPTY
        })
    }

    /// What `source` scatters to `place`, unless it leaves that to what is destroyed there.
    fn scattered(&self, source: E, place: usize) -> Option<E> {
        let traits = self.traits(source);
        if source == E::YAMYAM {
            let content = self.rules.settings.yamyam_contents.get(self.world.shared.yamyam_turn);
            return Some(content.map_or(EMPTY, |content| content.as_flattened()[place]));
        }
        match traits.content.as_flattened()[place] {
            _ if traits.is(Property::Player) => Some(EMPTY),
            EMPTY => None,
            content => Some(content),
        }
    }

    /// The gem in a wall, and the like. What can explode keeps its content for its own explosion.
    fn hidden_in(&self, destroyed: E) -> E {
        let traits = self.traits(destroyed);
        let keeps = traits.is(Property::CanExplode) || destroyed == E::BD_BUTTERFLY;
        if keeps { EMPTY } else { traits.content[1][1] }
    }
}
