//! The server's certificate, which follows its files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{Error, ServerConfig};
use x509_cert::der::Decode;

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct Certificate {
    pub path: PathBuf,
    key_path: PathBuf,
    last: Mutex<(Standing, Instant)>,
}

#[derive(Debug, Clone)]
pub(crate) struct Standing {
    /// The last pair that was sound.
    pub in_use: Arc<CertifiedKey>,
    /// In milliseconds since 1970.
    pub valid: std::ops::Range<i64>,
    /// What is wrong with the files now.
    pub problem: Option<String>,
}

impl Certificate {
    pub fn open(path: &Path, key_path: &Path) -> Result<Self, String> {
        Ok(Self {
            last: Mutex::new((read(path, key_path)?, Instant::now())),
            path: path.into(),
            key_path: key_path.into(),
        })
    }

    /// A renewal writes two files, so one that does not fit leaves the old pair in use.
    pub fn standing(&self) -> Standing {
        let (standing, looked) = &mut *self.last.lock().expect("no holder panics");
        if looked.elapsed() < LOOK_EVERY {
            return standing.clone();
        }
        match read(&self.path, &self.key_path) {
            Ok(new) => {
                if new.in_use.cert != standing.in_use.cert {
                    tracing::info!("using the new certificate in {}", self.path.display());
                }
                *standing = new;
            }
            Err(problem) => {
                if standing.problem.as_ref() != Some(&problem) {
                    tracing::warn!("the old certificate stays in use: {problem}");
                }
                standing.problem = Some(problem);
            }
        }
        *looked = Instant::now();
        standing.clone()
    }

    pub fn fingerprint(&self) -> String {
        weirgate_tls::fingerprint(&self.standing().in_use.cert[0])
    }

    pub fn server_config(self: Arc<Self>) -> ServerConfig {
        ServerConfig::builder_with_provider(weirgate_tls::provider())
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_no_client_auth()
            .with_cert_resolver(self)
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.standing().in_use)
    }
}

fn read(path: &Path, key_path: &Path) -> Result<Standing, String> {
    let (file, key_file) = (path.display(), key_path.display());
    let chain = weirgate_tls::certificates(path)?;
    let parsed = x509_cert::Certificate::from_der(&chain[0])
        .map_err(|error| format!("the certificate in {file} is damaged: {error}"))?;
    let validity = parsed.tbs_certificate().validity();
    let [from, until] = [validity.not_before, validity.not_after]
        .map(|time| time.to_unix_duration().as_millis() as i64);
    let key = PrivateKeyDer::from_pem_slice(&weirgate_tls::read_pem(key_path)?)
        .map_err(|_| format!("{key_file} holds no PEM private key, or one with a passphrase"))?;
    let pair = CertifiedKey::from_der(chain, key, &weirgate_tls::provider());
    let pair = pair.map_err(|error| match error {
        Error::InconsistentKeys(_) => {
            format!("the key in {key_file} is not that of the first certificate in {file}")
        }
        error => format!("{file} and {key_file} cannot be used: {error}"),
    })?;
    Ok(Standing {
        in_use: Arc::new(pair),
        valid: from..until,
        problem: None,
    })
}
