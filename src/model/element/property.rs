//! What an element is and does.

use enumset::{EnumSet, EnumSetType};

/// A property of an element, under the game's name for it.
///
/// The first 32 are those that a CE stores, in the order of their bits in a level file.
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType, strum::Display, strum::EnumString)]
#[enumset(repr = "u128")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Property {
    /// The player digs it away.
    Diggable,
    /// The player collects it and cannot drop it.
    CollectibleOnly,
    /// It kills a player who runs into it.
    DontRunInto,
    /// It kills a player whom it runs into.
    DontCollideWith,
    /// It kills a player next to it.
    DontTouch,
    /// Explosions do not remove it.
    Indestructible,
    /// Things that land on it roll off.
    Slippery,
    /// It changes by itself. The game works this out from a CE's pages.
    CanChange,
    /// It moves by itself.
    CanMove,
    /// It falls.
    CanFall,
    /// It kills a player whom it falls on.
    CanSmashPlayer,
    /// It kills the classic enemies that it falls on.
    CanSmashEnemies,
    /// It breaks whatever can be smashed.
    CanSmashEverything,
    /// Fire or an explosion sets it off.
    ExplodesByFire,
    /// It explodes when something falls on it.
    ExplodesSmashed,
    /// It explodes when it lands.
    ExplodesImpact,
    /// The player can stand on it.
    WalkableOver,
    /// The player can stand in it.
    WalkableInside,
    /// The player can stand under it.
    WalkableUnder,
    /// The player crosses over it without stopping.
    PassableOver,
    /// The player crosses through it without stopping.
    PassableInside,
    /// The player crosses under it without stopping.
    PassableUnder,
    /// The player collects it and can drop it.
    Droppable,
    /// How levels up to 3.1.0 stored a 1 × 1 explosion.
    Explodes1x1Old,
    /// The player pushes it.
    Pushable,
    /// How early levels stored a cross-shaped explosion.
    ExplodesCrossOld,
    /// A player in it is safe from explosions.
    Protected,
    /// It can move into acid.
    CanMoveIntoAcid,
    /// The player collects it and can throw it.
    Throwable,
    /// It explodes rather than burns.
    CanExplode,
    /// The player can step to it against gravity.
    GravityReachable,
    /// It kills a player whom it hits while moving.
    DontGetHitBy,
    /// Empty space or one of its variants.
    EmptySpace,
    /// A player's starting cell.
    Player,
    /// It falls through a magic wall.
    CanPassMagicWall,
    /// It falls through a Diamond Caves magic wall.
    CanPassDcMagicWall,
    /// The player switches it.
    Switchable,
    /// It is of the Boulder Dash family.
    BdElement,
    /// It is of the Supaplex family.
    SpElement,
    /// A Sokoban level can contain it.
    SbElement,
    /// A gem.
    Gem,
    /// A dark yamyam eats it.
    FoodDarkYamyam,
    /// A penguin eats it.
    FoodPenguin,
    /// A pig eats it.
    FoodPig,
    /// Early game versions counted it as a wall.
    HistoricWall,
    /// Early game versions counted it as solid.
    HistoricSolid,
    /// One of the original enemies.
    ClassicEnemy,
    /// A conveyor belt at rest.
    Belt,
    /// A running conveyor belt.
    BeltActive,
    /// A conveyor belt's switch.
    BeltSwitch,
    /// A tube.
    Tube,
    /// Part of the basin around acid.
    AcidPool,
    /// A gate that needs a key.
    Keygate,
    /// An amoeba, alive or dead.
    Amoeboid,
    /// A living amoeba.
    Amoebalive,
    /// The editor lets the designer fill it.
    HasEditorContent,
    /// It spreads to neighbouring cells.
    CanGrow,
    /// A lit bomb.
    ActiveBomb,
    /// It never acts by itself.
    Inactive,
    /// Gems roll off it when the level says so.
    EmSlipperyWall,
    /// It is drawn with crumbled edges.
    GfxCrumbled,
    /// Walkable or passable, over.
    AccessibleOver,
    /// Walkable or passable, inside.
    AccessibleInside,
    /// Walkable or passable, under.
    AccessibleUnder,
    /// Walkable in any layer.
    Walkable,
    /// Passable in any layer.
    Passable,
    /// Walkable or passable.
    Accessible,
    /// Collectible, whether or not it can be dropped.
    Collectible,
    /// The player can act on it without moving.
    Snappable,
    /// It counts as a wall.
    Wall,
    /// It is neither walkable, diggable nor collectible.
    SolidForPushing,
    /// A dragon's flames stop at it.
    DragonfireProof,
    /// An explosion leaves it alone.
    ExplosionProof,
    /// It smashes something by falling.
    CanSmash,
    /// It can explode, and fire sets it off.
    CanExplodeByFire,
    /// It can explode, and being smashed sets it off.
    CanExplodeSmashed,
    /// It can explode, and landing sets it off.
    CanExplodeImpact,
    /// A Supaplex port.
    SpPort,
    /// A dragon's flames set it off.
    CanExplodeByDragonfire,
    /// A neighbouring explosion sets it off.
    CanExplodeByExplosion,
    /// A setting decides whether it moves into acid.
    CouldMoveIntoAcid,
    /// A setting decides whether it is deadly on collision.
    MaybeDontCollideWith,
    /// A heading in the editor's palette.
    EditorCascade,
    /// An open heading in the editor's palette.
    EditorCascadeActive,
    /// A closed heading in the editor's palette.
    EditorCascadeInactive,
    /// It changes or runs an action.
    CanChangeOrHasAction,
    /// The game replaces it on loading.
    Obsolete,
}

impl Property {
    /// The properties that a CE can store.
    pub fn storable() -> EnumSet<Self> {
        EnumSet::from_u128_truncated(u32::MAX.into())
    }
}

/// Each property on the left holds exactly when one on the right does, for the built-in elements.
const UNIONS: &[(Property, &[Property])] = {
    use Property::*;
    &[
        (AccessibleOver, &[WalkableOver, PassableOver]),
        (AccessibleInside, &[WalkableInside, PassableInside]),
        (AccessibleUnder, &[WalkableUnder, PassableUnder]),
        (Walkable, &[WalkableOver, WalkableInside, WalkableUnder]),
        (Passable, &[PassableOver, PassableInside, PassableUnder]),
        (Accessible, &[Walkable, Passable]),
        (Collectible, &[CollectibleOnly, Droppable, Throwable]),
        (CanSmash, &[CanSmashPlayer, CanSmashEnemies, CanSmashEverything]),
        (CanExplodeByFire, &[ExplodesByFire]),
        (CanExplodeSmashed, &[ExplodesSmashed]),
        (CanExplodeImpact, &[ExplodesImpact]),
        (CanExplodeByDragonfire, &[CanExplodeByFire]),
        (CanChangeOrHasAction, &[CanChange]),
        (EditorCascade, &[EditorCascadeActive, EditorCascadeInactive]),
    ]
};

const fn any_of(bits: u128, properties: &[Property]) -> bool {
    let mut index = 0;
    while index < properties.len() && bits >> properties[index] as u32 & 1 == 0 {
        index += 1;
    }
    index < properties.len()
}

/// Completes a row of the element table with the properties that follow from the listed ones.
pub(super) const fn with_implied_bits(mut bits: u128) -> u128 {
    let mut index = 0;
    while index < UNIONS.len() {
        let (union, parts) = UNIONS[index];
        if any_of(bits, parts) {
            bits |= 1 << union as u32;
        }
        index += 1;
    }
    if !any_of(bits, &[Property::Walkable, Property::Diggable, Property::Collectible]) {
        bits |= 1 << Property::SolidForPushing as u32;
    }
    bits
}
