//! Everything that is kept on disk: state files, records, the journal and settings.

mod disk;
mod grammars;
pub mod journal;
mod loops;
mod mirror;
mod offer;
mod place;
pub mod prompt_file;
pub mod record;
mod settings;
mod state_file;

pub use grammars::Grammars;
pub use loops::{Fault, Live};
pub use offer::Offer;
pub use place::Place;
pub use settings::{Detection, Settings};
