//! Structs that state each default beside its field.

/// Defines a struct and its `Default`. A field without `= value` has the default of its type.
macro_rules! with_defaults {
    (@value) => { Default::default() };
    (@value $value:expr) => { $value };
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$doc:meta])* $access:vis $field:ident: $type:ty $(= $value:expr)?,)*
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$doc])* $access $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: with_defaults!(@value $($value)?),)* }
            }
        }
    };
}

pub(crate) use with_defaults;
