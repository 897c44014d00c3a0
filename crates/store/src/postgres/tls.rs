//! TLS to the database, with the degrees of checking that libpq has.

use std::path::Path;

use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use tokio_postgres_rustls::MakeRustlsConnect;
use weirgate_tls::{Certificates, Check};

/// The texts are paths of PEM files.
#[derive(Default)]
pub(super) struct TlsOptions {
    pub check: Check,
    pub roots: Option<String>,
    pub certificate: Option<String>,
    pub key: Option<String>,
}

impl TlsOptions {
    pub fn connector(&self) -> Result<MakeRustlsConnect, String> {
        let trusted = match (&self.check, self.roots.as_deref()) {
            (Check::Nothing, _) => Vec::new(),
            // Anyone can get a certificate from a public authority.
            (Check::Issuer, None | Some("system")) => {
                return Err("name the issuer's certificate with sslrootcert=FILE, or use sslmode=verify-full".into());
            }
            (_, None | Some("system")) => weirgate_tls::system_authorities(),
            (_, Some(path)) => certificates("sslrootcert", path)?,
        };
        let builder = weirgate_tls::client(trusted, self.check.clone());
        let mut config = match (&self.certificate, &self.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key)
                    .map_err(|error| format!("cannot read sslkey {key}: {error}"))?;
                builder
                    .with_client_auth_cert(certificates("sslcert", certificate)?, key)
                    .map_err(|error| format!("sslcert and sslkey cannot be used: {error}"))?
            }
            _ => return Err("sslcert and sslkey go together".into()),
        };
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(MakeRustlsConnect::new(config))
    }
}

fn certificates(option: &str, path: &str) -> Result<Certificates, String> {
    weirgate_tls::certificates(Path::new(path)).map_err(|cause| format!("{option}: {cause}"))
}
