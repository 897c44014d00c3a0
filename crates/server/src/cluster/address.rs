//! What a node calls itself, and where it says that it can be reached.

use std::net::{Ipv4Addr, SocketAddr};

use weirgate_store::{Profile, address_toward};

use crate::access::new_secret;
use crate::settings::Settings;

pub(crate) async fn profile(settings: &Settings, listening: SocketAddr) -> Profile {
    let (ip, port) = (listening.ip(), listening.port());
    let by_name = format!("{}:{port}", gethostname::gethostname().display());
    let reached_at = match ip.is_unspecified() {
        // All nodes reach the database, so they most likely reach each other on that network too.
        true => address_toward(&settings.store)
            .await
            .filter(|own| !own.is_loopback() && (own.is_ipv4() || ip.is_ipv6()))
            .map_or(by_name.clone(), |own| {
                SocketAddr::new(own, port).to_string()
            }),
        false => listening.to_string(),
    };
    let name = match ip.is_unspecified() || ip == Ipv4Addr::LOCALHOST {
        true => by_name,
        false => listening.to_string(),
    };
    Profile {
        name: settings.node_name.clone().unwrap_or(name),
        url: (settings.node_url.clone())
            .unwrap_or(format!("{}://{reached_at}", settings.tls.scheme())),
        certificate: (settings.tls.certificate.as_ref()).map(|own| own.fingerprint()),
        version: env!("CARGO_PKG_VERSION").into(),
        link_secret: new_secret(),
        ..Profile::default()
    }
}
