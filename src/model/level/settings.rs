//! A level's settings.

use enumset::{EnumSet, EnumSetType};

use super::{Content, Engine, OptionalElement, Speed, UnknownField, Wind};
use crate::model::defaults::with_defaults;
use crate::model::element::Element;

with_defaults! {
    /// Everything in the editor's level, player and element dialogs, but for CEs and envelopes.
    ///
    /// The game reads 16-bit numbers as signed, so it takes those above 32767 for negative.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub struct Settings {
        /// Whose rules it is played by.
        pub engine: Engine = Engine::RocksNDiamonds,
        /// The time limit, or 0 for none.
        pub time: u16 = 100,
        /// Whether `time` counts the player's steps rather than seconds.
        pub count_steps: bool,
        /// The gems that open the exit.
        pub gems_needed: u16,
        /// Whether the editor sets `gems_needed` to the gems on the map.
        pub auto_count_gems: bool,
        /// The seed of every play, or 0 for a fresh one each time.
        pub random_seed: u32,
        /// Where the wind blows at first.
        pub wind: Wind = Wind::None,
        /// Whether the game takes CEs, groups and empty spaces from the set's `template.level`.
        pub use_template: bool,
        /// The points for time left at the end.
        pub time_score: u16 = 1,
        /// The seconds or steps that earn `time_score`: 1 or 10.
        pub time_score_base: u8 = 1,
        /// Whether high scores are ranked by time.
        pub rate_time_over_score: bool,
        /// Whether the first player to leave solves it for the team.
        pub solved_by_one_player: bool,
        /// Whether gems roll off flat walls.
        pub em_slippery_gems: bool,
        /// Whether Emerald Mine enemies explode in chains.
        pub em_explodes_by_fire: bool,
        /// Who can move into acid.
        pub can_move_into_acid: EnumSet<Mover> = EnumSet::all(),
        /// Whether a snik snak kills on collision.
        pub sniksnak_deadly: bool = true,
        /// Whether an electron kills on collision.
        pub electron_deadly: bool = true,
        /// Whether finishing the Sokoban puzzle solves the level without an exit.
        pub auto_exit_sokoban: bool,
        /// Whether every Sokoban field must be filled.
        pub sokoban_fields_needed: bool = true,
        /// Whether every Sokoban object must be placed.
        pub sokoban_objects_needed: bool = true,
        /// What differs between the players.
        pub players: [PlayerSettings; 4] = Element::PLAYERS.map(PlayerSettings::new),
        /// Whether a moving player still blocks the cell behind.
        pub block_last_field: bool,
        /// The same for Murphy.
        pub sp_block_last_field: bool = true,
        /// Whether a snapped cell stays blocked for a moment.
        pub block_snap_field: bool = true,
        /// Whether the player can snap in a new direction without releasing the key.
        pub continuous_snapping: bool = true,
        /// Whether the player can pass a gate onto something walkable.
        pub can_pass_to_walkable: bool,
        /// Whether the screen jumps to a relocated player rather than scrolling.
        pub instant_relocation: bool,
        /// Whether a relocated player keeps the same place on the screen.
        pub shifted_relocation: bool,
        /// Whether the screen stays if the relocated player is still on it.
        pub lazy_relocation: bool,
        /// Whether digging and collecting trigger CEs only once the step is complete.
        pub finish_dig_collect: bool = true,
        /// Whether a walkable CE that changes into the player stays underneath.
        pub keep_walkable_ce: bool,
        /// The points for an emerald.
        pub emerald_score: u16 = 10,
        /// The points for a diamond.
        pub diamond_score: u16 = 10,
        /// The points for a pearl.
        pub pearl_score: u16 = 10,
        /// The points for a crystal.
        pub crystal_score: u16 = 10,
        /// The points for killing a bug.
        pub bug_score: u16 = 10,
        /// The points for killing a spaceship.
        pub spaceship_score: u16 = 10,
        /// The points for killing a yamyam.
        pub yamyam_score: u16 = 10,
        /// The points for killing a robot.
        pub robot_score: u16 = 10,
        /// The points for killing a pac man.
        pub pacman_score: u16 = 10,
        /// The points for cracking a nut.
        pub nut_score: u16 = 10,
        /// The points for dynamite.
        pub dynamite_score: u16 = 10,
        /// The points for a key.
        pub key_score: u16 = 10,
        /// The points for a shield.
        pub shield_score: u16 = 10,
        /// The points for a robot that a spring runs over.
        pub slurp_score: u16 = 10,
        /// The points for extra time.
        pub extra_time_score: u16 = 10,
        /// The points for lenses.
        pub lenses_score: u16 = 10,
        /// The points for a magnifier.
        pub magnifier_score: u16 = 10,
        /// The points for a Mirror Magic light ball.
        pub lightball_score: u16 = 10,
        /// The points for a Boulder Dash diamond beyond those needed.
        pub bd_extra_diamond_score: u16 = 20,
        /// What an enclosed amoeba turns into.
        pub amoeba_content: Element = Element::DIAMOND,
        /// How fast amoebas grow.
        pub amoeba_speed: u16 = 10,
        /// Whether growing things spread into anything diggable, not just sand.
        pub grow_into_diggable: bool = true,
        /// What yamyams leave, in turn: 1 to 8 contents.
        pub yamyam_contents: Vec<Content> = vec![[[Element::ROCK; 3]; 3]; 4],
        /// The seconds that a robot wheel runs.
        pub wheel_time: u16 = 10,
        /// The seconds that a magic wall runs.
        pub magic_wall_time: u16 = 10,
        /// The seconds that a time gate stays open.
        pub timegate_time: u16 = 10,
        /// The seconds that the light stays on.
        pub light_time: u16 = 10,
        /// The seconds that a normal shield lasts.
        pub shield_normal_time: u16 = 10,
        /// The seconds that a deadly shield lasts.
        pub shield_deadly_time: u16 = 10,
        /// The seconds that extra time adds.
        pub extra_time: u16 = 10,
        /// The seconds that a time orb adds.
        pub time_orb_time: u16 = 10,
        /// The seconds that lenses last.
        pub lenses_time: u16 = 10,
        /// The seconds that a magnifier lasts.
        pub magnifier_time: u16 = 10,
        /// The fewest and most neighbours to survive, then the fewest and most to be born.
        pub game_of_life: [u8; 4] = [2, 3, 3, 3],
        /// The same for the biomaze.
        pub biomaze: [u8; 4] = [2, 3, 3, 3],
        /// The time between an android's moves.
        pub android_move_time: u16 = 10,
        /// The time between an android's clones.
        pub android_clone_time: u16 = 10,
        /// The 1 to 32 elements that an android clones.
        pub android_clones: Vec<Element> = vec![Element::EMPTY_SPACE],
        /// The time between a magic ball's creations.
        pub ball_time: u16 = 10,
        /// Whether a magic ball creates one random cell at a time.
        pub ball_random: bool,
        /// Whether magic balls are on at the start.
        pub ball_active: bool,
        /// What a magic ball creates, in turn: 1 to 8 contents.
        pub ball_contents: Vec<Content> = vec![Content::default(); 4],
        /// The 1 to 16 elements that a Mirror Magic gray ball can hold.
        pub mm_ball_contents: Vec<Element> = MM_BALL_CONTENTS.to_vec(),
        /// Whether a spring can be pushed over a pit, as before 2.2.0.
        pub use_spring_bug: bool,
        /// Whether a time orb limits unlimited time, as before 3.2.0.
        pub use_time_orb_bug: bool,
        /// Whether the game of life miscounts, as before 4.1.1.
        pub use_life_bugs: bool,
        /// Whether element timers count moves rather than seconds (from game 4.4.2).
        pub em_use_moves_not_seconds: bool,
        /// Whether magic walls behave as in Emerald Mine (from game 4.4.2).
        pub em_magic_wall_behavior: bool,
        /// Whether the Emerald Mine engine plays as Emerald Dash does (from game 4.4.2).
        pub em_use_emerald_dash_engine: bool,
        /// Whether what can roll off to both sides takes the left (from game 4.4.2).
        pub bd_slippery_prefer_left: bool,
        /// Whether walls keep their content as in Diamond Caves (from game 4.4.2).
        pub dc_keep_wall_content: bool,
        /// Whether a shield protects from running out of time (from game 4.4.2).
        pub dc_no_timeout_with_shield: bool,
        /// Whether shield time is capped (from game 4.4.2).
        pub dc_limit_max_shield_time: bool,
        /// Whether amoebas behave as in Diamond Caves (from game 4.4.2).
        pub dc_amoeba_behavior: bool,
        /// Whether landmines can be dug (from game 4.4.2).
        pub use_diggable_landmines: bool,
        /// Whether the screen flashes when the exit opens (from game 4.4.2).
        pub exit_open_flash_playfield: bool,
        /// General fields of the other engines or of a newer game.
        pub unknown_info: Vec<UnknownField>,
        /// Such fields that belong to an element, with that element's number.
        pub unknown_by_element: Vec<(u16, UnknownField)>,
    }
}

const MM_BALL_CONTENTS: [Element; 8] = [
    Element::MM_MIRROR_1,
    Element::MM_MIRROR_FIXED_1,
    Element::MM_POLARIZER_1,
    Element::MM_POLARIZER_CROSS_1,
    Element::MM_PACMAN_RIGHT,
    Element::MM_KETTLE,
    Element::MM_BOMB,
    Element::MM_PRISM,
];

impl Settings {
    /// The most contents that yamyams or magic balls can have.
    pub const MAX_CONTENTS: usize = 8;
    /// The most elements that an android can clone.
    pub const MAX_ANDROID_CLONES: usize = 32;
    /// The most elements that a Mirror Magic gray ball can hold.
    pub const MAX_MM_BALL_CONTENTS: usize = 16;

    /// The seed to play with where none is asked for: the level's own, or else 1.
    pub fn usual_seed(&self) -> u32 {
        self.random_seed.max(1)
    }

    /// Every element that the settings mention, for rewriting.
    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        let of_players = self.players.iter_mut().flat_map(|player| {
            [&mut player.start, &mut player.artwork, &mut player.explosion]
                .into_iter()
                .map(|optional| &mut optional.element)
                .chain(&mut player.inventory)
        });
        let contents = self.yamyam_contents.iter_mut().chain(&mut self.ball_contents);
        of_players
            .chain(contents.flatten().flatten())
            .chain(&mut self.android_clones)
            .chain(&mut self.mm_ball_contents)
            .chain([&mut self.amoeba_content])
    }
}

/// The settings that each player has separately.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PlayerSettings {
    /// How fast the player walks at first.
    pub speed: Speed,
    /// Whether the player falls at first.
    pub gravity: bool,
    /// The element on which the player starts if not on the map.
    pub start: OptionalElement,
    /// The element that the player looks like.
    pub artwork: OptionalElement,
    /// The element that the player explodes like.
    pub explosion: OptionalElement,
    /// Whether the player starts with `inventory`.
    pub use_inventory: bool,
    /// 1 to 8 elements to drop.
    pub inventory: Vec<Element>,
}

impl PlayerSettings {
    /// The most elements that a player can start with.
    pub const MAX_INVENTORY: usize = 8;

    fn new(player: Element) -> Self {
        let own = OptionalElement::off(player);
        Self {
            speed: Speed::Normal,
            gravity: false,
            start: own,
            artwork: own,
            explosion: own,
            use_inventory: false,
            inventory: vec![Element::EMPTY_SPACE],
        }
    }
}

/// A family of moving elements, in the order of the bits of [`Settings::can_move_into_acid`].
#[derive(Debug, Hash, EnumSetType, strum::IntoStaticStr)]
#[enumset(repr = "u32")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named as its element")]
pub enum Mover {
    Player,
    Bug,
    Spaceship,
    BdButterfly,
    BdFirefly,
    Yamyam,
    DarkYamyam,
    Robot,
    Pacman,
    Mole,
    Penguin,
    Pig,
    Dragon,
    Satellite,
    SpSniksnak,
    SpElectron,
    Balloon,
    Spring,
    EmcAndroid,
}

impl Mover {
    /// The family that `element` belongs to.
    pub fn of(element: Element) -> Option<Self> {
        if Element::PLAYERS.contains(&element)
            || matches!(element, Element::SP_MURPHY | Element::SOKOBAN_FIELD_PLAYER)
        {
            return Some(Self::Player);
        }
        let stem = element.undirected().token();
        EnumSet::<Self>::all().iter().find(|&mover| <&str>::from(mover) == stem)
    }
}
