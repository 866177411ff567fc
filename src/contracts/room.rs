//! Drawing up the contract of one room.

use enumset::EnumSet;

use super::contract::{Contract, Crossing, Doubt, Effect, Ends, Kit, Miss, Solution};
use super::finder::Stuck;
use super::footprint::{Footprint, marks_of};
use super::goal::{Optimism, nearest};
use super::prover::{Claim, Proof, Prover};
use super::setup::{Company, Floor};
use super::terms::{Room, Use};
use super::traits::Trait;
use crate::model::element::{Element, Key, Property};
use crate::model::flood::Flood;
use crate::model::grid::Pos;
use crate::model::passage::{Ground, leads_out};
use crate::source::chunk::Port;

/// The most white keys, and the most dynamite, that a crossing may ask the player to bring.
pub(crate) const MOST_BROUGHT: u8 = 3;

/// The contract of `room` as its `earlier` visits have left it, for crossings that gather up to `gems`.
pub(super) fn contract(
    floor: &Floor,
    room: Room<'_>,
    (wanted, gems): (&[Ends], u32),
    company: Company<'_>,
    earlier: &[&Crossing],
) -> Contract {
    let (latch, works_levers) = (company.latch.clone(), !company.listeners.is_empty());
    let prover = Prover::new(floor, room, company, earlier);
    let (level, contents) = (&floor.level, &prover.contents);
    let idling = prover.idle();
    // The stage opens only the exit that a crossing ends in.
    let stray_exit =
        contents.all().find(|it| it.exit_states().is_some() && !room.uses.contains(Use::End));
    let mut contract = Contract {
        doubt: idling
            .doubt
            .filter(|_| !is_sealed(&prover, &idling.footprint))
            .or(stray_exit.map(Doubt::Element)),
        footprint: idling.footprint,
        condition: contents.condition(level, floor.opens_anyway),
        gems: idling.gems,
        signals: contents.signals(level),
        names: contents.names(level),
        origins: contents.origins.clone(),
        is_dormant: contents.is_dormant(&room.chunk.private, level, &floor.tools.traits),
        latch,
        works_levers,
        ..Contract::default()
    };
    add_other_outcomes(&mut contract.footprint, &prover);
    for &ends in wanted {
        match prover.patiently(|| cross(&prover, room, (ends, gems), &mut contract.footprint)) {
            Ok(crossing) => contract.crossings.push(crossing),
            Err(Stuck { cell, element, is_for_condition }) => {
                let is_certain =
                    prover.is_plain() && floor.is_plain() && contract.condition.is_none();
                let distance = nearest(&cells_of(&prover, ends.to), cell);
                contract.misses.push(Miss {
                    ends,
                    cell,
                    element,
                    distance,
                    is_for_condition,
                    is_certain,
                });
            }
        }
    }
    Contract { rest: prover.longest_rest(), ..contract }
}

/// Whether nothing in the room can get through its border, whatever happens inside.
fn is_sealed(prover: &Prover<'_>, footprint: &Footprint) -> bool {
    let (floor, outcomes) = (prover.floor, &prover.outcomes);
    let traits = &floor.tools.traits;
    let explodes = prover.contents.any(traits, Trait::Explosive)
        && prover.contents.any(traits, Trait::Falls | Trait::Changes);
    let holds = |&it: &Element| match explodes || prover.contents.any(traits, Trait::Reaches) {
        true => it == Element::STEELWALL,
        false => traits.has(it, Trait::Inert) && !traits.has(it, Trait::Changes),
    };
    prover.contents.doubt(&floor.level, traits).is_none()
        && footprint.cells().all(|pos| outcomes[pos].iter().all(holds))
}

/// Marks the outcomes of weighted border cells that a stand-in has been played for.
fn add_other_outcomes(footprint: &mut Footprint, prover: &Prover<'_>) {
    let (outcomes, traits) = (&prover.outcomes, &prover.floor.tools.traits);
    footprint.add(|side, pos| {
        let weighted = outcomes[pos].iter().filter(|_| outcomes[pos].len() > 1);
        let marks = weighted.flat_map(|&element| marks_of(traits, side, element, || None));
        (
            marks.collect(),
            *outcomes[pos]
                .iter()
                .find(|&&it| !traits.has(it, Trait::Inert))
                .unwrap_or(&outcomes[pos][0]),
        )
    });
}

/// The crossing for `ends` that needs least.
fn cross(
    prover: &Prover<'_>,
    room: Room<'_>,
    (ends, gems): (Ends, u32),
    footprint: &mut Footprint,
) -> Result<Crossing, Stuck> {
    let claim = |kit| Claim { ends, kit, gems: 0, known: &[], may_search: true, skipped_ways: 0 };
    let attempt = |kit| {
        check_walls(prover, ends, kit).and_then(|()| prover.prove(claim(kit))).map(|it| (kit, it))
    };
    let unaided = attempt(Kit::default());
    let aided =
        |stuck| kits(prover, ends).into_iter().find_map(|kit| attempt(kit).ok()).ok_or(stuck);
    let (mut needs, mut proof) = unaided.or_else(aided)?;

    // The search was given all that could help. Take away what its witnesses do without.
    let with_less = |needs: Kit, proof: &Proof| {
        let known = proof.solution().witnesses;
        smaller_kits(needs).into_iter().find_map(|kit| {
            let retry = Claim { known: &known, may_search: false, ..claim(kit) };
            let sparing =
                || (kit.supply < needs.supply).then(|| with_one_drop_less(prover, retry))?;
            Some((kit, prover.prove(retry).ok().or_else(sparing)?))
        })
    };
    while let Some(smaller) = with_less(needs, &proof) {
        (needs, proof) = smaller;
    }
    footprint.merge(&proof.footprint);
    let mut direct = proof.solution();
    let is_claimed = |key: &Key| room.chunk.rules.gives.contains(key.element().token());
    let claimed = (EnumSet::all() - direct.effect.kit.keys - Key::White).iter().find(is_claimed);
    direct.doubt = direct.doubt.or(claimed.map(Doubt::ClaimsKey));

    let known = &direct.witnesses[..];
    let has_gems = prover.contents.drawn.iter().any(|&it| prover.floor.tools.traits.gems(it) > 0);
    let greedy = Claim { gems, known, skipped_ways: proof.skipped_ways, ..claim(needs) };
    let is_better = |rich: &Proof| {
        let effect = rich.solution().effect;
        effect.gems > direct.effect.gems
            && effect.serves_as(direct.effect)
            && rich.accepts.is_superset(proof.accepts)
    };
    let rich = (has_gems && gems > direct.effect.gems).then(|| prover.prove(greedy).ok());
    let rich = rich.flatten().filter(is_better).inspect(|rich| footprint.merge(&rich.footprint));
    let period = rich.iter().map(|rich| rich.period).fold(proof.period, u32::max);
    let wait = rich.iter().map(|rich| rich.wait).fold(proof.wait, u32::max);
    let rich = rich.map(|rich| {
        let solution = rich.solution();
        // A player who has enough gems sooner than is sure takes the direct way instead.
        let effect =
            Effect { time: solution.effect.time.max(direct.effect.time), ..solution.effect };
        Solution { doubt: direct.doubt.or(solution.doubt), effect, ..solution }
    });
    Ok(Crossing {
        ends,
        needs,
        accepts: proof.accepts,
        period,
        wait,
        settles: prover.waits_for_condition && prover.earlier.is_empty(),
        direct,
        rich,
    })
}

/// Shows `claim` by its known witnesses, with one of their drops left out.
fn with_one_drop_less(prover: &Prover<'_>, claim: Claim<'_>) -> Option<Proof> {
    let drops = claim.known.iter().map(|it| it.drops().count()).max()?;
    (0..drops).find_map(|nth| {
        let known = &Vec::from_iter(claim.known.iter().map(|it| it.without_drop(nth)));
        prover.prove(Claim { known, ..claim }).ok()
    })
}

/// What the player might bring: the room's keys, dynamite, or both.
fn kits(prover: &Prover<'_>, ends: Ends) -> Vec<Kit> {
    let locks: EnumSet<Key> = prover.contents.drawn.iter().filter_map(|it| it.lock()).collect();
    let white_keys = if locks.contains(Key::White) { MOST_BROUGHT } else { 0 };
    let keys = Kit { keys: locks - Key::White, white_keys, supply: 0 };
    let supply = prover.floor.tools.supply.map_or(0, |_| MOST_BROUGHT);
    let mut kits = Vec::new();
    for kit in [keys, Kit { supply, ..Kit::default() }, Kit { supply, ..keys }] {
        if kit != Kit::default() && !kits.contains(&kit) && ends.from != Port::Start {
            kits.push(kit);
        }
    }
    kits
}

fn smaller_kits(kit: Kit) -> Vec<Kit> {
    let keys = kit.keys.iter().map(|key| Kit { keys: kit.keys - key, ..kit });
    let white = kit.white_keys.checked_sub(1).map(|white_keys| Kit { white_keys, ..kit });
    let supply = kit.supply.checked_sub(1).map(|supply| Kit { supply, ..kit });
    keys.chain(white).chain(supply).collect()
}

/// Fails if walls or locked gates are sure to keep the ends apart, which saves a search.
fn check_walls(prover: &Prover<'_>, ends: Ends, kit: Kit) -> Result<(), Stuck> {
    let (outcomes, contents, floor) = (&prover.outcomes, &prover.contents, prover.floor);
    let traits = &floor.tools.traits;
    let explodes = kit.supply > 0 || contents.any(traits, Trait::Explosive | Trait::Reaches);
    let optimism = if explodes { Optimism::Explosions } else { Optimism::Puzzles };
    let has = |key| {
        let is_brought =
            if key == Key::White { kit.white_keys > 0 } else { kit.keys.contains(key) };
        is_brought || contents.all().any(|it| it.key() == Some(key))
    };
    let passes = |&it: &Element| {
        let is_locked = it.lock().is_some_and(|key| !has(key))
            && (!explodes || it.has(Property::Indestructible));
        let is_loose = traits.has(it, Trait::Falls) || traits.ground(it) == Ground::Creature;
        !is_locked && (is_loose || optimism.passes(traits, it))
    };
    let flood = Flood::over(outcomes.size(), cells_of(prover, ends.from), |pos| {
        outcomes[pos].iter().any(passes)
    });
    let is_near = |pos: Pos| pos.neighbours().iter().any(|&it| flood.reaches(it));
    let is_reached = |port| {
        let mut cells = cells_of(prover, port).into_iter();
        match port {
            Port::Exit => contents.any(traits, Trait::Changes) || cells.any(is_near),
            _ => cells.any(|pos| flood.reaches(pos)),
        }
    };
    if !prover.earlier.is_empty()
        || contents.any(traits, Trait::Teleports)
        || prover.guides.iter().any(|guide| guide.from.side() == ends.from.side())
        || (is_reached(ends.to) && ends.via.is_none_or(is_reached))
    {
        return Ok(());
    }
    let goal = cells_of(prover, ends.to);
    let walls = outcomes.rect().positions().filter(|&pos| !flood.reaches(pos) && is_near(pos));
    let cell = walls.min_by_key(|&pos| nearest(&goal, pos)).unwrap_or_default();
    Err(Stuck { cell, element: outcomes[cell][0], is_for_condition: false })
}

/// The cells of the room that `port` stands for.
fn cells_of(prover: &Prover<'_>, port: Port) -> Vec<Pos> {
    let is_it = |&it: &Element| match port {
        Port::Start => it.has(Property::Player) || it == Element::SOKOBAN_FIELD_PLAYER,
        _ => leads_out(it, prover.floor.level.custom(it)),
    };
    match port.door(prover.outcomes.rect()) {
        Some((cell, _)) => vec![cell],
        None => {
            prover.outcomes.iter().filter(|(_, all)| all.iter().any(is_it)).map(|it| it.0).collect()
        }
    }
}
