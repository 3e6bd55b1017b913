//! The outer loop: a fresh agent each round.
