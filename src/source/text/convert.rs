//! Level files in any form, told apart by their extension.

use std::path::Path;

use super::{parse, print, sketch};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::files::input;
use crate::files::output::{Overwrite, write_result};
use crate::format;
use crate::model::element::Element;
use crate::model::level::{Level, Settings, Version};

/// Whether `path` ends in `.rnd`.
pub(crate) fn is_text_path(path: &Path) -> bool {
    input::has_extension(path, &["rnd"])
}

/// Reads the level at `path`: as text if that ends in `.rnd`, as a sketch for the game's forum if it
/// ends in `.sketch` or `.txt`, and otherwise as the game's file.
///
/// Text is taken as the game would load it once written, so both forms give the same level.
pub fn load(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level, Error> {
    let written = if is_text_path(path) {
        parse(&diagnostics.inputs().read_text(path)?, diagnostics)?
    } else if input::has_extension(path, &["sketch", "txt"])
        && format::identify(&diagnostics.inputs().read_bytes(path)?).is_none()
    {
        let mut level = Level::new(sketch::parse(&diagnostics.inputs().read_text(path)?)?);
        if level.map.cells().iter().any(|&it| it >= Element::BDX_EMPTY_SPACE) {
            level.game_version = Version::REFERENCE;
        }
        level
    } else {
        return Ok(format::load_level(path, diagnostics)?);
    };
    let name = path.display().to_string();
    // The reader's own warnings would point into bytes that the designer never sees.
    let loaded = format::read_level(&write(&written, path)?, &name, &mut Diagnostics::new())?;
    if written.settings.time != loaded.settings.time
        && written.settings.time != Settings::default().time
    {
        return Err(Diagnostic::error(format!("the game ignores the time limit of {name}"))
            .note("it takes a map of only steel, empty space, players and Sokoban elements for a puzzle")
            .hint("put any other element on the map, or remove `time`")
            .into());
    }
    Ok(loaded)
}

/// [`load`], then [`Level::upgrade`], with a warning where that changes how the level plays.
pub fn load_upgraded(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level, Error> {
    let mut level = load(path, diagnostics)?;
    let has_actions =
        level.customs.iter().flat_map(|custom| &custom.pages).any(|page| page.has_action);
    if has_actions && level.use_action_after_change_bug() {
        diagnostics.push(
            Diagnostic::warning(format!("{} may play differently once upgraded", path.display()))
                .note("before game 3.2.5, a custom element still ran actions in the frame in which it changed")
                .hint("the game's editor loses this too; play the result to check it"),
        );
    }
    level.upgrade();
    Ok(level)
}

/// Writes the level at `input`, upgraded, to `output` in the form that its extension names.
///
/// # Errors
/// Also if `output` is `input`, the template that it uses, or a file that `overwrite` protects.
pub fn convert(
    input: &Path,
    output: &Path,
    overwrite: Overwrite,
    diagnostics: &mut Diagnostics,
) -> Result<(), Error> {
    if !is_text_path(output) && !input::has_extension(output, &["level", "sketch"]) {
        let message = format!("cannot tell what to write to {}", output.display());
        return Err(Diagnostic::error(message)
            .hint("end its name in `.level` or `.rnd`, or in `.sketch`")
            .into());
    }
    let inputs = diagnostics.inputs().or_recording();
    diagnostics.reading_into(&inputs, |diagnostics| rewrite(input, output, overwrite, diagnostics))
}

fn rewrite(
    input: &Path,
    output: &Path,
    overwrite: Overwrite,
    diagnostics: &mut Diagnostics,
) -> Result<(), Error> {
    let level = load_upgraded(input, diagnostics)?;
    let defines_elements =
        level.defined_customs().next().is_some() || level.defined_groups().next().is_some();
    if input::has_extension(output, &["sketch"]) {
        diagnostics.extend(defines_elements.then(|| {
            Diagnostic::warning(format!(
                "{} leaves out what the custom elements do",
                output.display()
            ))
            .note("a sketch holds only the map")
        }));
        return Ok(write_result(
            output,
            sketch::print(&level.map).as_bytes(),
            overwrite,
            diagnostics,
        )?);
    }
    if level.settings.use_template && defines_elements {
        diagnostics.push(
            Diagnostic::warning(format!(
                "beside a template.level, the game ignores the elements defined in {}",
                output.display()
            ))
            .hint("to make the level stand alone, remove `use_template = true` from its text form"),
        );
    }
    let bytes =
        if is_text_path(output) { print(&level).into_bytes() } else { write(&level, input)? };
    Ok(write_result(output, &bytes, overwrite, diagnostics)?)
}

fn write(level: &Level, origin: &Path) -> Result<Vec<u8>, Diagnostic> {
    format::write_level(level).map_err(|error| error.note(format!("in {}", origin.display())))
}
