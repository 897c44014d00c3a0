//! Calendars that blackouts name. They come with the definition file: no path is ever opened here.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use toml::de::DeTable;
use weirgate_api::{BlackoutDefinition, DefinitionKind, MAX_BATCH, Period};
use weirgate_model::calendar::zone;
use weirgate_model::holidays::{self, Unclear};

use super::{CALENDAR, DEFINITIONS, Files, ends_in};

/// The files that must be sent along with this one, by the paths and names that they are to have.
pub fn calendars_of(file: &str, bytes: &[u8]) -> BTreeSet<String> {
    let named = || {
        let text = weirgate_model::decode(bytes).ok()?;
        let document = DeTable::parse(&text).ok()?.into_inner();
        let blackouts = document.get(DefinitionKind::Blackout.plural())?;
        let tables = blackouts.get_ref().as_table()?.values();
        let paths = tables.filter_map(|table| table.get_ref().get("holidays")?.get_ref().as_str());
        let calendars = paths.filter(|path| ends_in(path, CALENDAR));
        Some(calendars.map(|path| beside(file, path)).collect())
    };
    let named = ends_in(file, DEFINITIONS).then(named);
    named.flatten().unwrap_or_default()
}

fn beside(file: &str, path: &str) -> String {
    Path::new(file).with_file_name(path).display().to_string()
}

/// Turns the blackout's `holidays` into periods. An error starts with the key that it is about.
pub(super) fn add(
    blackout: &mut BlackoutDefinition,
    file: &str,
    others: &Files,
) -> Result<(), String> {
    let Some(path) = blackout.holidays.take() else {
        return Ok(());
    };
    if !ends_in(&path, CALENDAR) {
        return Err(format!(
            "holidays: {path:.200?} is not an iCalendar file, whose name ends in {CALENDAR}"
        ));
    }
    let name = beside(file, &path);
    let bytes = others.get(&*name).ok_or_else(|| {
        format!("holidays: there is no file {name:.500}; the path is relative to this file, and the calendar is sent along with it")
    })?;
    let zone = blackout.zone.as_deref().map(zone).transpose();
    let zone = zone.map_err(|cause| format!("zone: {cause}"))?;
    let this_year = TimeZone::UTC.to_datetime(Timestamp::now()).year();
    let periods = holidays::read(bytes, zone, this_year)
        .map_err(|Unclear { line, cause }| format!("holidays: {name}:{line}: {cause}"))?;
    blackout
        .periods
        .extend(periods.iter().map(|(from, to)| Period {
            from: from.to_string(),
            to: to.to_string(),
        }));
    if blackout.periods.len() > MAX_BATCH {
        return Err(format!(
            "holidays: with them the blackout has over {MAX_BATCH} periods"
        ));
    }
    Ok(())
}
