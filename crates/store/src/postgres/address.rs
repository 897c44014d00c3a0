//! The address from which this machine reaches the database.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use tokio::net::{UdpSocket, lookup_host};
use tokio_postgres::Config;
use tokio_postgres::config::Host;

/// `None` unless `location` is a URL whose first host is on a network. The kernel only picks a route; nothing is sent.
pub async fn address_toward(location: &str) -> Option<IpAddr> {
    let config: Config = location.split('?').next()?.parse().ok()?;
    let Host::Tcp(host) = config.get_hosts().first()? else {
        return None;
    };
    let port = *config.get_ports().first()?;
    let database = lookup_host((&**host, port)).await.ok()?.next()?;
    let any: IpAddr = match database.is_ipv4() {
        true => Ipv4Addr::UNSPECIFIED.into(),
        false => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((any, 0)).await.ok()?;
    socket.connect(database).await.ok()?;
    Some(socket.local_addr().ok()?.ip())
}
