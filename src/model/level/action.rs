//! What a change page does besides changing its element.

use super::choice::choice;

/// A page's action: the editor's three lists, such as "set CE value", "-" and "1".
///
/// The game runs any combination, including those that the editor does not offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    /// What is done.
    pub kind: ActionKind,
    /// How the argument combines with the old value.
    pub operator: Operator,
    /// With what.
    pub argument: Argument,
}

impl Action {
    /// An action from the editor's three lists.
    pub const fn new(kind: ActionKind, operator: Operator, argument: Argument) -> Self {
        Self { kind, operator, argument }
    }

    /// Changes the CE value of the cell that runs the page.
    pub const fn ce_value(operator: Operator, argument: Argument) -> Self {
        Self::new(ActionKind::SetCeValue, operator, argument)
    }

    /// Changes the CE score, which all cells of the element share.
    pub const fn ce_score(operator: Operator, argument: Argument) -> Self {
        Self::new(ActionKind::SetCeScore, operator, argument)
    }
}

impl Default for Action {
    fn default() -> Self {
        Self::new(ActionKind::None, Operator::None, Argument::None)
    }
}

choice! {
    /// What an [`Action`] does.
    ActionKind: u8 {
        None = 0 "no action",
        ExitPlayer = 1 "exit player",
        KillPlayer = 2 "kill player",
        MovePlayer = 3 "move player",
        RestartLevel = 4 "restart level",
        ShowEnvelope = 5 "show envelope",
        SetTime = 6 "set time",
        SetGems = 7 "set gems",
        SetScore = 8 "set score",
        SetWind = 9 "set wind",
        SetGravity = 10 "set gravity",
        SetKeys = 11 "set keys",
        SetSpeed = 12 "set speed",
        SetShield = 13 "set shield",
        SetPlayerArtwork = 14 "set artwork",
        SetCeScore = 15 "set CE score",
        SetCeValue = 16 "set CE value",
        SetScanMode = 17 "set scan mode",
        SetInventory = 18 "set inventory",
        SetCeArtwork = 19 "set CE artwork",
        SetRandomSeed = 20 "set random seed",
        /// Moves only a player who stands still.
        MovePlayerNew = 21 "move player new",
    }
}

choice! {
    /// How an [`Action`]'s argument combines with the old value.
    Operator: u8 {
        None = 0 "none",
        Set = 1 "=",
        Add = 2 "+",
        Subtract = 3 "-",
        Multiply = 4 "*",
        Divide = 5 "/",
        Modulo = 6 "%",
    }
}

choice! {
    /// An [`Action`]'s argument. "Target", "trigger" and "action element" are the page's.
    Argument: u16 {
        None = 65535 "nothing",
        Player1 = 10001 "player 1",
        Player2 = 10002 "player 2",
        Player3 = 10004 "player 3",
        Player4 = 10008 "player 4",
        AnyPlayer = 10015 "any player",
        TriggerPlayer = 10016 "trigger player",
        ActionPlayer = 10032 "action player",
        Min = 11000 "min",
        Max = 11001 "max",
        Reset = 11002 "reset",
        CeScore = 11003 "CE score",
        CeValue = 11004 "CE value",
        CeDelay = 11005 "CE delay",
        Time = 11006 "time",
        Gems = 11007 "gems",
        Score = 11008 "score",
        ResetArtwork = 12000 "own artwork",
        /// The element, or its CE value where a number is needed.
        Target = 12001 "target",
        /// The element, or its CE value where a number is needed.
        Trigger = 12002 "trigger",
        /// The element, or its CE value where a number is needed.
        ActionElement = 12007 "action element",
        NumberOfTarget = 12003 "element number of target",
        NumberOfTrigger = 12004 "element number of trigger",
        NumberOfActionElement = 12008 "element number of action element",
        CeScoreOfTarget = 12005 "CE score of target",
        CeScoreOfTrigger = 12006 "CE score of trigger",
        CeScoreOfActionElement = 12009 "CE score of action element",
        NotMoving = 13000 "not moving",
        VerySlow = 13001 "very slow",
        Slow = 13002 "slow",
        NormalSpeed = 13004 "normal",
        Fast = 13008 "fast",
        VeryFast = 13016 "very fast",
        EvenFaster = 13032 "even faster",
        Slower = 13050 "slower",
        Faster = 13200 "faster",
        ResetSpeed = 13100 "initial speed",
        GravityOff = 14000 "off",
        GravityOn = 14001 "on",
        ToggleGravity = 14002 "toggle",
        NoDirection = 15000 "no direction",
        Left = 15001 "left",
        Right = 15002 "right",
        Up = 15004 "up",
        Down = 15008 "down",
        TriggerSide = 15032 "trigger side",
        OppositeTriggerSide = 15064 "opposite trigger side",
        ShieldOff = 16000 "no shield",
        NormalShield = 16001 "normal shield",
        DeadlyShield = 16002 "deadly shield",
        NormalScan = 17032 "forward",
        ReverseScan = 17064 "reverse",
        ResetInventory = 18000 "initial inventory",
        RemoveTarget = 18001 "remove target",
        RemoveTrigger = 18002 "remove trigger",
        RemoveActionElement = 18003 "remove action element",
        RemoveFirst = 18004 "remove first",
        RemoveLast = 18005 "remove last",
        RemoveAll = 18006 "remove all",
    }
    else
    /// A number from 0 to 9999. Greater ones are codes that the editor does not offer.
    Number
}

impl Argument {
    /// Whether it refers to the page's action element.
    pub const fn uses_action_element(self) -> bool {
        matches!(
            self,
            Self::ActionPlayer
                | Self::ActionElement
                | Self::NumberOfActionElement
                | Self::CeScoreOfActionElement
                | Self::RemoveActionElement
        )
    }
}
