//! Everything that is kept on disk: state files, records, the journal and settings.

mod disk;
pub mod evidence;
mod grammars;
pub mod holder;
pub mod journal;
pub mod json_lines;
mod loops;
mod mirror;
mod offer;
mod paths;
pub mod prompt_file;
pub mod record;
mod settings;
mod state_file;
mod undo;
mod v1;

pub use grammars::Grammars;
pub use loops::{Fault, OpenLoop};
pub use offer::Offer;
pub use paths::{Folders, ProjectPaths};
pub use settings::{Detection, Settings};
pub use undo::{RestoreOutcome, UndoLog};
