//! `.rnd`, the text form of a level. `docs/level-text.md` describes the language.
//!
//! Printing and parsing lose nothing but the day on which the level was saved.
//!
//! ```
//! use rndtower::diag::{Diagnostics, Source};
//! use rndtower::text;
//!
//! let source = Source::new("fuse.rnd", "
//!     legend { 'f' = fuse }
//!     map {
//!         |@.f|
//!     }
//!     element fuse {
//!         after 2 seconds or when touched by player: explode
//!     }
//! ");
//! let level = text::parse(&source, &mut Diagnostics::new())?;
//! assert!(text::print(&level).contains("element fuse = custom_1 {"));
//! # Ok::<(), rndtower::diag::Error>(())
//! ```

mod action;
mod convert;
mod definition;
mod keys;
mod legend;
mod names;
mod page;
mod parse;
mod print;
mod settings;
mod sketch;
mod unknown;
mod value;

pub(crate) use convert::is_text_path;
pub use convert::{convert, load, load_upgraded};
pub(crate) use definition::{page_spans, parse_custom, parse_envelope, parse_group};
pub(crate) use keys::key_names;
pub use names::Names;
pub(crate) use names::{Origins, check_name, description_of};
pub use parse::parse;
pub(crate) use print::page_line;
pub use print::print;
pub(crate) use settings::lines as setting_lines;
pub(crate) use settings::set_setting;

use crate::diag::{Diagnostic, Span};
use crate::model::element::Element;

/// The version of the language, as `format` states it.
const FORMAT: u32 = 1;

type Result<T> = std::result::Result<T, Diagnostic>;

/// Finds the element that a word names. Most end in [`crate::source::syntax::element_among`].
pub(crate) type Resolver<'a> = &'a dyn Fn(&Span) -> Result<Element>;
