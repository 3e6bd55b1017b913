//! The grammar in `grammar/`, as `build.rs` compiled it.

use std::borrow::Cow;

use super::compiler::tables::{MarkerKind::*, Node::*, NumberWord::*, Slot::*, *};

include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
