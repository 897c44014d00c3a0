//! A notification as one mail, through the admin's relay.

use std::sync::OnceLock;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lettre::message::Mailbox;
use lettre::message::header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::{self, AsyncSmtpTransport};
use lettre::{AsyncTransport, Message, Tokio1Executor};
use weirgate_api::{JobError, Notification};
use weirgate_engine::queue::targets;

use super::{Letter, failure, lasting};
use crate::settings::{MailSettings, MailTls};

const MAX_SUBJECT_CHARS: usize = 200;
/// So many always fit in an encoded word on the subject's first line.
const CHARS_PER_WORD: usize = 9;

type Transport = AsyncSmtpTransport<Tokio1Executor>;

pub(super) struct Mailer {
    settings: MailSettings,
    /// Made for the first mail, since that reads the system's certificates.
    transport: OnceLock<Result<Transport, smtp::Error>>,
}

impl Mailer {
    pub fn new(settings: MailSettings) -> Self {
        Self {
            settings,
            transport: OnceLock::new(),
        }
    }

    /// As `host:port`.
    pub fn relay(&self) -> Option<String> {
        let host = self.settings.host.as_ref()?;
        Some(format!("{host}:{}", self.settings.port()))
    }

    /// The relay and the sender, if the settings allow mail to all of these addresses.
    pub fn permit(&self, addresses: &[String]) -> Result<(&str, &Mailbox), JobError> {
        let MailSettings {
            host: Some(host),
            from: Some(from),
            allowed_domains,
            ..
        } = &self.settings
        else {
            let detail = "the server has no mail relay; set mail.host, mail.from and mail.allowed_domains, and restart it";
            return Err(lasting("MAIL_NOT_SET_UP", detail.into()));
        };
        let mut domains = addresses.iter().map(|address| {
            address
                .rsplit('@')
                .next()
                .unwrap_or_default()
                .to_lowercase()
        });
        match domains.find(|domain| !allowed_domains.contains(domain)) {
            Some(domain) => Err(lasting(
                "MAIL_DOMAIN_NOT_ALLOWED",
                format!(
                    "{domain} is not in the server's mail.allowed_domains; add it and restart the server, or change the address"
                ),
            )),
            None => Ok((host, from)),
        }
    }

    pub async fn send(
        &self,
        addresses: &[String],
        timeout: Duration,
        letter: &Letter,
    ) -> Result<(), JobError> {
        let unsendable = |cause| lasting("BAD_NOTIFICATION", cause);
        let mut notification: Notification = letter.payload.parse().map_err(|error| {
            unsendable(format!(
                r#"the payload is not {{"subject": TEXT, "text": TEXT, "data"?: JSON, "to"?: [ADDRESS]}}: {error}"#
            ))
        })?;
        // Whoever may enqueue can write a payload, so its addresses are checked here, whatever made it.
        let to = notification.to.take();
        let addresses = to.as_deref().unwrap_or(addresses);
        targets::check_addresses("to", addresses)
            .map_err(|error| lasting("BAD_RECIPIENT", error.detail))?;
        let (host, from) = self.permit(addresses)?;
        let message = message(from, addresses, &letter.id, notification).map_err(unsendable)?;
        let relay = format!("the mail relay {host}, port {}", self.settings.port());
        let failed = |error: &smtp::Error| match error.status() {
            Some(status) => failure(
                &format!("SMTP_{status}"),
                format!("{relay}, refused: {error}"),
            ),
            None => failure(
                "SMTP_FAILED",
                format!("cannot send through {relay}: {error}"),
            ),
        };
        let transport = self
            .transport
            .get_or_init(|| self.connect_to(host))
            .as_ref()
            .map_err(failed)?;
        match tokio::time::timeout(timeout, transport.send(message)).await {
            Ok(sent) => sent.map(drop).map_err(|error| failed(&error)),
            Err(_) => Err(failure(
                "SMTP_TIMEOUT",
                format!("{relay}, did not take the mail within {timeout:?}"),
            )),
        }
    }

    fn connect_to(&self, host: &str) -> Result<Transport, smtp::Error> {
        let mut builder = match self.settings.tls() {
            MailTls::Starttls => Transport::starttls_relay(host)?,
            MailTls::Implicit => Transport::relay(host)?,
            MailTls::None => Transport::builder_dangerous(host),
        };
        if let (Some(name), Some(password)) = (&self.settings.username, &self.settings.password) {
            builder = builder.credentials(Credentials::new(name.clone(), password.clone()));
        }
        Ok(builder.port(self.settings.port()).build())
    }
}

fn message(
    from: &Mailbox,
    addresses: &[String],
    id: &str,
    notification: Notification,
) -> Result<Message, String> {
    let Notification {
        subject,
        mut text,
        data,
        ..
    } = notification;
    if let Some(data) = data {
        text += &format!("\n\n{}", data.text());
    }
    let mut builder = Message::builder()
        .from(from.clone())
        .message_id(Some(format!("<{id}@{}>", from.email.domain())))
        .raw_header(subject_header(&subject))
        .raw_header(HeaderValue::new(
            HeaderName::new_from_ascii_str("Auto-Submitted"),
            "auto-generated".into(),
        ))
        .header(ContentType::TEXT_PLAIN)
        // It leaves no lone carriage return, which some relays take for the end of a line.
        .header(ContentTransferEncoding::QuotedPrintable);
    for address in addresses {
        let address = address
            .parse()
            .map_err(|error| format!("{address}: {error}"))?;
        builder = builder.to(Mailbox::new(None, address));
    }
    builder.body(text).map_err(|error| error.to_string())
}

fn subject_header(subject: &str) -> HeaderValue {
    let name = HeaderName::new_from_ascii_str("Subject");
    let line: Vec<_> = subject
        .chars()
        .take(MAX_SUBJECT_CHARS)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let subject = String::from_iter(&line);
    if !subject.contains("=?") {
        return HeaderValue::new(name, subject);
    }
    // The library would leave this as it is, and a mail program would then decode it into other text.
    let word = |part: &[char]| {
        format!(
            "=?utf-8?b?{}?=",
            BASE64_STANDARD.encode(String::from_iter(part))
        )
    };
    let words: Vec<_> = line.chunks(CHARS_PER_WORD).map(word).collect();
    HeaderValue::dangerous_new_pre_encoded(name, subject, words.join("\r\n "))
}
