//! The verifier. A program that passes it means something, and can be lowered.

use super::print::Shown;
use super::{
    Array, Canvas, Declared, Expr, LAYERS, Loop, MAX, MAX_ENTRY, Operator, Order, Program, Range,
    Ranges, Register, Statement, Storage, TICKETS, Values,
};
use crate::model::grid::{Pos, Rect};
use crate::model::sorted::VecSet;

/// What is wrong with a program, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(in crate::backend) struct Invalid(String);

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(otherwise())) }
}

/// Checks `program`, and returns the range of each of its registers.
pub(in crate::backend) fn check(program: &Program) -> Result<Ranges<'_>, Invalid> {
    check_canvas(&program.canvas)?;
    check_declarations(program)?;
    let mut checker = Checker {
        program,
        ranges: Ranges::declared(program),
        known: Vec::new(),
        written: VecSet::new(),
        loops: 0,
        has_copy: false,
        callable: 0,
        innermost: None,
        scanned: VecSet::new(),
        used_in_loop: VecSet::new(),
    };
    checker.block(&program.body)?;
    for procedure in &program.procedures {
        (checker.known, checker.callable) = (Vec::new(), checker.callable + 1);
        checker.block(&procedure.what)?;
    }
    let mut rows = program.arrays.iter().enumerate().filter(|(_, it)| it.what.is_row);
    rows.try_for_each(|(at, row)| {
        require(checker.scanned.contains(&at), || format!("no loop scans `{}`", row.name))
    })?;
    Ok(checker.ranges)
}

fn check_canvas(canvas: &Canvas) -> Result<(), Invalid> {
    require(canvas.sites.is_sorted(), || "the sites are not in reading order".to_owned())?;
    let area = Rect::new(Pos::default(), canvas.area);
    let mut covered = VecSet::new();
    canvas.sites.iter().try_for_each(|&site| {
        let is_free = |pos| area.contains(pos) && covered.insert(pos);
        require(Rect::new(site, canvas.piece).positions().all(is_free), || {
            format!("the site at {site} overlaps another, or leaves the area")
        })
    })
}

fn check_declarations(program: &Program) -> Result<(), Invalid> {
    let mut names = VecSet::new();
    let mut declare = |name: &String, greatest: usize, limit: usize| {
        require(names.insert(name.clone()), || format!("`{name}` is declared twice"))?;
        require(greatest <= limit, || {
            format!("`{name}` reaches {greatest}, and the limit is {limit}")
        })
    };
    for register in &program.registers {
        match register.what {
            Storage::State { max, initial } if initial > max => {
                declare(&register.name, initial, max)
            }
            Storage::State { max, .. } | Storage::Input { max } => {
                declare(&register.name, max, MAX)
            }
            Storage::Local => declare(&register.name, 0, MAX),
        }?;
    }
    for table in &program.tables {
        declare(&table.name, table.what.iter().copied().max().unwrap_or(0), MAX_ENTRY)?;
    }
    program.arrays.iter().try_for_each(|array| declare(&array.name, array.what.max, MAX))?;
    for Declared { name, what } in &program.stacks {
        declare(name, what.depth, MAX)?;
        let is_state =
            |it: &Register| matches!(program.registers[it.0].what, Storage::State { .. });
        require(what.depth > 0 && what.states.iter().all(is_state), || {
            format!("`{name}` needs a depth, and can save only states")
        })?;
    }
    program.procedures.iter().try_for_each(|procedure| declare(&procedure.name, 0, MAX))?;
    program.signals.iter().try_for_each(|signal| declare(&signal.name, 0, MAX))
}

struct Checker<'a> {
    program: &'a Program,
    ranges: Ranges<'a>,
    /// The locals that can be read here.
    known: Vec<Register>,
    /// The locals that some statement writes.
    written: VecSet<usize>,
    /// The loops around the current statement.
    loops: usize,
    has_copy: bool,
    /// The first procedure that may be called from here.
    callable: usize,
    /// The index and the count of the loop around the current statement.
    innermost: Option<(Register, usize)>,
    scanned: VecSet<usize>,
    /// The arrays that this loop reads or writes by their addresses.
    used_in_loop: VecSet<usize>,
}

impl Checker<'_> {
    fn block(&mut self, block: &[Statement]) -> Result<(), Invalid> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    /// Runs `check`, and then forgets the locals that it has written.
    fn scope(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let outer = self.known.len();
        check(self)?;
        self.known.truncate(outer);
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Invalid> {
        match statement {
            Statement::Part(_) => Ok(()),
            Statement::Let(local, value) => self.expr(value).and_then(|it| self.define(*local, it)),
            Statement::Random(local, bound) => {
                // The low bits of the game's numbers depend only on the low bits of its seed.
                require(bound % 2 == 1 && *bound <= MAX + 1, || {
                    format!(
                        "`{}` is drawn below {bound}, which must be odd and at most {}",
                        self.name(*local),
                        MAX + 1
                    )
                })?;
                self.define(*local, Range::up_to(bound - 1))
            }
            Statement::Draw { result, among, weight } => {
                self.outside_loops("draw")?;
                self.repeat(among, |checker| checker.within(weight, TICKETS + 1))?;
                self.define(*result, Range::up_to(among.count - 1))
            }
            Statement::Set(register, value) => match self.program.registers[register.0].what {
                Storage::State { max, .. } => self.within(value, max + 1),
                _ => Err(Invalid(format!("`{}` is set, but is no state", self.name(*register)))),
            },
            Statement::Store { array, index, value } => {
                self.used_in_loop.insert(array.0);
                let array = self.program.arrays[array.0].what;
                self.within(index, array.length)?;
                self.within(value, array.max + 1)?;
                require(!array.is_row || self.ranges.of(value).min > 0, || {
                    format!("`{}` may be 0, which a row cannot hold", Shown(self.program, value))
                })
            }
            Statement::Scan { result, row, index } => self.scan(*result, *row, index),
            Statement::If(condition, body) if statement.spans_frames() => {
                self.within(condition, 2)?;
                self.across_frames("while", |checker| checker.block(body))
            }
            Statement::While(condition, body) => self.across_frames("while", |checker| {
                checker.within(condition, 2)?;
                checker.block(body)
            }),
            Statement::Call(procedure) => {
                let name = &self.program.procedures[procedure.0].name;
                require(procedure.0 >= self.callable, || format!("`{name}` is called from below"))?;
                self.across_frames("call", |_| Ok(()))
            }
            Statement::Push(_) => self.outside_loops("push"),
            Statement::Pop(_) => self.outside_loops("pop"),
            Statement::If(condition, body) => {
                self.within(condition, 2)?;
                self.scope(|checker| checker.block(body))
            }
            Statement::For(each) => self.repeat(each, |_| Ok(())),
            Statement::Raise(_, number) => self.expr(number).map(drop),
            Statement::Copy(Order { shelf, site, layers }) => {
                let is_anywhere = self.program.canvas.sites.is_empty();
                self.outside_loops("copy")?;
                require(!std::mem::replace(&mut self.has_copy, true) || is_anywhere, || {
                    "there are two `copy` statements, and a frame can start one copy".to_owned()
                })?;
                self.within(shelf, self.program.canvas.shelves)?;
                self.within(layers, if is_anywhere { 1 << LAYERS } else { 1 })?;
                self.within(site, self.program.canvas.site_count())
            }
            Statement::Wake => self.outside_loops("wake"),
        }
    }

    /// `last` checks what follows the body in each pass.
    fn repeat(
        &mut self,
        each: &Loop,
        last: impl FnOnce(&mut Self) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        require((1..=MAX_ENTRY + 1).contains(&each.count), || {
            format!(
                "`{}` takes {} values, and can take 1 to {}",
                self.name(each.index),
                each.count,
                MAX_ENTRY + 1
            )
        })?;
        self.scope(|checker| {
            checker.define(each.index, Range::up_to(each.count - 1))?;
            let (outer, before) = (checker.innermost, checker.scanned.clone());
            if checker.loops == 0 {
                checker.used_in_loop = VecSet::new();
            }
            (checker.loops, checker.innermost) =
                (checker.loops + 1, Some((each.index, each.count)));
            checker.block(&each.body)?;
            (checker.loops, checker.innermost) = (checker.loops - 1, outer);
            last(checker)?;
            let is_disturbed =
                |it: &&usize| !before.contains(it) && checker.used_in_loop.contains(it);
            checker.scanned.iter().find(is_disturbed).map_or(Ok(()), |&row| {
                let name = &checker.program.arrays[row].name;
                Err(Invalid(format!("`{name}` is used in the loop that scans it")))
            })
        })
    }

    /// No local lasts into `check`, or beyond it.
    fn across_frames(
        &mut self,
        keyword: &str,
        check: impl FnOnce(&mut Self) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        self.outside_loops(keyword)?;
        self.known.clear();
        self.scope(check)?;
        self.known.clear();
        Ok(())
    }

    fn scan(&mut self, result: Register, row: Array, index: &Expr) -> Result<(), Invalid> {
        let Declared { name, what } = &self.program.arrays[row.0];
        self.within(index, what.length)?;
        let (counter, count) = self.innermost.filter(|_| self.loops == 1).unwrap_or((result, 0));
        let mut values = Values::initial(self.program);
        let mut indices = Vec::from_iter((0..count).map(|pass| {
            values.registers[counter.0] = pass;
            values.of(index)
        }));
        indices.dedup();
        let is_whole = depends_only_on(index, counter) && indices.into_iter().eq(0..what.length);
        require(what.is_row && is_whole && self.scanned.insert(row.0), || {
            format!("`{name}` has to be a row that one loop scans from end to end")
        })?;
        self.define(result, Range { min: 1, max: what.max })
    }

    fn outside_loops(&self, keyword: &str) -> Result<(), Invalid> {
        require(self.loops == 0, || format!("`{keyword}` cannot be in a loop"))
    }

    fn define(&mut self, local: Register, range: Range) -> Result<(), Invalid> {
        let is_new =
            self.program.registers[local.0].what == Storage::Local && self.written.insert(local.0);
        require(is_new, || format!("`{}` is declared twice", self.name(local)))?;
        self.known.push(local);
        self.ranges.set(local, range);
        Ok(())
    }

    /// Checks `expr`, and that it stays below `end`.
    fn within(&mut self, expr: &Expr, end: usize) -> Result<(), Invalid> {
        let range = self.expr(expr)?;
        require(range.max < end, || {
            format!("`{}` is in {range}, and must be below {end}", Shown(self.program, expr))
        })
    }

    fn expr(&mut self, expr: &Expr) -> Result<Range, Invalid> {
        let program = self.program;
        match expr {
            Expr::Number(_) => {}
            Expr::Register(register) => {
                let is_local = program.registers[register.0].what == Storage::Local;
                require(!is_local || self.known.contains(register), || {
                    format!("`{}` is read before it is written in the frame", self.name(*register))
                })?;
            }
            Expr::Entry(table, index) => self.within(index, program.tables[table.0].what.len())?,
            Expr::Item(array, index) => {
                self.used_in_loop.insert(array.0);
                self.within(index, program.arrays[array.0].what.length)?;
            }
            Expr::Not(_) | Expr::Binary(Operator::And | Operator::Or, _) => {
                expr.operands().iter().try_for_each(|condition| self.within(condition, 2))?;
            }
            Expr::Binary(operator, sides) => {
                self.expr(&sides[0])?;
                let divides = matches!(operator, Operator::Divide | Operator::Modulo);
                require(self.expr(&sides[1])?.min > 0 || !divides, || {
                    format!("`{}` may divide by 0", Shown(program, expr))
                })?;
            }
            Expr::Select(parts) => {
                self.within(&parts[0], 2)?;
                parts[1..].iter().try_for_each(|part| self.expr(part).map(drop))?;
            }
        }
        let range = self.ranges.of(expr);
        require(range.max <= MAX, || {
            format!("`{}` reaches {}, and the limit is {MAX}", Shown(program, expr), range.max)
        })?;
        Ok(range)
    }

    fn name(&self, register: Register) -> &str {
        &self.program.registers[register.0].name
    }
}

fn depends_only_on(expr: &Expr, index: Register) -> bool {
    match expr {
        Expr::Register(register) => *register == index,
        Expr::Item(..) => false,
        _ => expr.operands().iter().all(|it| depends_only_on(it, index)),
    }
}
