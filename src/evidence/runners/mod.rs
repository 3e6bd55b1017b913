//! The runners evidence.
