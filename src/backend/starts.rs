//! What the game does to an element that lies on the map when a level starts, and not to one that a
//! CE makes. A copy has to come to the same, or be refused.

use super::builder::Builder;
use super::circuit::Tile;
use super::part::{Operand, SCORE, VALUE, above, when_other};
use crate::diag::Diagnostic;
use crate::model::element::{Element, Property};
use crate::model::level::{Event, Level, MovePattern};
use crate::model::sorted::{VecMap, VecSet};

/// For each element that starts as another, the CE whose score is the number of that other.
///
/// A running belt and a closing gate have numbers that no level file can hold, and that differ
/// between the game's versions. So the circuit has a sample of each, and reads what it has become.
pub(super) struct Samples(VecMap<Element, Element>);

impl Samples {
    /// For a machine that lays the `drawn` elements.
    pub fn install(builder: &mut Builder<'_>, drawn: &VecSet<Element>) -> Self {
        let mut forms = VecMap::new();
        let sample = |above, unit| Tile { above, ..Tile::from(unit) };
        if drawn.contains(&Element::TIMEGATE_OPEN) {
            let reader = (builder.new_part("closing time gate"))
                .run(above(), [SCORE.set(Operand::TriggerNumber)])
                .page(above().change_to(Element::STEELWALL))
                .id();
            builder.push(sample(Element::TIMEGATE_OPEN, reader));
            forms.insert(Element::TIMEGATE_OPEN, reader);
        }
        // The switch in the circuit gives a belt its direction. Its pieces wake running only if a
        // room has brought that switch too, so they have to wake after it.
        for switch in thrown_switches(builder.level, drawn) {
            builder.push(switch);
            let is_piece = |it: &&Element| it.has(Property::Belt) && it.belt() == switch.belt();
            for &piece in drawn.iter().filter(is_piece) {
                let form = (builder.new_part("belt piece").score(piece.index()).keeps_value())
                    .run(when_other(Event::CreationOf, switch), [SCORE.set(VALUE)])
                    .id();
                let reader = (builder.new_part("belt piece (new)"))
                    .run(above(), [VALUE.set(Operand::TriggerNumber)])
                    .page(above().change_to(form))
                    .id();
                builder.push(sample(piece, reader));
                forms.insert(piece, form);
            }
        }
        Self(forms)
    }

    /// Has `element` start as the one whose number is the score of `holder`.
    pub fn vary(&mut self, element: Element, holder: Element) {
        self.0.insert(element, holder);
    }

    /// The number of what `element` starts as, if that is another element.
    pub fn form(&self, element: Element) -> Option<Operand> {
        self.0.get(&element).map(|&holder| holder.into())
    }
}

fn thrown_switches(level: &Level, drawn: &VecSet<Element>) -> VecSet<Element> {
    drawn.iter().flat_map(|&it| level.outcomes(it)).filter(|it| it.starts_belt()).collect()
}

/// Whether what `element` starts as depends on other cells, which have to be awake by then.
pub(super) fn looks_around(level: &Level, element: Element) -> bool {
    use Element as E;
    let along_walls = [MovePattern::AlongLeftSide, MovePattern::AlongRightSide];
    [E::STONEBLOCK, E::BUG, E::SPACESHIP, E::BD_BUTTERFLY, E::BD_FIREFLY].contains(&element)
        || element.has(Property::Belt)
        || level.custom(element).is_some_and(|it| along_walls.contains(&it.move_pattern))
}

/// Whether `element` is a CE that would take the value of the cell that it replaces.
pub(super) fn inherits_value(level: &Level, element: Element) -> bool {
    level.custom(element).is_some_and(|it| it.use_last_value)
}

/// Whether `element` is a CE with a page that runs when a cell of it is made.
pub(super) fn hears_own_creation(level: &Level, element: Element) -> bool {
    level.custom(element).into_iter().flat_map(|it| &it.pages).any(|page| {
        let heard = level.outcomes(page.trigger.resolved(element));
        page.events.contains(Event::CreationOf)
            && (heard.contains(&element) || heard.contains(&Element::ANY_ELEMENT))
    })
}

/// Checks that a machine that lays `drawn` can start a cell that holds one of `choices`.
pub(super) fn check(
    level: &Level,
    choices: &[Element],
    drawn: &VecSet<Element>,
) -> Result<(), Diagnostic> {
    let outcomes =
        |&choice: &Element| level.outcomes(choice).into_iter().map(move |it| (choice, it));
    let all = Vec::from_iter(choices.iter().flat_map(outcomes));
    for &(choice, element) in &all {
        let runs = || thrown_switches(level, drawn).iter().any(|it| it.belt() == element.belt());
        let has_form = element == Element::TIMEGATE_OPEN || (element.has(Property::Belt) && runs());
        let has_value = level.custom(element).is_some_and(|it| it.value != Default::default());
        let needs_own_stand_in =
            (has_value && inherits_value(level, element)) || hears_own_creation(level, element);
        let is_own_switch = |it: &(_, Element)| it.1.starts_belt() && it.1.belt() == element.belt();
        let (note, hint) = if element == Element::LIGHT_SWITCH_ACTIVE {
            ("the game starts the light's timer only with the level", "draw `light_switch`")
        } else if element.has(Property::Player)
            && ![Element::PLAYER_1, Element::SOKOBAN_FIELD_PLAYER].contains(&element)
        {
            ("the game decides who the player is when the level starts", "draw `player_1`")
        } else if (has_form && (choice.is_group() || all.iter().any(is_own_switch)))
            || (needs_own_stand_in && (choice.is_group() || choices.len() > 1))
        {
            ("the game would start it otherwise, as one of several", "do not leave it to chance")
        } else {
            continue;
        };
        return Err(Diagnostic::error(format!(
            "a machine cannot copy `{}` here",
            name(level, element)
        ))
        .note(note)
        .hint(format!("{hint}, or let the compiler lay out this floor")));
    }
    Ok(())
}

/// What the designer calls `element`.
pub(super) fn name(level: &Level, element: Element) -> String {
    let own = level.custom(element).and_then(|it| it.description.clone());
    own.unwrap_or_else(|| element.to_string())
}
