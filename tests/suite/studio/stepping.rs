//! The stepper in a real browser. `.ci/run` installs one and runs these tests.

use super::Folder;
use super::browser::Browser;
use super::game_artwork::with_game;
use super::previews::picture;
use crate::support::{assert_has, project};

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
    assert_has(&page.text("regions"), "library");
    assert_has(&page.text("regions"), "play area");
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

/// Whether the view has all of the cell in which the player is, or was last.
const SHOWS_PLAYER: &str = "[0.1, 0.9].every((by) =>
    document.elementFromPoint(...toWindow(frames[frame].seen.map((n) => n + by)))?.id === 'field')";

/// Defines `boxes(selector)`, which are those that can be seen, and `meet(a, b)`.
const BOXES: &str = "var boxes = (selector) => [...document.querySelectorAll(selector)]
        .filter((it) => it.checkVisibility({ visibilityProperty: true }))
        .map((it) => Object.assign(it.getBoundingClientRect(), { name: it.textContent }));
    var meet = (a, b) => a.left + 0.1 < b.right && b.left + 0.1 < a.right
        && a.top + 0.1 < b.bottom && b.top + 0.1 < a.bottom";

#[test]
#[ignore = "needs Chromium"]
fn labels_keep_clear_of_each_other_and_of_the_heads_and_can_be_switched_off() {
    let folder = Folder::starter("tower");
    // With the example's many rooms, there are shelves both beside and under the tower.
    let example = format!("chunks = [{:?}]\n[tower]\nselect = 'random'\n", project("chunks/tower"));
    folder.write("many.toml", &(example + "chunks_per_row = 4\nchunks_per_column = 4"));
    for manifest in ["tower.toml", "many.toml"] {
        let mut page = open(&folder, manifest);
        page.eval(BOXES);
        page.press("o");
        let apart = "boxes('#regions div').filter((it) => it.name === 'library')
            .map((it) => !meet(it, boxes('#regions div').find((it) => it.name === 'play area')))";
        let apart: Vec<bool> = serde_json::from_value(page.eval(apart)).unwrap();
        assert!(!apart.is_empty() && !apart.contains(&false), "{manifest}: {apart:?}");

        // The heads that lie under a label, and all that there were, over the machine's frames.
        let heads = "{ let [covered, all] = [0, 0];
            for (stopAt(0); frame < 40; stopAt(frame + 1)) latest.forEach((change, cell) => {
                if (!data.elements[changes.element[change]].mark) return;
                const [left, top] = toWindow(placeAt(cell));
                const box = { left, top, right: left + zoom, bottom: top + zoom };
                covered += boxes('#regions span').some((label) => meet(label, box));
                all++;
            });
            [covered, all > 50] }";
        for zoom in ["o", "f", "+"] {
            page.press(zoom);
            assert_eq!(page.eval(heads), serde_json::json!([0, true]), "{manifest}: {zoom}");
            let names = "boxes('#regions span').filter((a, at, all) =>
                all.every((b) => a === b || !meet(a, b))).map((it) => it.name).join()";
            let names = page.eval(names).to_string();
            assert!(names.contains("library") && names.contains("play area"), "{names}");
        }
        page.press("b");
        assert_eq!(page.eval("boxes('#regions *').length"), 0);
        page.click("#labels");
        assert_has(&page.text("regions"), "play area");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_player_stays_in_view_after_a_zoom_after_h_and_at_the_end() {
    let level = format!("map {{\n|@{}E|\n}}", ".".repeat(100));
    let folder = Folder::with(&[("a.rnd", &level)]);
    let mut page = open(&folder, "a.rnd --keys R900");
    page.press("g 4 0 Enter");
    for keys in ["+ + + + +", "- -", "h g 5 0 0 Enter", "+", "Escape Home End", "+", "Home h End"] {
        page.press(keys);
        assert_eq!(page.eval(SHOWS_PLAYER), true, "after {keys}");
    }
    assert_has(&page.text("status"), "Won");

    // A cell that is held for its own sake stays in view, and so does all once Follow is off.
    page.press("Escape Home h d End");
    assert_eq!(page.eval(SHOWS_PLAYER), false);
    page.press("Escape m Home End");
    assert_eq!(page.eval(SHOWS_PLAYER), false);
    page.press("m");
    assert_eq!(page.eval(SHOWS_PLAYER), true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_second_play_keeps_the_whole_tower_in_view() {
    let folder = Folder::starter("tower");
    let mut page = open(&folder, "tower.toml");
    let place = "`${[view.scrollLeft, view.scrollTop, isInView(data.home.slice(0, 2))]}`";
    let opening = page.eval(place);
    assert_has(opening.as_str().unwrap(), "true");
    page.press(".");
    for _ in 0..2 {
        page.press("Space");
        page.wait_for("!playing && frame === lastFrame");
        assert_eq!(page.eval(place), opening);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn space_works_the_control_that_has_the_focus() {
    let folder = Folder::with(&[("a.rnd", MACHINE)]);
    let mut page = open(&folder, "a.rnd --frame 5000");
    page.eval("$('forth').focus()");
    page.press("Space Space");
    assert_eq!(page.eval("`${[frame, playing]}`"), "2,0");
    page.eval("$('numbers').focus()");
    page.press("Space");
    assert_eq!(page.eval("`${[$('numbers').checked, playing]}`"), "true,0");

    // A click leaves no focus behind, so Space then plays.
    page.click("#numbers");
    page.press("Space");
    assert_eq!(
        (page.text("play"), page.eval("$('numbers').checked")),
        ("Pause".into(), false.into())
    );
}

#[test]
#[ignore = "needs Chromium"]
fn escape_cancels_the_frame_box_and_an_unchanged_cell_has_no_cause_to_go_to() {
    let folder = Folder::with(&[("a.rnd", MACHINE)]);
    let mut page = open(&folder, "a.rnd --frame 60");
    page.press("g 2 0 Enter g 4 5");
    assert_eq!(page.eval("frame"), 45);
    page.press("Escape");
    assert_eq!(page.eval("`${[frame, $('frame').value, document.activeElement.id]}`"), "20,20,");

    page.press("h a c");
    assert_has(&page.text("cell"), "1,0: wall / held / Unchanged since the start");
    assert_eq!(page.eval("frame"), 20);
}

#[test]
#[ignore = "needs Chromium"]
fn the_button_for_wrong_cells_is_easy_to_read() {
    let folder = Folder::with(&[("a.rnd", MACHINE)]);
    let mut page = open(&folder, "a.rnd --copy 0,0,2x1=0,1 --frame 60");
    // The contrast of WCAG 2, which asks for 4.5.
    let contrast = "{ const linear = (c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
        const { color, backgroundColor } = getComputedStyle($('next-wrong'));
        const both = [color, backgroundColor].map((it) => it.match(/\\d+/g).map((n) => linear(n / 255)))
            .map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05);
        Math.max(...both) / Math.min(...both) }";
    let contrast = page.eval(contrast).as_f64().unwrap();
    assert!(contrast >= 4.5, "{contrast}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_with_the_games_artwork_shows_each_frame_as_its_png_does() {
    let folder = with_game("map {\n|o.@.|\n| ..E|\n| ###|\n}");
    let play = "a.rnd --game game --keys L28";
    let mut page = open(&folder, play);
    for frame in [3, 28, 12, 0] {
        page.eval(&format!("stopAt({frame})"));
        let canvas = "[...context.getImageData(0, 0, 128, 96).data].filter((_, at) => at % 4 < 3)";
        let canvas: Vec<u8> = serde_json::from_value(page.eval(canvas)).unwrap();
        let png = picture(&folder, &format!("{play} --frame {frame}"));
        assert!(canvas == png.cells().as_flattened(), "frame {frame}");
    }
}
