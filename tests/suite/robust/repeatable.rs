//! The same sources and seed give the same bytes.

use super::{BUILD, LAYOUTS};
use crate::release::{cells_of, rooms_of};
use crate::support::{Folder, Run};

#[test]
fn on_any_number_of_threads() {
    for layout in LAYOUTS {
        let folder = Folder::seeded_starter(layout);
        for seed in [1, 2, u64::MAX] {
            let report = folder.ok(&format!("{BUILD} --json --seed {seed}")).json();
            lines.push(format!("{layout} {seed}: {}", rooms_of(&report["levels"][0], "")));
            lines.push(format!("  cells {:08x}", cells_of(&folder, "out/001.level")));
            lines.push(format!("  bytes {:08x}", crc32fast::hash(&folder.read("out/001.level"))));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}
