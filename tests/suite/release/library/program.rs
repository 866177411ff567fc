//! What the library does, in the ways that a program may rely on.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use rndtower::diag::{Diagnostics, Error, ErrorKind, Source};
use rndtower::element::{Element, Property};
use rndtower::grid::{Direction, Pos};
use rndtower::output::{self, Overwrite};
use rndtower::render::{self, Floors, Format};
use rndtower::sim::{Outcome, Playback, Simulation};
use rndtower::solve::{self, Reason, Verdict};
use rndtower::stitch::Recipes;
use rndtower::tape::Keys;
use rndtower::verify::{self, Snapshot, Varied, VerifyOptions};
use rndtower::watch::Sources;
use rndtower::{BuildOptions, Manifest, Starter, format, inspect, text};

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release-1/sources").join(name)
}

#[test]
fn a_set_is_built_written_read_and_won() -> Result<(), Error> {
    let (out, warnings) = (tempfile::tempdir().unwrap(), &mut Diagnostics::new());
    let manifest = Manifest::load(&source("tower.toml"), warnings)?;
    let set = rndtower::build(&manifest, &BuildOptions::default(), warnings)?;
    set.write(out.path(), Overwrite::Own, warnings)?;
    assert_eq!((manifest.name(), set.levels.len()), ("First Release", 2));
    for built in &set.levels {
        let level = format::load_level(&out.path().join(&built.file), warnings)?;
        let tape =
            format::load_tape(&out.path().join(&built.tape.as_ref().unwrap().file), warnings)?;
        assert_eq!(Playback::new(&level, &tape)?.finish()?.outcome(), Outcome::Won);
        assert_eq!((built.rooms.len(), built.ready_frame), (9, Some(0)));
    }
    // A program that has read its own set may still write it again.
    set.write(out.path(), Overwrite::Own, warnings)?;
    let report = serde_json::to_value(inspect::inspect(out.path(), warnings)?).unwrap();
    assert_eq!(report["info"]["sort_priority"], "10");
    assert!(render::preview(&set, Format::Png, warnings)?.starts_with(b"\x89PNG"));

    let (snapshot, folder) = (Snapshot::of(&set)?, out.path().join("snapshot"));
    snapshot.write(&folder, warnings)?;
    assert_eq!(Snapshot::load(&folder)?, snapshot);
    Ok(())
}

#[test]
fn a_level_is_played_solved_changed_and_saved() -> Result<(), Error> {
    let (folder, warnings) = (tempfile::tempdir().unwrap(), &mut Diagnostics::new());
    let written = Source::new("cave.rnd", "gems_needed = 1\nmap {\n|@*.E|\n}");
    let path = folder.path().join("cave.level");
    output::write_file(&path, &format::write_level(&text::parse(&written, warnings)?)?)?;
    let mut level = text::load(&path, warnings)?;
    assert!(level.map[Pos::new(1, 0)].has(Property::Gem));

    let mut game = Simulation::new(&level, 1)?;
    (0..8).try_for_each(|_| game.step(Keys::from(Direction::Right)))?;
    assert_eq!((game.player(), game.gems_needed()), (Some(Pos::new(1, 0)), 0));
    let tape = solve::solve(&level, &solve::Options::default())?.into_tape("cave")?;
    assert_eq!(Playback::new(&level, &tape)?.finish()?.outcome(), Outcome::Won);

    level.map[Pos::new(3, 0)] = Element::SAND;
    output::write_file(&path, &format::write_level(&level)?)?;
    let verdict = solve::solve(&text::load(&path, warnings)?, &solve::Options::default())?;
    assert!(matches!(verdict, Verdict::Unsolvable(Reason::NoExit)));
    Ok(())
}

#[test]
fn a_random_tower_is_verified_drawn_and_tried() -> Result<(), Error> {
    let warnings = &mut Diagnostics::new();
    let manifest = Manifest::load(&source("random.toml"), warnings)?;
    let mut options = VerifyOptions::default();
    (options.seeds, options.solve) = (3, 1);
    let report = verify::verify(&manifest, &options, &|_| (), warnings)?;
    report.check()?;
    assert_eq!((report.floors[0].seeds, report.floors[0].varied), (3, Varied::Game));

    let options = BuildOptions::default();
    let scenes =
        Floors::new(&manifest, &options, warnings)?.scenes(1, NonZeroU32::MIN, warnings)?;
    assert!(scenes[0].gif(warnings)?.starts_with(b"GIF"));
    assert_eq!(rndtower::chunk_trial(&manifest, "hall", None, warnings)?.levels.len(), 1);
    let unknown = rndtower::chunk_trial(&manifest, "none", None, warnings).unwrap_err();
    assert_eq!(unknown.kind(), ErrorKind::BadInput);
    Ok(())
}

#[test]
fn a_closure_fills_the_rooms_of_a_stitched_map() -> Result<(), Error> {
    let warnings = &mut Diagnostics::new();
    let text = Source::new("map.toml", "[stitch]\nmap = 'rooms.json'\nrooms = 6");
    let manifest = Manifest::parse(&text, &source(""), warnings)?;
    let mut options = BuildOptions::default();
    options.no_tapes = true;
    options.recipes = Recipes::default()
        .room("rocks", |_| ())
        .room("bugs", |room| _ = room.place(Element::PEARL, 1));
    let level = rndtower::build(&manifest, &options, warnings)?.levels[0].level()?;
    assert!(level.map.cells().contains(&Element::PEARL));
    Ok(())
}

#[test]
fn a_saved_source_is_noticed() -> Result<(), Error> {
    for (starter, file) in [(Starter::Tower, "chunks/rooms.chunk"), (Starter::Stitch, "rooms.png")]
    {
        let folder = tempfile::tempdir().unwrap();
        let sources = Sources::now(&starter.write(folder.path())?, &[]);
        output::write_file(&folder.path().join(file), b"changed")?;
        let (sender, changed) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(sources.changed()));
        assert!(changed.recv_timeout(std::time::Duration::from_secs(120)).unwrap().ends_with(file));
    }
    Ok(())
}
