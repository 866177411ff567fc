//! Other people's levels, against what the game did with them.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use rndtower::diag::Diagnostics;
use rndtower::format::{load_level, load_tape};
use rndtower::sim::{Playback, Tracer};

use crate::support;

fn replay(trace: &Path) -> Result<(), String> {
    let stem = trace.with_extension("");
    let mut warnings = Diagnostics::new();
    let level = load_level(&stem.with_extension("level"), &mut warnings).unwrap();
    let tape = load_tape(&stem.with_extension("tape"), &mut warnings).unwrap();
    let mut playback = Playback::new(&level, &tape).map_err(|refusal| refusal.to_string())?;
    let mut tracer = Tracer::new(playback.simulation());
    let mut running = true;
    for expected in BufReader::new(GzDecoder::new(File::open(trace).unwrap())).lines() {
        let (expected, simulation) = (expected.unwrap(), playback.simulation());
        let found = if running { tracer.line(simulation) } else { Tracer::end(simulation) };
        if found != expected {
            return Err(format!("game:      {expected:.300}\nsimulator: {found:.300}"));
        }
        running = playback.step().map_err(|refusal| refusal.to_string())?;
    }
    Ok(())
}

#[test]
#[ignore = "needs the corpus"]
fn every_frame_of_every_trace_matches() {
    let traces = support::files_under(&support::corpus(), ".trace.gz");
    assert!(traces.len() >= 55, "the corpus has only {} traces", traces.len());
    let failure =
        |trace: &PathBuf| replay(trace).err().map(|why| format!("{}\n{why}", trace.display()));
    let failures: Vec<_> = traces.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} traces differ:\n{}", failures.len(), failures.join("\n"));
}
