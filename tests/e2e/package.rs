//! The packaged crate installs and works.
