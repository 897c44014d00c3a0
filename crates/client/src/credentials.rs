//! The token that calls carry.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use reqwest::header::HeaderValue;

use crate::{Error, Settings};

pub(crate) struct Credentials {
    header: Mutex<Option<HeaderValue>>,
    file: Option<PathBuf>,
}

impl Credentials {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let given = settings.token.as_deref().map(bearer).transpose()?;
        let credentials = Self {
            file: settings.token_file.clone().filter(|_| given.is_none()),
            header: Mutex::new(given),
        };
        credentials.reread();
        Ok(credentials)
    }

    pub fn header(&self) -> Option<HeaderValue> {
        self.lock().clone()
    }

    /// A server that has yet to start has written no file, and one that starts anew may write another token.
    pub fn reread(&self) {
        if let Some(file) = &self.file {
            let token = std::fs::read_to_string(file).ok();
            *self.lock() = token.and_then(|token| bearer(token.trim()).ok());
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<HeaderValue>> {
        self.header.lock().expect("nothing panics under this lock")
    }
}

fn bearer(token: &str) -> Result<HeaderValue, Error> {
    let mut value = HeaderValue::try_from(format!("Bearer {token}"))
        .map_err(|_| Error::Invalid("the token holds a control character".into()))?;
    value.set_sensitive(true);
    Ok(value)
}
