use weirgate_model::calendar::zone;
use weirgate_model::holidays::read;

/// Each event's properties are separated by spaces. The first event begins on line 2.
fn calendar(events: &[&str]) -> String {
    let event = |text: &&str| format!("BEGIN:VEVENT\n{}\nEND:VEVENT\n", text.replace(' ', "\n"));
    let events: String = events.iter().map(event).collect();
    format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n")
}

/// In Berlin, and seen from 2030.
fn periods(bytes: &[u8]) -> Vec<String> {
    let berlin = zone("Europe/Berlin").unwrap();
    let local = |time| berlin.to_datetime(time).strftime("%F %R").to_string();
    let periods = read(bytes, Some(berlin.clone()), 2030).unwrap();
    let show = |(from, to)| format!("{} to {}", local(from), local(to)).replace(" 00:00", "");
    periods.into_iter().map(show).collect()
}

#[test]
fn whole_days_and_times_in_every_form() {
    let file = calendar(&[
        "DTSTART;VALUE=DATE:20300101",
        "DTSTART;VALUE=DATE:20300330 DTEND;VALUE=DATE:20300402",
        "DTSTART:20300501 DTEND:20300501",
        "DTSTART:20300601T100000Z DURATION:PT2H BEGIN:VALARM DURATION:PT5M END:VALARM",
        "DTSTART;TZID=\"America/New_York\":20300704T090000 DTEND:20300704T140000Z",
        "dtstart:20301224T120000 dtend:20301227T060000",
        "DTSTART:20301231 STATUS:CANCELLED",
    ]);
    let expected = [
        "2030-01-01 to 2030-01-02",
        "2030-03-30 to 2030-04-02",
        "2030-05-01 to 2030-05-02",
        "2030-06-01 12:00 to 2030-06-01 14:00",
        "2030-07-04 15:00 to 2030-07-04 16:00",
        "2030-12-24 12:00 to 2030-12-27 06:00",
    ];
    assert_eq!(periods(file.as_bytes()), expected);
}

#[test]
fn recurrences_run_from_this_year_to_the_horizon() {
    for (start, rule, count, second, last) in [
        ("19701225", "YEARLY", 12, "2030-12-25", "2040-12-25"),
        ("20280229", "YEARLY", 4, "2032-02-29", "2040-02-29"),
        (
            "20001123",
            "YEARLY;BYMONTH=11;BYDAY=4TH",
            12,
            "2030-11-28",
            "2040-11-22",
        ),
        (
            "20290528",
            "YEARLY;BYMONTH=5;BYDAY=-1MO;COUNT=3",
            3,
            "2030-05-27",
            "2031-05-26",
        ),
        (
            "20300107",
            "YEARLY;BYDAY=1MO;COUNT=2",
            2,
            "2031-01-06",
            "2031-01-06",
        ),
        (
            "20300131",
            "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3",
            3,
            "2030-02-28",
            "2030-03-29",
        ),
        (
            "20300131",
            "MONTHLY;BYMONTHDAY=-1;UNTIL=20300430",
            4,
            "2030-02-28",
            "2030-04-30",
        ),
        (
            "20300105",
            "WEEKLY;INTERVAL=2;BYDAY=SA,SU;UNTIL=20300120T000000Z",
            4,
            "2030-01-06",
            "2030-01-20",
        ),
        (
            "20300101",
            "DAILY;INTERVAL=10;COUNT=5",
            5,
            "2030-01-11",
            "2030-02-10",
        ),
    ] {
        let file = calendar(&[&format!("DTSTART:{start} RRULE:FREQ={rule}")]);
        let found = periods(file.as_bytes());
        let ends = (&found[1][..10], &found[found.len() - 1][..10]);
        assert_eq!((found.len(), ends), (count, (second, last)), "{rule}");
    }
}

#[test]
fn occurrences_are_added_dropped_and_moved_and_keep_their_time_of_day() {
    let file = calendar(&[
        "UID:a DTSTART:20300323T220000 DURATION:PT1H RRULE:FREQ=WEEKLY;COUNT=4 EXDATE:20300330T220000 RDATE:20300601T080000",
        "UID:a RECURRENCE-ID:20300406T220000 DTSTART:20300407T220000 DURATION:PT1H",
    ]);
    let found = periods(file.as_bytes());
    let starts: Vec<_> = found.iter().map(|period| &period[5..16]).collect();
    assert_eq!(
        starts,
        ["03-23 22:00", "04-07 22:00", "04-13 22:00", "06-01 08:00"]
    );
}

#[test]
fn a_calendar_as_programs_save_it_reads_as_a_clean_one() {
    let clean = calendar(&["SUMMARY:Noël DTSTART;VALUE=DATE:20301225"]);
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let saved: [Vec<u8>; 6] = [
        windows.clone().into(),
        windows.replace("DATE:2030", "DA\r\n TE:20\r\n\t30").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.replace('\n', "\n\n").into(),
        clean.replace('\n', "\r").into(),
        clean.chars().map(|character| character as u8).collect(),
    ];
    for bytes in saved {
        assert_eq!(periods(&bytes), ["2030-12-25 to 2030-12-26"]);
    }
}

#[test]
fn what_is_not_understood_is_refused_with_its_line() {
    let event = |text: &str| calendar(&[text]);
    let daily = |hour| format!("DTSTART:20300101T0{hour}0000 DURATION:PT1H RRULE:FREQ=DAILY");
    let never = "DTSTART:00010101 RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30;COUNT=9";
    for (file, line, cause) in [
        ("<html>".into(), 1, "BEGIN:VCALENDAR"),
        (calendar(&[]), 1, "no event"),
        (
            event("RECURRENCE-ID;RANGE=THISANDFUTURE:20300101"),
            3,
            "RANGE is not",
        ),
        (event("SUMMARY:x"), 2, "no DTSTART"),
        (event("DTSTART:20300230"), 3, "is not a date"),
        (
            event("DTSTART:20300102 DTEND:20300101"),
            2,
            "must end after",
        ),
        (
            event("DTSTART;TZID=Europe/Berln:20300101T100000"),
            3,
            "did you mean Europe/Berlin?",
        ),
        (
            event("DTSTART:20300101 RRULE:FREQ=YEARLY;BYWEEKNO=2"),
            4,
            "\"BYWEEKNO=2\" is not",
        ),
        (
            event("DTSTART:20300101 RRULE:FREQ=HOURLY"),
            4,
            "\"FREQ=HOURLY\" is not",
        ),
        (
            event("DTSTART:20300101").replace("END:VEVENT\n", ""),
            2,
            "has no END",
        ),
        (
            calendar(&[&daily(1), &daily(2), &daily(3)]),
            12,
            "over 10000 periods",
        ),
        (calendar(&[never; 7]), 28, "too many recurrences"),
    ] {
        let unclear = read(file.as_bytes(), None, 2030).unwrap_err();
        assert!(
            unclear.line == line && unclear.cause.contains(cause),
            "{unclear:?}"
        );
    }
}
