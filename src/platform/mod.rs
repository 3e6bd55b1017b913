//! The one seam for code that differs between operating systems.
