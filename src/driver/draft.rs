//! A build for trying a set out, which remembers its plays from one run to the next.

use std::path::Path;
use std::sync::Arc;

use super::{BuildOptions, LevelSet, build};
use crate::contracts::Cache;
use crate::diag::{Diagnostics, Error};
use crate::files::output::write_file;
use crate::model::fingerprint::fingerprint;
use crate::source::manifest::Manifest;

/// Gives the levels that [`build`] gives, and checks their copies, but plays them less.
///
/// The rooms and floors that the last draft has played are kept in the file `cache`, and are not
/// played again. A level gets one play only, unless that is lost, the compiler has other draws of
/// it, it has too few gems for a proof, or it requires a verdict. A cache that cannot be read or
/// written only costs time.
///
/// # Errors
/// As for [`build`].
pub fn draft(
    manifest: &Manifest,
    options: &BuildOptions,
    cache: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Result<LevelSet, Error> {
    let file = cache.zip(program_id());
    let known =
        file.and_then(|(path, program)| Cache::from_bytes(&std::fs::read(path).ok()?, program));
    let contracts = known.map_or_else(|| Arc::clone(&options.contracts), Arc::new);
    let options = BuildOptions { contracts, is_draft: true, ..options.clone() };
    let set = build(manifest, &options, diagnostics)?;
    if let Some((path, program)) = file {
        _ = write_file(path, &options.contracts.to_bytes(program));
    }
    Ok(set)
}

/// Tells this program from any other build of it, which may play a room differently.
fn program_id() -> Option<u64> {
    let file = std::env::current_exe().ok()?.metadata().ok()?;
    Some(fingerprint((env!("CARGO_PKG_VERSION"), file.len(), file.modified().ok()?)))
}
