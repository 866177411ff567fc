//! Running a search in the interpreter, to learn how often it ends without a map.

use serde::Serialize;

use super::{Found, Plan, Stitcher, stitch};
use crate::backend::ir::interpret::{Effect, Interpreter};
use crate::backend::ir::{self, Canvas, MAX, Program, READY};
use crate::backend::product::Product;
use crate::backend::select::MOST_GEMS;
use crate::backend::sites::Sites;
use crate::diag::{Diagnostic, Error};
use crate::layout::stitch::random::{Laid, Search, Stock};
use crate::model::grid::{Pos, Size};
use crate::model::parallel::par_map;
use crate::model::rng::Rng;

/// A search is run on until it has had so many plays, unless it has failed in at most the first number
/// of them, or in more than the second. So it may fail in one of a hundred.
const ROUNDS: [(usize, Option<usize>, usize); 3] =
    [(60, None, 5), (400, Some(0), 12), (2000, Some(20), 20)];

/// The plays by which two searches that both fail too often are compared.
const COMPARED: usize = 60;

/// How often the game's search ends without a map, so that the play gets the one that the level stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StoredMap {
    /// The searches that have ended so.
    pub plays: usize,
    /// The searches that were run.
    pub of: usize,
}

struct Trial {
    program: Program,
    gems: ir::Register,
}

impl Trial {
    /// Rooms whose limits count over all floors may be used up, so it does without them.
    fn new(stock: &Stock, search: &Search) -> Result<Self, Diagnostic> {
        let mut search = search.clone();
        search.offers.retain(|it| !it.piece.lasts);
        if search.offers.is_empty() {
            return Err(Diagnostic::error("no room of this map can be placed")
                .hint("give the spawn room a male connector that the player can get to"));
        }
        let (area, shelves) = (search.area, Vec::from_iter(0..stock.patterns.len()));
        let mut program = Program::new(Canvas {
            area,
            shelves: shelves.len(),
            piece: Size::new(1, 1),
            sites: Vec::new(),
        });
        let gems = program.state("gems", MAX - MOST_GEMS);
        let plan = Plan { search: &search, patterns: &stock.patterns, shelves: &shelves };
        stitch(&mut program, &[plan], &0.into(), Sites { area, margin: 0 }, gems)?;
        program.wake();
        ir::check(&program).map_err(|it| Product::Map.beyond_the_machine(it))?;
        Ok(Self { program, gems })
    }

    fn play(&self, number: usize) -> Option<Found> {
        let (mut interpreter, mut rng) =
            (Interpreter::new(&self.program), Rng::new(number as u64, 0));
        (interpreter.draws_all, interpreter.values.registers[READY.0]) = (false, 1);
        let frames = std::iter::repeat_with(|| interpreter.run_frame(&mut |end| rng.below(end)));
        let width = self.program.canvas.area.width as usize;
        let laid = |effect| match effect {
            Effect::Copy { shelf, site, layers } => Some(Laid {
                shape: shelf,
                origin: Pos::new((site % width) as i32, (site / width) as i32),
                layers,
            }),
            _ => None,
        };
        let rooms = Vec::from_iter(frames.flatten().map_while(laid));
        (!rooms.is_empty())
            .then(|| Found { rooms, gems: interpreter.values.registers[self.gems.0] })
    }

    fn failures(&self, plays: std::ops::Range<usize>) -> usize {
        par_map(plays, |it| usize::from(self.play(it).is_none())).into_iter().sum()
    }

    /// # Errors
    /// If it fails too often.
    fn judge(&self) -> Result<StoredMap, StoredMap> {
        let mut tally = StoredMap { plays: 0, of: 0 };
        for (plays, accepted, refused) in ROUNDS {
            tally = StoredMap { plays: tally.plays + self.failures(tally.of..plays), of: plays };
            if Some(tally.plays) <= accepted {
                return Ok(tally);
            } else if tally.plays > refused {
                break;
            }
        }
        Err(tally)
    }
}

impl Stitcher {
    /// # Errors
    /// If each of the stock's searches fails in more than one play of a hundred.
    pub fn new(stock: Stock) -> Result<Self, Error> {
        let mut refused = Vec::new();
        for search in stock.searches().map_err(|it| it.at(&stock.span))? {
            let trial = Trial::new(&stock, &search).map_err(|it| it.at(&stock.span))?;
            match trial.judge() {
                Ok(failures) => {
                    let stored = (0..failures.of)
                        .find_map(|it| trial.play(it))
                        .expect("most plays have a map");
                    return Ok(Self { stock, search, stored, failures });
                }
                Err(failures) => refused.push((failures, search)),
            }
        }
        let share = |it: &StoredMap| it.plays * 1000 / it.of;
        let (failures, search) =
            refused.into_iter().min_by_key(|it| share(&it.0)).expect("there is a search");
        let error = Diagnostic::error(format!(
            "the game would find no map in {} of {} plays, and may fail in 1 of 100",
            failures.plays, failures.of
        ));
        let count = |search: &Search| Some(Trial::new(&stock, search).ok()?.failures(0..COMPARED));
        let looser =
            stock.looser(&search).into_iter().filter_map(|(rule, it)| Some((count(&it)?, rule)));
        let error = match looser.min_by_key(|it| it.0).filter(|it| Some(it.0) < count(&search)) {
            Some((left, rule)) => (error.note(format!("what is too tight is {rule}: loosened, {left} of {COMPARED} plays fail")))
                .hint("loosen that, or use select = \"seeded\""),
            None => (error.note("no one rule is to blame; too few rooms fit the connectors"))
                .hint("ask for fewer `rooms`, give rooms more male connectors, or use select = \"seeded\""),
        };
        Err(Error::check_failed(error.at(&stock.span)))
    }
}
