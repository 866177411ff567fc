//! Every public item of the release, with its type and its traits. It passes by compiling.

// Nothing here is called, and each item is stated in the one form that fits all.
#![allow(dead_code, clippy::all)]

/// The traits that a type has without asking, and can lose with a new private field.
trait Auto: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe {}
impl<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe> Auto for T {}

macro_rules! traits {
    ($type:ty { $($bound:path),* $(,)? }) => {
        const _: () = {
            const fn has<T: $($bound +)*>() {}
            has::<$type>()
        };
    };
}

/// The struct has these fields, and may have more.
macro_rules! fields {
    ($type:ty { $($field:tt: $kind:ty),* $(,)? }) => {
        const _: fn(&$type) = |it| { $(let _: &$kind = &it.$field;)* };
    };
}

/// The struct can be written as a literal with these fields.
macro_rules! all_fields {
    ($type:ident { $($field:tt: $kind:ty),* $(,)? }) => {
        const _: fn($type) -> $type = |it| $type { $($field: { let value: $kind = it.$field; value }),* };
    };
}

/// The enum has these variants, and may have more.
macro_rules! variants {
    ($type:ident { $($variant:ident $({ $($field:tt: $kind:ty),* })?),* $(,)? }) => {
        $(const _: fn($($($kind),*)?) -> $type = variants!(@make $type $variant [] [$($($field)*)?]);)*
    };
    (@make $type:ident $variant:ident [$($field:tt $value:ident)*] []) => {
        |$($value),*| $type::$variant { $($field: $value),* }
    };
    (@make $type:ident $variant:ident [$($done:tt)*] [$field:tt $($rest:tt)*]) => {
        variants!(@make $type $variant [$($done)* $field value] [$($rest)*])
    };
}

/// A `match` on these variants is exhaustive.
macro_rules! all_variants {
    ($type:ident { $($variant:ident $({ $($field:tt)* })?),* $(,)? }) => {
        variants!($type { $($variant $({ $($field)* })?),* });
        const _: fn($type) = |it| match it { $($type::$variant { .. } => ()),* };
    };
}

macro_rules! constants {
    ($type:ty { $($name:ident: $kind:ty),* $(,)? }) => { $(const _: $kind = <$type>::$name;)* };
}

/// The type or module has these functions. `it` stands for `self`.
macro_rules! functions {
    ($owner:ident { $(const fn $name:ident($($arg:ident: $kind:ty),*) -> $result:ty;)* }) => {
        const _: () = { $(const fn $name($($arg: $kind),*) -> $result { $owner::$name($($arg),*) })* };
    };
    ($owner:ident {
        $(fn $name:ident $(<$generic:ident>)? ($($arg:ident: $kind:ty),*) $(-> $result:ty)?;)*
    }) => {
        const _: () = {
            $(fn $name<'a, 's, $($generic)?>($($arg: $kind),*) $(-> $result)? { $owner::$name($($arg),*) })*
        };
    };
}

mod building;
mod elements;
mod files;
mod model;
mod playing;
