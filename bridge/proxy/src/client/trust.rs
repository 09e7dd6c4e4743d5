//! Which certificates a client accepts.

use std::sync::Arc;

use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
        client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        crypto::{CryptoProvider, ring},
        pki_types::{CertificateDer, ServerName, UnixTime},
    },
};

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with no CMake or NASM")]
pub(crate) fn ciphers() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

#[derive(Clone, Copy)]
pub(super) enum Trust {
    SystemRoots,
    Anyone,
}

impl Trust {
    /// Blocks while it reads the system's roots.
    pub(super) fn connector(self) -> TlsConnector {
        let builder = ClientConfig::builder_with_provider(ciphers()).with_safe_default_protocol_versions();
        let builder = builder.expect("ring has ciphers for the default versions");
        let builder = match self {
            Self::SystemRoots => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
                builder.with_root_certificates(roots)
            }
            Self::Anyone => builder.dangerous().with_custom_certificate_verifier(Arc::new(Unverified)),
        };
        Arc::new(builder.with_no_client_auth()).into()
    }
}

/// Signatures go unchecked too: they prove nothing without a trusted key, and old self-signed certificates do not parse.
#[derive(Debug)]
struct Unverified;

impl ServerCertVerifier for Unverified {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        ciphers().signature_verification_algorithms.supported_schemes()
    }
}
