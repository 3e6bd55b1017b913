//! The grammar in `grammar/`, as `build.rs` compiled it.

use std::borrow::Cow;

use super::compiler::tables::{
    CompiledCue, CompiledRule, CueScope, Intent, NamedList, Node::*, NumberWord::*, Situation, Slot::*,
    TableRange, Tables,
};

include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
