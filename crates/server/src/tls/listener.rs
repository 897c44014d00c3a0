//! Accepts connections for HTTP, and shakes hands with many at once, so that a silent one holds up no other.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::Listener;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use weirgate_engine::Code;

use super::Certificate;
use crate::http::Refusal;

const HANDSHAKE_FOR: Duration = Duration::from_secs(10);
/// The first byte from every TLS client.
const HANDSHAKE_RECORD: u8 = 22;

pub(crate) struct TlsListener<L> {
    tcp: L,
    acceptor: TlsAcceptor,
    handshakes: JoinSet<io::Result<(TlsStream<TcpStream>, SocketAddr)>>,
}

impl<L> TlsListener<L> {
    pub fn new(tcp: L, certificate: Arc<Certificate>) -> Self {
        let mut config = certificate.server_config();
        config.alpn_protocols = vec![b"http/1.1".into()];
        Self {
            tcp,
            acceptor: Arc::new(config).into(),
            handshakes: JoinSet::new(),
        }
    }
}

impl<L: Listener<Io = TcpStream, Addr = SocketAddr>> Listener for TlsListener<L> {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            tokio::select! {
                (stream, peer) = self.tcp.accept() => {
                    let greeting = tokio::time::timeout(HANDSHAKE_FOR, greet(self.acceptor.clone(), stream));
                    self.handshakes.spawn(async move { Ok((greeting.await??, peer)) });
                }
                // The client knows why its handshake failed, and scanners would fill the log.
                Some(ended) = self.handshakes.join_next() => if let Ok(Ok(connection)) = ended {
                    return connection;
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}

async fn greet(acceptor: TlsAcceptor, mut stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
    let mut first = [0];
    stream.peek(&mut first).await?;
    if first == [HANDSHAKE_RECORD] {
        return acceptor.accept(stream).await;
    }
    let refusal =
        Code::InvalidArgument.because("this server speaks TLS; begin its URL with https://");
    let body = serde_json::to_string(&Refusal::from(refusal).into_problem())?;
    let answer = format!(
        "HTTP/1.1 400 Bad Request\r\ncontent-type: application/problem+json\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(answer.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with the request unread would reset the connection, and lose the answer.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
    Err(io::ErrorKind::InvalidData.into())
}
