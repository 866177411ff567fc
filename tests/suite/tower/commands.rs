//! `new`, `build` and `verify` as a designer runs them.

use rndtower::element::Element;
use rndtower::level::Speed;

use super::{OPEN_ROOMS, room};
use crate::support::Folder;

const SMALL: &str = "[tower]\nchunks_per_row = 2\nchunks_per_column = 2\n";

fn project(manifest: &str) -> Folder {
    Folder::project(&[OPEN_ROOMS, &room('a', ""), &room('b', "weight = 3")].concat(), manifest)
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
            built.name,
            built.play_area.size,
            settings.time,
            settings.players.iter().all(|it| it.gravity)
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
    let arrow = project(&format!("{SMALL}[level]\nenvelope_2 = '→'"));
    arrow.refuses("build tower.toml -o out", "→");
}

#[test]
fn a_manifest_has_the_settings_of_the_text_form() {
    let with = |keys: &str| project(&format!("{SMALL}[level]\n{keys}"));
    let keys =
        "time = 0\ncount_steps = true\nplayer_2.speed = 'fast'\nandroid_clones = ['rock', 'nut']";
    let settings = with(keys).first_level().settings;
    assert_eq!((settings.time, settings.count_steps), (0, true));
    assert_eq!(settings.players.map(|it| it.speed == Speed::Fast), [false, true, false, false]);
    assert_eq!(settings.android_clones, [Element::ROCK, Element::NUT]);
    for (time, words) in
        [("40000", "from 0 to 32767, found 40000"), ("1.5", "1.5"), ("''", "`time`")]
    {
        with(&format!("time = {time}")).refuses("build tower.toml -o out", words);
    }
}
