//! Files of every old version and with every obsolete chunk, against what the game makes of them.
//!
//! A seed gives a file with arbitrary values. `old_levels/` holds the first few as game 4.4.1.3
//! saved them, and `tools/record-traces` records those again. To compare many more:
//! `RND_ENGINE=path/to/rocksndiamonds cargo test --test suite the_game_agrees -- --ignored`

use std::fs;
use std::io::Read;

use rndtower::diag::Diagnostics;
use rndtower::format::{load_level, read_level};
use rndtower::level::Level;

use super::assert_same;
use super::old_files::{VERSIONS, old_level, recording, resaved_by_the_game};

fn read(bytes: &[u8]) -> Level {
    let mut level = read_level(bytes, "level", &mut Diagnostics::new()).unwrap();
    (level.game_version, level.date) = Default::default();
    level
}

#[test]
fn every_version_reads_as_the_game_saved_it() {
    for (seed, version) in VERSIONS.iter().enumerate() {
        let mut saved = Vec::new();
        flate2::read::GzDecoder::new(fs::File::open(recording(seed)).unwrap())
            .read_to_end(&mut saved)
            .unwrap();
        assert_same(&read(&old_level(seed)), &read(&saved), version);
    }
}

#[test]
fn no_damage_to_an_old_level_causes_a_panic() {
    for seed in [0, 2, 8] {
        super::damage::try_every_damage(&old_level(seed), |bytes| {
            read_level(bytes, "level", &mut Diagnostics::new()).map(drop)
        });
    }
}

#[test]
#[ignore = "needs game 4.4.1.3"]
fn the_game_agrees_on_many_more() {
    let levels: Vec<_> = (0..15 * VERSIONS.len()).map(old_level).collect();
    for info in ["", "latest_engine: true\nauthor: Somebody\n"] {
        let home = tempfile::tempdir().unwrap();
        let set = resaved_by_the_game(&levels, info, home.path());
        for seed in 0..levels.len() {
            let version = VERSIONS[seed % VERSIONS.len()];
            let saved = fs::read(set.join(format!("{seed:03}.level"))).unwrap();
            // A stamp of 4.3.8.2 or later is kept, whatever the set asks for.
            if info.is_empty() || version < [4, 3, 8, 2] {
                let mut found =
                    load_level(&set.join(format!("{seed:03}.old")), &mut Diagnostics::new())
                        .unwrap();
                found.game_version = Default::default();
                assert_same(&found, &read(&saved), (seed, version, info));
            }
        }
    }
}
