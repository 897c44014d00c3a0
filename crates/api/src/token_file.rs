//! Where a server leaves its admin token for the command line of the same user.

use std::path::PathBuf;

/// The file for the server on this machine that listens on `port`; `None` when the user has no home folder.
///
/// One file for each port keeps a token from being sent to any other server.
pub fn token_file(port: u16) -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")))?;
    Some(state.join("weirgate").join(format!("admin-{port}.token")))
}
