//! What the outer loop shows as it goes.
