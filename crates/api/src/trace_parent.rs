//! The `traceparent` of W3C Trace Context.

use std::fmt;
use std::str::FromStr;

/// A span, and the trace that it is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TraceParent {
    pub trace: u128,
    pub span: u64,
    pub flags: u8,
}

impl FromStr for TraceParent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text).ok_or(
            "traceparent must be like 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01",
        )
    }
}

fn parse(text: &str) -> Option<TraceParent> {
    let mut fields = text.split('-');
    let mut next = |digits: usize| {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        let field = fields
            .next()
            .filter(|it| it.len() == digits && it.bytes().all(is_digit))?;
        u128::from_str_radix(field, 16).ok()
    };
    let (version, trace, span, flags) = (next(2)?, next(32)?, next(16)? as u64, next(2)? as u8);
    // Later versions may add fields.
    let is_whole = version != 0xff && (version > 0 || fields.next().is_none());
    (is_whole && trace != 0 && span != 0).then_some(TraceParent { trace, span, flags })
}

impl fmt::Display for TraceParent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "00-{:032x}-{:016x}-{:02x}",
            self.trace, self.span, self.flags
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traceparent_is_read_as_the_standard_says() {
        let sound = "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01";
        let later = format!("{}-more", sound.replacen("00", "cc", 1));
        for text in [sound, &later] {
            assert_eq!(parse(text).unwrap().to_string(), sound);
        }
        for text in [
            format!("{sound}-more"),
            sound.to_uppercase(),
            sound.replacen("00", "ff", 1),
            sound.replace("-0af", "-+af"),
            sound.replace("00f067aa0ba902b7", "0000000000000000"),
            sound[..52].into(),
        ] {
            assert_eq!(parse(&text), None, "{text}");
        }
    }
}
