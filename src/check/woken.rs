//! The start of a play: the level's machine has done its work, and that has been checked.

pub(super) use super::stairs::Stairs;
use super::tracker::Fault;
use crate::contracts::Play;
use crate::diag::{Diagnostic, Diagnostics};
use crate::map::Map;
use crate::model::fingerprint::fingerprint;
use crate::model::grid::Rect;
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::sim::Simulation;

/// All that the plays of one level share, whatever the seed.
pub(crate) trait Check<'a>: Sync {
    /// Plays with the game's `seed` until the player has arrived.
    fn run(&self, seed: u32) -> Result<Woken<'a>, Fault>;

    /// In a run, plays on from where the player has taken the `stairs` until the next floor has woken.
    fn next_floor(&self, _play: Play, _stairs: &Stairs) -> Result<Woken<'a>, Fault> {
        Err(Diagnostic::error("this level has one floor").into())
    }

    /// Checks all floors after that of `first`, and returns what the whole level has drawn. Each is left
    /// by stairs that are put under the player after a moment, so whatever moves there is still moving.
    fn other_floors(
        &self,
        first: &Woken<'a>,
        warnings: &mut Diagnostics,
    ) -> Result<Drawn<'a>, Fault> {
        let Drawn { drawings, fingerprint: own, way, .. } = &first.drawn;
        let mut all =
            Drawn { drawings: drawings.clone(), fingerprint: *own, way: *way, ..Drawn::default() };
        let mut last = first.stairs.clone().map(|stairs| (first.play.clone(), stairs));
        while let Some((play, stairs)) = last.take() {
            let left = stairs
                .slip_away(play)
                .ok_or_else(|| Diagnostic::error("the stairs lead nowhere"))?;
            let next = self.next_floor(left, &stairs)?;
            warnings.extend(next.warnings);
            all.drawings.extend(next.drawn.drawings);
            all.fingerprint = fingerprint((all.fingerprint, next.drawn.fingerprint));
            last = next.stairs.map(|stairs| (next.play, stairs));
        }
        Ok(all)
    }

    /// The drawings that only seeds can bring about, each with whether it is flipped.
    fn rare_drawings(&self) -> Vec<(String, bool)> {
        Vec::new()
    }
}

pub(crate) struct Woken<'a> {
    pub play: Play,
    pub drawn: Drawn<'a>,
    pub warnings: Diagnostics,
    /// None unless another floor follows.
    pub stairs: Option<Stairs>,
}

/// What a machine has built. It is empty for a level without one.
#[derive(Default)]
pub(crate) struct Drawn<'a> {
    /// The names of the drawings that it has used, each with whether it is flipped.
    pub drawings: Vec<(String, bool)>,
    /// In the level's coordinates.
    pub rooms: Vec<Rect>,
    /// Tells one choice of rooms from another.
    pub fingerprint: u64,
    /// Tells one way to the exit from another.
    pub way: u64,
    /// Most checks never need it.
    pub map: Option<Box<dyn Fn() -> Map + 'a>>,
}

impl<'a> Check<'a> for Level {
    fn run(&self, seed: u32) -> Result<Woken<'a>, Fault> {
        let game = Simulation::new(self, seed).map_err(Diagnostic::from)?;
        let play = Play { game, tape: Tape::new(seed, self.game_version) };
        Ok(Woken { play, drawn: Drawn::default(), warnings: Diagnostics::new(), stairs: None })
    }
}
