//! The player picks: a lamp above each chunk, to be lit in the order wanted.

use super::GemShare;
use crate::backend::builder::Builder;
use crate::backend::ir::{Program, READY, Register, Signal, Term};
use crate::backend::lower::Ports;
use crate::backend::part::{Operand, SCORE, VALUE, when, when_other};
use crate::layout::tower::Shape;
use crate::model::element::Element;
use crate::model::level::Event::{PlayerSwitches, ScoreChanges, SwitchedByPlayer};

/// What the program and the lamps tell each other.
pub(in crate::backend) struct Lamps {
    /// The lamp's number, from 1.
    pressed: Register,
    lock: Signal,
    unlock: Signal,
}

impl Lamps {
    /// Lighting a lamp creates an element, which the classic write head would copy. So the lamps are
    /// locked from each pick until the copier is ready for the next.
    pub(super) fn select(program: &mut Program, shape: Shape, share: Option<GemShare>) -> Self {
        let pressed = program.input("pressed", program.canvas.shelves);
        let (lock, unlock) = (program.signal("lock_lamps"), program.signal("unlock_lamps"));
        program.part("selector");
        program.when(READY & pressed.equals(0), |program| program.raise(unlock, 0));
        program.when(READY & pressed.above(0), |program| {
            program.raise(lock, 0);
            super::fill_next_slot(program, shape, share, |_| pressed - 1);
        });
        Self { pressed, lock, unlock }
    }

    /// Returns the unlit lamp and the lit one.
    pub fn install(&self, builder: &mut Builder<'_>, ports: &Ports) -> [Element; 2] {
        let looks = [("lamp", Element::LAMP), ("lamp (lit)", Element::LAMP_ACTIVE)];
        let [unlit, lit] = looks.map(|(name, look)| {
            let mut new_lamp = |name: &str| {
                builder.new_part(name).looks_like(look).indestructible().keeps_value().id()
            };
            let (lamp, locked) = (new_lamp(name), new_lamp(&format!("{name}, locked")));
            builder.part(lamp).page(ports.signal(self.lock).raised().change_to(locked));
            builder.part(locked).page(ports.signal(self.unlock).raised().change_to(lamp));
            (builder.part(ports.register(self.pressed)))
                .run(when_other(PlayerSwitches, lamp), [SCORE.set(Operand::TriggerValue)]);
            lamp
        });
        let boot = builder.at_boot();
        (builder.part(unlit).score(0).run(boot, [SCORE.plus(1)]))
            .run(when(ScoreChanges), [VALUE.set(SCORE)])
            .page(when(SwitchedByPlayer).change_to(lit));
        [unlit, lit]
    }
}
