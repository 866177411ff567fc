//! Reading, writing, printing and parsing a level of 128 × 128 cells with 256 CEs of four pages.

mod timing;

use rndtower::diag::{Diagnostics, Source};
use rndtower::element::Element;
use rndtower::format::{read_level, write_level};
use rndtower::grid::Grid;
use rndtower::level::{Action, Argument, Event, Level, Operator, Page, ReplaceRule};
use rndtower::text;

fn full_level() -> Level {
    let cell = |x: i32, y: i32| Element::custom(1 + (7 * x + y) as usize % Element::CUSTOM_COUNT);
    let mut level = Level::new(Grid::from_fn(Level::MAX_SIZE, |pos| cell(pos.x, pos.y)));
    let page = Page::default()
        .when_other(Event::MoveOf, Element::ROCK)
        .change_area([[Element::SELF; 3]; 3], ReplaceRule::Destructible)
        .run(Action::ce_value(Operator::Add, Argument::Number(1)));
    for (index, custom) in level.customs.iter_mut().enumerate() {
        custom.description = Some(format!("head {index}"));
        custom.pages = vec![page.clone(); 4];
    }
    level
}

fn main() {
    let level = full_level();
    let bytes = write_level(&level).unwrap();
    let source = Source::new("full.rnd", &text::print(&level));
    timing::report("read", || read_level(&bytes, "full", &mut Diagnostics::new()));
    timing::report("write", || write_level(&level));
    timing::report("print", || text::print(&level));
    timing::report("parse", || text::parse(&source, &mut Diagnostics::new()));
}
