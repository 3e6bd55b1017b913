//! The guard evidence.
