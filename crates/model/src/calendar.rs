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
        let advice = match nearest_zone(name) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => "write it like Europe/Berlin".into(),
        };
        format!("{} is not a time zone; {advice}", quoted(name))
    })
}

/// By its whole name or by its city.
fn nearest_zone(name: &str) -> Option<String> {
    let wanted = format!("{:.60}", name.trim())
        .to_lowercase()
        .replace(' ', "_");
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        let [wanted_city, city] = [&wanted, &known].map(|name| name.rsplit('/').next());
        let of_cities = strsim::normalized_damerau_levenshtein(wanted_city?, city?);
        let of_names = strsim::normalized_damerau_levenshtein(&wanted, &known);
        (of_cities > 0.6).then_some(of_cities + of_names)
    };
    let names = ZONES.available().map(|known| known.to_string());
    let scored = names.filter_map(|known| Some((likeness(&known)?, known)));
    Some(scored.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

/// Epoch milliseconds of an RFC 3339 time, or of a date and perhaps a time of day in `zone`.
pub fn instant(text: &str, zone: Option<&TimeZone>) -> Result<i64, String> {
    if let Ok(time) = text.trim().parse::<Timestamp>() {
        return Ok(time.as_millisecond());
    }
    // Read as a local time, it would lose its zone unnoticed.
    if text.contains('[') {
        let text = quoted(text);
        return Err(format!(
            "{text} has no offset; add one, or give its zone as `zone`"
        ));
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
