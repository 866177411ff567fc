//! `verify --game`, with scripts in the place of the game.

use super::sets::{SHAFT, project};
use crate::support::Run;

fn verify_with(script: &str, flags: &str) -> Run {
    let folder = project(SHAFT, "", "seeded");
    folder.script("game", script);
    folder.run(format!("verify tower.toml --seeds 2 --game ./game {flags}").trim())
}

#[test]
fn the_game_gets_a_home_of_its_own_with_the_score_server_off() {
    let script = r#"grep -q 'use_api_server: false' "$HOME/.rocksndiamonds/serversetup.conf" || exit
        [ "$2" = "$HOME/levels" ] && [ "$SDL_VIDEODRIVER" = dummy ] || exit
        for tape in "$2"/*/tapes/*.tape; do
            echo "Tape $(basename "$tape" .tape) [00:01]: (00:00.001 / 0.10 %) - solved."
        done"#;
    let run = verify_with(script, "");
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(run.stdout.contains("the game wins with 2 of 2 tapes"));
}

#[test]
fn a_tape_that_loses_in_the_game_fails_the_check() {
    let script = "echo 'Tape 001 [00:01]: (00:00.001 / 0.10 %) - solved.'
        echo 'Tape 002 [00:01]: (00:00.001 / 0.10 %) - NOT SOLVED.'";
    let run = verify_with(script, "");
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("the game wins with 1 of 2 tapes\n  failing seeds: 2"));
}

#[test]
fn a_game_that_fails_says_nothing_or_hangs_is_not_blamed_on_the_level() {
    let headless = "echo 'SDLGetNativeSurface() failed' >&2; exit 1";
    verify_with(headless, "").says(2, &["a fault of game 4.4.2.x"]);
    verify_with("echo hello", "").says(2, &["gave no verdict", "hello"]);
    verify_with("exec sleep 600", "--game-timeout 1").says(2, &["finished no tape in 1 s"]);
}
