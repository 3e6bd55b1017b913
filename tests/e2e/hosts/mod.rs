//! The same scenarios in every host.
