//! `new`, `build` and `verify` as a designer runs them.

use super::{OPEN_ROOMS, room};
use crate::support::{Folder, rndtower};

const SMALL: &str = "[tower]\nchunks_per_row = 2\nchunks_per_column = 2\n";

fn project(manifest: &str) -> Folder {
    Folder::project(&[OPEN_ROOMS, &room('a', ""), &room('b', "weight = 3")].concat(), manifest)
}

#[test]
fn a_new_project_builds_and_is_not_overwritten() {
    let folder = Folder::with(&[]);
    assert_eq!(rndtower(&folder.path(""), ["new", "my tower"]).status, 0);
    let build = rndtower(&folder.path(""), ["build", "my tower/tower.toml", "-o", "out"]);
    assert_eq!((build.status, build.stderr.as_str()), (0, ""));
    assert!(folder.path("out/001.level").exists());
    assert_eq!(rndtower(&folder.path(""), ["new", "my tower"]).status, 2);
}

#[test]
fn reports() {
    let seeded = project(&format!("{SMALL}copier = 'classic'"));
    insta::assert_snapshot!("build", seeded.run("build tower.toml -o out").stdout);
    insta::assert_snapshot!("build_json", seeded.run("build tower.toml -o out --json").stdout);
    let random = project(&format!("{SMALL}select = 'random'"));
    insta::assert_snapshot!("verify", random.run("verify tower.toml --seeds 100").stdout);
    insta::assert_snapshot!(
        "verify_json",
        random.run("verify tower.toml --seeds 100 --json").stdout
    );
}

#[test]
fn a_failed_build_leaves_earlier_output_untouched() {
    let project = project(SMALL);
    project.ok("build tower.toml -o out");
    let before = project.files("out");
    project.write(
        "tower.toml",
        "chunks = 'rooms.chunk'\n[tower]\n[[floor]]\n[[floor]]\ntower.chunks_per_row = 99",
    );
    assert_eq!(project.run("build tower.toml -o out").status, 2);
    assert_eq!(project.files("out"), before);
}

#[test]
fn a_build_replaces_its_own_files_and_no_others() {
    let project = project(&format!("levels = 3\n{SMALL}"));
    project.ok("build tower.toml -o out");
    project.write("out/notes.txt", "mine");
    project.write("out/001.level", "changed in the editor");
    project.write("tower.toml", &format!("chunks = 'rooms.chunk'\nlevels = 2\n{SMALL}"));
    let refused = project.run("build tower.toml -o out");
    assert!(
        refused.status == 2 && refused.stderr.contains("has been changed since"),
        "{refused:?}"
    );
    project.ok("build tower.toml -o out --force");
    let names: Vec<_> = project.files("out").into_keys().filter(|it| !it.contains('/')).collect();
    assert_eq!(names, [".rndtower", "001.level", "002.level", "levelinfo.conf", "notes.txt"]);
}

#[test]
fn floors_override_the_manifest_key_by_key() {
    let manifest = "name = 'Set'\n[tower]\nchunks_per_row = 2\n[level]\ntime = 70\ngravity = true\n[set]\nsort_priority = 7\n\
        [[floor]]\nfile = 'intro.rnd'\n\
        [[floor]]\ncount = 2\ntower.chunks_per_column = 2\nlevel.time = 80\n\
        [[floor]]\nname = 'Roof'\ntower = { chunks_per_row = 1, rows = [['exit'], ['start']] }";
    let project = project(manifest);
    project.write("intro.rnd", "name = \"Hello\"\nmap {\n|@.*E|\n}");
    let set = project.build(1);
    let summary = |built: &rndtower::BuiltLevel| {
        let settings = built.level().unwrap().settings;
        format!(
            "{} {} {} {}",
            built.name, built.play_area.size, settings.time, settings.players[0].gravity
        )
    };
    let levels: Vec<_> = set.levels.iter().map(summary).collect();
    assert_eq!(
        levels,
        [
            "Hello 4 × 1 100 false",
            "Set 2 10 × 6 80 true",
            "Set 3 10 × 6 80 true",
            "Roof 5 × 6 70 true"
        ]
    );
    let info = rndtower::format::LevelInfo::from_bytes(set.files()["levelinfo.conf"]);
    assert_eq!((info.get("levels"), info.get("sort_priority")), (Some("4"), Some("7")));
}

#[test]
fn a_snapshot_shows_a_changed_chunk() {
    let project = project("[tower]\ncopier = 'lanes'\nrows = [['exit'], ['a'], ['start']]");
    assert_eq!(project.run("verify tower.toml --snapshot snap").status, 1);
    project.ok("verify tower.toml --snapshot snap --update");
    project.ok("verify tower.toml --snapshot snap");
    project
        .write("rooms.chunk", &(OPEN_ROOMS.to_owned() + &room('a', "").replace("..*..", "..*.*")));
    let run = project.run("verify tower.toml --snapshot snap");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

/// A read head that runs through three letters, and a write head that copies what it puts back.
const HAND_BUILT: &str = "
    legend { 'r' = reader; 'w' = writer; 'A' = char_a; 'B' = char_b; 's' = char_space }
    map {
        |rAsB #|
        |w    #|
    }
    element reader {
        properties = can move
        move_pattern = right
        start_direction = right
        digs = any_element
        leaves = trigger_element
        leave_rule = after digging
    }
    element writer {
        when creation of char_space: change area to [_ _ _, _ _ writer, _ _ _]
        when creation of letter: change area to [_ _ _, _ trigger_element writer, _ _ _]
    }
    group letter { members = char_a, char_b }
";

#[test]
fn a_hand_built_machine_is_checked_cell_by_cell() {
    let project = project("");
    project.write("copy.rnd", HAND_BUILT);
    let run = |copy: &str| project.run(&format!("verify copy.rnd --keys .50 --copy {copy}"));
    assert_eq!(run("1,0,3x1=0,1").status, 0);
    let wrong = run("1,0,3x1=1,1");
    assert_eq!(wrong.status, 1);
    insta::assert_snapshot!(wrong.stderr);
    assert_eq!(run("1,0,30x1=0,1").status, 2);
    assert_eq!(run("1,0,3=0,1").status, 2);
}

#[test]
fn an_envelope_takes_its_message_from_the_manifest() {
    let set = project(&format!("{SMALL}[level]\nenvelope_2 = 'Mind the café.'")).build(1);
    assert_eq!(set.levels[0].level().unwrap().envelopes[1].text, "Mind the café.");
    assert_eq!(
        project(&format!("{SMALL}[level]\nenvelope_2 = '→'")).run("build tower.toml -o out").status,
        2
    );
}
