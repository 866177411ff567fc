//! Levels and tapes with arbitrary values in every field, written and printed and read again.

use enumset::EnumSet;
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rndtower::diag::{Diagnostics, Source};
use rndtower::element::{Element, Property};
use rndtower::format::{read_level, read_tape, write_level, write_tape};
use rndtower::grid::{Grid, Size};
use rndtower::level::*;
use rndtower::tape::{Devices, Input, Keys, Mouse, Tape};
use rndtower::text;

use super::assert_same;

/// Descriptions that would make awkward names.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "", "rock", "Target", "unused", "code", "of", "side", "or", "player", "new", "twin", "Twin!", "3", "_", "very",
    "any element", "CE", "action", "element", "something", "normal", "trigger", "custom 2", "Custom element 77", "no", "0",
];

struct Generator {
    rng: ChaCha8Rng,
    /// The first element that the level's stamp cannot hold.
    limit: u16,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit as u32) as usize
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn flag(&mut self) -> bool {
        self.rng.random()
    }

    /// Mostly small, where the named options lie.
    fn byte(&mut self) -> u8 {
        let limit = self.pick(&[3, 7, 23, 256]);
        self.below(limit) as u8
    }

    fn word(&mut self) -> u16 {
        if self.below(4) == 0 { self.rng.random() } else { self.byte().into() }
    }

    fn range(&mut self) -> RandomRange {
        RandomRange { fixed: self.word(), random: self.word() }
    }

    fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = if self.below(8) == 0 { most } else { 1 + self.below(most.min(3)) };
        (0..count).map(|_| item(self)).collect()
    }

    fn text(&mut self, most: usize) -> String {
        let length = self.below(most + 1);
        let character = |draw: &mut Self| match draw.flag() {
            true => draw.pick(&['a', ' ', '\n', '"', '\\', '/', ',', '{']),
            false => char::from(1 + draw.below(255) as u8),
        };
        (0..length).map(|_| character(self)).collect()
    }

    fn description(&mut self) -> Option<String> {
        match self.below(4) {
            0 => None,
            1 => Some(self.text(32)),
            _ => Some(self.pick(AWKWARD).to_owned()),
        }
    }

    fn element(&mut self) -> Element {
        let number = self.below(self.limit.into()) as u16;
        let element = match self.below(4) {
            0 => Element::custom(1 + self.below(12)),
            1 => self.pick(&[
                Element::EMPTY_SPACE,
                Element::GROUP_1,
                Element::SELF,
                Element::ANY_ELEMENT,
            ]),
            _ => Element::from_number(number).unwrap(),
        };
        let replaced_on_loading =
            element.token().ends_with("obsolete") || element == Element::SP_EMPTY_SPACE;
        if replaced_on_loading { Element::SAND } else { element }
    }

    fn optional(&mut self) -> OptionalElement {
        OptionalElement { enabled: self.flag(), element: self.element() }
    }

    fn content(&mut self) -> Content {
        Content::default().map(|row| row.map(|_| self.element()))
    }

    fn unknown(&mut self) -> Vec<UnknownField> {
        let (tag, length) = self.pick(&[(0x3f, 1), (0x7e, 2), (0xbd, 4), (0xfc, 0), (0xfc, 7)]);
        (0..self.below(5).saturating_sub(2))
            .map(|_| UnknownField { tag, bytes: vec![self.byte(); length] })
            .collect()
    }

    fn page(&mut self) -> Page {
        let events: Vec<Event> = EnumSet::all().iter().collect();
        let family = self.pick(&[
            0, 10_000, 11_000, 12_000, 12_000, 13_000, 14_000, 15_000, 16_000, 17_000, 18_000,
        ]);
        let argument = if self.below(9) == 0 { u16::MAX } else { family + u16::from(self.byte()) };
        let (any_pages, some_bits) =
            (self.flag(), self.rng.random::<u32>() & self.rng.random::<u32>());
        Page {
            events: (0..self.below(5))
                .map(|_| self.pick(&events))
                .chain([Event::Delay].into_iter().filter(|_| some_bits & 1 == 1))
                .collect(),
            delay: self.range(),
            delay_unit: DelayUnit::from_code(self.pick(&[1, 50, 7])),
            trigger: self.element(),
            trigger_sides: EnumSet::from_u8_truncated(1 + self.below(15) as u8),
            trigger_players: EnumSet::from_u8_truncated(1 + self.below(15) as u8),
            trigger_pages: (0..32)
                .filter(|index| any_pages || (some_bits & 0x8000_0007) >> index & 1 == 1)
                .collect(),
            can_change: self.flag(),
            target: self.element(),
            explode: self.below(4) == 0,
            use_content: self.flag(),
            content: self.content(),
            replace: ReplaceRule::from_code(self.byte()),
            only_if_complete: self.flag(),
            use_random_percent: self.flag(),
            random_percent: self.byte(),
            has_action: self.flag(),
            action: Action::new(
                ActionKind::from_code(self.below(24) as u8),
                Operator::from_code(self.byte()),
                Argument::from_code(argument),
            ),
            action_element: self.element(),
            unknown: self.unknown(),
        }
    }

    fn custom(&mut self) -> CustomElement {
        let mut custom = CustomElement {
            description: self.description(),
            graphic: self.optional(),
            properties: EnumSet::from_u32_truncated(self.rng.random()) - Property::CanChange,
            access: EnumSet::from_u8_truncated(self.byte()),
            score: self.word(),
            count: self.word(),
            value: self.range(),
            use_last_value: self.flag(),
            push_delay: self.range(),
            drop_delay: self.range(),
            move_delay: self.range(),
            step_delay: self.range(),
            move_pattern: MovePattern::from_code(self.pick(&[1, 1, 3, 15]) << self.below(19)),
            start_direction: StartDirection::from_code(self.byte()),
            speed: Speed::from_code(self.byte()),
            digs: self.element(),
            leaves: self.element(),
            leave_rule: LeaveRule::from_code(self.byte()),
            slipperiness: Slipperiness::from_code(self.byte()),
            explosion: ExplosionShape::from_code(self.byte()),
            explosion_delay: self.word(),
            ignition_delay: self.word(),
            content: self.content(),
            pages: self.list(32, Self::page),
            unknown: self.unknown(),
        };
        custom.add_implied_properties();
        custom
    }

    fn settings(&mut self) -> Settings {
        let mut s = Settings::default();
        macro_rules! draw {
            ($how:ident: $($field:ident)*) => { $(s.$field = self.$how();)* };
        }
        draw!(flag:
            count_steps auto_count_gems use_template rate_time_over_score solved_by_one_player
            em_slippery_gems em_explodes_by_fire sniksnak_deadly electron_deadly auto_exit_sokoban
            sokoban_fields_needed sokoban_objects_needed block_last_field sp_block_last_field
            block_snap_field continuous_snapping can_pass_to_walkable instant_relocation
            shifted_relocation lazy_relocation finish_dig_collect keep_walkable_ce
            grow_into_diggable ball_random ball_active use_spring_bug use_time_orb_bug use_life_bugs
            em_use_moves_not_seconds em_magic_wall_behavior dc_keep_wall_content
            dc_no_timeout_with_shield dc_limit_max_shield_time dc_amoeba_behavior
            use_diggable_landmines exit_open_flash_playfield bd_slippery_prefer_left
            em_use_emerald_dash_engine
        );
        draw!(word:
            time gems_needed time_score emerald_score diamond_score pearl_score crystal_score
            bug_score spaceship_score yamyam_score robot_score pacman_score nut_score dynamite_score
            key_score shield_score slurp_score extra_time_score lenses_score magnifier_score
            lightball_score bd_extra_diamond_score amoeba_speed wheel_time magic_wall_time
            timegate_time light_time shield_normal_time shield_deadly_time extra_time time_orb_time
            lenses_time magnifier_time android_move_time android_clone_time ball_time
        );
        draw!(byte: time_score_base);
        draw!(element: amoeba_content);
        draw!(unknown: unknown_info);
        s.engine = Engine::from_code(self.byte().max(1));
        s.random_seed = self.rng.random();
        s.wind = Wind::from_code(self.byte());
        s.can_move_into_acid = EnumSet::from_u32_truncated(self.rng.random());
        (s.game_of_life, s.biomaze) = self.rng.random();
        s.yamyam_contents = self.list(8, Self::content);
        s.ball_contents = self.list(8, Self::content);
        s.android_clones = self.list(32, Self::element);
        s.mm_ball_contents = self.list(16, Self::element);
        s.unknown_by_element =
            self.unknown().into_iter().map(|field| (self.word(), field)).collect();
        for player in &mut s.players {
            (player.speed, player.gravity) = (Speed::from_code(self.byte()), self.flag());
            (player.start, player.artwork, player.explosion) =
                (self.optional(), self.optional(), self.optional());
            (player.use_inventory, player.inventory) = (self.flag(), self.list(8, Self::element));
        }
        if self.flag() {
            s.players = std::array::from_fn(|_| s.players[1].clone());
        }
        s
    }
}

pub fn level(seed: u64) -> Level {
    let mut draw = Generator { rng: ChaCha8Rng::seed_from_u64(seed), limit: 0 };
    let version = draw.pick(&[Version::COMPILED, Version::new(4, 4, 1, 0), Version::REFERENCE]);
    draw.limit = if version == Version::COMPILED { 1253 } else { 1597 };
    let size = Size::new(draw.pick(&[1, 5, 12, 128]), draw.pick(&[1, 4, 9, 128]));
    let mut level = Level::new(Grid::from_fn(size, |_| draw.element()));
    // A map of Sokoban elements alone would override some settings.
    level.map.cells_mut()[0] = Element::ROCK;
    level.game_version = version;
    level.date =
        draw.flag().then(|| Date { year: draw.word(), month: draw.byte(), day: draw.byte() });
    (level.name, level.author) = (draw.text(32), draw.text(32));
    level.settings = draw.settings();
    level.envelopes[draw.below(4)] = Envelope {
        text: draw.text(400),
        width: draw.byte(),
        height: draw.byte(),
        autowrap: draw.flag(),
        centered: draw.flag(),
        unknown: draw.unknown(),
    };
    for index in (0..12).chain([255]) {
        level.customs[index] = draw.custom();
    }
    for index in [0, 1, 31] {
        level.groups[index] = Group {
            description: draw.description(),
            graphic: draw.optional(),
            choice: ChoiceMode::from_code(draw.byte()),
            members: draw.list(16, Generator::element),
            unknown: draw.unknown(),
        };
    }
    level.empty_spaces[draw.below(17)] =
        EmptySpace { graphic: draw.optional(), unknown: draw.unknown() };
    level.unknown =
        vec![UnknownChunk { name: *b"N\"\xe9\0", bytes: vec![draw.byte(); draw.below(5)] }];
    level
}

pub fn tape(seed: u64) -> Tape {
    let mut draw = Generator { rng: ChaCha8Rng::seed_from_u64(seed), limit: 0 };
    let mut tape = Tape::new(draw.rng.random(), Version(draw.rng.random()));
    tape.engine_version = Version::new(4, draw.byte(), draw.byte(), draw.byte());
    tape.version_extras = draw.flag().then(|| draw.rng.random());
    (tape.date, tape.level_set, tape.level_number) =
        (draw.rng.random(), draw.text(40), draw.word());
    tape.players = EnumSet::from_u8_truncated(draw.byte());
    tape.devices = draw.pick(&[Devices::Keys, Devices::Mouse, Devices::KeysAndMouse]);
    (tape.solved, tape.sticky_movement, tape.zigzag_movement) = draw.rng.random();
    (tape.notes, tape.screen) = (draw.word() & !1, draw.pick(&[[17, 17], [40, 21]]));
    tape.unknown = vec![UnknownChunk { name: *b"NEWS", bytes: vec![draw.byte()] }];
    for _ in 0..draw.below(20) {
        let mut input = Input::default();
        for player in tape.players.iter().filter(|_| tape.devices != Devices::Mouse) {
            input.keys[player as usize] = Keys::from_bits(draw.byte());
        }
        if tape.devices != Devices::Keys {
            input.mouse = Mouse { x: draw.byte(), y: draw.byte(), button: draw.byte() };
        }
        tape.push(input, draw.pick(&[1, 2, 254, 255, 256, 1000]));
    }
    tape
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn a_written_level_reads_back(seed in any::<u64>()) {
        let level = level(seed);
        let again = read_level(&write_level(&level).unwrap(), "level", &mut Diagnostics::new());
        assert_same(&again.unwrap(), &level, seed);
    }

    #[test]
    fn a_printed_level_parses_back(seed in any::<u64>()) {
        let mut level = level(seed);
        level.date = None;
        let again = text::parse(&Source::new("level.rnd", &text::print(&level)), &mut Diagnostics::new());
        assert_same(&again.unwrap_or_else(|error| panic!("{error}")), &level, seed);
    }

    #[test]
    fn a_written_tape_reads_back(seed in any::<u64>()) {
        let tape = tape(seed);
        let again = read_tape(&write_tape(&tape).unwrap(), "tape", &mut Diagnostics::new());
        assert_same(&again.unwrap(), &tape, seed);
    }
}

/// Reader and writer share their tables, so only the game can tell that a tag is wrong.
#[test]
#[ignore = "needs game 4.4.1.3"]
fn the_game_saves_what_it_was_given() {
    let levels: Vec<_> = (0..300).map(|seed| known_to_the_game(level(seed))).collect();
    let written: Vec<_> = levels.iter().map(|level| write_level(level).unwrap()).collect();
    let home = tempfile::tempdir().unwrap();
    let set = super::old_files::resaved_by_the_game(&written, "", home.path());
    for (seed, level) in levels.iter().enumerate() {
        let saved = std::fs::read(set.join(format!("{seed:03}.level"))).unwrap();
        let mut saved = read_level(&saved, "level", &mut Diagnostics::new()).unwrap();
        (saved.game_version, saved.date) = (level.game_version, level.date);
        assert_same(&saved, level, seed);
    }
}

/// `level` without what game 4.4.1.3 would drop on saving.
fn known_to_the_game(mut level: Level) -> Level {
    level.unknown.clear();
    let s = &mut level.settings;
    (s.unknown_info, s.unknown_by_element) = Default::default();
    (s.engine, s.use_template) = (Engine::RocksNDiamonds, false);
    [
        s.bd_slippery_prefer_left,
        s.em_use_emerald_dash_engine,
        s.em_use_moves_not_seconds,
        s.em_magic_wall_behavior,
        s.dc_keep_wall_content,
        s.dc_no_timeout_with_shield,
        s.dc_limit_max_shield_time,
        s.dc_amoeba_behavior,
        s.use_diggable_landmines,
        s.exit_open_flash_playfield,
    ] = [false; 10];
    // It does not save the length of a list of nothing but empty space.
    s.mm_ball_contents[0] = Element::ROCK;
    s.android_clones[0] = Element::ROCK;
    s.players.iter_mut().for_each(|player| player.inventory[0] = Element::ROCK);
    for group in [0, 1, 31] {
        level.groups[group].members[0] = Element::ROCK;
        level.groups[group].unknown.clear();
    }
    for envelope in &mut level.envelopes {
        envelope.unknown.clear();
        // It divides by the width.
        envelope.width = envelope.width.max(1);
    }
    level.empty_spaces.iter_mut().for_each(|empty| empty.unknown.clear());
    for custom in level.customs.iter_mut() {
        custom.unknown.clear();
        custom.pages.iter_mut().for_each(|page| page.unknown.clear());
    }
    level
}
