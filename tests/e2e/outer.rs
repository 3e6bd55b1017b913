//! `ralphloop run`.
