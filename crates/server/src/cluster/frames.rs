//! A link between two nodes: numbered frames over one connection, in both directions.
//!
//! Each errand gets one answer under its number. An empty frame withdraws an errand, or says that it was withdrawn.

use std::io;
use std::time::Duration;

use bytes::{Buf, Bytes};
use futures_util::{SinkExt, StreamExt, TryFutureExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use serde::Serialize;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::timeout;
use tokio_util::codec::LengthDelimitedCodec;

/// In the `Upgrade` header.
pub(super) const PROTOCOL: &str = "weirgate-link/1";
/// Above the largest request, which is a deployment.
const MAX_FRAME_BYTES: usize = 512 << 20;
/// An idle link carries a frame with the number 0 this often.
const PING: Duration = Duration::from_secs(1);
const SILENCE: Duration = Duration::from_secs(10);
const FRAMES_AT_ONCE: usize = 256;

pub(super) fn frame(number: u64, content: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(1024);
    bytes.extend(number.to_be_bytes());
    serde_json::to_writer(&mut bytes, content).expect("what is forwarded is JSON");
    bytes.into()
}

pub(super) fn empty(number: u64) -> Bytes {
    Bytes::copy_from_slice(&number.to_be_bytes())
}

/// Returns why the link ended. When `outgoing` ends, the other side is asked to close it.
pub(super) async fn carry(
    connection: Upgraded,
    mut outgoing: UnboundedReceiver<Bytes>,
    mut receive: impl FnMut(u64, Bytes),
) -> io::Error {
    let (mut sink, mut stream) = LengthDelimitedCodec::builder()
        .max_frame_length(MAX_FRAME_BYTES)
        .new_framed(TokioIo::new(connection))
        .split();
    let write = async {
        let mut frames = Vec::new();
        loop {
            match timeout(PING, outgoing.recv_many(&mut frames, FRAMES_AT_ONCE)).await {
                Ok(0) => return sink.close().await,
                Ok(_) => {}
                Err(_) => frames.push(empty(0)),
            }
            for frame in frames.drain(..) {
                sink.feed(frame).await?;
            }
            sink.flush().await?;
        }
    };
    let read = async {
        let silent = |_| io::Error::other(format!("nothing came for {SILENCE:?}"));
        while let Some(frame) = timeout(SILENCE, stream.next()).map_err(silent).await? {
            let mut frame = frame?.freeze();
            match frame.try_get_u64()? {
                0 => {}
                number => receive(number, frame),
            }
        }
        Ok(())
    };
    // What has come is read even after a write has failed, since it may hold answers.
    let write = async {
        let _ = write.await;
        std::future::pending().await
    };
    let ending: io::Result<()> = tokio::select! {
        ending = read => ending,
        ending = write => ending,
    };
    (ending.err()).unwrap_or_else(|| io::Error::other("the connection was closed"))
}
