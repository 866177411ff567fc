//! Files of the other games that Rocks'n'Diamonds can play, recognised only to be refused by name.

use super::FileKind;
use crate::diag::Diagnostic;

/// The size of one Supaplex level.
const SUPAPLEX_LEVEL: usize = 1536;

/// Why the file `name`, which is not one of the game's own, cannot be read as a `kind`.
pub(super) fn refusal(bytes: &[u8], name: &str, kind: FileKind) -> Diagnostic {
    if let Some(game) = game_of(bytes, name) {
        return Diagnostic::error(format!("{name} is {game} file, which is not supported")).hint(
            "open it in the level editor of Rocks'n'Diamonds and save it, to get a native level",
        );
    }
    let found = match bytes {
        [] => "an empty file".to_owned(),
        _ => format!("`{}`", bytes[..bytes.len().min(4)].escape_ascii()),
    };
    Diagnostic::error(format!("{name} is not a Rocks'n'Diamonds {kind}"))
        .note(format!("at byte 0: expected `RND1` or `ROCKSNDIAMONDS`, found {found}"))
        .hint(format!("give the path of a `.{kind}` file that the game has saved"))
}

/// The game that a file belongs to. Signatures are tried first, then the name, and weak signs such
/// as the size last.
fn game_of(bytes: &[u8], name: &str) -> Option<&'static str> {
    const EMERALD_MINE: &str = "an Emerald Mine";
    const SUPAPLEX: &str = "a Supaplex";
    const BOULDER_DASH: &str = "a Boulder Dash";
    const DIAMOND_CAVES: &str = "a Diamond Caves";

    let starts = |prefixes: &[&[u8]]| prefixes.iter().any(|prefix| bytes.starts_with(prefix));
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_lowercase();
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase();
    let extension = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_binary = bytes.iter().any(|byte| *byte < b'\t' || *byte > b'~');

    Some(match extension {
        _ if starts(&[b"MMII", b"MIRRORMAGIC"]) => "a Mirror Magic",
        _ if starts(&[b"DC2Win9"]) => DIAMOND_CAVES,
        _ if starts(&[b"GDash"]) || opening.contains("[bdcff]") => BOULDER_DASH,
        _ if matches!(bytes.get(2106..2110), Some(b"\xff500" | b"\xff600")) => EMERALD_MINE,
        "bd" | "bdr" | "brc" | "gds" => BOULDER_DASH,
        "dc" | "dc2" => DIAMOND_CAVES,
        "xsb" | "sln" => "a Sokoban",
        "sp" | "mpx" => SUPAPLEX,
        _ if file_name.starts_with("levels.d") && file_name.len() == 10 => SUPAPLEX,
        _ if is_binary && [SUPAPLEX_LEVEL, 111 * SUPAPLEX_LEVEL].contains(&bytes.len()) => SUPAPLEX,
        // The oldest caves have no signature but the steel, plain or encrypted, in one corner.
        _ if is_binary
            && (2106..=2200).contains(&bytes.len())
            && [27, 116, 131].contains(&bytes[1983]) =>
        {
            EMERALD_MINE
        }
        _ => return None,
    })
}
