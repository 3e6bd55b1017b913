//! Goals that are no test suite.
