//! `elements`.

use rndtower::element::{Element, Property};
use rndtower::inspect::elements;

use super::Folder;
use super::previews::decode;
use crate::support::assert_has;

fn tokens(listing: &str) -> Vec<&str> {
    listing.lines().filter_map(|line| line.split(' ').next()).collect()
}

#[test]
fn every_element_of_a_map_is_listed_once_with_what_it_does() {
    let listing = Folder::with(&[]).ok("elements").stdout;
    let all = Element::all().filter(|it| !it.is_runtime()).map(Element::token);
    assert_eq!(tokens(&listing), Vec::from_iter(all));
    assert_has(&listing, "'*'  A gem that counts 1");
    assert_has(&listing, "a bug that starts facing left\n");
}

#[test]
fn a_word_is_found_in_tokens_and_descriptions_in_any_case() {
    let folder = Folder::with(&[]);
    let disks = ["sp_disk_orange", "sp_disk_yellow", "sp_disk_red"];
    assert_eq!(tokens(&folder.ok("elements Floppy").stdout), disks);
    assert_eq!(tokens(&folder.ok("elements sp_disk").stdout), disks);
    folder.refuses("elements emerlad", "did you mean `emerald`?");
}

#[test]
fn descriptions_agree_with_the_elements_properties() {
    for (words, property) in [
        ("indestructible", Property::Indestructible),
        ("an enemy", Property::CanMove),
        ("falls and", Property::CanFall),
        ("be pushed", Property::Pushable),
        ("gem that counts", Property::CollectibleOnly),
        ("a door that needs", Property::Keygate),
    ] {
        for entry in elements(words).unwrap() {
            // One with a direction turns into the plain one when the level starts.
            let plain = entry.element.token().split('.').next().and_then(Element::from_token);
            assert!(plain.unwrap().has(property), "{entry}");
        }
    }
}

#[test]
fn a_sheet_has_a_tile_and_a_label_for_each_element_that_is_listed() {
    let folder = Folder::with(&[]);
    let count = |word: &str, colour: [u8; 3]| {
        assert_has(&folder.ok(&format!("elements {word} -o a.png")).stdout, "wrote a.png");
        decode(&folder.read("a.png")).cells().iter().filter(|&&it| it == colour).count()
    };
    let (blue, white) = ([0x30, 0x58, 0xe8], [0xf6, 0xf4, 0xee]);
    let one = count("sp_disk_red", blue);
    assert!(one > 0 && count("floppy", blue) == 3 * one);
    // Steel has no white but its label's.
    assert!(count("steelwall_slippery", white) > 18 * 4 * 5);
    folder.refuses("elements rock -o a.gif", "end its name in `.png`");
}
