//! Contracts as bytes, for the cache. Only the program that wrote them reads them.

use std::sync::Arc;

use enumset::{EnumSet, EnumSetType};

use super::contract::{
    Channel, Contract, Crossing, Doubt, Effect, Ends, Kit, Miss, Seam, Signals, Solution, Witness,
};
use super::footprint::{Face, Footprint};
use crate::diag::Diagnostics;
use crate::format::{read_tape, write_tape};
use crate::model::element::{Element, Key};
use crate::model::gait::Gait;
use crate::model::grid::{Direction, Pos};
use crate::model::sorted::{VecMap, VecSet};
use crate::model::tape::Tape;
use crate::solve::witness::Move;
use crate::source::chunk::Port;

pub(super) trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);

    /// Reads one from the front of `bytes`.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// Stores structs field by field. It does not compile if a field is left out.
macro_rules! record {
    ($($name:ident { $($field:tt),* })*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Stored::take(bytes)?),* })
            }
        }
    )*};
}

pub(super) use record;

/// Stores enums as a number for the variant, and then its fields.
macro_rules! variants {
    ($($name:ident { $($tag:literal $variant:ident $(($($field:ident),*))?),* })*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($field),*))? => {
                        bytes.push($tag);
                        $($($field.put(bytes);)*)?
                    }
                )*}
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match u8::take(bytes)? {
                    $($tag => {
                        $($(let $field = Stored::take(bytes)?;)*)?
                        Some(Self::$variant $(($($field),*))?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

/// Stores a type as another one, with the way there and the way back.
macro_rules! converted {
    ($([$($bounds:tt)*] $name:ty as $plain:ty: $there:expr, $back:expr;)*) => {$(
        impl<$($bounds)*> Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                let there: fn(&Self) -> $plain = $there;
                there(self).put(bytes);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                <$plain>::take(bytes).and_then($back)
            }
        }
    )*};
}

macro_rules! integers {
    ($($name:ty),*) => {$(
        impl Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let own;
                (own, *bytes) = bytes.split_first_chunk()?;
                Some(Self::from_le_bytes(*own))
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i32);

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = Self::new();
        for _ in 0..usize::take(bytes)? {
            items.push(T::take(bytes)?);
        }
        Some(items)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

converted! {
    [] bool as u8: |&it| it.into(), |it| Some(it != 0);
    [] String as Vec<u8>: |it| it.clone().into(), |it| Self::from_utf8(it).ok();
    [] Element as u16: |it| it.number(), Self::from_number;
    [] Key as EnumSet<Key>: |&it| it.into(), |it| it.iter().next();
    [] Arc<Contract> as Contract: |it| Contract::clone(it), |it| Some(Self::new(it));
    [] Tape as Vec<u8>:
        |it| write_tape(it).unwrap_or_default(),
        |it| read_tape(&it, "", &mut Diagnostics::new()).ok();
    [T: EnumSetType] EnumSet<T> as u32: Self::as_u32, Self::try_from_u32;
    [T: Stored + Clone] [T; 4] as Vec<T>: |it| it.to_vec(), |it| it.try_into().ok();
    [T: Stored + Clone + Ord] VecSet<T> as Vec<T>: |it| it.to_vec(), |it| Some(Self::from_iter(it));
    [K: Stored + Copy + Ord, V: Stored + Clone] VecMap<K, V> as Vec<(K, V)>:
        |it| it.iter().map(|(&key, value)| (key, value.clone())).collect(),
        |it| Some(Self::from_iter(it));
}

record! {
    Contract {
        id, crossings, misses, footprint, doubt, condition, gems, rest, signals, names, origins,
        is_dormant, latch, works_levers
    }
    Crossing { ends, needs, accepts, period, wait, settles, direct, rich }
    Miss { ends, cell, element, distance, is_for_condition, is_certain }
    Ends { from, via, to, gait }
    Solution { witnesses, effect, doubt }
    Witness { moves, opens_after, detour, effort, is_tidy }
    Effect { kit, buries_supply, gait, seam, gems, time, rest }
    Kit { keys, white_keys, supply }
    Signals { sends, ears }
    Footprint { 0 }
    Face { cell, marks, culprit }
    Gait { gravity, step_frames }
    Pos { x, y }
}

variants! {
    Direction { 0 Left, 1 Right, 2 Up, 3 Down }
    Seam { 0 Stand, 1 Rush, 2 Cling, 3 Slide }
    Port { 0 Start, 1 Exit, 2 Door(side, offset), 3 Inset(side, cell) }
    Move { 0 Step(way), 1 Press(way), 2 Snap(way), 3 Drop, 4 Wait(frames) }
    Doubt {
        0 Creature(element), 1 Element(element), 2 Luck, 3 TooManyOutcomes, 4 Restless, 5 Hurried,
        6 Specials, 7 Lever, 8 ClaimsKey(key), 9 Unplayed
    }
    Channel {
        0 Element(element), 1 Switchgates, 2 Timegates, 3 Belts, 4 MagicWalls, 5 MagicBalls, 6 Wind,
        7 Terminals
    }
}
