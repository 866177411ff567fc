//! The stepper in a real browser. `.ci/run` installs one and runs these tests.

use super::Folder;
use super::browser::Browser;
use crate::support::assert_has;

/// The head turns to sand in frame 11, and so makes the copy of the wall at 0,0 a rock.
const MACHINE: &str = "name = \"</script><img src=x>\"
    legend { 'h' = head; 'c' = slot; 'l' = late }
    map {\n|==@h|\n|cl#E|\n}
    element head { description = \"read head\"; after 10 frames: change to sand }
    element slot { when change of head: change to rock }
    element late { after 30 frames: change to wall }";

fn open(folder: &Folder, arguments: &str) -> Browser {
    folder.ok(&format!("render {arguments} -o page.html"));
    Browser::open(&folder.path("page.html"))
}

#[test]
#[ignore = "needs Chromium"]
fn a_wrong_cell_and_its_cause_are_found_by_keyboard_alone() {
    let folder = Folder::with(&[("a.rnd", MACHINE)]);
    let mut page = open(&folder, "a.rnd --copy 0,0,2x1=0,1 --frame 60");
    assert_eq!(page.eval("document.images.length"), 0);
    assert_has(&page.text("keys"), "X next wrong cell");
    page.press("x");
    let cell = page.text("cell");
    assert_has(&cell, "0,1: rock / held / Wrong in frame 11: expected wall");
    assert_has(&cell, "Last changed in frame 11 / by page 1 of slot at 0,1");
    page.press("c");
    assert_has(&page.text("cell"), "3,0: sand");
    assert_has(&page.text("cell"), "after 10 frames: change to sand");

    page.press("p");
    assert_eq!(page.eval("$('frame').value"), "0");
    assert_has(&page.text("cell"), "Next change / frame 11: sand");
    page.press("s a a n");
    assert_has(&page.text("cell"), "1,1: wall");
    page.press("g 4 2 Enter ArrowLeft");
    assert_eq!(page.eval("$('frame').value"), "41");
}

#[test]
#[ignore = "needs Chromium"]
fn it_opens_on_the_play_area_and_a_reload_keeps_the_view() {
    let folder = Folder::starter("tower");
    let mut page = open(&folder, "tower.toml");
    assert_eq!(page.text("regions"), "library / play area");
    let zoom = |page: &mut Browser| page.eval("zoom").as_f64().unwrap();
    let opening = zoom(&mut page);
    page.press("o");
    assert!(zoom(&mut page) < opening && opening > 15.0, "{opening}");

    // The held cell stays in view, keys and a drag pan, and the panel follows the pointer.
    page.press("f End h + + +");
    let is_in_view = "document.elementFromPoint(...toWindow(frames[frame].player)).id";
    assert_eq!(page.eval(is_in_view), "field");
    page.press("Escape");
    page.mouse("Pressed", [400.0, 300.0]);
    let before = page.eval("view.scrollTop").as_f64().unwrap();
    page.mouse("Moved", [400.0, 400.0]);
    page.mouse("Released", [400.0, 400.0]);
    assert_eq!(page.eval("view.scrollTop").as_f64(), Some(before - 100.0));
    let pointed = page.eval("chosen");
    page.press("L J j j l l l l");
    page.wait_for(&format!("chosen !== {pointed} && chosen === cellUnder([400, 400])"));

    page.press("d ArrowLeft");
    let state = "`${[frame, chosen, Math.round(zoom), toLevel(middle()).map(Math.round)]}`";
    let before = page.eval(state);
    page.wait_for("!remembering");
    page.reload();
    assert_eq!(page.eval(state), before);
}

#[test]
#[ignore = "needs Chromium"]
fn the_player_is_followed_to_an_outcome_and_controls_work_during_play() {
    let level = format!("map {{\n|@{}E|\n}}", ".".repeat(60));
    let folder = Folder::with(&[("a.rnd", &level)]);
    let mut page = open(&folder, "a.rnd --keys R600");
    page.press("+ + + + End");
    assert_has(&page.text("status"), "Won");
    page.press("g 4 0 0 Enter");
    assert_eq!(
        page.eval("document.elementFromPoint(...toWindow(frames[frame].player)).id"),
        "field"
    );
    assert_eq!(page.eval("$('player').hidden"), false);

    page.click("#back");
    page.press("h , , Space");
    assert_eq!(page.text("play"), "Pause");
    page.click("#cell a");
    assert_eq!(page.text("play"), "Play");
    assert!(page.eval("frame").as_u64() < Some(400));
}
