//! Time zones, and times as people write them.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{TimeZone, TimeZoneDatabase};

use crate::problem::quoted;

/// The bundled zones rather than the host's, so that all nodes agree.
pub(crate) static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

pub fn zone(name: &str) -> Result<TimeZone, String> {
    ZONES.get(name).map_err(|_| {
        format!(
            "{} is not a time zone; write it like Europe/Berlin",
            quoted(name)
        )
    })
}

/// Epoch milliseconds of an RFC 3339 time, or of a date and perhaps a time of day in `zone`.
pub fn instant(text: &str, zone: Option<&TimeZone>) -> Result<i64, String> {
    if let Ok(time) = text.trim().parse::<Timestamp>() {
        return Ok(time.as_millisecond());
    }
    let unlike = |_| {
        format!(
            "{} is not a time; write it like 2030-12-24T18:00:00+01:00",
            quoted(text)
        )
    };
    let local: DateTime = text.trim().parse().map_err(unlike)?;
    let zone =
        zone.ok_or_else(|| format!("{} has no offset; add one, or give a zone", quoted(text)))?;
    Ok(zone.to_timestamp(local).map_err(unlike)?.as_millisecond())
}
