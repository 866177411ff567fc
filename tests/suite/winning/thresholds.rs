//! Behind thresholds, rooms with creatures and mechanisms are proved.

use rndtower::element::Element;
use rndtower::verify::Verdict::{Proved, Sampled};

use super::maps::{LAIR, map};
use super::{Judged, column, room};
use crate::support::{Folder, places};

const LEGEND: &str = "legend { '-' = conveyor_belt_1_middle; 'L' = conveyor_belt_1_switch_middle; 'T' = timegate_switch; 't' = timegate_closed; 'm' = magic_wall }\n";

fn shaft(rows: &str, height: u32, thresholds: bool) -> Folder {
    let folder = column(&(LEGEND.to_owned() + &room("middle", "", rows)), height, "");
    folder.edit("tower.toml", "[tower]", &format!("[tower]\nthresholds = {thresholds}"));
    folder
}

#[test]
fn a_creature_on_a_fixed_course_is_proved_only_behind_thresholds() {
    for rows in ["### ###/#B    #/#     #/### ###", "###.###/#U ..o#/#  ...#/###.###"] {
        Judged::folder(&shaft(rows, 4, true)).is(Proved).has_no_warning();
    }
    let open = shaft("### ###/#B    #/#     #/### ###", 4, false);
    assert!(!rndtower::testing::has_proof(
        &rndtower::build(&open.manifest(), &crate::support::unplayed(1), &mut Default::default())
            .unwrap()
            .levels[0]
    ));
}

#[test]
fn a_creature_that_moves_by_chance_is_not() {
    Judged::folder(&shaft("###.###/#R    #/#.....#/###.###", 3, true)).is(Sampled);
}

#[test]
fn a_mechanism_is_proved_where_only_one_room_can_hold_it() {
    for rows in [
        "###.###/#o ...#/#--..L#/###.###",
        "###.###/#t....#/#T....#/###.###",
        "###.###/#o...o#/#m.. m#/###.###",
    ] {
        Judged::folder(&shaft(rows, 3, true)).is(Proved);
        let reasons = Judged::folder(&shaft(rows, 4, true)).built.reasons;
        assert!(
            reasons.iter().any(|it| it.contains("reacts to what happens in `middle`")),
            "{reasons:?}"
        );
    }
}

#[test]
fn a_maps_joined_connectors_become_thresholds() {
    let folder =
        map(&[["den", "", "#####/#B  #/F   M/#####"], LAIR], "rooms = 4\nthresholds = true");
    assert_eq!(places(&folder.first_level().map, Element::TUBE_ANY).len(), 6);
    assert!(rndtower::testing::has_proof(&folder.build(1).levels[0]));
}
