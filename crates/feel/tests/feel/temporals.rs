use crate::check;

#[test]
fn reading_and_writing() {
    check(
        r#"
        [now(), today()] ==> ["2030-01-31T12:00:00Z","2030-01-31"]
        [date("2030-02-30"), date("2030-2-3"), date("2030-02-03T10:00:00Z"), date(-1, 2, 3)] ==> [null,null,"2030-02-03","-0001-02-03"]
        [time("09:30"), time("09:30:01.250-05:00"), time("09:30:60"), time(9, 30, 1.5, @"PT1H")] ==> ["09:30:00","09:30:01.25-05:00",null,"09:30:01.5+01:00"]
        time(1, 2, 3, duration("P9999D")) ==> null
        date and time("2030-01-31T24:00:00") ==> "2030-02-01T00:00:00"
        date and time(@"2030-01-31", @"10:00:00Z") ==> "2030-01-31T10:00:00Z"
        [duration("PT90M"), duration("-P14M"), duration("P2W"), duration("PT0.50S")] ==> ["PT1H30M","-P1Y2M","P14D","PT0.5S"]
        [duration("P"), duration("P1DT"), duration("P1M1D"), duration("PT1S1M"), duration("5m")] ==> [null,null,null,null,null]
        "#,
    );
}

#[test]
fn zones() {
    check(
        r#"
        @"2030-07-01T10:00:00@Europe/Berlin" ==> "2030-07-01T10:00:00+02:00[Europe/Berlin]"
        string(@"2030-07-01T10:00:00+02:00[Europe/Berlin]") ==> "2030-07-01T10:00:00@Europe/Berlin"
        date and time("2030-07-01T10:00:00@Nowhere/Town") ==> null
        date and time(now(), "Asia/Tokyo") ==> "2030-01-31T21:00:00+09:00[Asia/Tokyo]"
        @"2030-03-31T02:30:00@Europe/Berlin" ==> "2030-03-31T03:30:00+02:00[Europe/Berlin]"
        @"2030-10-27T02:30:00@Europe/Berlin" + @"PT1H" ==> "2030-10-27T02:30:00+01:00[Europe/Berlin]"
        @"2030-10-27T02:30:00+01:00[Europe/Berlin]" - @"2030-10-27T02:30:00@Europe/Berlin" ==> "PT1H"
        @"2030-03-15T10:00:00@Europe/Berlin" + @"P1M" ==> "2030-04-15T10:00:00+02:00[Europe/Berlin]"
        now() = @"2030-01-31T13:00:00+01:00" ==> true
        now() > @"2020-01-01T00:00:00" ==> null
        "#,
    );
}

#[test]
fn arithmetic() {
    check(
        r#"
        [today() + @"P1M", today() - @"PT1H", today() - @"2029-12-31"] ==> ["2030-02-28","2030-01-30","P31D"]
        [@"23:00:00" + @"PT2H", @"10:00:00" - @"11:30:00"] ==> ["01:00:00","-PT1H30M"]
        [@"PT1H" * 1.5, @"P1Y" / 5, @"P1D" / @"PT6H", -@"P1M"] ==> ["PT1H30M","P2M",4,"-P1M"]
        [@"P1D" + @"P1M", @"P1D" < @"P1M", @"9999-12-31" + @"P1D", @"P1D" * 1e40] ==> [null,null,null,null]
        years and months duration(@"2030-01-15", @"2031-03-14") ==> "P1Y1M"
        "#,
    );
}

#[test]
fn properties_and_calendar_functions() {
    check(
        r#"
        [now().year, now().weekday, now().hour, now().time offset, now().timezone, today().hour] ==> [2030,4,12,"PT0S",null,null]
        [@"P1DT2H3M4S".days, @"PT26H".hours, @"P14M".months, @"P1D".years] ==> [1,2,2,null]
        [day of week(now()), month of year(now()), day of year(now()), week of year(@"2027-01-01")] ==> ["Thursday","January",31,53]
        last day of month(@"2028-02-03") ==> "2028-02-29"
        [cycle(3, @"PT10S"), cycle(@"P1M"), cycle(null, @"P1D"), cycle(-1, @"P1D"), cycle(3)] ==> ["R3/PT10S","R/P1M","R/P1D",null,null]
        "#,
    );
}
