use crate::support::*;

#[test]
fn a_timer_fires_on_time_and_never_early() {
    for (timer, due) in [
        ("timer PT30S", 30 * SECOND),
        ("timer P1M2DT3H", (33 * 24 + 3) * HOUR),
        ("timer P1W", 7 * 24 * HOUR),
        ("timer =wait", MINUTE),
        ("timer =duration(wait) * 2", 2 * MINUTE),
        ("date 2030-01-01T09:00:00+01:00[Europe/Paris]", 8 * HOUR),
        ("date =now() + duration(\"PT2H\")", 2 * HOUR),
        (
            "date =date and time(\"2030-01-01T09:00:00@Europe/Paris\")",
            8 * HOUR,
        ),
    ] {
        let (mut w, id) = World::running(
            &format!("start -> nap -> end; nap: {timer}"),
            json!({"wait": "PT1M"}),
        );
        w.advance(due - 1);
        assert_eq!(w.state(id), Active, "{timer}");
        w.advance(1);
        assert_eq!(w.state(id), Completed, "{timer}");
    }
}

#[test]
fn a_timer_that_is_already_due_fires_at_once() {
    for timer in [
        "timer PT0S",
        "timer -PT5S",
        "date 2001-01-01T00:00:00Z",
        "date 1901-01-01T00:00:00Z",
    ] {
        let (w, id) = World::running(&format!("start -> nap -> end; nap: {timer}"), json!({}));
        assert_eq!(w.state(id), Completed, "{timer}");
        let (w, id) = World::running(
            &format!("start -> a; late -> b; late: {timer} | on a; too: {timer} | on a"),
            json!({}),
        );
        assert_eq!(
            (w.at(id), w.done(id)),
            ("b".into(), "start late".into()),
            "{timer}"
        );
    }
}

const DEADLINE: &str =
    "start -> a -> end; late -> chase; late: timer =limit | on a; a: in limit PT1M";

#[test]
fn an_interrupting_timer_aborts_the_job_in_its_own_name() {
    let (mut w, id) = World::running(DEADLINE, json!({}));
    w.lease("a");
    w.advance(MINUTE);
    assert_eq!((w.at(id), w.interrupted(id)), ("chase".into(), "a".into()));
    let job = w.finished::<weirgate_engine::queue::Job>().remove(0);
    assert!(
        matches!(job.standing, weirgate_engine::queue::Standing::Aborted { actor, .. } if &*actor.by == "p/late")
    );
}

#[test]
fn a_boundary_timer_ends_with_its_activity() {
    let (mut w, id) = World::running(DEADLINE, json!({}));
    w.work("a", json!({}));
    w.advance(HOUR);
    assert_eq!(w.done(id), "start a end");
}

#[test]
fn an_interrupting_timer_ends_all_inside_a_subprocess_and_skips_its_outputs() {
    let (mut w, id) = World::running(
        "start -> sub -> end; late -> chase; late: timer PT1M | on sub; sub: out x =1
         sub.start -> sub.a; sub.start -> sub.deep; sub.deep.start -> sub.deep.nap; sub.deep.nap: timer PT1M",
        json!({}),
    );
    w.advance(MINUTE);
    assert_eq!(w.interrupted(id), "sub.a sub.deep.nap sub.deep sub");
    assert_eq!((w.at(id), w.variables(id)), ("chase".into(), json!({})));
}

#[test]
fn a_timer_beside_an_activity_fires_as_often_as_it_says() {
    for (timer, times) in [
        ("timer PT1H", 1),
        ("date 2030-01-01T05:00:00Z", 1),
        ("cycle R0/PT1H", 0),
        ("cycle R4/PT1H", 4),
        ("cycle R/PT1H", 10),
        ("cycle R/2030-01-01T00:00:00Z/PT2H", 6),
        ("cycle R2/2030-01-01T09:30:00Z/PT1H", 1),
        ("cycle 0 0 3,9 * * MON-FRI", 2),
        ("cycle =cycle(3, duration(\"PT1H\"))", 3),
    ] {
        let (mut w, id) = World::running(
            &format!("start -> a; tick -> end; tick: {timer} | beside a"),
            json!({}),
        );
        w.advance(10 * HOUR);
        w.work("a", json!({}));
        w.advance(10 * HOUR);
        assert_eq!(
            (w.state(id), w.times_done(id, "tick")),
            (Completed, times),
            "{timer}"
        );
    }
}

#[test]
fn the_path_of_a_timer_beside_an_activity_outlives_it() {
    let (mut w, id) = World::running(
        "start -> a; tick -> b; tick: timer PT1S | beside a",
        json!({}),
    );
    w.advance(SECOND);
    w.work("a", json!({}));
    assert_eq!((w.state(id), w.at(id)), (Active, "b".into()));
}

#[test]
fn after_downtime_timers_fire_once_in_their_order() {
    let (mut w, id) = World::running(
        "start -> a; late: timer PT2H | on a; early: timer PT1H | on a; start -> b; tick: cycle R3/PT1M | beside b",
        json!({}),
    );
    w.on_each(|engine| engine.restart(5 * HOUR));
    assert_eq!(w.done(id), "start tick early");
    w.advance(HOUR);
    assert_eq!(w.times_done(id, "tick"), 3);
}
