//! The player picks: a lamp above each chunk, to be lit in the order wanted.

use crate::backend::builder::{Builder, Signal};
use crate::backend::part::{NONE, Operand, SCORE, VALUE, none_unless_zero, when, when_other};
use crate::model::element::Element;
use crate::model::level::Event::{PlayerSwitches, ScoreChanges, SwitchedByPlayer};

/// Returns the unlit lamp and the lit one, and the signal of a pick.
pub(super) fn install(builder: &mut Builder<'_>, slot: Element) -> ([Element; 2], Signal) {
    let pressed = builder.new_unit("lamp pressed").score(NONE).each_frame([SCORE.set(NONE)]).id();
    let pick = (builder.register("pick").each_frame([
        SCORE.set(pressed),
        VALUE.set(slot),
        VALUE.over(NONE),
    ]))
    .each_frame(none_unless_zero())
    .id();
    builder.circuit.push(pressed);

    // Lighting a lamp creates an element, which the classic write head would copy. So the lamps
    // are locked while no chunk is asked for.
    let open = builder.signal("lamps open", slot, []);
    let shut = Signal(
        builder.register("lamps shut").each_frame([VALUE.set(slot), VALUE.modulo(NONE)]).id(),
    );
    let [unlit, lit] =
        [("lamp", Element::LAMP), ("lamp (lit)", Element::LAMP_ACTIVE)].map(|(name, look)| {
            let mut new_lamp = |name: &str| {
                builder.new_part(name).looks_like(look).indestructible().keeps_value().id()
            };
            let (lamp, locked) = (new_lamp(name), new_lamp(&format!("{name}, locked")));
            builder.part(lamp).page(shut.raised().change_to(locked));
            builder.part(locked).page(open.raised().change_to(lamp));
            builder
                .part(pressed)
                .run(when_other(PlayerSwitches, lamp), [SCORE.set(Operand::TriggerValue)]);
            lamp
        });
    let boot = builder.at_boot();
    (builder.part(unlit).score(0).run(boot, [SCORE.plus(1)]))
        .run(when(ScoreChanges), [VALUE.set(SCORE)])
        .page(when(SwitchedByPlayer).change_to(lit));
    ([unlit, lit], builder.announce("picked", pick))
}
