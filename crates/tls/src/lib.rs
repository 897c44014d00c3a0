//! Whom Weirgate's TLS clients trust.

use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{
    WantsClientCert, verify_server_cert_signed_by_trust_anchor, verify_server_name,
};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, ConfigBuilder, DigitallySignedStruct, Error, RootCertStore,
    SignatureScheme,
};
use sha2::{Digest, Sha256};

pub type Certificates = Vec<CertificateDer<'static>>;

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the alternative is a large C build"
)]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// A PEM file, without the byte-order mark that some editors put before it.
pub fn read_pem(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = std::fs::read(path);
    let bytes = bytes.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).into())
}

/// There is at least one.
pub fn certificates(path: &Path) -> Result<Certificates, String> {
    match CertificateDer::pem_slice_iter(&read_pem(path)?).collect::<Result<Vec<_>, _>>() {
        Ok(found) if found.is_empty() => {
            Err(format!("{} holds no PEM certificate", path.display()))
        }
        found => found.map_err(|error| format!("{} is damaged: {error}", path.display())),
    }
}

/// Reading them takes a while. `SSL_CERT_FILE` and `SSL_CERT_DIR` say where they are.
pub fn system_authorities() -> Certificates {
    let found = rustls_native_certs::load_native_certs();
    for error in &found.errors {
        tracing::warn!("some certificate authorities cannot be read: {error}");
    }
    found.certs
}

/// How much of a server's certificate must be right.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Check {
    #[default]
    IssuerAndName,
    Issuer,
    /// It is the very one with this [`fingerprint`], whatever its issuer, names and dates.
    Fingerprint(String),
    Nothing,
}

pub fn fingerprint(certificate: &CertificateDer) -> String {
    Sha256::digest(certificate)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// `trusted` are authorities, or the very certificates that servers show.
pub fn client(trusted: Certificates, check: Check) -> ConfigBuilder<ClientConfig, WantsClientCert> {
    let (provider, mut roots) = (provider(), RootCertStore::empty());
    roots.add_parsable_certificates(trusted.iter().cloned());
    let verifier = Verifier {
        check,
        trusted,
        roots,
        algorithms: provider.signature_verification_algorithms,
    };
    ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
}

#[derive(Debug)]
struct Verifier {
    check: Check,
    trusted: Certificates,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match &self.check {
            Check::Fingerprint(expected) if *expected != fingerprint(own) => {
                return Err(CertificateError::ApplicationVerificationFailure.into());
            }
            Check::Fingerprint(_) | Check::Nothing => return Ok(ServerCertVerified::assertion()),
            Check::IssuerAndName | Check::Issuer => {}
        }
        let (parsed, all) = (ParsedCertificate::try_from(own)?, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, chain, now, all) {
            // `openssl req -x509` marks its certificate as an authority, which no chain may begin with. These two
            // errors come only after the dates have passed their check.
            Err(Error::InvalidCertificate(
                CertificateError::Other(_) | CertificateError::UnknownIssuer,
            )) if self.trusted.contains(own) => {}
            verdict => verdict?,
        }
        if self.check == Check::IssuerAndName {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
