//! Level settings, custom elements and contents with arbitrary values, for generated libraries.

use rndtower::element::{Element, Property};
use rndtower::level::Settings;

use super::Rng;

/// The symbols of the arbitrary CEs, and those of the arbitrary elements of the game.
const CUSTOM: [char; 3] = ['N', 'O', 'Q'];
const BUILT_IN: [char; 2] = ['i', 'j'];

const PROPERTIES: &str = "diggable/collectible/collectible, droppable/pushable/walkable over\
    /passable over/indestructible/slippery/can move/can move/can fall/can fall, can smash everything\
    /deadly when running into/deadly when colliding/deadly when touching/deadly when touching\
    /can explode, explodes by fire/can explode, explodes when smashed\
    /can fall, can explode, explodes on impact/reachable despite gravity";

const PATTERNS: &str = "horizontal/horizontal/vertical/left/down/along left side/turning right\
    /all directions/towards player/wind direction/maze runner/when pushed/when dropped";

const FIELDS: &str = "value = 1 + random 3/use_last_value = true/count = 2/access = top, bottom\
    /push_delay = 2 + random 3/move_delay = 4/move_delay = 2 + random 2/step_delay = 4/speed = slow\
    /speed = fast/digs = sand/leaves = $/leave_rule = after digging/slipperiness = only left\
    /explosion = cross/explosion_delay = 4/content = @/content = @";

const CAUSES: &str = "after 16 frames/after 8 + random 2 frames/after 1 seconds/when touched by player\
    /when pressed by player/when pushed by player/when entered by player/when left by player\
    /when next to player/when hitting something/when hit by something/when blocked/when impact\
    /when smashed/when CE value gets 0/when CE value changes/when CE score gets 0/when touching $\
    /when next to $/when hitting $/when change of $/when player collects $/when move of $";

const EFFECTS: &str = "change to $/change to $/change to $/change area to @/explode\
    /change area to @ replacing diggable/set CE value - 1/set CE value - 1/set CE score - 5\
    /kill player any/move player up/set speed = fast/set gravity = toggle/set shield = normal";

const MATERIALS: &str = "empty_space/sand/rock/emerald/wall/steelwall/bomb/wild_N/wild_O/wild_Q\
    /exit_open/lamp/sokoban_object/player_1/bug.up/dynamite.active";

/// One of the `/`-separated `options`.
fn one_of<'a>(options: &'a str, rng: &mut Rng) -> &'a str {
    let all = Vec::from_iter(options.split('/'));
    all[rng.below(all.len())]
}

/// One of `options`, with an element for each `$` and an area for each `@`.
fn filled(options: &str, rng: &mut Rng) -> String {
    let chosen = one_of(options, rng);
    let expand = |symbol| match symbol {
        '$' => one_of(MATERIALS, rng).to_owned(),
        '@' => {
            let (made, place) = (one_of(MATERIALS, rng), rng.below(12));
            let cell = |at| if at == place || place >= 9 { made } else { "_" };
            let row = |first| [first, first + 1, first + 2].map(cell).join(" ");
            format!("[{}]", [0, 3, 6].map(row).join(", "))
        }
        other => other.to_string(),
    };
    chosen.chars().map(expand).collect()
}

/// Definitions and a legend for the symbols in [`CUSTOM`] and [`BUILT_IN`], and for the exit `E`.
pub fn elements(rng: &mut Rng) -> String {
    let mut lines = Vec::new();
    for symbol in CUSTOM {
        let properties = [(); 2].map(|()| one_of(PROPERTIES, rng)).join(", ");
        let pattern = one_of(PATTERNS, rng);
        let start = one_of("automatic/left/up/random/random/previous", rng);
        lines.push(format!("element wild_{symbol} {{ properties = {properties}"));
        lines.push(format!("move_pattern = {pattern}; start_direction = {start}"));
        lines.push(filled(FIELDS, rng));
        for _ in 0..rng.below(3) {
            lines.push(format!("{}: {}", filled(CAUSES, rng), filled(EFFECTS, rng)));
        }
        lines.push(format!("}}\nlegend {{ '{symbol}' = wild_{symbol} }}"));
    }
    let is_drawn = |it: &Element| {
        *it < Element::BDX_EMPTY_SPACE
            && !(it.is_custom() || it.is_group() || it.is_reference() || it.has(Property::Player))
    };
    let all = Vec::from_iter(Element::all().filter(is_drawn));
    // Most of them are letters and walls, which do nothing.
    let lively = |it: &&Element| !it.token().contains("char_") && !it.has(Property::Wall);
    let lively = Vec::from_iter(all.iter().filter(lively).copied());
    for (symbol, among) in BUILT_IN.into_iter().zip([all, lively]) {
        lines.push(format!("legend {{ '{symbol}' = {} }}", among[rng.below(among.len())]));
    }
    let exits = "exit_closed/exit_closed/exit_open/em_exit_closed/steel_exit_closed/sp_exit_closed";
    lines.push(format!("legend {{ 'E' = {} }}\n", one_of(exits, rng)));
    lines.join("\n")
}

/// `far_lever`, and `far_bars`, which reacts to it from anywhere.
pub fn lever(rng: &mut Rng) -> String {
    let pulled = one_of("wall/wall/far_lever/empty_space", rng);
    let cause = one_of("change of/change of/player switches/player touches", rng);
    let opens = "change to empty_space/change to empty_space/change to sand/change to far_gap";
    let effect = filled(if rng.below(3) > 0 { opens } else { EFFECTS }, rng);
    let then =
        one_of("when change of far_lever: change to far_bars/after 8 frames: change to $", rng);
    format!(
        "element far_lever {{ when switched by player: change to {pulled} }}
         element far_bars {{ when {cause} far_lever: {effect} }}
         element far_gap {{ properties = walkable over; {} }}\n",
        filled(then, rng)
    )
}

/// Lines for `[level]`. Any check box, duration, content or setting of the player may be among them.
pub fn settings(rng: &mut Rng) -> String {
    let usual = format!("{:#?}", Settings::default());
    let fields = usual.lines().filter_map(|it| it.strip_prefix("    ")?.split_once(": "));
    let changed = fields.filter_map(|(name, value)| match value.trim_end_matches(',') {
        _ if name.starts_with(' ') || name == "em_slippery_gems" => None,
        "true" => Some(format!("{name} = false")),
        "false" => Some(format!("{name} = true")),
        "10" if !name.ends_with("_score") => Some(format!("{name} = 1")),
        _ => None,
    });
    let others = "speed = 'fast'/speed = 'slow'/wind = 'left'/inventory = '$'/start_element = '$'\
        /explodes_like = '$'/can_move_into_acid = 'none'/amoeba_content = '$'/android_clones = '$'\
        /ball_contents = '@'";
    let all = Vec::from_iter(changed.chain([others.to_owned()])).join("/");
    let mut lines = Vec::from_iter((0..rng.below(5)).map(|_| filled(&all, rng)));
    lines.push(filled("em_slippery_gems = true///", rng));
    lines.push(filled("yamyam_contents = '@'/", rng));
    lines.sort();
    lines.dedup_by(|a, b| a.split(' ').next() == b.split(' ').next());
    lines.join("\n")
}
