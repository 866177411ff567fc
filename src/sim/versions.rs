//! What differs between the versions of the game's rules. No other file compares a version.

use crate::model::level::Version;
use crate::model::tape::Tape;

/// When the frames that a push takes are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PushDraw {
    /// After each push, for the next.
    AfterPush,
    /// Anew in each frame of pushing.
    EveryFrame,
    /// Once for each push that succeeds, however often it is broken off.
    OncePerPush,
    /// Each time that the player starts to push.
    OncePerAttempt,
}

macro_rules! switches {
    ($($(#[$doc:meta])* pub $switch:ident: $type:ty,)*) => {
        /// The differences between versions. Each flag is false under the rules of game 4.4.1. The
        /// level of its name in `tests/rules/versions` says what it does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct Switches {
            $($(#[$doc])* pub $switch: $type,)*
        }

        impl Switches {
            /// For each name of a switch, these switches with that one as game 4.4.1 has it.
            pub fn with_each_reset(self) -> Vec<(&'static str, Self)> {
                let Self { $($switch),* } = Self::live(Version::REFERENCE);
                vec![$((stringify!($switch), Self { $switch, ..self })),*]
            }
        }
    };
}

switches! {
    // The player.
    pub players_start_late: bool,
    pub failed_step_takes_time: bool,
    pub steps_block_differently: bool,
    pub snaps_reach_anything: bool,
    pub bombs_open_tubes: bool,
    pub shields_count_frames: bool,
    pub snap_lights_dynamite: bool,

    // Pushing.
    pub push_draw: PushDraw,
    pub pushes_are_instant: bool,
    pub pushes_are_quick: bool,
    pub waiting_push_takes_time: bool,
    pub only_walls_stop_sidesteps: bool,
    pub pushed_things_move_twice: bool,
    pub push_events_come_first: bool,

    // Falling.
    pub rocks_hit_leavers: bool,
    pub rocks_hit_arrivals_after_any_move: bool,
    pub rocks_never_catch_up: bool,
    pub rocks_kill_at_once: bool,
    pub no_late_hits: bool,
    pub magic_walls_are_fast: bool,
    pub growing_walls_hold_gems: bool,
    pub drips_are_not_loose: bool,

    // Supaplex elements.
    pub supaplex_is_ordinary: bool,
    pub supaplex_pushes_are_short: bool,
    pub supaplex_slopes_are_random: bool,

    // Creatures.
    pub headings_are_drawn_twice: bool,
    pub wall_followers_need_a_wall: bool,
    pub acid_only_from_above: bool,
    pub robots_seek_stopped_wheels: bool,

    // Explosions.
    pub gates_stop_explosions: bool,
    pub explosions_spare_charges: bool,

    // Events and changes.
    pub touches_ignore_motion: bool,
    pub halted_cells_count_down: bool,
    pub changes_do_not_halt: bool,
    pub changed_cells_still_react: bool,
    pub changes_last_into_next_frame: bool,
    pub frames_draw_nothing: bool,

    /// The level settings that game 4.4.2 added are in force.
    pub has_newer_settings: bool,
}

impl Switches {
    /// The last version whose rules are known.
    pub const NEWEST: Version = Version::new(4, 4, 2, 1);

    /// The rules of live play, for a level with this stamp.
    pub fn live(stamp: Version) -> Self {
        Self::new(stamp, None)
    }

    pub fn for_tape(tape: &Tape) -> Self {
        Self::new(tape.engine_version, Some(tape))
    }

    fn new(engine: Version, tape: Option<&Tape>) -> Self {
        let before = |version| engine < Version(version);
        let within = |from, until| (Version(from)..Version(until)).contains(&engine);
        // Some releases applied their own rules to older levels, and their tapes depend on that.
        let taped_within = |from, until| {
            tape.is_some_and(|tape| (Version(from)..Version(until)).contains(&tape.game_version))
        };
        let taped_with_slow_drips = taped_within([2, 0, 1, 0], [4, 2, 0, 0]);
        Self {
            magic_walls_are_fast: before([2, 0, 1, 0]) && !taped_with_slow_drips,
            drips_are_not_loose: within([2, 0, 1, 0], [4, 2, 0, 0]) || taped_with_slow_drips,
            pushes_are_instant: tape.is_some_and(|tape| tape.instant_pushes),

            players_start_late: before([2, 0, 1, 1]),
            growing_walls_hold_gems: before([2, 0, 1, 1]),

            snaps_reach_anything: before([2, 2, 0, 0]),
            bombs_open_tubes: before([2, 2, 0, 0]),
            only_walls_stop_sidesteps: before([2, 2, 0, 0]),
            gates_stop_explosions: before([2, 2, 0, 0]),

            pushed_things_move_twice: before([2, 2, 0, 7]),
            rocks_hit_leavers: before([2, 2, 0, 7]),
            rocks_hit_arrivals_after_any_move: before([2, 2, 0, 7]),

            rocks_never_catch_up: before([3, 0, 7, 0]),
            touches_ignore_motion: before([3, 0, 7, 0]),

            pushes_are_quick: before([3, 0, 7, 1]),
            waiting_push_takes_time: before([3, 0, 7, 1]),
            halted_cells_count_down: before([3, 0, 7, 1]),

            no_late_hits: before([3, 1, 0, 0]),
            supaplex_is_ordinary: before([3, 1, 0, 0]),
            headings_are_drawn_twice: before([3, 1, 0, 0]),
            wall_followers_need_a_wall: before([3, 1, 0, 0]),
            acid_only_from_above: before([3, 1, 0, 0]),
            robots_seek_stopped_wheels: before([3, 1, 0, 0]),
            push_events_come_first: before([3, 1, 0, 0])
                && !taped_within([3, 1, 0, 0], [3, 1, 1, 0]),
            supaplex_pushes_are_short: within([3, 1, 0, 0], [3, 1, 1, 0]),

            failed_step_takes_time: before([3, 1, 1, 0]),
            steps_block_differently: before([3, 1, 1, 0]),
            rocks_kill_at_once: before([3, 1, 1, 0]),
            supaplex_slopes_are_random: before([3, 1, 1, 0]),
            frames_draw_nothing: before([3, 1, 1, 0]),

            changes_do_not_halt: before([3, 2, 0, 7]),
            changed_cells_still_react: before([3, 2, 0, 7]),
            changes_last_into_next_frame: before([3, 2, 0, 7]),

            shields_count_frames: !before([4, 4, 2, 0]),
            snap_lights_dynamite: !before([4, 4, 2, 0]),
            explosions_spare_charges: !before([4, 4, 2, 0]),
            has_newer_settings: !before([4, 4, 2, 0]),

            push_draw: match () {
                () if before([2, 2, 0, 7]) => PushDraw::AfterPush,
                () if before([3, 0, 7, 1]) => PushDraw::EveryFrame,
                () if before([3, 1, 0, 0]) => PushDraw::OncePerPush,
                () => PushDraw::OncePerAttempt,
            },
        }
    }
}
