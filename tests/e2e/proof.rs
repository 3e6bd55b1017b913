//! Checks, the guard, stalls and budgets.
