//! Groups, with the groups inside them flattened.

use super::Traits;
use crate::model::element::Element;
use crate::model::level::{ChoiceMode, Level};

/// The game stops flattening a group at this many members.
const MOST_MEMBERS: usize = Element::DYNABOMB_PLAYER_1_ACTIVE.index();

#[derive(Debug)]
pub(in crate::sim) struct FlatGroup {
    pub choice: ChoiceMode,
    /// At least one. A member that is listed twice is here twice.
    pub members: Vec<Element>,
}

/// Flattens each group, and marks its members in `traits`.
pub(super) fn flatten_all(level: &Level, traits: &mut [Traits]) -> Vec<FlatGroup> {
    let flat = |(index, group): (usize, Element)| {
        let mut members = Vec::new();
        flatten(level, group, 0, &mut members, &mut |member| {
            traits[member.index()].groups |= 1 << index;
        });
        FlatGroup { choice: level.groups[index].choice, members }
    };
    Element::groups().enumerate().map(flat).collect()
}

fn flatten(
    level: &Level,
    element: Element,
    depth: usize,
    members: &mut Vec<Element>,
    mark: &mut impl FnMut(Element),
) {
    match level.group(element) {
        _ if members.len() >= MOST_MEMBERS => {}
        // A group that contains itself.
        Some(_) if depth > Element::GROUP_COUNT => members.push(Element::UNKNOWN),
        Some(group) if group.members.is_empty() => members.push(Element::EMPTY_SPACE),
        Some(group) => {
            for &member in &group.members {
                flatten(level, member, depth + 1, members, mark);
            }
        }
        None => {
            mark(element);
            members.push(element);
        }
    }
}
