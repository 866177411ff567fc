//! What the JSON file says of one map.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::image::Rgb;
use super::type_name;
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::model::grid::{Pos, Rect, Size};
use crate::model::sorted::Order;
use crate::source::chunk::Chunk;
use crate::source::value::{KeyFault, Node};

/// The longest side of a room: the game's playfield without its steel frame.
const MOST_SIDE: u32 = 126;

/// The cells of all rooms of a map together. Rooms may overlap, so the image does not limit them.
const MOST_CELLS: usize = 4_000_000;

pub(super) struct MapEntry {
    pub path: Spanned<PathBuf>,
    pub create: Option<Spanned<String>>,
    pub colors: BTreeMap<Rgb, Unit>,
    /// In the order of their names, so that reordering the file changes no level.
    pub rooms: Vec<RoomEntry>,
}

/// What a colour paints.
pub(super) struct Unit {
    pub is_wall: bool,
    pub texture: Spanned<String>,
    pub collision: Option<Spanned<String>>,
}

/// One of `rooms`.
pub(super) struct RoomEntry {
    pub name: Spanned<String>,
    pub kind: String,
    pub create: Option<Spanned<String>>,
    pub weight: u32,
    pub location: Spanned<Rect>,
}

impl MapEntry {
    /// Reads `node` of the JSON file at `file`, if it has no fault.
    pub fn read(node: &Node, file: &Path, diagnostics: &mut Diagnostics) -> Option<Self> {
        let map = Fields::of(node, "map", &["path", "create", "colors", "rooms"], diagnostics)?;
        let path = diagnostics.keep(map.required("path").and_then(Node::text));
        let create = diagnostics.keep(map.text("create"));
        let colors = node.get("colors").map_or(Ok(&[][..]), Node::members);
        let rooms = map.required("rooms").and_then(Node::members);
        let (colors, rooms) = (diagnostics.keep(colors), diagnostics.keep(rooms));

        let mut units = BTreeMap::new();
        for (key, node) in colors? {
            let (color, unit) = (diagnostics.keep(color(key)), unit(node, diagnostics));
            if let Some((color, unit)) = color.zip(unit)
                && units.insert(color, unit).is_some()
            {
                let error = Diagnostic::error(format!("colour {color} appears twice"));
                diagnostics.push(error.at(&key.span).hint("remove one of them"));
            }
        }
        let mut entries: Vec<_> =
            rooms?.iter().filter_map(|(name, node)| entry(name, node, diagnostics)).collect();
        let cells: usize = entries.iter().map(|entry| entry.location.value.size.area()).sum();
        if cells > MOST_CELLS {
            let message =
                format!("this map's rooms have {cells} cells, and the limit is {MOST_CELLS}");
            diagnostics
                .push(Diagnostic::error(message).at(&node.span).hint("split it into several maps"));
            return None;
        }
        entries.order_by(|a, b| a.name.value.cmp(&b.name.value));

        let Spanned { value, span } = path?;
        let path = Spanned { value: diagnostics.inputs().resolve(file.parent()?, &value), span };
        let whole = units.len() == colors?.len() && entries.len() == rooms?.len();
        whole.then_some(Self { path, create: create?, colors: units, rooms: entries })
    }
}

fn color(key: &Spanned<String>) -> Result<Rgb, Diagnostic> {
    let Some(color) = Rgb::from_hex(&key.value) else {
        return Err(Diagnostic::error(format!("expected a colour, found `{}`", key.value))
            .at(&key.span)
            .hint(r#"write six hex digits, as in "FF8000""#));
    };
    match Rgb::RESERVED.iter().find(|(reserved, _)| *reserved == color) {
        Some((_, meaning)) => Err(Diagnostic::error(format!("{color} is reserved for {meaning}"))
            .at(&key.span)
            .hint("paint this with another colour")),
        None => Ok(color),
    }
}

fn unit(node: &Node, diagnostics: &mut Diagnostics) -> Option<Unit> {
    let keys = ["type", "tex", "top_tex", "side_tex", "collision"];
    let fields = Fields::of(node, "colour", &keys, diagnostics)?;
    let read = || {
        let kind = fields.required("type")?.text()?;
        let (is_wall, texture) = match kind.value.to_lowercase().as_str() {
            "tile" => (false, fields.required("tex")?),
            "wall" => {
                let other = node.get("side_tex").or(node.get("tex"));
                (true, fields.required("top_tex").or_else(|missing| other.ok_or(missing))?)
            }
            other => {
                let message = format!("expected `tile` or `wall`, found `{other}`");
                return Err(Diagnostic::error(message)
                    .at(&kind.span)
                    .hint(r#"write "tile" for what is walked on, and else "wall""#)
                    .suggest(other, ["tile", "wall"]));
            }
        };
        Ok(Unit { is_wall, texture: texture.text()?, collision: fields.text("collision")? })
    };
    diagnostics.keep(read())
}

fn entry(name: &Spanned<String>, node: &Node, diagnostics: &mut Diagnostics) -> Option<RoomEntry> {
    let fields = Fields::of(node, "room", &["location", "type", "create", "weight"], diagnostics)?;
    let read = || {
        Ok(RoomEntry {
            name: name.clone(),
            location: location(fields.required("location")?)?,
            kind: type_name(&fields.required("type")?.text()?.value),
            create: fields.text("create")?,
            weight: node.get("weight").map_or(Ok(1), |it| it.number(0, Chunk::MOST_WEIGHT))?,
        })
    };
    diagnostics.keep(read())
}

fn location(node: &Node) -> Result<Spanned<Rect>, Diagnostic> {
    let hint = "a location is [x, y, width, height] in pixels, from 0 at the top left";
    let Some([x, y, width, height]) = node.items() else {
        return Err(node.expected("a list of 4 numbers").hint(hint));
    };
    let number = |node: &Node, least, most| {
        node.number(least, most).map(|number| number as i32).map_err(|error| error.hint(hint))
    };
    let origin = Pos::new(number(x, 0, 1 << 20)?, number(y, 0, 1 << 20)?);
    let size = Size::new(number(width, 1, MOST_SIDE)?, number(height, 1, MOST_SIDE)?);
    Ok(Spanned { value: Rect::new(origin, size), span: node.span.clone() })
}

/// An object with known keys.
struct Fields<'a> {
    node: &'a Node,
    what: &'static str,
}

impl<'a> Fields<'a> {
    fn of(
        node: &'a Node,
        what: &'static str,
        keys: &[&str],
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        diagnostics.keep(node.members())?;
        for (Spanned { value: key, span }, fault) in node.faulty_keys(keys) {
            diagnostics.push(match fault {
                KeyFault::Repeated => Diagnostic::error(format!("`{key}` appears twice"))
                    .at(span)
                    .hint("remove one of them"),
                KeyFault::Unknown => {
                    Diagnostic::error(format!("`{key}` means nothing in a {what}"))
                        .at(span)
                        .hint(format!("the keys here are {}", keys.join(", ")))
                        .suggest(key, keys)
                }
            });
        }
        Some(Self { node, what })
    }

    fn required(&self, key: &str) -> Result<&'a Node, Diagnostic> {
        self.node.get(key).ok_or_else(|| {
            Diagnostic::error(format!("this {} has no `{key}`", self.what))
                .at(&self.node.span)
                .hint(format!(r#"add "{key}": … between its braces"#))
        })
    }

    fn text(&self, key: &str) -> Result<Option<Spanned<String>>, Diagnostic> {
        self.node.get(key).map(Node::text).transpose()
    }
}
