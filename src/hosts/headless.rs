//! What starting any client without a terminal takes.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Host;

pub const OWN_FORMAT: &str = "ralphloop sets the client's formats itself";
pub const NEW_SESSION: &str = "each round is a new session";
pub const WORK_HERE: &str = "the work must happen here, where it is checked";

/// Flags that cannot be passed on, and why.
pub type Refused = [(&'static [&'static str], &'static str)];

pub fn refuse(flags: &[String], refused: &Refused) -> Result<()> {
    for name in flags.iter().map(|flag| flag.split_once('=').map_or(&**flag, |(name, _)| name)) {
        if let Some((_, why)) = refused.iter().find(|(names, _)| names.contains(&name)) {
            bail!("{name} cannot be passed to the client: {why}");
        }
    }
    Ok(())
}

pub fn program(host: &dyn Host) -> Result<PathBuf> {
    let (name, title) = (host.name(), host.title());
    crate::platform::find_program(name).with_context(|| {
        format!("`{name}` is not on PATH; install {title}, or name another agent with --agent")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_flag_is_refused_by_its_whole_name() {
        let refuse = |flag: &str| super::refuse(&[flag.into()], &[(&["--cd"], "no")]).is_err();
        assert_eq!(["--cd", "--cd=x", "--cdn", "a=--cd"].map(refuse), [true, true, false, false]);
    }
}
