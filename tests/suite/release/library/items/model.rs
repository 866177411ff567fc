//! The released items for elements, grids, levels and tapes.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{BitOr, Index, IndexMut};
use std::str::FromStr;

use enumset::EnumSetType;
use rndtower::EnumSet;
use rndtower::element::{Element, Property};
use rndtower::grid::{Direction, Grid, Pos, Rect, Size};
use rndtower::level::{
    Action, ActionKind, Argument, ChoiceMode, Content, CustomElement, Date, DelayUnit, EmptySpace,
    Engine, Envelope, Event, EventKind, ExplosionShape, Group, LeaveRule, Level, MovePattern,
    Mover, Operator, OptionalElement, Page, PageSet, Player, PlayerSettings, RandomRange,
    ReplaceRule, Settings, Slipperiness, Speed, StartDirection, UnknownChunk, UnknownField,
    Version, Wind,
};
use rndtower::tape::{Devices, Input, Keys, KeysError, Mouse, Run, Tape};
use serde::Serialize;

use super::Auto;

traits!(Property {
    Auto, Copy, Debug, Display, EnumSetType, FromStr, Hash, Ord, TryFrom<&'static str>,
});
variants!(Property {
    Diggable,
    CollectibleOnly,
    DontRunInto,
    DontCollideWith,
    DontTouch,
    Indestructible,
    Slippery,
    CanChange,
    CanMove,
    CanFall,
    CanSmashPlayer,
    CanSmashEnemies,
    CanSmashEverything,
    ExplodesByFire,
    ExplodesSmashed,
    ExplodesImpact,
    WalkableOver,
    WalkableInside,
    WalkableUnder,
    PassableOver,
    PassableInside,
    PassableUnder,
    Droppable,
    Explodes1x1Old,
    Pushable,
    ExplodesCrossOld,
    Protected,
    CanMoveIntoAcid,
    Throwable,
    CanExplode,
    GravityReachable,
    DontGetHitBy,
    EmptySpace,
    Player,
    CanPassMagicWall,
    CanPassDcMagicWall,
    Switchable,
    BdElement,
    SpElement,
    SbElement,
    Gem,
    FoodDarkYamyam,
    FoodPenguin,
    FoodPig,
    HistoricWall,
    HistoricSolid,
    ClassicEnemy,
    Belt,
    BeltActive,
    BeltSwitch,
    Tube,
    AcidPool,
    Keygate,
    Amoeboid,
    Amoebalive,
    HasEditorContent,
    CanGrow,
    ActiveBomb,
    Inactive,
    EmSlipperyWall,
    GfxCrumbled,
    AccessibleOver,
    AccessibleInside,
    AccessibleUnder,
    Walkable,
    Passable,
    Accessible,
    Collectible,
    Snappable,
    Wall,
    SolidForPushing,
    DragonfireProof,
    ExplosionProof,
    CanSmash,
    CanExplodeByFire,
    CanExplodeSmashed,
    CanExplodeImpact,
    SpPort,
    CanExplodeByDragonfire,
    CanExplodeByExplosion,
    CouldMoveIntoAcid,
    MaybeDontCollideWith,
    EditorCascade,
    EditorCascadeActive,
    EditorCascadeInactive,
    CanChangeOrHasAction,
    Obsolete,
});
functions!(Property {
    fn storable() -> EnumSet<Property>;
});

traits!(Element { Auto, Copy, Debug, Default, Display, Hash, Ord, Serialize });
constants!(Element {
    COUNT: usize,
    CUSTOM_COUNT: usize,
    GROUP_COUNT: usize,
    EMPTY_COUNT: usize,
    PLAYERS: [Element; 4],
});
functions!(Element {
    const fn from_number(number: u16) -> Option<Element>;
    const fn number(it: Element) -> u16;
    const fn index(it: Element) -> usize;
    const fn custom(n: usize) -> Element;
    const fn group(n: usize) -> Element;
    const fn custom_number(it: Element) -> Option<usize>;
    const fn group_number(it: Element) -> Option<usize>;
    const fn envelope_number(it: Element) -> Option<usize>;
    const fn empty_number(it: Element) -> Option<usize>;
    const fn is_custom(it: Element) -> bool;
    const fn is_group(it: Element) -> bool;
    const fn is_runtime(it: Element) -> bool;
    const fn is_relative(it: Element) -> bool;
});
functions!(Element {
    fn mirrored(it: Element) -> Element;
    fn flipped(it: Element) -> Element;
    fn rotated(it: Element) -> Element;
    fn all() -> impl Iterator<Item = Element> + Clone;
    fn token(it: Element) -> &'static str;
    fn from_token(token: &str) -> Option<Element>;
    fn customs() -> impl Iterator<Item = Element> + Clone;
    fn groups() -> impl Iterator<Item = Element> + Clone;
    fn envelopes() -> impl Iterator<Item = Element> + Clone;
    fn empty_spaces() -> impl Iterator<Item = Element> + Clone;
    fn is_reference(it: Element) -> bool;
    fn resolved(it: Element, owner: Element) -> Element;
    fn properties(it: Element) -> EnumSet<Property>;
    fn has(it: Element, property: Property) -> bool;
});

traits!(Pos { Auto, Copy, Debug, Default, Display, Hash, Ord });
all_fields!(Pos { x: i32, y: i32 });
functions!(Pos {
    const fn new(x: i32, y: i32) -> Pos;
    const fn offset(it: Pos, dx: i32, dy: i32) -> Pos;
    const fn step(it: Pos, direction: Direction) -> Pos;
});

traits!(Direction {
    Auto, Copy, Debug, Display, EnumSetType, FromStr, Hash, Ord, TryFrom<&'static str>,
});
all_variants!(Direction { Left, Right, Up, Down });
constants!(Direction { ALL: [Direction; 4] });
functions!(Direction {
    const fn delta(it: Direction) -> (i32, i32);
    const fn opposite(it: Direction) -> Direction;
    const fn is_horizontal(it: Direction) -> bool;
});

traits!(Size { Auto, Copy, Debug, Default, Display, Eq, Hash });
all_fields!(Size { width: i32, height: i32 });
functions!(Size {
    const fn new(width: i32, height: i32) -> Size;
});
functions!(Size {
    fn area(it: Size) -> usize;
});

traits!(Rect { Auto, Copy, Debug, Default, Eq, Hash, Serialize });
all_fields!(Rect { origin: Pos, size: Size });
functions!(Rect {
    const fn new(origin: Pos, size: Size) -> Rect;
    const fn right(it: Rect) -> i32;
    const fn bottom(it: Rect) -> i32;
    const fn contains(it: Rect, pos: Pos) -> bool;
    const fn at(it: Rect, local: Pos) -> Pos;
    const fn grown(it: Rect, margin: i32) -> Rect;
});
functions!(Rect {
    fn positions(it: Rect) -> impl Iterator<Item = Pos> + Clone;
});

traits!(Grid<String> {
    Auto, Clone, Debug, Default, Eq, Hash, Index<Pos, Output = String>, IndexMut<Pos>,
});
functions!(Grid {
    const fn size(it: &Grid<String>) -> Size;
    const fn rect(it: &Grid<String>) -> Rect;
});
functions!(Grid {
    fn filled(size: Size, value: String) -> Grid<String>;
    fn from_fn(size: Size, cell: impl FnMut(Pos) -> String) -> Grid<String>;
    fn from_cells(size: Size, cells: Vec<String>) -> Option<Grid<String>>;
    fn get(it: &Grid<String>, pos: Pos) -> Option<&String>;
    fn get_mut(it: &mut Grid<String>, pos: Pos) -> Option<&mut String>;
    fn cells(it: &Grid<String>) -> &[String];
    fn cells_mut(it: &mut Grid<String>) -> &mut [String];
    fn rows(it: &Grid<String>) -> impl Iterator<Item = &[String]>;
    fn iter(it: &Grid<String>) -> impl Iterator<Item = (Pos, &String)> + Clone;
    fn map<U>(it: &Grid<String>, convert: impl FnMut(&String) -> U) -> Grid<U>;
    fn fill(it: &mut Grid<String>, rect: Rect, value: String);
});

traits!(Action { Auto, Copy, Debug, Default, Eq, Hash });
all_fields!(Action { kind: ActionKind, operator: Operator, argument: Argument });
functions!(Action {
    const fn new(kind: ActionKind, operator: Operator, argument: Argument) -> Action;
    const fn ce_value(operator: Operator, argument: Argument) -> Action;
    const fn ce_score(operator: Operator, argument: Argument) -> Action;
});

traits!(ActionKind { Auto, Copy, Debug, Eq, Hash });
variants!(ActionKind {
    None, ExitPlayer, KillPlayer, MovePlayer, RestartLevel, ShowEnvelope, SetTime, SetGems,
    SetScore, SetWind, SetGravity, SetKeys, SetSpeed, SetShield, SetPlayerArtwork, SetCeScore,
    SetCeValue, SetScanMode, SetInventory, SetCeArtwork, SetRandomSeed, MovePlayerNew,
    Other { 0: u8 },
});
functions!(ActionKind {
    const fn from_code(code: u8) -> ActionKind;
    const fn code(it: ActionKind) -> u8;
});

traits!(Argument { Auto, Copy, Debug, Eq, Hash });
variants!(Argument {
    None, Player1, Player2, Player3, Player4, AnyPlayer, TriggerPlayer, ActionPlayer, Min, Max,
    Reset, CeScore, CeValue, CeDelay, Time, Gems, Score, ResetArtwork, Target, Trigger,
    ActionElement, NumberOfTarget, NumberOfTrigger, NumberOfActionElement, CeScoreOfTarget,
    CeScoreOfTrigger, CeScoreOfActionElement, NotMoving, VerySlow, Slow, NormalSpeed, Fast,
    VeryFast, EvenFaster, Slower, Faster, ResetSpeed, GravityOff, GravityOn, ToggleGravity,
    NoDirection, Left, Right, Up, Down, TriggerSide, OppositeTriggerSide, ShieldOff, NormalShield,
    DeadlyShield, NormalScan, ReverseScan, ResetInventory, RemoveTarget, RemoveTrigger,
    RemoveActionElement, RemoveFirst, RemoveLast, RemoveAll, Number { 0: u16 },
});
functions!(Argument {
    const fn from_code(code: u16) -> Argument;
    const fn code(it: Argument) -> u16;
    const fn uses_action_element(it: Argument) -> bool;
});

traits!(Operator { Auto, Copy, Debug, Eq, Hash });
variants!(Operator { None, Set, Add, Subtract, Multiply, Divide, Modulo, Other { 0: u8 } });
functions!(Operator {
    const fn from_code(code: u8) -> Operator;
    const fn code(it: Operator) -> u8;
});

traits!(ChoiceMode { Auto, Copy, Debug, Eq, Hash });
variants!(ChoiceMode { Loop, Linear, PingPong, PingPong2, Random, Other { 0: u8 } });
functions!(ChoiceMode {
    const fn from_code(code: u8) -> ChoiceMode;
    const fn code(it: ChoiceMode) -> u8;
});

traits!(DelayUnit { Auto, Copy, Debug, Eq, Hash });
variants!(DelayUnit { Frames, Seconds, Other { 0: u16 } });
functions!(DelayUnit {
    const fn from_code(code: u16) -> DelayUnit;
    const fn code(it: DelayUnit) -> u16;
});

traits!(Engine { Auto, Copy, Debug, Eq, Hash });
variants!(Engine {
    RocksNDiamonds, BoulderDash, EmeraldMine, Supaplex, MirrorMagic, Other { 0: u8 },
});
functions!(Engine {
    const fn from_code(code: u8) -> Engine;
    const fn code(it: Engine) -> u8;
});

traits!(ExplosionShape { Auto, Copy, Debug, Eq, Hash });
variants!(ExplosionShape { Square, Single, Cross, Other { 0: u8 } });
functions!(ExplosionShape {
    const fn from_code(code: u8) -> ExplosionShape;
    const fn code(it: ExplosionShape) -> u8;
});

traits!(LeaveRule { Auto, Copy, Debug, Eq, Hash });
variants!(LeaveRule { Always, AfterDigging, Other { 0: u8 } });
functions!(LeaveRule {
    const fn from_code(code: u8) -> LeaveRule;
    const fn code(it: LeaveRule) -> u8;
});

traits!(MovePattern { Auto, Copy, Debug, Eq, Hash });
variants!(MovePattern {
    Left, Right, Up, Down, Horizontal, Vertical, AllDirections, TowardsPlayer, AwayFromPlayer,
    AlongLeftSide, AlongRightSide, TurningLeft, TurningRight, WhenPushed, MazeRunner, MazeHunter,
    WhenDropped, TurningLeftRight, TurningRightLeft, TurningRandom, WindDirection, Other { 0: u32 },
});
functions!(MovePattern {
    const fn from_code(code: u32) -> MovePattern;
    const fn code(it: MovePattern) -> u32;
});

traits!(Player { Auto, Copy, Debug, EnumSetType, Hash, Ord });
all_variants!(Player { One, Two, Three, Four });

traits!(ReplaceRule { Auto, Copy, Debug, Eq, Hash });
variants!(ReplaceRule {
    Empty, Diggable, Destructible, Collectible, Removable, Walkable, Other { 0: u8 },
});
functions!(ReplaceRule {
    const fn from_code(code: u8) -> ReplaceRule;
    const fn code(it: ReplaceRule) -> u8;
});

traits!(Slipperiness { Auto, Copy, Debug, Eq, Hash });
variants!(Slipperiness {
    Random, LeftThenRight, RightThenLeft, OnlyLeft, OnlyRight, Other { 0: u8 },
});
functions!(Slipperiness {
    const fn from_code(code: u8) -> Slipperiness;
    const fn code(it: Slipperiness) -> u8;
});

traits!(Speed { Auto, Copy, Debug, Eq, Hash });
variants!(Speed { NotMoving, VerySlow, Slow, Normal, Fast, VeryFast, EvenFaster, Other { 0: u8 } });
functions!(Speed {
    const fn from_code(code: u8) -> Speed;
    const fn code(it: Speed) -> u8;
});

traits!(StartDirection { Auto, Copy, Debug, Eq, Hash });
variants!(StartDirection { Automatic, Left, Right, Up, Down, Random, Previous, Other { 0: u8 } });
functions!(StartDirection {
    const fn from_code(code: u8) -> StartDirection;
    const fn code(it: StartDirection) -> u8;
});

traits!(Wind { Auto, Copy, Debug, Eq, Hash });
variants!(Wind { None, Left, Right, Up, Down, Other { 0: u8 } });
functions!(Wind {
    const fn from_code(code: u8) -> Wind;
    const fn code(it: Wind) -> u8;
});

traits!(CustomElement { Auto, Clone, Debug, Default, Eq });
all_fields!(CustomElement {
    description: Option<String>, graphic: OptionalElement, properties: EnumSet<Property>,
    access: EnumSet<Direction>, score: u16, count: u16, value: RandomRange, use_last_value: bool,
    push_delay: RandomRange, drop_delay: RandomRange, move_delay: RandomRange,
    step_delay: RandomRange, move_pattern: MovePattern, start_direction: StartDirection,
    speed: Speed, digs: Element, leaves: Element, leave_rule: LeaveRule, slipperiness: Slipperiness,
    explosion: ExplosionShape, explosion_delay: u16, ignition_delay: u16, content: Content,
    pages: Vec<Page>, unknown: Vec<UnknownField>,
});
constants!(CustomElement { MAX_PAGES: usize });
functions!(CustomElement {
    fn add_implied_properties(it: &mut CustomElement);
    fn elements(it: &CustomElement) -> impl Iterator<Item = Element>;
    fn elements_mut(it: &mut CustomElement) -> impl Iterator<Item = &mut Element>;
    fn resolve_relative(it: &mut CustomElement, own: Element);
});

traits!(EmptySpace { Auto, Clone, Debug, Default, Eq });
all_fields!(EmptySpace { graphic: OptionalElement, unknown: Vec<UnknownField> });

traits!(Group { Auto, Clone, Debug, Default, Eq });
all_fields!(Group {
    description: Option<String>, graphic: OptionalElement, choice: ChoiceMode,
    members: Vec<Element>, unknown: Vec<UnknownField>,
});
constants!(Group { MAX_MEMBERS: usize });
functions!(Group {
    fn elements(it: &Group) -> impl Iterator<Item = Element>;
    fn elements_mut(it: &mut Group) -> impl Iterator<Item = &mut Element>;
});

traits!(Event { Auto, Copy, Debug, EnumSetType, Hash, Ord });
variants!(Event {
    Delay,
    TouchedByPlayer,
    PressedByPlayer,
    PushedByPlayer,
    DroppedByPlayer,
    HittingSomething,
    Impact,
    Smashed,
    Touching,
    ChangeOf,
    ExplosionOf,
    PlayerTouches,
    PlayerPresses,
    PlayerPushes,
    PlayerCollects,
    PlayerDrops,
    ValueGetsZero,
    ValueGetsZeroOf,
    ByOtherAction,
    ByDirectAction,
    PlayerDigs,
    EnteredByPlayer,
    LeftByPlayer,
    PlayerEnters,
    PlayerLeaves,
    Switched,
    SwitchOf,
    HitBySomething,
    Hitting,
    HitBy,
    Blocked,
    SwitchedByPlayer,
    PlayerSwitches,
    SnappedByPlayer,
    PlayerSnaps,
    MoveOf,
    Digging,
    CreationOf,
    ScoreGetsZero,
    ScoreGetsZeroOf,
    ValueChanges,
    ValueChangesOf,
    ScoreChanges,
    ScoreChangesOf,
    ClickedByMouse,
    PressedByMouse,
    MouseClickedOn,
    MousePressedOn,
    NextToPlayer,
    NextTo,
    PlayerNextTo,
});
functions!(Event {
    const fn kind(it: Event) -> EventKind;
    const fn words(it: Event) -> &'static str;
});

traits!(EventKind { Auto, Copy, Debug, Eq });
all_variants!(EventKind { Delay, Direct, Indirect, CheckBox });

traits!(Page { Auto, Clone, Debug, Default, Eq });
all_fields!(Page {
    events: EnumSet<Event>, delay: RandomRange, delay_unit: DelayUnit, trigger: Element,
    trigger_sides: EnumSet<Direction>, trigger_players: EnumSet<Player>, trigger_pages: PageSet,
    can_change: bool, target: Element, explode: bool, use_content: bool, content: Content,
    replace: ReplaceRule, only_if_complete: bool, use_random_percent: bool, random_percent: u8,
    has_action: bool, action: Action, action_element: Element, unknown: Vec<UnknownField>,
});
functions!(Page {
    fn when(it: Page, event: Event) -> Page;
    fn when_other(it: Page, event: Event, trigger: Element) -> Page;
    fn after_frames(it: Page, frames: u16) -> Page;
    fn change_to(it: Page, target: Element) -> Page;
    fn change_area(it: Page, content: Content, replace: ReplaceRule) -> Page;
    fn run(it: Page, action: Action) -> Page;
    fn elements(it: &Page) -> impl Iterator<Item = Element>;
    fn elements_mut(it: &mut Page) -> impl Iterator<Item = &mut Element>;
});

traits!(PageSet { Auto, Copy, Debug, Eq, FromIterator<usize>, Hash });
constants!(PageSet { ANY: PageSet });
functions!(PageSet {
    const fn only(index: usize) -> PageSet;
    const fn contains(it: PageSet, index: usize) -> bool;
});
functions!(PageSet {
    fn iter(it: PageSet) -> impl Iterator<Item = usize>;
});

traits!(Mover { Auto, Copy, Debug, EnumSetType, Eq, Hash });
variants!(Mover {
    Player,
    Bug,
    Spaceship,
    BdButterfly,
    BdFirefly,
    Yamyam,
    DarkYamyam,
    Robot,
    Pacman,
    Mole,
    Penguin,
    Pig,
    Dragon,
    Satellite,
    SpSniksnak,
    SpElectron,
    Balloon,
    Spring,
    EmcAndroid,
});
functions!(Mover {
    fn of(element: Element) -> Option<Mover>;
});

traits!(PlayerSettings { Auto, Clone, Debug, Eq });
fields!(PlayerSettings {
    speed: Speed, gravity: bool, start: OptionalElement, artwork: OptionalElement,
    explosion: OptionalElement, use_inventory: bool, inventory: Vec<Element>,
});
constants!(PlayerSettings { MAX_INVENTORY: usize });

traits!(Settings { Auto, Clone, Debug, Default, Eq });
fields!(Settings {
    engine: Engine, time: u16, count_steps: bool, gems_needed: u16, auto_count_gems: bool,
    random_seed: u32, wind: Wind, use_template: bool, time_score: u16, time_score_base: u8,
    rate_time_over_score: bool, solved_by_one_player: bool, em_slippery_gems: bool,
    em_explodes_by_fire: bool, can_move_into_acid: EnumSet<Mover>, sniksnak_deadly: bool,
    electron_deadly: bool, auto_exit_sokoban: bool, sokoban_fields_needed: bool,
    sokoban_objects_needed: bool, players: [PlayerSettings; 4], block_last_field: bool,
    sp_block_last_field: bool, block_snap_field: bool, continuous_snapping: bool,
    can_pass_to_walkable: bool, instant_relocation: bool, shifted_relocation: bool,
    lazy_relocation: bool, finish_dig_collect: bool, keep_walkable_ce: bool, emerald_score: u16,
    diamond_score: u16, pearl_score: u16, crystal_score: u16, bug_score: u16, spaceship_score: u16,
    yamyam_score: u16, robot_score: u16, pacman_score: u16, nut_score: u16, dynamite_score: u16,
    key_score: u16, shield_score: u16, slurp_score: u16, extra_time_score: u16, lenses_score: u16,
    magnifier_score: u16, lightball_score: u16, bd_extra_diamond_score: u16,
    amoeba_content: Element, amoeba_speed: u16, grow_into_diggable: bool,
    yamyam_contents: Vec<Content>, wheel_time: u16, magic_wall_time: u16, timegate_time: u16,
    light_time: u16, shield_normal_time: u16, shield_deadly_time: u16, extra_time: u16,
    time_orb_time: u16, lenses_time: u16, magnifier_time: u16, game_of_life: [u8; 4],
    biomaze: [u8; 4], android_move_time: u16, android_clone_time: u16, android_clones: Vec<Element>,
    ball_time: u16, ball_random: bool, ball_active: bool, ball_contents: Vec<Content>,
    mm_ball_contents: Vec<Element>, use_spring_bug: bool, use_time_orb_bug: bool,
    use_life_bugs: bool, em_use_moves_not_seconds: bool, em_magic_wall_behavior: bool,
    dc_keep_wall_content: bool, dc_no_timeout_with_shield: bool, dc_limit_max_shield_time: bool,
    dc_amoeba_behavior: bool, use_diggable_landmines: bool, exit_open_flash_playfield: bool,
    unknown_info: Vec<UnknownField>, unknown_by_element: Vec<(u16, UnknownField)>,
});
constants!(Settings {
    MAX_CONTENTS: usize,
    MAX_ANDROID_CLONES: usize,
    MAX_MM_BALL_CONTENTS: usize,
});
functions!(Settings {
    fn elements_mut(it: &mut Settings) -> impl Iterator<Item = &mut Element>;
});

traits!(Date { Auto, Copy, Debug, Display, Eq, Hash });
all_fields!(Date { year: u16, month: u8, day: u8 });

traits!(Version {
    Auto, Copy, Debug, Default, Display, FromStr<Err = &'static str>, Hash, Ord, Serialize,
});
all_fields!(Version { 0: [u8; 4] });
constants!(Version { COMPILED: Version, REFERENCE: Version });
functions!(Version {
    const fn new(generation: u8, major: u8, minor: u8, patch: u8) -> Version;
});

traits!(Level { Auto, Clone, Debug, Default, Eq });
fields!(Level {
    game_version: Version, date: Option<Date>, name: String, author: String, map: Grid<Element>,
    settings: Settings, envelopes: [Envelope; 4], customs: Box<[CustomElement; 256]>,
    groups: Box<[Group; 32]>, empty_spaces: [EmptySpace; 17], unknown: Vec<UnknownChunk>,
});
constants!(Level { MAX_SIZE: Size, MAX_NAME_LENGTH: usize });
functions!(Level {
    fn new(map: Grid<Element>) -> Level;
    fn custom(it: &Level, element: Element) -> Option<&CustomElement>;
    fn custom_mut(it: &mut Level, element: Element) -> Option<&mut CustomElement>;
    fn group(it: &Level, element: Element) -> Option<&Group>;
    fn group_mut(it: &mut Level, element: Element) -> Option<&mut Group>;
    fn defined_customs(it: &Level) -> impl Iterator<Item = (Element, &CustomElement)>;
    fn defined_groups(it: &Level) -> impl Iterator<Item = (Element, &Group)>;
    fn elements(it: &Level) -> impl Iterator<Item = Element>;
    fn elements_mut(it: &mut Level) -> impl Iterator<Item = &mut Element>;
    fn resolve_relative(it: &mut Level);
    fn upgrade(it: &mut Level);
});

const _: fn(Content) -> [[Element; 3]; 3] = |it| it;

traits!(RandomRange { Auto, Copy, Debug, Default, Eq, Hash });
all_fields!(RandomRange { fixed: u16, random: u16 });
functions!(RandomRange {
    const fn fixed(value: u16) -> RandomRange;
});

traits!(OptionalElement { Auto, Copy, Debug, Default, Eq, Hash });
all_fields!(OptionalElement { enabled: bool, element: Element });
functions!(OptionalElement {
    const fn on(element: Element) -> OptionalElement;
    const fn off(element: Element) -> OptionalElement;
    const fn get(it: OptionalElement) -> Option<Element>;
});

traits!(Envelope { Auto, Clone, Debug, Default, Eq });
all_fields!(Envelope {
    text: String, width: u8, height: u8, autowrap: bool, centered: bool, unknown: Vec<UnknownField>,
});
constants!(Envelope { MAX_LENGTH: usize });

traits!(UnknownField { Auto, Clone, Debug, Eq });
all_fields!(UnknownField { tag: u8, bytes: Vec<u8> });

traits!(UnknownChunk { Auto, Clone, Debug, Eq });
all_fields!(UnknownChunk { name: [u8; 4], bytes: Vec<u8> });

traits!(Keys {
    Auto, BitOr<Output = Keys>, Copy, Debug, Default, Display, From<Direction>, Hash, Ord,
});
constants!(Keys {
    NONE: Keys,
    LEFT: Keys,
    RIGHT: Keys,
    UP: Keys,
    DOWN: Keys,
    SNAP: Keys,
    DROP: Keys,
});
functions!(Keys {
    const fn from_bits(bits: u8) -> Keys;
    const fn bits(it: Keys) -> u8;
    const fn contains(it: Keys, other: Keys) -> bool;
});
functions!(Keys {
    fn directions(it: Keys) -> EnumSet<Direction>;
});

traits!(Mouse { Auto, Copy, Debug, Default, Eq, Hash });
all_fields!(Mouse { x: u8, y: u8, button: u8 });

traits!(Input { Auto, Copy, Debug, Default, Eq, From<Keys>, Hash });
all_fields!(Input { keys: [Keys; 4], mouse: Mouse });

traits!(Run { Auto, Copy, Debug, Eq, Hash });
all_fields!(Run { input: Input, frames: u32 });

traits!(Devices { Auto, Copy, Debug, Eq, Serialize });
all_variants!(Devices { Keys, Mouse, KeysAndMouse });

traits!(Tape { Auto, Clone, Debug, Eq });
fields!(Tape {
    seed: u32, game_version: Version, engine_version: Version, version_extras: Option<[u8; 8]>,
    date: u32, level_set: String, level_number: u16, players: EnumSet<Player>, devices: Devices,
    solved: bool, notes: u16, screen: [u8; 2], sticky_movement: bool, zigzag_movement: bool,
    runs: Vec<Run>, unknown: Vec<UnknownChunk>,
});
constants!(Tape { MAX_FRAMES: u32 });
functions!(Tape {
    fn new(seed: u32, version: Version) -> Tape;
    fn from_keys(notation: &str, seed: u32, version: Version) -> Result<Tape, KeysError>;
    fn keys_of(it: &Tape, player: Player) -> String;
    fn push(it: &mut Tape, input: impl Into<Input>, frames: u32);
    fn inputs(it: &Tape) -> impl Iterator<Item = Input> + Clone;
    fn frames(it: &Tape) -> u64;
});

traits!(KeysError { Auto, Clone, Debug, Display, Eq, std::error::Error });
variants!(KeysError { BadRun { 0: String }, TooLong });
