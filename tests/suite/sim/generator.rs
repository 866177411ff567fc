//! Small random levels and tapes that crowd as many rules together as they can.
//!
//! Any change here needs `tools/record-traces` to be run again.

use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType, enum_set};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rndtower::element::{Element as E, Property};
use rndtower::grid::{Direction, Grid, Pos, Size};
use rndtower::level::*;
use rndtower::tape::{Devices, Input, Keys, Mouse, Tape};

/// Elements that belong together, so that they meet. A level mixes a few of these.
const THEMES: &[&str] = &[
    "rock rock emerald diamond nut bomb pearl crystal sand wall_slippery wall",
    "bug spaceship bug.up spaceship.left bd_butterfly bd_firefly.down rock bd_diamond bd_rock sand",
    "yamyam yamyam.up dark_yamyam pacman pacman.left robot robot_wheel diamond rock",
    "pig dragon penguin satellite mole mole.down emerald exit_open em_exit_open",
    "amoeba_wet amoeba_dry amoeba_full bd_amoeba amoeba_dead amoeba_drop emc_dripper mole sand wall wall",
    "amoeba_full amoeba_full steelwall steelwall sand amoeba_to_diamond pacman",
    "quicksand_empty quicksand_full quicksand_fast_empty quicksand_fast_full rock bd_rock",
    "magic_wall bd_magic_wall dc_magic_wall rock rock emerald pearl crystal bd_diamond",
    "acid acid stoneblock rock emerald spring bug balloon",
    "dynamite dynamite.active em_dynamite em_dynamite.active sp_disk_red black_orb wall_emerald wall_diamond bomb",
    "dynabomb_increase_number dynabomb_increase_size dynabomb_increase_power sand wall_pearl dx_supabomb",
    "key_1 key_2 gate_1 gate_2_gray em_key_1 em_gate_1 em_gate_2_gray emc_key_5 emc_gate_5 dc_key_white dc_gate_white",
    "conveyor_belt_1_middle conveyor_belt_1_left conveyor_belt_1_switch_left conveyor_belt_1_switch_middle rock spring",
    "conveyor_belt_3_right conveyor_belt_3_middle conveyor_belt_3_switch_right conveyor_belt_1_switch_right emerald",
    "switchgate_open switchgate_closed switchgate_switch_up dc_switchgate_switch_down timegate_closed timegate_open timegate_switch dc_timegate_switch rock",
    "light_switch light_switch.active invisible_wall invisible_sand invisible_steelwall emc_lenses emc_magnifier emc_fake_grass gate_1_gray emc_dripper",
    "tube_any tube_vertical tube_horizontal_up tube_left_down tube_right_up dynamite bomb",
    "sp_port_right sp_port_any sp_port_vertical sp_gravity_port_left sp_gravity_on_port_up sp_gravity_off_port_down sp_base",
    "sp_zonk sp_infotron sp_base sp_sniksnak sp_electron sp_disk_orange sp_disk_yellow sp_terminal sp_chip_single sp_buggy_base sp_exit_closed sp_murphy",
    "bd_rock bd_diamond bd_wall bd_firefly bd_butterfly sand wall_slippery bd_amoeba bd_magic_wall exit_closed",
    "spring spring.left spring.right emc_spring_bumper balloon balloon_switch_any balloon_switch_up balloon_switch_none",
    "sokoban_object sokoban_object sokoban_field_empty sokoban_field_full sokoban_field_player exit_closed",
    "shield_normal shield_deadly speed_pill extra_time time_orb_full landmine dc_landmine trap bug robot envelope_1",
    "expandable_wall expandable_wall_vertical expandable_wall_any bd_expandable_wall expandable_steelwall_horizontal expandable_steelwall_any emerald",
    "game_of_life game_of_life biomaze biomaze sand emc_grass",
    "emc_android emc_plant emc_magic_ball emc_magic_ball_switch emerald",
    "exit_closed steel_exit_closed em_exit_closed em_steel_exit_closed lamp emerald emerald_red penguin",
    "char_a steel_char_b empty_space_3 sand steelwall",
];

/// Every element that a map can hold, the CEs and groups aside.
pub static PLACEABLE: LazyLock<Vec<E>> = LazyLock::new(|| {
    E::all().filter(|it| !(it.is_runtime() || it.is_custom() || it.is_group())).collect()
});

/// The releases on both sides of each change of the rules, from the first to game 4.4.1.
const VERSIONS: [[u8; 4]; 24] = [
    [1, 0, 0, 0],
    [1, 4, 0, 0],
    [2, 0, 0, 0],
    [2, 0, 1, 0],
    [2, 1, 1, 0],
    [2, 2, 0, 0],
    [2, 2, 0, 6],
    [2, 2, 0, 7],
    [3, 0, 2, 0],
    [3, 0, 6, 0],
    [3, 0, 7, 0],
    [3, 0, 7, 1],
    [3, 0, 8, 0],
    [3, 1, 0, 0],
    [3, 1, 0, 5],
    [3, 1, 1, 0],
    [3, 2, 0, 6],
    [3, 2, 0, 7],
    [3, 2, 4, 0],
    [3, 3, 1, 2],
    [4, 1, 4, 1],
    [4, 2, 0, 0],
    [4, 3, 8, 2],
    [4, 4, 1, 3],
];

const REFERENCES: [E; 10] = [
    E::TRIGGER_ELEMENT,
    E::TRIGGER_PLAYER,
    E::TRIGGER_CE_VALUE,
    E::TRIGGER_CE_SCORE,
    E::CURRENT_CE_VALUE,
    E::CURRENT_CE_SCORE,
    E::SELF,
    E::NEXT_CE_1,
    E::PREV_CE_2,
    E::PLAYER_1,
];

/// The events through which CEs set each other off.
const BETWEEN_CUSTOMS: EnumSet<Event> = {
    use Event::*;
    enum_set!(
        ChangeOf
            | CreationOf
            | MoveOf
            | ExplosionOf
            | Touching
            | Digging
            | Hitting
            | HitBy
            | ValueChanges
            | ValueChangesOf
            | ValueGetsZero
            | ValueGetsZeroOf
            | ScoreChanges
            | ScoreChangesOf
            | ScoreGetsZero
            | ScoreGetsZeroOf
    )
};

const SPEEDS: [u8; 10] = [0, 1, 2, 4, 4, 8, 8, 16, 32, 32];

struct Generator {
    random: ChaCha8Rng,
    builtin: Vec<E>,
    /// The CEs and groups in use.
    own: Vec<E>,
    /// The CEs are mostly things for the player to handle.
    for_player: bool,
    /// The player elements in use.
    players: Vec<E>,
}

/// Level `seed` for one player, with a tape for it. One in three has no CEs, and one has CEs for
/// the player.
pub fn generate(seed: u32, version: Version) -> (Level, Tape) {
    let mut generator = Generator::new(seed);
    let mut level = generator.level(seed);
    level.game_version = version;
    let tape = generator.tape(&level, Player::One.into());
    (level, tape)
}

/// The same under the rules of any version, with up to four players on the map and on the tape.
fn generate_mixed(seed: u32) -> (Level, Tape) {
    let mut generator = Generator::new(seed);
    let on_map = generator.some_players();
    generator.players = on_map.iter().map(|player| E::PLAYERS[player as usize]).collect();
    let mut level = generator.level(seed);
    let on_tape = if generator.one_in(3) { generator.some_players() } else { on_map };
    let mut tape = generator.tape(&level, on_tape);
    let [first, second] = [(); 2].map(|()| Version(generator.pick(&VERSIONS)));
    tape.engine_version = first;
    tape.game_version = first.max(second);
    tape.instant_pushes = generator.one_in(if first < Version::new(2, 0, 0, 0) { 2 } else { 30 });
    if generator.one_in(4) {
        tape.screen = [3 + generator.below(6) as u8, 3 + generator.below(6) as u8];
    }
    // A level's own stamp decides some settings, and which elements it can hold.
    let fits =
        first > Version::new(3, 0, 0, 0) && level.elements().all(|it| it < E::BDX_EMPTY_SPACE);
    level.game_version = if fits && generator.one_in(2) { first } else { Version::REFERENCE };
    (level, tape)
}

/// The first thousand are for one player and today's rules, and the later ones are mixed.
pub fn generate_case(seed: u32) -> (Level, Tape) {
    if seed < 1000 { generate(seed, Version::REFERENCE) } else { generate_mixed(seed) }
}

impl Generator {
    fn new(seed: u32) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(seed.into()),
            builtin: Vec::new(),
            own: Vec::new(),
            for_player: seed % 3 == 2,
            players: vec![E::PLAYER_1],
        }
    }

    fn some_players(&mut self) -> EnumSet<Player> {
        let bits = if self.one_in(4) { 1 } else { 1 + self.below(15) };
        EnumSet::from_u8(bits as u8)
    }

    fn player(&mut self) -> E {
        self.pick(&self.players.clone())
    }

    fn below(&mut self, range: usize) -> usize {
        self.random.next_u32() as usize % range
    }

    fn number(&mut self, range: u16) -> u16 {
        self.below(range.into()) as u16
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn member<T: EnumSetType>(&mut self, set: EnumSet<T>) -> T {
        set.iter().nth(self.below(set.len())).unwrap()
    }

    /// Mostly all of `T`, and else some.
    fn most<T: EnumSetType>(&mut self) -> EnumSet<T> {
        let all = EnumSet::all();
        if self.one_in(4) { EnumSet::only(self.member(all)) | self.member(all) } else { all }
    }

    fn range(&mut self, fixed: u16, random: u16) -> RandomRange {
        let fixed = if self.one_in(3) { 0 } else { self.number(fixed) };
        RandomRange { fixed, random: if self.one_in(3) { self.number(random) } else { 0 } }
    }

    fn element(&mut self) -> E {
        if self.one_in(8) {
            return E::EMPTY_SPACE;
        }
        let list = if self.own.is_empty() || self.one_in(3) {
            self.builtin.clone()
        } else {
            self.own.clone()
        };
        self.pick(&list)
    }

    fn target(&mut self) -> E {
        match self.one_in(5).then(|| self.pick(&REFERENCES)) {
            Some(E::PLAYER_1) => self.player(),
            Some(reference) => reference,
            None => self.element(),
        }
    }

    fn content(&mut self, pick: fn(&mut Self) -> E) -> Content {
        [[(); 3]; 3]
            .map(|row| row.map(|()| if self.one_in(2) { E::EMPTY_SPACE } else { pick(self) }))
    }

    fn level(&mut self, seed: u32) -> Level {
        let with_customs = !seed.is_multiple_of(3);
        for _ in 0..1 + self.below(if with_customs { 2 } else { 4 }) {
            let theme = self.pick(THEMES).split(' ');
            self.builtin.extend(theme.map(|token| E::from_token(token).unwrap()));
        }
        if with_customs {
            let customs = 2 + self.below(6);
            self.own.extend(E::customs().take(customs));
            let groups = self.below(3);
            self.own.extend(E::groups().take(groups));
        }
        let size = Size::new(4 + self.below(11) as i32, 4 + self.below(8) as i32);
        let sparseness = 1 + self.below(4);
        let mut map = Grid::from_fn(size, |_| {
            if self.below(sparseness + 1) < 2 && !self.one_in(4) {
                self.element()
            } else {
                E::EMPTY_SPACE
            }
        });
        // The seeds go through all elements in turn, but spare some maps of one classic game.
        if !seed.is_multiple_of(4) {
            let guest = PLACEABLE[(seed - seed / 4) as usize % PLACEABLE.len()];
            (0..4).for_each(|_| map[self.place(size)] = guest);
        }
        if (self.for_player || !self.one_in(5)) && !map.cells().contains(&E::SP_MURPHY) {
            self.players.clone().into_iter().for_each(|player| map[self.place(size)] = player);
        }
        let mut level = Level::new(map);
        self.settings(&mut level.settings);
        for element in self.own.clone() {
            if let Some(custom) = level.custom_mut(element) {
                *custom = self.custom();
            } else if let Some(group) = level.group_mut(element) {
                group.members = (0..1 + self.below(4))
                    .map(|_| self.element())
                    .filter(|&it| !it.is_group() || it < element)
                    .collect();
                group.members.push(self.pick(&[E::CUSTOM_1, E::CUSTOM_2, E::SAND]));
                group.choice = ChoiceMode::from_code(self.pick(&[0, 1, 2, 4, 8, 16, 16]));
            }
        }
        level
    }

    fn place(&mut self, size: Size) -> Pos {
        Pos::new(self.below(size.width as usize) as i32, self.below(size.height as usize) as i32)
    }

    fn settings(&mut self, settings: &mut Settings) {
        let s = settings;
        for flag in [
            &mut s.count_steps,
            &mut s.solved_by_one_player,
            &mut s.em_slippery_gems,
            &mut s.em_explodes_by_fire,
            &mut s.sniksnak_deadly,
            &mut s.electron_deadly,
            &mut s.auto_exit_sokoban,
            &mut s.sokoban_fields_needed,
            &mut s.sokoban_objects_needed,
            &mut s.block_last_field,
            &mut s.sp_block_last_field,
            &mut s.block_snap_field,
            &mut s.continuous_snapping,
            &mut s.can_pass_to_walkable,
            &mut s.finish_dig_collect,
            &mut s.keep_walkable_ce,
            &mut s.grow_into_diggable,
            &mut s.ball_random,
            &mut s.ball_active,
            &mut s.use_spring_bug,
            &mut s.use_time_orb_bug,
            &mut s.use_life_bugs,
            &mut s.auto_count_gems,
            &mut s.rate_time_over_score,
            &mut s.instant_relocation,
            &mut s.shifted_relocation,
            &mut s.lazy_relocation,
        ] {
            *flag ^= self.one_in(3);
        }
        for number in [
            &mut s.wheel_time,
            &mut s.magic_wall_time,
            &mut s.timegate_time,
            &mut s.light_time,
            &mut s.shield_normal_time,
            &mut s.shield_deadly_time,
            &mut s.extra_time,
            &mut s.time_orb_time,
            &mut s.lenses_time,
            &mut s.magnifier_time,
            &mut s.android_move_time,
            &mut s.android_clone_time,
            &mut s.ball_time,
            &mut s.gems_needed,
            &mut s.time_score,
            &mut s.emerald_score,
            &mut s.diamond_score,
            &mut s.pearl_score,
            &mut s.crystal_score,
            &mut s.bug_score,
            &mut s.spaceship_score,
            &mut s.yamyam_score,
            &mut s.robot_score,
            &mut s.pacman_score,
            &mut s.nut_score,
            &mut s.dynamite_score,
            &mut s.key_score,
            &mut s.shield_score,
            &mut s.slurp_score,
            &mut s.extra_time_score,
            &mut s.lenses_score,
            &mut s.magnifier_score,
        ] {
            *number = self.number(5);
        }
        s.time = self.pick(&[0, 4, 30, 100, 100]);
        s.wind = Wind::from_code(self.pick(&[0, 1, 2, 4, 8]));
        s.can_move_into_acid = if self.one_in(3) {
            EnumSet::from_u32_truncated(self.random.next_u32())
        } else {
            EnumSet::all()
        };
        s.amoeba_speed = self.pick(&[0, 10, 50, 100, 255]);
        s.amoeba_content = self.element();
        for life in [&mut s.game_of_life, &mut s.biomaze] {
            *life = self.pick(&[[2, 3, 3, 3], [1, 3, 2, 3], [0, 2, 1, 2], [1, 8, 2, 2]]);
        }
        s.yamyam_contents = vec![self.content(Self::element), self.content(Self::element)];
        s.ball_contents = vec![self.content(Self::element), self.content(Self::element)];
        s.android_clones = vec![self.element(), self.element()];
        s.players.iter_mut().for_each(|player| self.player_settings(player));
    }

    fn player_settings(&mut self, player: &mut PlayerSettings) {
        player.gravity = self.one_in(5);
        player.use_inventory = self.one_in(3);
        player.inventory = (0..1 + self.below(6)).map(|_| self.element()).collect();
        if self.one_in(2) {
            player.speed = Speed::from_code(self.pick(&SPEEDS));
        }
        for optional in [&mut player.explosion, &mut player.artwork, &mut player.start] {
            if self.one_in(8) {
                *optional = OptionalElement::on(self.element());
            }
        }
    }

    fn custom(&mut self) -> CustomElement {
        let obsolete = Property::CanChange | Property::Explodes1x1Old | Property::ExplodesCrossOld;
        let deadly = Property::DontTouch
            | Property::DontCollideWith
            | Property::DontRunInto
            | Property::DontGetHitBy;
        let handled = Property::Pushable
            | Property::Diggable
            | Property::CollectibleOnly
            | Property::Droppable
            | Property::Throwable
            | Property::WalkableOver
            | Property::PassableInside;
        let (for_player, main_use) = (self.for_player, self.member(handled));
        let odds = |property| match property {
            _ if for_player && property == main_use => 1,
            _ if for_player => 14,
            Property::CanMove | Property::CanExplode | Property::CanMoveIntoAcid => 2,
            Property::CanFall | Property::Pushable | Property::ExplodesByFire => 4,
            _ if deadly.contains(property) => 25,
            _ => 9,
        };
        let patterns = [1, 2, 4, 8, 3, 12, 15];
        let pattern = if self.one_in(3) { self.pick(&patterns) } else { 16 << self.below(14) };
        CustomElement {
            properties: (Property::storable() - obsolete)
                .iter()
                .filter(|&it| self.one_in(odds(it)))
                .collect(),
            access: self.most(),
            score: self.pick(&[0, 1, 2, 4, 10, 361]),
            count: self.number(3),
            value: self.range(7, 4),
            use_last_value: self.one_in(3),
            push_delay: self.range(6, 6),
            drop_delay: self.range(6, 6),
            move_delay: self.range(6, 6),
            step_delay: if self.one_in(5) { self.range(3, 3) } else { RandomRange::default() },
            move_pattern: MovePattern::from_code(pattern),
            start_direction: StartDirection::from_code(self.pick(&[0, 0, 0, 1, 2, 4, 8, 15, 16])),
            speed: Speed::from_code(self.pick(&SPEEDS)),
            digs: if self.one_in(2) { self.trigger() } else { E::EMPTY_SPACE },
            leaves: if self.one_in(3) { self.target() } else { E::EMPTY_SPACE },
            leave_rule: LeaveRule::from_code(self.below(2) as u8),
            slipperiness: Slipperiness::from_code(self.below(5) as u8),
            explosion: ExplosionShape::from_code(self.below(3) as u8),
            explosion_delay: self.number(20),
            ignition_delay: self.number(10),
            content: if self.one_in(3) { self.content(Self::target) } else { Content::default() },
            pages: (0..1 + self.below(4)).map(|_| self.page()).collect(),
            ..CustomElement::default()
        }
    }

    fn trigger(&mut self) -> E {
        let special = [E::ANY_ELEMENT, E::ANY_ELEMENT, self.player(), E::SELF, E::NEXT_CE_1];
        if self.one_in(2) { self.pick(&special) } else { self.element() }
    }

    fn page(&mut self) -> Page {
        let mut page = Page {
            delay: self.range(40, 20),
            delay_unit: DelayUnit::Frames,
            trigger: self.trigger(),
            trigger_sides: self.most::<Direction>(),
            trigger_players: self.most(),
            can_change: !self.one_in(3),
            target: self.target(),
            explode: self.one_in(12),
            use_content: self.one_in(5),
            content: self.content(Self::target),
            replace: ReplaceRule::from_code(self.below(6) as u8),
            only_if_complete: self.one_in(4),
            use_random_percent: self.one_in(3),
            random_percent: self.below(101) as u8,
            has_action: !self.one_in(3),
            action: self.action(),
            action_element: self.element(),
            ..Page::default()
        };
        let with_player = EnumSet::<Event>::all()
            .iter()
            .filter(|event| event.words().contains("player"))
            .collect();
        for _ in 0..1 + self.below(3) {
            page = page.when(match self.below(8) {
                0 => Event::Delay,
                1..5 if self.for_player => self.member(with_player),
                1..5 => self.member(BETWEEN_CUSTOMS),
                _ => self.member(EnumSet::all()),
            });
        }
        if self.one_in(6) {
            page.trigger_pages = PageSet::only(self.below(3));
        }
        if self.one_in(20) {
            page.events.remove(Event::ByOtherAction);
        }
        page
    }

    fn action(&mut self) -> Action {
        use ActionKind::*;
        let ends_game = [ExitPlayer, KillPlayer, RestartLevel];
        let mut kind = ActionKind::from_code(self.below(22) as u8);
        if self.one_in(3) || (ends_game.contains(&kind) && !self.one_in(5)) {
            kind = self.pick(&[SetCeValue, SetCeScore]);
        }
        let elements = [12000, 12001, 12002, 12007];
        let code = match kind {
            _ if self.one_in(25) => {
                self.pick(&[65535, 3, 10016, 11002, 12001, 13008, 15002, 18001])
            }
            ExitPlayer | KillPlayer => {
                self.pick(&[10001, 10002, 10004, 10008, 10015, 10016, 10032])
            }
            MovePlayer | MovePlayerNew | SetWind => 15000 + self.pick(&[0, 1, 2, 4, 8, 32, 64]),
            SetGravity => 14000 + self.number(3),
            SetShield => 16000 + self.number(3),
            SetSpeed => 13000 + self.pick(&[0, 1, 2, 4, 8, 16, 32, 50, 100, 200]),
            SetScanMode => self.pick(&[17032, 17064]),
            SetInventory if self.one_in(2) => 18000 + self.number(7),
            SetInventory | SetPlayerArtwork | SetCeArtwork => self.pick(&elements),
            SetKeys | ShowEnvelope => self.pick(&[1, 2, 5, 12001, 12002, 12007]),
            _ => match self.below(4) {
                0 => 11000 + self.number(9),
                1 => 12001 + self.number(9),
                _ => self.number(4),
            },
        };
        let operator = match kind {
            SetSpeed => 1,
            _ => self.pick(&[1, 1, 2, 2, 3, 3, 3, 4, 5, 6]),
        };
        Action::new(kind, Operator::from_code(operator), Argument::from_code(code))
    }

    fn keys(&mut self) -> Keys {
        let arrows = match self.below(10) {
            0 => 0,
            1 => self.below(16) as u8,
            _ => 1 << self.below(4),
        };
        Keys::from_bits(arrows | self.pick(&[0, 0, 0, 0, 0, 16, 32]))
    }

    fn tape(&mut self, level: &Level, players: EnumSet<Player>) -> Tape {
        let mut tape = Tape::new(self.random.next_u32() | 1 << self.below(32), level.game_version);
        (tape.devices, tape.players) = (Devices::KeysAndMouse, players);
        while tape.frames() < 300 {
            let mut input = Input::default();
            players.iter().for_each(|player| input.keys[player as usize] = self.keys());
            // The key that turns the camera to a player, or to all.
            if players.len() > 1 && self.one_in(40) {
                for _ in 0..2 {
                    let keys = &mut input.keys[self.member(players) as usize];
                    *keys = *keys | Keys::from_bits(64);
                }
            }
            if self.one_in(8) {
                let place = self.place(level.map.size());
                input.mouse =
                    Mouse { x: place.x as u8, y: place.y as u8, button: 1 + self.below(3) as u8 };
            }
            let longest = self.pick(&[3, 12, 12, 50]);
            tape.push(input, 1 + self.below(longest) as u32);
        }
        tape
    }
}
