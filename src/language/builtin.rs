//! The grammar in `grammar/`, as `build.rs` compiled it.

use std::borrow::Cow;

use super::compiler::tables::{
    Cue, Intent, List, Node::*, Rule, Run, Scope, Situation, Slot::*, Tables, Value::*,
};

include!(concat!(env!("OUT_DIR"), "/grammar.rs"));
