//! TLS on a listener, whatever protocol it carries.

mod certificate;
mod listener;

pub(crate) use self::certificate::Certificate;
pub(crate) use self::listener::TlsListener;
