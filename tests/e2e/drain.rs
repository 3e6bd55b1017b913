//! `ralphloop drain`.
