use jiff::Timestamp;
use weirgate_model::TimerKind::{Cycle, Date, Duration};
use weirgate_model::{Timer, TimerKind};

const OPENED: &str = "2030-01-31T10:00:00";

fn ms(utc: &str) -> i64 {
    format!("{utc}Z")
        .parse::<Timestamp>()
        .unwrap()
        .as_millisecond()
}

/// The first firings (three at most) of a timer that always fires on time.
#[track_caller]
fn check(kind: TimerKind, text: &str, expected: &[&str]) {
    let timer = Timer::parse(kind, text).unwrap();
    let mut now = ms(OPENED);
    let firings = (0..3).map_while(|fired| {
        now = timer.due(ms(OPENED), fired, now)?;
        Some(now)
    });
    assert_eq!(
        firings.collect::<Vec<_>>(),
        expected.iter().map(|utc| ms(utc)).collect::<Vec<_>>()
    );
}

#[test]
fn dates() {
    for text in [
        "2030-02-01T08:00:00Z",
        "2030-02-01T09:00:00+01:00",
        "2030-02-01T09:00:00+01:00[Europe/Paris]",
        "2030-02-01T09:00:00@Europe/Paris",
        "2030-02-01T07:59:59.9991Z",
    ] {
        check(Date, text, &["2030-02-01T08:00:00"]);
    }
}

#[test]
fn durations() {
    check(Duration, " PT1.5S ", &["2030-01-31T10:00:01.5"]);
    check(Duration, "P1M2DT3H", &["2030-03-02T13:00:00"]);
    check(Duration, "P2W", &["2030-02-14T10:00:00"]);
    check(Duration, "PT0S", &[OPENED]);
    check(Duration, "-P1D", &[OPENED]);
}

#[test]
fn cycles() {
    check(Cycle, "R0/PT1S", &[]);
    check(
        Cycle,
        "R2/PT30S",
        &["2030-01-31T10:00:30", "2030-01-31T10:01:00"],
    );
    check(
        Cycle,
        "R/P1M",
        &[
            "2030-02-28T10:00:00",
            "2030-03-31T10:00:00",
            "2030-04-30T10:00:00",
        ],
    );
    check(
        Cycle,
        "R2/2020-01-01T09:00:00Z/P1D",
        &["2030-02-01T09:00:00", "2030-02-02T09:00:00"],
    );
    check(
        Cycle,
        "R2/2030-03-30T09:00:00+01:00[Europe/Paris]/P1D",
        &["2030-03-30T08:00:00", "2030-03-31T07:00:00"],
    );
}

#[test]
fn cron_lines() {
    check(
        Cycle,
        "0/20 * * * * ?",
        &[
            "2030-01-31T10:00:20",
            "2030-01-31T10:00:40",
            "2030-01-31T10:01:00",
        ],
    );
    check(
        Cycle,
        "0 9 * * MON-FRI",
        &[
            "2030-02-01T09:00:00",
            "2030-02-04T09:00:00",
            "2030-02-05T09:00:00",
        ],
    );
    check(
        Cycle,
        "0 0 0 13 * FRI",
        &[
            "2030-09-13T00:00:00",
            "2030-12-13T00:00:00",
            "2031-06-13T00:00:00",
        ],
    );
    check(
        Cycle,
        "0 0 13 * FRI",
        &[
            "2030-02-01T00:00:00",
            "2030-02-08T00:00:00",
            "2030-02-13T00:00:00",
        ],
    );
}

#[test]
fn missed_slots_are_skipped() {
    for text in ["R3/PT1S", "* * * * * *"] {
        let due =
            Timer::parse(Cycle, text)
                .unwrap()
                .due(ms(OPENED), 1, ms("2090-05-05T05:05:05.5"));
        assert_eq!(due, Some(ms("2090-05-05T05:05:06")));
    }
}

#[test]
fn bad_timers_name_the_cause_and_an_example() {
    let cases = [
        (Date, "2030-01-01T09:00:00", "no offset"),
        (Date, "2030-01-01", "no time of day"),
        (Date, "2030-01-01T09:00:00[Mars/Olympus]", "not a date"),
        (Duration, "5m", "not a duration"),
        (Duration, "", "not a duration"),
        (Cycle, "R/PT0S", "at least a millisecond"),
        (Cycle, "R/-PT1S", "at least a millisecond"),
        (Cycle, "R/PT0.0001S", "at least a millisecond"),
        (Cycle, "R5", "no interval"),
        (Cycle, "R99999999999/PT1S", "repetitions"),
        (Cycle, "0 0 0 30 2 *", "no day of the calendar"),
        (Cycle, "PT1S", "not a cycle"),
    ];
    for (kind, text, cause) in cases {
        let error = Timer::parse(kind, text).unwrap_err();
        assert!(
            error.contains(cause) && error.contains("write it like"),
            "{error}"
        );
    }
}

#[test]
fn extreme_values_never_fire_early() {
    let times = [
        i64::MIN,
        -1,
        0,
        ms(OPENED),
        Timestamp::MAX.as_millisecond() - 1,
        i64::MAX,
    ];
    for (kind, text) in [
        (Duration, "P19000Y"),
        (Cycle, "R/P19000Y"),
        (Cycle, "R/PT0.001S"),
        (Cycle, "* * * * * *"),
    ] {
        let timer = Timer::parse(kind, text).unwrap();
        for (opened, now) in times
            .into_iter()
            .flat_map(|opened| times.map(|now| (opened, now)))
        {
            assert!(
                timer.due(opened, 0, now).is_none_or(|due| due >= opened),
                "{text}"
            );
            for fired in [1, u32::MAX] {
                assert!(
                    timer
                        .due(opened, fired, now)
                        .is_none_or(|due| due > now.max(opened)),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn damaged_timers_are_parsed_or_refused() {
    let pieces = [
        "R", "/", "*", " ", " ", "0", "7", "255", "-", "#", "L", "W", "é", ",", "?", "@", "P1D",
        "* * * * ",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..7))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        if let Ok(timer) = Timer::parse(Cycle, &text) {
            assert!(timer.due(0, 0, 0).is_none_or(|due| due > 0), "{text}");
        }
    }
}
