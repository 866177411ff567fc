//! A program written against the library of the first release. It uses nothing else of this suite.
//!
//! A change that needs an edit here breaks somebody's program.

mod items;
mod program;
