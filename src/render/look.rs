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
    ("switchgate_closed", &[("gate", Purple)]),
    ("timegate_closed", &[("gate", Moss)]),
    ("switchgate_open", &[("outline", Purple)]),
    ("timegate_open", &[("outline", Green)]),
    ("_switch", &[("lever", Red)]),
    ("em_exit_open", &[("door", Cyan)]),
    ("em_exit", &[("door", Blue)]),
    ("exit_open", &[("door", Coal), ("sparkle", Coal)]),
    ("exit.opening", &[("door", Coal)]),
    ("sp_exit", &[("door", Orange)]),
    ("exit", &[("door", Steel)]),
    ("invisible_sand", &[("outline", Earth)]),
    ("invisible", &[("outline", Steel)]),
    ("acid_pool", &[("block", Moss)]),
    ("acid_splash", &[("sparkle", Orange)]),
    ("acid", &[("liquid", Orange)]),
    ("bd_magic_wall", &[("brick", Brick), ("sparkle", Brick)]),
    ("magic_wall_dead", &[("brick", Cyan)]),
    ("magic_wall", &[("brick", Cyan), ("sparkle", Cyan)]),
    ("wall_emerald_yellow", &[("brick", Brick), ("gem", Yellow)]),
    ("wall_emerald_red", &[("brick", Brick), ("gem", Red)]),
    ("wall_emerald_purple", &[("brick", Brick), ("gem", Purple)]),
    ("wall_emerald", &[("brick", Brick), ("gem", Green)]),
    ("wall_diamond", &[("brick", Brick), ("diamond", Cyan)]),
    ("wall_bd_diamond", &[("brick", Brick), ("diamond", Blue)]),
    ("steelwall_slippery", &[("round", Steel)]),
    ("slippery", &[("round", Brick)]),
    ("expandable", &[("brick", Brick), ("outline", Red)]),
    ("steelwall", &[("block", Steel)]),
    ("wall", &[("brick", Brick)]),
    ("sp_hardware_red", &[("block", Steel), ("sparkle", Red)]),
    ("sp_hardware_green", &[("block", Steel), ("sparkle", Green)]),
    ("sp_hardware_base", &[("block", Moss)]),
    ("mm_wooden_block", &[("block", Orange)]),
    ("mm_wooden_grid", &[("belt", Orange)]),
    ("mm_steel_grid", &[("gate", Stone)]),
    ("df_mine", &[("burst", Red)]),
    ("sp_chip", &[("round", Stone), ("outline", Yellow)]),
    ("emerald_yellow", &[("gem", Yellow)]),
    ("emerald_red", &[("gem", Red)]),
    ("emerald_purple", &[("gem", Purple)]),
    ("emerald", &[("gem", Green)]),
    ("infotron", &[("wheel", Pink)]),
    ("pearl", &[("gem", Blue)]),
    ("crystal", &[("diamond", Green)]),
    ("bd_diamond", &[("diamond", Blue)]),
    ("amoeba_dead", &[("blob", Moss), ("outline", Coal)]),
    ("amoeba", &[("blob", Moss)]),
    ("game_of_life", &[("blob", Yellow)]),
    ("biomaze", &[("blob", Red)]),
    ("diamond", &[("diamond", Cyan)]),
    ("_empty", &[("sand", Earth), ("blob", Earth)]),
    ("quicksand", &[("sand", Earth), ("rock", Stone)]),
    ("landmine", &[("sand", Earth), ("mine", Red)]),
    ("trap", &[("sand", Earth), ("mine", Red)]),
    ("plant", &[("sand", Earth), ("mine", Red)]),
    ("sand", &[("sand", Earth)]),
    ("grass", &[("sand", Moss)]),
    ("_base", &[("sand", Moss)]),
    ("rock", &[("rock", Stone)]),
    ("zonk", &[("rock", Stone)]),
    ("nut", &[("nut", Earth)]),
    ("dynamite.active", &[("burst", Red), ("dynamite", Red)]),
    ("dynamite", &[("dynamite", Red)]),
    ("dynabomb", &[("bomb", Stone)]),
    ("sp_disk_orange", &[("disk", Blue), ("tab", Orange)]),
    ("sp_disk_yellow", &[("disk", Blue), ("tab", Yellow)]),
    ("sp_disk_red", &[("disk", Blue), ("tab", Red)]),
    ("black_orb", &[("bomb", Coal)]),
    ("bomb", &[("bomb", Red)]),
    ("explo", &[("burst", Red)]),
    ("flames", &[("burst", Red)]),
    ("bug", &[("bug", Cyan)]),
    ("spaceship", &[("ship", Stone)]),
    ("sniksnak", &[("ship", Red)]),
    ("firefly", &[("butterfly", Red)]),
    ("butterfly", &[("butterfly", Orange)]),
    ("electron", &[("butterfly", Blue)]),
    ("dark_yamyam", &[("yamyam", Stone)]),
    ("yamyam", &[("yamyam", Orange)]),
    ("pacman", &[("yamyam", Yellow)]),
    ("wheel", &[("wheel", Orange)]),
    ("robot", &[("robot", Green)]),
    ("android", &[("robot", Stone)]),
    ("mole", &[("creature", Blue)]),
    ("penguin", &[("creature", Brick)]),
    ("pig", &[("creature", Orange)]),
    ("dragon", &[("creature", Green)]),
    ("satellite", &[("wheel", Stone)]),
    ("balloon", &[("nut", Cyan)]),
    ("speed_pill", &[("nut", Orange)]),
    ("shield_deadly", &[("shield", Orange)]),
    ("shield", &[("shield", Yellow)]),
    ("time_orb", &[("clock", Blue)]),
    ("time", &[("clock", Stone)]),
    ("envelope", &[("envelope", Red)]),
    ("lamp.active", &[("lamp", Yellow)]),
    ("lamp", &[("lamp", Coal)]),
    ("conveyor", &[("belt", Stone)]),
    ("sokoban_object", &[("outline", Coal), ("lamp", Coal)]),
    ("sokoban_field_full", &[("plate", Stone), ("lamp", Yellow)]),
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
            let back = if steel.is_empty() { ("plate", Cyan) } else { ("block", Steel) };
            return Self::labelled(back, letter_named(letter));
        }
        if is_unseen(element) {
            return Self::default();
        }
        if element.has(Property::Player) || element == Element::SP_MURPHY {
            let tint = match element {
                Element::PLAYER_2 | Element::SP_MURPHY => Red,
                Element::PLAYER_3 => Green,
                Element::PLAYER_4 => Blue,
                _ => Yellow,
            };
            return Self::of(&[("player", tint)]);
        }
        if element.has(Property::Keygate) {
            return Self::of(&[("gate", key_tint(token))]);
        }
        if token.contains("key_") {
            return Self::of(&[("key", key_tint(token))]);
        }
        if element.has(Property::Tube) || element.has(Property::SpPort) {
            let tint = if element.has(Property::Tube) { Blue } else { Red };
            return Self::labelled(("plate", tint), passage_sign(token));
        }
        if element == Element::SOKOBAN_FIELD_EMPTY {
            return Self::of(&[("plate", Stone), ("outline", Purple)]);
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
pub(super) fn is_unseen(element: Element) -> bool {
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
    let tints = [Stone, Red, Yellow, Green, Blue, Purple, Cyan, Earth, Brick];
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
