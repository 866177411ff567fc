//! What a room promises under one floor's settings. This is plain data.

use std::fmt;
use std::sync::Arc;

use enumset::{EnumSet, EnumSetType};

use super::doors::Doors;
use super::footprint::{Footprint, Outlet};
use crate::model::element::{Element, Key};
use crate::model::gait::Gait;
use crate::model::grid::{Direction, Pos};
use crate::model::sorted::{VecMap, VecSet};
use crate::solve::witness::Move;
use crate::source::chunk::{Chunk, Port};

/// The contracts of a floor. Rooms go by their indices.
#[derive(Debug, Default)]
pub(crate) struct Contracts {
    pub rooms: Vec<Arc<Contract>>,
    pub doors: Doors,
    /// How the player moves at the start.
    pub gait: Gait,
    pub supply: Option<Element>,
    pub leaks: Vec<Leak>,
    pub links: Vec<Link>,
}

/// What one room offers and needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contract {
    /// A hash of all that it was made from.
    pub id: u64,
    /// Sorted by their ends.
    pub crossings: Vec<Crossing>,
    /// The crossings that were tried and do not hold, sorted by their ends.
    pub misses: Vec<Miss>,
    /// What happens in its border, with or without the player.
    pub footprint: Footprint,
    /// Why it may affect other rooms in ways that the footprint does not show.
    pub doubt: Option<Doubt>,
    /// A lamp, Sokoban piece or penguin in it that the exit waits for. Each crossing settles all.
    pub condition: Option<Element>,
    /// The gems that it is sure to have left when it has come to rest.
    pub gems: u32,
    /// The frames until it has come to rest, at most.
    pub rest: u32,
    pub signals: Signals,
    /// What the designer calls its CEs and groups.
    pub names: VecMap<Element, String>,
    /// For each element that it can come to hold, the first cell that is or makes it.
    pub origins: VecMap<Element, Pos>,
    /// Nothing happens in it until the player comes in.
    pub is_dormant: bool,
    /// The signals after which it was played, if they change it once and for all.
    pub latch: Option<VecSet<Channel>>,
    /// Each of its crossings sets off the rooms that need what it gives.
    pub works_levers: bool,
}

impl Contract {
    pub fn name_of(&self, element: Element) -> String {
        self.names.get(&element).map_or_else(|| element.to_string(), |name| format!("`{name}`"))
    }

    /// What stopped the crossing of `miss`.
    pub fn explain(&self, miss: &Miss) -> String {
        let (Miss { ends, cell, .. }, element) = (miss, self.name_of(miss.element));
        let place = format!("in column {}, row {}", cell.x + 1, cell.y + 1);
        match miss.is_for_condition {
            true => format!("on the way {ends}, the {element} {place} is left as it is"),
            false => format!("on the way {ends}, the player is stopped at the {element} {place}"),
        }
    }

    /// The crossing that meets its condition from `door` and leaves the player as before, or better.
    pub fn side_trip(&self, door: Port, gait: Gait) -> Option<&Crossing> {
        let crossing = self.crossing(Ends { from: door, via: None, to: door, gait })?;
        let effect = crossing.direct.effect;
        let is_harmless =
            (effect.seam, effect.gait, effect.buries_supply) == (Seam::Stand, gait, false);
        (is_harmless && crossing.settles && crossing.needs == Kit::default()).then_some(crossing)
    }

    pub fn crossing(&self, ends: Ends) -> Option<&Crossing> {
        let index = self.crossings.binary_search_by_key(&ends, |crossing| crossing.ends);
        index.ok().map(|index| &self.crossings[index])
    }
}

/// Where a crossing begins and ends, and how the player moves at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Ends {
    pub from: Port,
    /// A door by which the player leaves for a side room, and comes back.
    pub via: Option<Port>,
    pub to: Port,
    pub gait: Gait,
}

impl fmt::Display for Ends {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}", self.from)?;
        self.via.iter().try_for_each(|via| write!(f, " by {via}"))?;
        write!(f, " to {}", self.to)
    }
}

/// A way through a room that has been played.
#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    pub ends: Ends,
    /// What the player must bring.
    pub needs: Kit,
    /// How the player may arrive.
    pub accepts: EnumSet<Seam>,
    /// If the room runs in a cycle, its frames. The player waits outside for the right moment.
    pub period: u32,
    /// The frames that the player first waits outside, while a lever or an earlier visit takes effect.
    pub wait: u32,
    /// It meets the room's condition.
    pub settles: bool,
    /// It takes the keys and dynamite that it can, but makes no detour for a gem.
    pub direct: Solution,
    /// It also gathers gems, and leaves the player otherwise as well off.
    pub rich: Option<Solution>,
}

impl Crossing {
    /// The solution for a player who does or does not want gems.
    pub fn solution(&self, wants_gems: bool) -> &Solution {
        self.rich.as_ref().filter(|_| wants_gems).unwrap_or(&self.direct)
    }

    /// What a player who came with `kit` leaves with.
    pub fn kit_after(&self, kit: Kit) -> Kit {
        let Effect { kit: left, buries_supply, .. } = self.direct.effect;
        let spare_supply = if buries_supply { 0 } else { kit.supply - self.needs.supply };
        Kit {
            keys: kit.keys | left.keys,
            white_keys: (kit.white_keys - self.needs.white_keys).saturating_add(left.white_keys),
            supply: spare_supply.saturating_add(left.supply),
        }
    }
}

/// Witnesses of which one holds, however the room's weighted cells and the generator come out.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub witnesses: Vec<Witness>,
    /// The worst of all outcomes.
    pub effect: Effect,
    /// Why only some outcomes were played.
    pub doubt: Option<Doubt>,
}

/// The moves of a crossing, from the step into the room up to, but without, the step out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Witness {
    pub moves: Vec<Move>,
    /// On the way to an exit: the moves that come before the exit may open.
    pub opens_after: usize,
    /// The index of the step into a side room. The next move begins the way back.
    pub detour: Option<usize>,
    /// The moves that the search tried for the plain way through.
    pub effort: u32,
    /// The search could do without new leaks and without touching weighted cells.
    pub is_tidy: bool,
}

impl Witness {
    /// The indices of the moves that drop something.
    pub(super) fn drops(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.moves.len()).filter(|&at| self.moves[at] == Move::Drop)
    }

    /// The same, but it only pauses for the two frames of its `nth` drop from the end.
    pub(super) fn without_drop(&self, nth: usize) -> Self {
        let mut spared = self.clone();
        self.drops().nth_back(nth).inspect(|&at| spared.moves[at] = Move::Wait(2));
        spared
    }
}

/// How a player who came with just what a crossing needs leaves the room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effect {
    pub kit: Kit,
    /// Something else now lies on top of the supply that the player brought.
    pub buries_supply: bool,
    pub gait: Gait,
    pub seam: Seam,
    pub gems: u32,
    /// Frames; or steps, if the level counts those.
    pub time: u32,
    /// The frames that the player waits before the last step, while the room comes to rest.
    pub rest: u32,
}

impl Effect {
    /// What can be counted on when it may be either. None if they have too little in common.
    pub fn worst(self, other: Self) -> Option<Self> {
        let slides = |it: Self| it.seam == Seam::Slide;
        (self.gait == other.gait && slides(self) == slides(other)).then(|| Self {
            kit: self.kit.least(other.kit),
            buries_supply: self.buries_supply || other.buries_supply,
            gait: self.gait,
            seam: self.seam.max(other.seam),
            gems: self.gems.min(other.gems),
            time: self.time.max(other.time),
            rest: self.rest.max(other.rest),
        })
    }

    /// Whether it leaves the player as ready for the next room as `other` does.
    pub fn serves_as(self, other: Self) -> bool {
        self.kit.covers(other.kit)
            && self.buries_supply <= other.buries_supply
            && self.worst(other).is_some_and(|worst| worst.seam == other.seam)
    }
}

/// What the player carries from room to room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Kit {
    /// The keys that are never used up.
    pub keys: EnumSet<Key>,
    pub white_keys: u8,
    /// The floor's kind of dynamite, on top of the inventory.
    pub supply: u8,
}

impl Kit {
    /// What picking up `items` gives, where `supply` is the floor's kind of dynamite.
    pub fn of(items: impl Iterator<Item = Element>, supply: Option<Element>) -> Self {
        items.fold(Self::default(), |mut kit, item| {
            match item.key() {
                Some(Key::White) => kit.white_keys = kit.white_keys.saturating_add(1),
                Some(key) => kit.keys |= key,
                None => kit.supply = kit.supply.saturating_add((Some(item) == supply).into()),
            }
            kit
        })
    }

    /// The elements that make it up, where `supply` is the floor's kind of dynamite.
    pub fn items(self, supply: Option<Element>) -> impl Iterator<Item = Element> {
        let keys = self.keys.iter().chain(std::iter::repeat_n(Key::White, self.white_keys.into()));
        keys.map(Key::element).chain(std::iter::repeat_n(supply, self.supply.into()).flatten())
    }

    /// One of its items of which `held` has too few.
    pub fn lacking(self, held: Self, supply: Option<Element>) -> Option<Element> {
        let more = |own: u8, other: u8| own.saturating_sub(other);
        let (white_keys, spare) =
            (more(self.white_keys, held.white_keys), more(self.supply, held.supply));
        Self { keys: self.keys - held.keys, white_keys, supply: spare }.items(supply).next()
    }

    pub fn covers(self, other: Self) -> bool {
        self.least(other) == other
    }

    pub fn least(self, other: Self) -> Self {
        Self {
            keys: self.keys & other.keys,
            white_keys: self.white_keys.min(other.white_keys),
            supply: self.supply.min(other.supply),
        }
    }
}

/// How the player passes from one room to the next.
#[derive(Debug, Default, Hash, PartialOrd, Ord, EnumSetType)]
pub(crate) enum Seam {
    /// From a cell in which the player can wait for any time.
    #[default]
    Stand,
    /// Without a pause, because something follows or the player falls.
    Rush,
    /// Without a pause, and into something to hold on to against gravity.
    Cling,
    /// Through a port, which needs a free cell behind it.
    Slide,
}

/// A crossing that does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Miss {
    pub ends: Ends,
    /// The cell of the room that stopped the best attempt, and what was in it.
    pub cell: Pos,
    pub element: Element,
    /// The cells from there to the crossing's end, if nothing were in the way.
    pub distance: u32,
    /// The player got across, but left the room's condition unmet.
    pub is_for_condition: bool,
    /// Neither luck, weighted cells nor the floor's settings had a part in it.
    pub is_certain: bool,
}

/// Why a room stands in the way of a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    Creature(Element),
    /// It acts on the whole level, or by chance without end.
    Element(Element),
    Luck,
    TooManyOutcomes,
    Restless,
    Hurried,
    Specials,
    Lever,
    ClaimsKey(Key),
    /// Only the flood fill vouches for the crossing.
    Unplayed,
}

impl Doubt {
    /// The element that is at fault, if it is one.
    pub fn element(self) -> Option<Element> {
        match self {
            Self::Creature(it) | Self::Element(it) => Some(it),
            _ => None,
        }
    }

    /// A sentence about a room, in which `it` stands for the element at fault.
    pub fn explain(self, it: &str) -> String {
        match self {
            Self::Creature(_) => format!("{it} is free, and does not run in a fixed cycle"),
            Self::Element(_) => format!("what {it} does cannot be followed room by room"),
            Self::Luck => "the way through it depends on luck".into(),
            Self::TooManyOutcomes => "it can turn out in too many ways to play all".into(),
            Self::Restless => "it neither comes to rest nor runs in a short cycle".into(),
            Self::Hurried => "the player has to move as soon as the level starts".into(),
            Self::Specials => {
                "the player drops special bombs in it, or takes those or a shield along".into()
            }
            Self::Lever => "another room works it, and that does more than change it once".into(),
            Self::ClaimsKey(key) => format!("it gives {} by its word alone", key.element()),
            Self::Unplayed => "it is used for a crossing that was lost in play".into(),
        }
    }
}

/// Something that acts across the whole level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Channel {
    /// The events of one element, or its score.
    Element(Element),
    Switchgates,
    Timegates,
    Belts,
    MagicWalls,
    MagicBalls,
    Wind,
    Terminals,
}

impl Channel {
    pub fn is_private_to(self, chunk: &Chunk) -> bool {
        matches!(self, Self::Element(it) if chunk.private.contains(&it))
    }
}

/// What a room can set off in others, and what others can set off in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signals {
    pub sends: VecSet<Channel>,

    /// For each channel that it hears, an element that does.
    pub ears: VecMap<Channel, Element>,
}

impl Signals {
    /// Whether it reacts to `element`, wherever in the level that lies.
    pub fn listens_to(&self, element: Element) -> bool {
        self.ears.contains_key(&Channel::Element(element))
    }

    /// What it can set off in `other`.
    pub fn shared(&self, other: &Self) -> VecSet<Channel> {
        other.ears.keys().copied().filter(|it| self.sends.contains(it)).collect()
    }
}

/// Something that can pass from `room` into `other`, when that lies on its `side`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leak {
    pub room: usize,
    pub side: Direction,
    pub other: usize,
    pub outlet: Outlet,
    /// Side by side, one of the two was seen to lose a crossing.
    pub harms: bool,
}

/// `hearer` reacts to what happens in `sender`, wherever they lie. They can be copies of one room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub sender: usize,
    pub hearer: usize,
    /// One of the things that it reacts to.
    pub channel: Channel,
    /// In one level, one of the two was seen to lose a crossing.
    pub harms: bool,
    /// They are copies of one room, and have only its private elements in common.
    pub is_private: bool,
}
