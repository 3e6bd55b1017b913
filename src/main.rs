//! The `ralphloop` program.

fn main() {}
