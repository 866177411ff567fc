//! Writing results so that a failure leaves nothing half written, and nobody's work is lost.

mod archive;
mod batch;
mod file;
mod folder;
mod lock;
mod receipt;
mod rules;
mod seal;

pub(crate) use archive::write_zip;
pub(crate) use batch::Batch;
pub use file::{check_result, sealed_text, write_file, write_result};
pub(crate) use folder::{Protection, is_foreign_folder, write_folder};
pub(crate) use lock::FolderLock;
pub use rules::Overwrite;
