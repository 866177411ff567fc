//! `play`, with a script for the game and a throw-away home folder.

use rndtower::element::Element;

use super::Folder;
use crate::support::{Run, assert_has, places};
use crate::tower::room;

const DATA: &str = if cfg!(target_os = "macos") {
    "home/Documents/Rocks'n'Diamonds"
} else {
    "home/.rocksndiamonds"
};

impl Folder {
    /// Puts a script at `path` that leaves that path in `home/started`.
    pub(super) fn add_game(&self, path: &str) {
        self.script(path, &format!("echo '{path}' > \"$HOME/started\""));
    }

    /// Runs the command for a user whose home is `home` and whose `PATH` is `bin`.
    pub(super) fn as_user(&self, command: &str, variables: &[(&str, &str)]) -> Run {
        let user = [("HOME", self.path("home")), ("PATH", self.path("bin"))];
        Run::of(self.command(command).env_clear().envs(user).envs(variables.iter().copied()))
    }

    fn play(&self, options: &str) -> Run {
        self.as_user(format!("play tower.toml {options}").trim(), &[])
    }
}

/// It builds much faster than the starter.
fn small_tower() -> Folder {
    let folder = Folder::tower(&room('a', ""), "chunks_per_row = 2\nchunks_per_column = 2\n");
    folder.edit("tower.toml", "chunks = ", "name = 'My Tower'\nchunks = ");
    folder
}

fn project() -> Folder {
    let folder = small_tower();
    folder.add_game("bin/rocksndiamonds");
    folder
}

#[test]
fn the_game_is_found_by_flag_then_variable_then_path_then_place() {
    let folder = small_tower();
    let variable = [("RNDTOWER_GAME", "by/variable")];
    for (game, options, variables) in [
        ("home/Games/rocksndiamonds-4.4/rocksndiamonds", "", &[][..]),
        ("bin/rocksndiamonds", "", &[]),
        ("by/variable", "", &variable),
        ("flag/rocksndiamonds", " --game flag", &variable),
    ] {
        folder.add_game(game);
        let run = folder.as_user(&format!("play tower.toml{options}"), variables);
        assert_eq!((run.status, folder.text("home/started").trim()), (0, game), "{run:?}");
    }
    folder.play("--game nowhere").says(2, &["there is no game at nowhere"]);
}

#[test]
fn the_set_is_selected_for_the_last_player_and_other_settings_stay() {
    let folder = project();
    let setup = format!("{DATA}/users/002/levelsetup.conf");
    folder.write(&format!("{DATA}/usersetup.conf"), "last_user: 2\n");
    folder.write(&setup, "# mine\nlast_level_series:  old\nlast_level_series.000: old");
    assert_eq!(folder.play("--level 1").status, 0);
    let expected = "# mine\nlast_level_series.000: old\nlast_level_series: rndtower_my_tower\n";
    assert_eq!(folder.text(&setup), expected);
    let of_set = format!("{DATA}/users/002/levelsetup/rndtower_my_tower/levelsetup.conf");
    assert_eq!(folder.text(&of_set), "handicap_level: 1\nlast_played_level: 1\n");
    assert!(folder.play("--level 2").stderr.contains("there is no level 2"));
    folder.ok("build tower.toml -o out");
    let installed = folder.read(&format!("{DATA}/levels/rndtower_my_tower/001.level"));
    assert_eq!(installed, folder.read("out/001.level"));
}

#[test]
fn nobodys_work_is_overwritten() {
    let folder = project();
    let theirs = format!("{DATA}/levels/rndtower_my_tower/002.level");
    folder.write(&theirs, "theirs");
    folder.play("").says(2, &["--as NAME"]);
    assert!(!folder.path("home/started").exists());
    assert_eq!(folder.path(&theirs).parent().unwrap().read_dir().unwrap().count(), 1);

    assert_eq!(folder.play("--as other").status, 0);
    let edited = format!("{DATA}/levels/rndtower_other/001.level");
    folder.write(&edited, "edited in the game");
    folder.play("--as other").says(2, &["has been changed"]);
    assert_eq!(folder.text(&edited), "edited in the game");
}

#[test]
fn one_chunk_comes_with_a_player_an_exit_and_the_key_that_it_lacks() {
    let folder = project();
    folder.edit("rooms.chunk", "chunk a", "chunk gate {\n|#.#|\n|#8#|\n|#.#|\n}\nchunk a");
    assert_eq!(folder.play("--chunk gate").status, 0);
    let level = folder.level(&format!("{DATA}/levels/rndtower_my_tower_chunk/001.level"));
    for element in [Element::PLAYER_1, Element::EXIT_CLOSED, Element::KEY_4, Element::GATE_4] {
        assert_eq!(places(&level.map, element).len(), 1, "{element}");
    }
    folder.play("--chunk gate --floor 2").says(2, &["there is no floor 2"]);
    folder.play("--chunk gat").says(2, &["did you mean `gate`?"]);
}

#[test]
fn without_the_game_it_says_where_to_get_it_and_where_the_set_is() {
    let message = rndtower::play::Game::missing().to_string();
    assert!(message.contains("artsoft.org") && message.contains("--game"), "{message}");
    // `--install-only`, because a game in one of this machine's usual places must not be started.
    let folder = small_tower();
    let run = folder.play("--install-only");
    assert!(run.status == 0 && run.stdout.contains("levels/rndtower_my_tower"), "{run:?}");
}

#[test]
fn a_set_with_an_identifier_is_selected_by_it_and_its_trial_by_another() {
    let folder = project();
    folder.write("tower.toml", &(folder.text("tower.toml") + "\n[set]\nidentifier = \"mine\"\n"));
    let selected = |options: &str| {
        assert_eq!(folder.play(options).status, 0);
        folder.text(&format!("{DATA}/levelsetup.conf"))
    };
    assert_eq!(selected(""), "last_level_series: mine\n");
    assert_eq!(selected("--as other"), "last_level_series: rndtower_other\n");
    assert!(!folder.text(&format!("{DATA}/levels/rndtower_other/levelinfo.conf")).contains("mine"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_flatpak_gets_the_set_in_its_own_folder() {
    let (folder, name) = (small_tower(), "org.artsoft.rocksndiamonds");
    folder.script(&format!("home/.local/share/flatpak/exports/bin/{name}"), "exit 1");
    folder.script("bin/flatpak", "echo \"$@\" > \"$HOME/started\"");
    assert_eq!(folder.play(&format!("--game {name}")).status, 0);
    assert_eq!(folder.text("home/started"), format!("run --persist=.rocksndiamonds {name}\n"));
    let set = format!("home/.var/app/{name}/.rocksndiamonds/levels/rndtower_my_tower/001.level");
    assert!(folder.path(set).exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_games_folder_is_named_after_its_program_without_the_version() {
    let folder = small_tower();
    std::fs::copy("/bin/true", folder.path("rnd-4.4.1.3")).unwrap();
    let run = folder.play("--install-only --game ./rnd-4.4.1.3");
    assert!(run.stdout.contains("home/.rnd/levels/rndtower_my_tower"), "{run:?}");
    folder.script(
        "rnd.4-4",
        r#"read line < "$HOME/.rnd/serversetup.conf" && [ "$line" = 'use_api_server: false' ] &&
            echo 'Tape 001 [00:01]: (00:00.001 / 0.10 %) - solved.'"#,
    );
    folder.ok("verify tower.toml --seeds 1 --game ./rnd.4-4");
}

#[test]
fn a_game_that_needs_a_screen_replays_tapes_on_the_display() {
    let folder = small_tower();
    folder.script(
        "game",
        r#"case "$4 $SDL_VIDEODRIVER" in
            autowarp*dummy | autotest*) echo 'SDLGetNativeSurface() failed' ;;
            *) echo 'Tape 001 [00:01]: (00:00.001 / 0.10 %) - solved.' ;;
        esac"#,
    );
    let run = folder.as_user("verify tower.toml --seeds 1 --game ./game", &[("DISPLAY", "any")]);
    assert!(run.stdout.contains("the game wins with 1 of 1 tapes"), "{run:?}");
}

#[test]
fn what_is_installed_after_an_edit_is_what_a_build_gives() {
    for layout in ["tower", "stitch"] {
        let folder = Folder::starter(layout);
        let installed = || {
            assert_eq!(folder.play("--install-only --as it").status, 0);
            folder.files(&format!("{DATA}/levels/rndtower_it"))
        };
        let first = installed();
        assert_eq!(installed(), first);
        folder.edit("tower.toml", "\nname", "\nseed = 5\nname");
        folder.ok("build tower.toml -o out");
        assert_eq!(installed(), folder.files("out"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_room_that_an_edit_has_blocked_is_noticed_whatever_the_cache_holds() {
    let folder = Folder::with(&[]);
    let case = crate::support::project("tests/cases/slow-hopeless-time");
    for file in ["tower.toml", "r.chunk"] {
        folder.write(file, &std::fs::read(case.join(file)).unwrap());
    }
    let play = || folder.play("--install-only");
    for _ in 0..2 {
        assert_has(&play().stderr, "the walk to the exit alone takes 2");
    }
    folder.edit("tower.toml", "time=1", "time=2");
    assert_has(&play().stdout, "won once, but not proved: 001.level");
    folder.edit("tower.toml", "time=2", "time=100");
    assert_eq!((play().stdout.lines().count(), play().stderr), (1, String::new()));

    let caches = folder.files("home/.cache/rndtower");
    let (name, bytes) = caches.first_key_value().unwrap();
    folder.write(&format!("home/.cache/rndtower/{name}"), &bytes[..bytes.len() / 2]);
    assert_eq!((play().status, folder.files("home/.cache/rndtower").len()), (0, 1));
    folder.edit("r.chunk", "|#.*...#|", "|#######|");
    assert_has(&play().stderr, "cellar");
}
