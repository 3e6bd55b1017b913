//! Everything that people and the agent read. Text from outside is made safe here, on its way out.

pub mod banner;
pub mod brief;
pub mod explain;
mod panel;
pub mod report;
pub mod words;

pub use panel::Screen;
