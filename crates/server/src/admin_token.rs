//! The token that the first start makes, and the files that keep it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use weirgate_api::token_file;
use weirgate_store::Store;

use crate::access::{Identity, hash, new_secret, terms_of};
use crate::server::StartError;

pub(crate) struct AdminToken {
    secret: String,
    published: Option<PathBuf>,
    /// No server has run on the store before.
    pub is_first_start: bool,
}

impl AdminToken {
    /// A `given` token is never stored. Otherwise the saved one is used while the store knows it, or a new one is made.
    pub async fn establish(
        store: &Store,
        location: &str,
        given: Option<String>,
        port: u16,
    ) -> Result<Self, StartError> {
        let is_first_start = store.namespaces().await?.is_empty();
        let secret = match given {
            Some(secret) => secret,
            None => saved_or_new(store, &saved_path(store, location).await?).await?,
        };
        let published = token_file(port).filter(|path| {
            let written = write_private(path, &secret);
            written
                .inspect_err(|error| {
                    tracing::warn!(
                        "the command line needs --token: cannot write {}: {error}",
                        path.display()
                    )
                })
                .is_ok()
        });
        Ok(Self {
            secret,
            published,
            is_first_start,
        })
    }

    pub fn secret(&self) -> &str {
        &self.secret
    }

    pub fn published(&self) -> Option<&Path> {
        self.published.as_deref()
    }
}

impl Drop for AdminToken {
    /// The next program on this port is not to be sent the token.
    fn drop(&mut self) {
        if let Some(path) = &self.published {
            let _ = std::fs::remove_file(path);
        }
    }
}

async fn saved_path(store: &Store, location: &str) -> Result<PathBuf, StartError> {
    if !store.is_shared() {
        return Ok(Path::new(location).join("admin.token"));
    }
    let no_home = "this user has no home folder to keep the admin token in; set WEIRGATE_ADMIN_TOKEN or XDG_STATE_HOME";
    let beside = token_file(0).ok_or_else(|| StartError::Setting(no_home.into()))?;
    Ok(beside.with_file_name(format!("store-{}.token", store.identity().await?)))
}

async fn saved_or_new(store: &Store, path: &Path) -> Result<String, StartError> {
    let known = store.tokens().await?;
    if let Ok(saved) = std::fs::read_to_string(path)
        && known.iter().any(|token| token.hash == hash(saved.trim()))
    {
        return Ok(saved.trim().into());
    }
    let secret = new_secret();
    write_private(path, &secret).map_err(|error| {
        StartError::Setting(format!(
            "cannot save the admin token in {}: {error}; set WEIRGATE_ADMIN_TOKEN",
            path.display()
        ))
    })?;
    let (mut name, mut number) = (String::from("admin"), 1);
    let terms = terms_of(&Identity::everything());
    while store
        .add_token(&name, &hash(&secret), &terms)
        .await?
        .is_none()
    {
        number += 1;
        name = format!("admin-{number}");
    }
    tracing::info!("made the token {name}, and saved it in {}", path.display());
    Ok(secret)
}

/// A temporary file is readable by its owner alone from the start.
fn write_private(path: &Path, secret: &str) -> io::Result<()> {
    let folder = path.parent().expect("a token file is in a folder");
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{secret}")?;
    file.persist(path)?;
    Ok(())
}
