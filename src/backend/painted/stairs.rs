//! What makes one level of several floors: the stairs, the wiping of the play area, and the landing
//! on which the player waits meanwhile.

use enumset::EnumSet;

use super::lasting;
use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::{Tile, digit};
use crate::backend::part::{Part, SCORE, VALUE, below, beside, spawning, when, when_other};
use crate::backend::waiting::WaitingRoom;
use crate::model::element::{Element, Key, Property};
use crate::model::grid::{Direction, Grid, Rect};
use crate::model::level::Event::{ChangeOf, PlayerEnters, ValueGetsZero};
use crate::model::level::{Action, ActionKind, Argument, Operator, Page, ReplaceRule};
use crate::model::sorted::{VecMap, VecSet};

/// The frames that anything burns for before it explodes.
const FUSE: u16 = 96;

/// The events of a run's program.
#[derive(Clone, Copy)]
pub(super) struct Cues<S> {
    /// Carries the number of the floor that is being built.
    pub floor: S,
    /// What cannot be overwritten is to give way.
    pub clear: S,
    /// The cleared cells are to close the holes that a last explosion has left.
    pub mop: S,
    /// The play area is clear.
    pub number: S,
    /// Off and on.
    pub gravity: [S; 2],
}

impl<S> Cues<S> {
    pub fn map<T>(self, mut each: impl FnMut(S) -> T) -> Cues<T> {
        let Self { floor, clear, mop, number, gravity } = self;
        let [floor, clear, mop, number] = [floor, clear, mop, number].map(&mut each);
        Cues { floor, clear, mop, number, gravity: gravity.map(each) }
    }
}

pub(super) struct Stairs {
    pub closed: Element,
    pub open: Element,
    /// The CE that plays each kind of steel.
    pub steels: VecMap<Element, Element>,
    wiper: Element,
    cleared: Element,
    /// Whether the player can light something that no page can name.
    has_nameless_fuses: bool,
}

/// What is drawn around the player's cell in the waiting room.
pub(super) struct Landing {
    porter: Element,
    /// They write the floor's number below themselves, from its last digit.
    scribes: Vec<Element>,
}

/// A 3 × 3 change into `centre`, with `around` on all sides.
fn spreading(page: Page, centre: Element, around: Element, rule: ReplaceRule) -> Page {
    let mut content = [[around; 3]; 3];
    content[1][1] = centre;
    page.change_area(content, rule)
}

fn act(page: Page, kind: ActionKind, operator: Operator, argument: Argument) -> Page {
    page.run(Action::new(kind, operator, argument))
}

impl Stairs {
    /// It has to be made before the rest of the machine. `elements` are all that the floors can hold,
    /// and `own` the designer's CEs and groups, which get the new steel in place of the game's.
    pub fn new(
        builder: &mut Builder<'_>,
        cleared: Element,
        elements: &VecSet<Element>,
        own: &VecSet<Element>,
    ) -> Self {
        let mut look_alike = |name: &str, element: Element, more: EnumSet<Property>| {
            let kept = Property::Slippery | Property::GravityReachable;
            let part = builder.new_part(name).looks_like(element).indestructible();
            part.custom.properties |= (element.properties() & kept) | more;
            part.id()
        };
        let closed = look_alike("stairs", Element::EXIT_CLOSED, EnumSet::empty());
        let open = look_alike("stairs (open)", Element::EXIT_OPEN, Property::WalkableOver.into());
        let steels = elements.iter().copied().filter(|&it| lasting::is_steel(it));
        let steels: VecMap<_, _> =
            steels.map(|it| (it, look_alike(it.token(), it, EnumSet::empty()))).collect();
        let mut named = elements.clone();
        let mut replace = |it: &mut Element| {
            named.insert(*it);
            *it = steels.get(it).copied().unwrap_or(*it);
        };
        for &element in own {
            if let Some(custom) = builder.level.custom_mut(element) {
                let graphic = custom.graphic;
                custom.elements_mut().for_each(&mut replace);
                custom.graphic = graphic;
            }
            builder
                .level
                .group_mut(element)
                .into_iter()
                .flat_map(|it| &mut it.members)
                .for_each(&mut replace);
        }
        builder.level.settings.elements_mut().for_each(&mut replace);

        let asleep = when_other(PlayerEnters, open).change_to(Element::CURRENT_CE_VALUE);
        builder.asleep = Some(builder.new_part("circuit (asleep)").page(asleep).id());
        // Gates and tubes give way only to a change that replaces what is walkable.
        let wiper =
            builder.new_part("wiper").looks_like(Element::STEELWALL).indestructible().value(1).id();
        (builder.part(wiper))
            .run(spreading(below(), wiper, wiper, ReplaceRule::Walkable), [VALUE.set(0)])
            .page(spreading(when(ValueGetsZero), cleared, wiper, ReplaceRule::Destructible));
        let has_nameless_fuses = [Element::SP_DISK_RED, Element::DYNABOMB_INCREASE_NUMBER]
            .iter()
            .any(|it| named.contains(it));
        Self { closed, open, steels, wiper, cleared, has_nameless_fuses }
    }

    fn taken(&self) -> Page {
        when_other(PlayerEnters, self.open)
    }

    /// It has to be called after the stand-ins are made. `own` are the CEs that lie on any floor but the last.
    pub fn finish(
        &self,
        builder: &mut Builder<'_>,
        cues: Cues<Signal>,
        own: &VecSet<Element>,
        floors: usize,
    ) -> Landing {
        let all = own.iter().chain(self.steels.values()).chain([&self.closed]);
        for &element in all {
            let Some(custom) = builder.level.custom(element) else { continue };
            let (score, has_score) = (custom.score, lasting::counts(custom));
            if lasting::withstands_wiper(custom.properties) {
                let events = [self.taken(), cues.clear.raised()];
                events
                    .map(|it| it.change_to(self.wiper))
                    .into_iter()
                    .fold(builder.part(element), Part::page);
            } else if has_score {
                self.reset_score(builder, element, score.into(), cues);
            }
        }
        let mop =
            spreading(cues.mop.raised(), self.cleared, self.cleared, ReplaceRule::Destructible);
        builder.part(self.cleared).page(mop);
        self.watch_exit(builder);
        self.landing(builder, cues, floors)
    }

    /// A CE can set its score only while it has a cell, so it gets one in the circuit for a moment.
    fn reset_score(
        &self,
        builder: &mut Builder<'_>,
        element: Element,
        score: usize,
        cues: Cues<Signal>,
    ) {
        builder.part(element).run(cues.floor.raised(), [SCORE.set(score)]);
        let keeper = builder.new_part("score keeper").indestructible().id();
        (builder.part(keeper))
            .page(spawning(self.taken(), keeper, &[(Direction::Up, element)]))
            .page(spawning(cues.clear.raised(), keeper, &[(Direction::Up, Element::WALL)]));
        let cell = Tile { above: Element::WALL, ..keeper.into() };
        [Element::STEELWALL.into(), cell, Element::STEELWALL.into()]
            .into_iter()
            .for_each(|it: Tile| builder.push(it));
    }

    /// No CE can read whether lamps and Sokoban fields are done, so a real exit in the circuit tells.
    fn watch_exit(&self, builder: &mut Builder<'_>) {
        let [idle, watching] =
            ["exit watcher (idle)", "exit watcher"].map(|it| builder.new_part(it).id());
        let renew = spawning(builder.at_wake(), watching, &[(Direction::Up, Element::EXIT_CLOSED)]);
        builder.part(idle).page(renew);
        builder.part(watching).page(beside(Direction::Up, Element::EXIT_OPEN).change_to(idle));
        builder.part(self.closed).page(when_other(ChangeOf, watching).change_to(self.open));
        builder.push(Tile { above: Element::WALL, ..idle.into() });
    }

    fn landing(&self, builder: &mut Builder<'_>, cues: Cues<Signal>, floors: usize) -> Landing {
        // No custom element can be dropped on it.
        let floor = builder.new_part("landing").looks_like(Element::EMPTY_SPACE);
        floor.custom.properties |= Property::WalkableOver;
        let (floor, at_wake) = (floor.id(), builder.at_wake());
        let porter =
            builder.new_part("porter").looks_like(Element::STEELWALL).indestructible().id();
        let take =
            act(self.taken(), ActionKind::SetKeys, Operator::Subtract, Argument::ActionElement);
        let keys = (EnumSet::<Key>::all() - Key::White).into_iter();
        let keys = keys.map(|key| Page { action_element: key.element(), ..take.clone() });
        let gravity = cues.gravity.into_iter().zip([Argument::GravityOff, Argument::GravityOn]);
        let gravity =
            gravity.map(|(cue, to)| act(cue.raised(), ActionKind::SetGravity, Operator::Set, to));
        let moves = [(at_wake, floor), (self.taken(), Element::PLAYER_1)];
        let moves = moves.map(|(event, it)| spawning(event, porter, &[(Direction::Up, it)]));
        // What is lit on the landing is put out, and handed back if it came from the inventory.
        let put_out = |event| spawning(event, porter, &[(Direction::Up, floor)]);
        let hand_back = |(lit, action_element)| Page {
            action_element,
            ..act(
                put_out(beside(Direction::Up, lit)),
                ActionKind::SetInventory,
                Operator::Add,
                Argument::ActionElement,
            )
        };
        let fuses = [
            (Element::DYNAMITE_ACTIVE, Element::DYNAMITE),
            (Element::EM_DYNAMITE_ACTIVE, Element::EM_DYNAMITE),
        ];
        let round =
            self.has_nameless_fuses.then(|| put_out(Page::default().after_frames(FUSE / 2)));
        let fuses = fuses.map(hand_back).into_iter().chain(round);
        keys.chain(gravity).chain(moves).chain(fuses).fold(builder.part(porter), Part::page);

        let scribe = |place: u32| {
            let part =
                builder.new_part("floor number").looks_like(Element::STEELWALL).indestructible();
            let (scribe, zero) = (part.element, digit((b'0' - b' ').into()).index());
            let unit = 10_usize.pow(place);
            let letter =
                [SCORE.set(Signal::CARRIED), SCORE.over(unit), SCORE.modulo(10), SCORE.plus(zero)];
            let write = spawning(
                cues.floor.raised(),
                scribe,
                &[(Direction::Down, Element::CURRENT_CE_SCORE)],
            );
            part.run(cues.floor.raised(), letter).page(write).id()
        };
        Landing { porter, scribes: (0..=floors.ilog10()).map(scribe).collect() }
    }
}

impl Landing {
    pub fn draw(&self, map: &mut Grid<Element>, play_area: Rect) {
        /// The cells from the waiting room's left end to the player.
        const ROOM: usize = 7;
        let seat = WaitingRoom::seat(play_area);
        map[seat.offset(0, 1)] = self.porter;
        let word = if self.scribes.len() + "FLOOR ".len() <= ROOM { "FLOOR " } else { "FLOOR" };
        let text = std::iter::repeat_n(b' ', self.scribes.len()).chain(word.bytes().rev());
        for (back, letter) in (0..).zip(text.take(ROOM)) {
            map[seat.offset(-back, -1)] = digit((letter - b' ').into());
        }
        (0..).zip(&self.scribes).for_each(|(back, &it)| map[seat.offset(-back, -2)] = it);
    }
}
