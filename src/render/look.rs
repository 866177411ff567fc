//! Which sprites show an element. The game has 1,792 elements, so this goes by their tokens.

use super::palette::Tint::{self, *};
use crate::model::element::{Element, Property};
use crate::model::grid::Direction;
use crate::model::level::CustomElement;

/// A sprite's name and its colour.
pub(super) type Layer = (&'static str, Tint);

/// Sprites from the back to the front, and text over them.
#[derive(Default)]
pub(super) struct Look {
    pub layers: Vec<Layer>,
    /// Where the top of the last sprite points.
    pub facing: Option<Direction>,
    pub label: String,
}

/// The sprites for each word. The first row whose word is part of an element's token applies.
const BY_TOKEN: &[(&str, &[Layer])] = &[
    ("switchgate_closed", &[("gate", Stone)]),
    ("timegate_closed", &[("gate", Stone)]),
    ("switchgate_open", &[("outline", Stone)]),
    ("timegate_open", &[("outline", Stone)]),
    ("_switch", &[("lever", Red)]),
    ("exit_open", &[("door", Green)]),
    ("exit.opening", &[("door", Green)]),
    ("exit", &[("door", Purple)]),
    ("invisible_sand", &[("outline", Earth)]),
    ("invisible", &[("outline", Steel)]),
    ("acid_pool", &[("block", Steel), ("outline", Lime)]),
    ("acid_splash", &[("sparkle", Lime)]),
    ("acid", &[("liquid", Lime)]),
    ("magic_wall_dead", &[("brick", Purple)]),
    ("magic_wall", &[("brick", Purple), ("sparkle", Purple)]),
    ("wall_emerald", &[("brick", Brick), ("gem", Green)]),
    ("wall_diamond", &[("brick", Brick), ("diamond", Cyan)]),
    ("wall_bd_diamond", &[("brick", Brick), ("diamond", Yellow)]),
    ("steelwall_slippery", &[("round", Steel)]),
    ("slippery", &[("round", Brick)]),
    ("expandable", &[("brick", Orange)]),
    ("steelwall", &[("block", Steel)]),
    ("wall", &[("brick", Brick)]),
    ("sp_hardware_red", &[("block", Steel), ("sparkle", Red)]),
    ("sp_hardware_green", &[("block", Steel), ("sparkle", Green)]),
    ("mm_wooden_block", &[("block", Orange)]),
    ("mm_wooden_grid", &[("belt", Orange)]),
    ("mm_steel_grid", &[("gate", Stone)]),
    ("df_mine", &[("burst", Red)]),
    ("sp_chip", &[("round", Stone)]),
    ("emerald_yellow", &[("gem", Yellow)]),
    ("emerald_red", &[("gem", Red)]),
    ("emerald_purple", &[("gem", Purple)]),
    ("emerald", &[("gem", Green)]),
    ("infotron", &[("gem", Pink)]),
    ("pearl", &[("gem", Stone)]),
    ("crystal", &[("diamond", Purple)]),
    ("bd_diamond", &[("diamond", Yellow)]),
    ("amoeba_dead", &[("blob", Stone)]),
    ("amoeba", &[("blob", Lime)]),
    ("game_of_life", &[("blob", Yellow)]),
    ("biomaze", &[("blob", Cyan)]),
    ("diamond", &[("diamond", Cyan)]),
    ("_empty", &[("sand", Skin)]),
    ("quicksand", &[("sand", Skin), ("rock", Stone)]),
    ("landmine", &[("sand", Earth), ("mine", Red)]),
    ("trap", &[("sand", Earth), ("mine", Red)]),
    ("plant", &[("sand", Earth), ("mine", Red)]),
    ("sand", &[("sand", Earth)]),
    ("grass", &[("sand", Green)]),
    ("_base", &[("sand", Green)]),
    ("rock", &[("rock", Stone)]),
    ("zonk", &[("rock", Stone)]),
    ("nut", &[("nut", Skin)]),
    ("dynamite.active", &[("burst", Red), ("dynamite", Red)]),
    ("dynamite", &[("dynamite", Red)]),
    ("dynabomb", &[("dynamite", Blue)]),
    ("sp_disk", &[("bomb", Orange)]),
    ("black_orb", &[("bomb", Steel)]),
    ("bomb", &[("bomb", Red)]),
    ("explo", &[("burst", Red)]),
    ("flames", &[("burst", Red)]),
    ("bug", &[("bug", Red)]),
    ("spaceship", &[("ship", Cyan)]),
    ("sniksnak", &[("ship", Stone)]),
    ("firefly", &[("bug", Yellow)]),
    ("butterfly", &[("butterfly", Pink)]),
    ("electron", &[("butterfly", Blue)]),
    ("dark_yamyam", &[("yamyam", Purple)]),
    ("yamyam", &[("yamyam", Orange)]),
    ("pacman", &[("yamyam", Yellow)]),
    ("wheel", &[("wheel", Orange)]),
    ("robot", &[("robot", Stone)]),
    ("android", &[("robot", Cyan)]),
    ("shield_deadly", &[("shield", Red)]),
    ("shield", &[("shield", Blue)]),
    ("time", &[("clock", Yellow)]),
    ("envelope", &[("envelope", Red)]),
    ("lamp.active", &[("lamp", Yellow)]),
    ("lamp", &[("lamp", Steel)]),
    ("conveyor", &[("belt", Stone)]),
    ("sokoban_object", &[("block", Orange)]),
    ("sokoban_field_full", &[("block", Green)]),
];

impl Look {
    fn of(layers: &[Layer]) -> Self {
        Self { layers: layers.to_vec(), ..Self::default() }
    }

    fn labelled(layer: Layer, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::of(&[layer]) }
    }

    /// How `element` looks when it is the custom element `custom`.
    pub fn custom(element: Element, custom: &CustomElement) -> Self {
        // A set's artwork can give the other kinds of empty space any look.
        let is_known = |graphic: &Element| graphic.empty_number().is_none_or(|number| number == 0);
        // In the game a stand-in is disguised as steel, which would tell a designer nothing.
        let disguised = custom.graphic.get() == Some(Element::STEELWALL);
        let graphic =
            crate::backend::stands_for(custom).filter(|_| disguised).or(custom.graphic.get());
        let shown = graphic.filter(is_known).unwrap_or(element);
        let tint = Tint::numbered(shown.index());
        let has = |property| custom.properties.contains(property);
        match shown.is_custom() {
            true if has(Property::CanMove) && has(Property::DontRunInto) => {
                Self::of(&[("creature", tint)])
            }
            true if has(Property::CollectibleOnly) => Self::of(&[("gem", tint)]),
            true if is_steel(custom) => Self::of(&[("block", Steel)]),
            _ => Self::builtin(shown),
        }
    }

    /// How `element` looks by default, without a level's own definitions.
    pub fn builtin(element: Element) -> Self {
        let token = element.token();
        if let Some(number) = element.custom_number() {
            return Self::labelled(("plate", Tint::numbered(element.index())), number.to_string());
        }
        if let Some(number) = element.group_number() {
            return Self::labelled(("outline", Pink), format!("G{number}"));
        }
        if let Some((steel, letter)) = token.split_once("char_") {
            let back = if steel.is_empty() { ("plate", Steel) } else { ("block", Steel) };
            return Self::labelled(back, letter_named(letter));
        }
        if is_unseen(element) {
            return Self::default();
        }
        if element.has(Property::Player) || token == "sp_murphy" {
            return Self::of(&[("player", Blue)]);
        }
        if element.has(Property::Keygate) {
            return Self::of(&[("gate", key_tint(token))]);
        }
        if token.contains("key_") {
            return Self::of(&[("key", key_tint(token))]);
        }
        if element.has(Property::Tube) || element.has(Property::SpPort) {
            return Self::labelled(("plate", Cyan), passage_sign(token));
        }
        if element == Element::SOKOBAN_FIELD_EMPTY {
            return Self::of(&[("outline", Orange)]);
        }
        let facing = token.rsplit_once('.').and_then(|(_, side)| side.parse().ok());
        match BY_TOKEN.iter().find(|(word, _)| token.contains(word)) {
            Some((_, layers)) => Self { facing, ..Self::of(layers) },
            None if element.has(Property::CanMove) && !element.has(Property::Pushable) => Self::of(
                &[("creature", Tint::numbered(token.split('.').next().map_or(0, str::len)))],
            ),
            None if element.has(Property::Indestructible) => Self::of(&[("block", Steel)]),
            None => {
                let word = token.rsplit('_').find(|word| word.len() > 2).unwrap_or(token);
                Self::labelled(("plate", Stone), word.chars().take(3).collect::<String>())
            }
        }
    }
}

/// Whether `custom` is only an indestructible wall.
fn is_steel(custom: &CustomElement) -> bool {
    let acts = custom.pages.iter().any(|page| page.can_change || page.has_action);
    !acts && custom.properties - Property::CanMoveIntoAcid == Property::Indestructible
}

/// Empty space, and the marks that the game leaves in it around something that moves.
fn is_unseen(element: Element) -> bool {
    element.empty_number().is_some()
        || matches!(
            element,
            Element::SP_EMPTY_SPACE
                | Element::BLOCKED
                | Element::PLAYER_IS_LEAVING
                | Element::ELEMENT_SNAPPING
                | Element::DIAGONAL_SHRINKING
                | Element::DIAGONAL_GROWING
        )
}

/// The colour of a key or gate. As in the game, a grey gate does not show which key opens it.
fn key_tint(token: &str) -> Tint {
    let number = token.chars().find_map(|c| c.to_digit(10)).filter(|_| !token.contains("gray"));
    let tints = [Stone, Red, Yellow, Green, Blue, Cyan, Purple, Orange, Pink];
    tints.get(number.unwrap_or(0) as usize).copied().unwrap_or(Stone)
}

fn passage_sign(token: &str) -> String {
    let sign = |word| match word {
        "left" => "<",
        "right" => ">",
        "up" => "^",
        "down" => "V",
        "horizontal" => "<>",
        "vertical" => "^V",
        "any" => "+",
        _ => "",
    };
    token.split('_').map(sign).collect()
}

fn letter_named(name: &str) -> &str {
    match name {
        "space" => " ",
        "exclam" => "!",
        "apostrophe" | "quotedbl" => "'",
        "parenleft" | "bracketleft" => "(",
        "parenright" | "bracketright" => ")",
        "asterisk" => "*",
        "plus" => "+",
        "comma" => ",",
        "minus" => "-",
        "period" => ".",
        "slash" => "/",
        "colon" | "semicolon" => ":",
        "less" => "<",
        "equal" => "=",
        "greater" => ">",
        "question" => "?",
        "underscore" => "_",
        "up" | "asciicircum" => "^",
        _ => name.get(..2).unwrap_or(name),
    }
}
