//! The game draws a way up, a step in each frame, and fills each row when the way has left it.

use super::Towers;
use super::big_rooms::Pieces;
use super::lottery::Lottery;
use crate::backend::ir::{Array, Expr, Program, READY, Register, Signal, Table, Term, select};
use crate::diag::Diagnostic;
use crate::layout::tower::{Plan, STAGES_PER_WORD, Turn};
use crate::model::grid::Direction;
use crate::model::number_in;

/// What a climb does with the rooms that it draws.
pub(super) struct Outlets<'a> {
    /// The site of a slot, by its row from the top and its column.
    pub site: &'a dyn Fn(Expr, Expr) -> Expr,
    /// Gets each shelf, and whether that is on the way.
    pub add_gems: Option<AddGems<'a>>,
    pub finish: &'a dyn Fn(&mut Program),
}

type AddGems<'a> = &'a dyn Fn(&mut Program, Register, Register);

pub(in crate::backend) struct Climb {
    /// The signals that tell which of a junction's turns the way has taken, and the shelf drawn.
    pub step: [Signal; 2],
    /// The counts that go on from floor to floor.
    pub lasting: Option<Array>,
}

/// One step in the tower with the index `which`.
pub(super) fn climb(
    program: &mut Program,
    towers: &Towers<'_>,
    which: &Expr,
    outlets: Outlets<'_>,
) -> Result<Climb, Diagnostic> {
    let plans = Vec::from_iter(towers.all.iter().map(|it| it.1));
    let most = |of: fn(&Plan) -> usize| plans.iter().map(|it| of(it)).max().unwrap_or(1);
    let (columns, rows) = (most(|it| it.shape.columns), most(|it| it.shape.rows));
    let (junctions, stages) = (most(|it| it.junctions.turns.len()), most(|it| it.junctions.stages));
    let mut lottery = Lottery::new(towers, rows);
    let turns = Turns::store(program, &plans, &lottery);
    lottery.check_weights()?;

    program.part("way");
    let mut of = |name, value: &dyn Fn(usize) -> usize| towers.of(program, name, which, value);
    let before =
        |at: usize, count: fn(&Plan) -> usize| plans[..at].iter().map(|it| count(it)).sum();
    let own_columns = of("columns", &|it| plans[it].shape.columns);
    let own_rows = of("rows", &|it| plans[it].shape.rows);
    let own_stages = of("stages", &|it| plans[it].junctions.stages);
    let is_climbed = of("is_climbed", &|it| (plans[it].shape.heading == Direction::Up).into());
    let keeps_apart = of("keeps_apart", &|it| (!plans[it].identical_neighbours).into());
    let first_junction = of("first_junction", &|it| before(it, |plan| plan.junctions.turns.len()));
    let own_fillers = of("own_fillers", &|it| before(it, |plan| plan.fillers.len()));

    let (taken, drawn) = (program.signal("taken"), program.signal("drawn"));
    let junction = program.state("junction", junctions - 1);
    let stage = program.state("stage", stages - 1);
    let on_way = program.state_from("way_is_in_row", 1, 1);
    let (row, column) = (program.state("row", rows - 1), program.state("column", columns - 1));
    let pool = program.state("pool", lottery.pool_count() - 1);
    // The slots of the row that have a chunk lie side by side.
    let filled = program.state("filled", columns - 1);
    let leftmost = program.state_from("leftmost", columns - 1, columns - 1);

    // The family of the chunk that each column got last, counted from 1.
    let variants = towers.all.iter().flat_map(|it| &it.0.variants);
    let families = variants.map(|it| it.family + 1).max().unwrap_or(0);
    let latest =
        (keeps_apart != Expr::Number(0)).then(|| program.array("latest", columns, families));

    let pieces = towers
        .all
        .iter()
        .any(|it| it.0.has_big_rooms())
        .then(|| Pieces::new(program, columns, &towers.shelves));
    // The rows after this one in which the way takes no step, since it is inside a tall room.
    let skip = turns.skipped_rows.map(|table| (program.state("rows_to_skip", rows), table));
    let fillers = (lottery.fillers.iter().any(|&pool| pool > 0))
        .then(|| program.table("filler_of", lottery.fillers.iter().copied()));

    // Where the fillers of this row begin in their table.
    let walls = turns.first_filler.map(|table| (program.state("first_filler", columns), table));

    program.when(READY, |program| {
        let outwards = select(leftmost.above(0), leftmost - 1, filled);
        let (next, takes_step) = match &pieces {
            Some(it) => {
                (select(it.goes_on, (column + 1).min(columns - 1), outwards), on_way & !it.goes_on)
            }
            None => (outwards, on_way.into()),
        };
        let share =
            outlets.add_gems.map(|it| (it, program.local("takes_step", takes_step.clone())));
        program.set(column, next);
        let filler = walls.map_or(column.into(), |(first, _)| column + first);
        let filler = (filler + own_fillers).min(lottery.fillers.len() - 1);
        program.set(pool, fillers.map_or(0.into(), |pools| pools.at(filler)));
        program.when(takes_step, |program| {
            let (choice, turn) = turns.draw(program, junction + first_junction, stage);
            program.raise(taken, choice);
            program.set(junction, (junction + turns.ahead.at(turn)) % junctions);
            program.set(stage, (stage + turns.advance.at(turn)) % own_stages);
            program.set(on_way, turns.stays_in_row.at(turn));
            program.set(column, turns.column.at(turn));
            program.set(pool, turns.pool.at(turn));
            skip.into_iter()
                .chain(walls)
                .for_each(|(state, table)| program.set(state, table.at(turn)));
        });

        let draw = |program: &mut Program| {
            let barred = latest.map_or(Vec::new(), |latest| {
                let beside =
                    select(column.below(leftmost), (column + 1).min(columns - 1), column - 1);
                let beside = program.local("column_beside", beside);
                let behind =
                    program.local("family_behind", latest.at(column) * keeps_apart.clone());
                vec![
                    behind,
                    program
                        .local("family_beside", latest.at(beside) * keeps_apart * filled.above(0)),
                ]
            });
            let (chunk, family) = lottery.draw(program, (which, pool), row, &barred);
            if let Some((latest, family)) = latest.zip(family) {
                program.store(latest, column, family);
            }
            chunk
        };
        // The plan keeps the copies of a big room apart, so its pieces bar nothing.
        let forget = |program: &mut Program| _ = latest.inspect(|&it| program.store(it, column, 0));
        let chunk = match &pieces {
            Some(pieces) => pieces.next(program, column, draw, forget),
            None => {
                let chunk = draw(program);
                program.local("chunk", chunk)
            }
        };
        program.part("way");
        program.raise(drawn, chunk);
        share.inspect(|&(add, is_on_way)| add(program, chunk, is_on_way));
        let last_row = own_rows.clone() - 1;
        let from_top = select(is_climbed, last_row.clone() - row, row);
        program.copy(chunk, (outlets.site)(from_top, column.into()));
        program.set(leftmost, Term::min(leftmost, column));
        program.set(filled, (filled + 1) % own_columns);
        program.when(filled.equals(0), |program| {
            program.when(row.equals(last_row), outlets.finish);
            program.set(row, (row + 1) % own_rows);
            program.set(leftmost, columns - 1);
            program.set(on_way, 1);
            if let Some((skip, _)) = skip {
                program.when(skip.above(0), |program| {
                    program.set(leftmost, 0);
                    program.set(on_way, 0);
                    program.set(skip, skip - 1);
                });
            }
        });
    });
    Ok(Climb { step: [taken, drawn], lasting: lottery.lasting })
}

/// The tables of all junctions' turns. Junctions with the same turns share them, as those of a
/// tower's middle rows do.
struct Turns {
    /// For each junction, its first turn and the number of its others.
    first: Table,
    others: Table,
    most: usize,
    count: usize,
    odds: Table,
    /// The number of a set of stages in `stage_sets`, where each stage is a bit.
    open_in: Table,
    stage_sets: Table,
    stages: usize,
    /// What it adds to the junction, and to the stage.
    ahead: Table,
    advance: Table,
    stays_in_row: Table,
    /// None if no turn leads past a row.
    skipped_rows: Option<Table>,
    /// None if no row is walled up.
    first_filler: Option<Table>,
    column: Table,
    pool: Table,
}

impl Turns {
    fn store(program: &mut Program, plans: &[&Plan], lottery: &Lottery) -> Self {
        let stages = plans.iter().map(|it| it.junctions.stages).max().unwrap_or(1);
        let (mut sets, mut lists) = (Vec::new(), Vec::new());
        let mut fields = |tower: usize, junction: usize, turn: &Turn| {
            let plan = plans[tower];
            let step = &plan.forks[turn.example.0][turn.example.1];
            let next_row = step.next.map_or(plan.shape.rows, |next| plan.forks[next][0].row());
            [
                turn.odds as usize,
                number_in(&mut sets, turn.open_in.clone()),
                turn.next.map_or(0, |next| next - junction),
                turn.advance,
                (next_row == step.row()).into(),
                step.block.first.column,
                lottery.pools_of[tower][&turn.example],
                next_row.saturating_sub(step.row() + 1),
                usize::from(step.is_walled) * plan.shape.columns,
            ]
        };
        let mut list_of = Vec::new();
        for (tower, plan) in plans.iter().enumerate() {
            for (at, turns) in plan.junctions.turns.iter().enumerate() {
                let list = Vec::from_iter(turns.iter().map(|it| fields(tower, at, it)));
                list_of.push(number_in(&mut lists, list));
            }
        }

        let names = ["odds", "open_in", "ahead", "advance", "stays_in_row", "column_of", "pool_of"];
        let [odds, open_in, ahead, advance, stays_in_row, column, pool] =
            std::array::from_fn(|at| {
                program.table(names[at], lists.iter().flatten().map(|it| it[at]))
            });
        let [skipped_rows, first_filler] =
            [(0, "skipped_rows"), (1, "first_fillers")].map(|(at, name)| {
                let entries = lists.iter().flatten().map(|it| it[names.len() + at]);
                entries.clone().any(|it| it > 0).then(|| program.table(name, entries))
            });
        let word = |set: &crate::model::sorted::VecSet<usize>, from: usize| -> usize {
            let stages = set.iter().filter(|it| (from..from + STAGES_PER_WORD).contains(it));
            stages.map(|stage| 1 << (stage - from)).sum()
        };
        let words = sets
            .iter()
            .flat_map(|set| (0..stages).step_by(STAGES_PER_WORD).map(|from| word(set, from)));
        let before = |list: usize| lists[..list].iter().map(Vec::len).sum();
        Self {
            first: program.table("first_turn", list_of.iter().map(|&list| before(list))),
            others: program.table("other_turns", list_of.iter().map(|&list| lists[list].len() - 1)),
            most: lists.iter().map(Vec::len).max().unwrap_or(1),
            count: before(lists.len()),
            odds,
            open_in,
            stage_sets: program.table("stage_sets", words),
            stages,
            ahead,
            advance,
            stays_in_row,
            skipped_rows,
            first_filler,
            column,
            pool,
        }
    }

    /// Draws among the turns of `junction` that are open in `stage`. Returns which of them it is,
    /// and its index in the tables.
    fn draw(&self, program: &mut Program, junction: Expr, stage: Register) -> (Register, Register) {
        let junction = junction.min(program.tables[self.first.0].what.len() - 1);
        let first = program.local("first", self.first.at(junction.clone()));
        let others = program.local("others", self.others.at(junction));
        let powers = program.table("powers", (0..STAGES_PER_WORD).map(|bit| 1 << bit));
        let bit = program.local("stage_bit", powers.at(stage % STAGES_PER_WORD));
        let nth = |index: Register| -> Expr { (first + index).min(self.count - 1) };
        let choice = program.draw("choice", self.most, |program, each| {
            let turn = program.local("offered", nth(each));
            let set = self.open_in.at(turn) * self.stages.div_ceil(STAGES_PER_WORD);
            let is_open = self.stage_sets.at(set + stage / STAGES_PER_WORD) / bit % 2;
            select(each.at_most(others), self.odds.at(turn) * is_open, 0)
        });
        (choice, program.local("turn", nth(choice)))
    }
}
