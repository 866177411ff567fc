//! The game draws a way up, a step in each frame, and fills each row when the way has left it.

use super::GemShare;
use super::big_rooms::Pieces;
use super::lottery::Lottery;
use crate::backend::ir::{Expr, Program, READY, Register, Signal, Table, Term, select};
use crate::diag::Diagnostic;
use crate::layout::tower::{Junctions, Plan, STAGES_PER_WORD, Shape, Shelf, Tower, Turn};
use crate::model::number_in;

/// Returns the signals that tell which of a junction's turns the way has taken, and the shelf drawn.
pub(super) fn climb(
    program: &mut Program,
    plan: &Plan,
    tower: &Tower,
    shelves: &[Shelf],
    share: Option<GemShare>,
) -> Result<[Signal; 2], Diagnostic> {
    let (Shape { columns, rows, .. }, variants) = (plan.shape, &tower.variants);
    let mut lottery = Lottery::new(plan, variants);
    let turns = Turns::store(program, plan, &mut lottery);
    lottery.check_weights()?;

    let (taken, drawn) = (program.signal("taken"), program.signal("drawn"));
    let junction = program.state("junction", plan.junctions.turns.len() - 1);
    let stage = program.state("stage", plan.junctions.stages - 1);
    let on_way = program.state_from("way_is_in_row", 1, 1);
    let (row, column) = (program.state("row", rows - 1), program.state("column", columns - 1));
    let pool = program.state("pool", lottery.pool_count() - 1);
    // The slots of the row that have a chunk lie side by side.
    let filled = program.state("filled", columns - 1);
    let leftmost = program.state_from("leftmost", columns - 1, columns - 1);

    // The family of the chunk that each column got last, counted from 1.
    let families = variants.iter().map(|it| it.family + 1).max().unwrap_or(0);
    let latest = (!plan.identical_neighbours).then(|| program.array("latest", columns, families));

    let pieces = tower.has_big_rooms().then(|| Pieces::new(program, tower, shelves));
    // The rows after this one in which the way takes no step, since it is inside a tall room.
    let skip = turns.skipped_rows.map(|table| (program.state("rows_to_skip", rows), table));
    let fillers = (lottery.fillers.iter().any(|&pool| pool > 0))
        .then(|| program.table("filler_of", lottery.fillers.iter().copied()));

    // Where the fillers of this row begin in their table.
    let walls = turns.first_filler.map(|table| (program.state("first_filler", columns), table));

    program.part("way");
    program.when(READY, |program| {
        let outwards = select(leftmost.above(0), leftmost - 1, filled);
        let (next, takes_step) = match &pieces {
            Some(it) => {
                (select(it.goes_on, (column + 1).min(columns - 1), outwards), on_way & !it.goes_on)
            }
            None => (outwards, on_way.into()),
        };
        let share = share.map(|it| (it, program.local("takes_step", takes_step.clone())));
        program.set(column, next);
        let filler = walls.map_or(column.into(), |(first, _)| column + first);
        program.set(pool, fillers.map_or(0.into(), |pools| pools.at(filler)));
        program.when(takes_step, |program| {
            let (choice, turn) = turns.draw(program, junction, stage);
            program.raise(taken, choice);
            program.set(junction, (junction + turns.ahead.at(turn)) % plan.junctions.turns.len());
            program.set(stage, (stage + turns.advance.at(turn)) % plan.junctions.stages);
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
                let behind = program.local("family_behind", latest.at(column));
                vec![behind, program.local("family_beside", latest.at(beside) * filled.above(0))]
            });
            let (chunk, family) = lottery.draw(program, pool, row, &barred);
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
        share.inspect(|&(share, is_on_way)| share.add(program, chunk, is_on_way));
        program.copy(chunk, super::site(plan.shape, row, column));
        program.set(leftmost, Term::min(leftmost, column));
        program.set(filled, (filled + 1) % columns);
        program.when(filled.equals(0), |program| {
            program.when(row.equals(rows - 1), |it| super::finish(it, share.map(|it| it.0)));
            program.set(row, (row + 1) % rows);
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
    Ok([taken, drawn])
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
    fn store(program: &mut Program, plan: &Plan, lottery: &mut Lottery<'_>) -> Self {
        let Junctions { stages, ref turns, .. } = plan.junctions;
        let (mut sets, mut lists) = (Vec::new(), Vec::new());
        let mut fields = |junction: usize, turn: &Turn| {
            let step = &plan.forks[turn.example.0][turn.example.1];
            let next_row = step.next.map_or(plan.shape.rows, |next| plan.forks[next][0].row());
            [
                turn.odds as usize,
                number_in(&mut sets, turn.open_in.clone()),
                turn.next.map_or(0, |next| next - junction),
                turn.advance,
                (next_row == step.row()).into(),
                step.block.first.column,
                lottery.pool_of(step),
                next_row.saturating_sub(step.row() + 1),
                usize::from(step.is_walled) * plan.shape.columns,
            ]
        };
        let list_of: Vec<usize> = (turns.iter().enumerate())
            .map(|(at, turns)| {
                number_in(&mut lists, Vec::from_iter(turns.iter().map(|it| fields(at, it))))
            })
            .collect();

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
    fn draw(
        &self,
        program: &mut Program,
        junction: Register,
        stage: Register,
    ) -> (Register, Register) {
        let first = program.local("first", self.first.at(junction));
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
