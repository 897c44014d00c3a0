//! Bulk recovery: its pace, its counts, and what steers it.

use serde_json::{Value, json};
use weirgate_api::DefinitionKind::Policy;
use weirgate_api::{
    ItemOutcome, JobError, NewPause, Recovery as View, RecoveryState, Time, Variables,
};
use weirgate_engine::data::{Finished, Row};
use weirgate_engine::holds::Reach;
use weirgate_engine::hospital::Fault;
use weirgate_engine::hospital::recovery::{Portion, Recovery, Round, Steering};
use weirgate_engine::queue::Queue;
use weirgate_engine::{
    Code, Command, Mode, Outcome, Question, Rejection, Request, Sandbox, Target,
};

use crate::script::{
    BEGINNING, QUEUE, define, define_queue, enqueue, finish, job, lease, lease_from,
};

const MINUTE: i64 = 60_000;

struct Ward(Sandbox, i64);

/// With a large cache and with none.
fn with_faults(count: usize, test: impl Fn(&mut Ward)) {
    for cache_bytes in [1 << 30, 0] {
        let mut ward = Ward(Sandbox::new(BEGINNING, cache_bytes), 0);
        ward.0.call(define_queue(json!({"attempts": 1}))).unwrap();
        ward.0.call(enqueue(vec![job("a"); count])).unwrap();
        assert_eq!(ward.fail_all("it is down"), count);
        test(&mut ward);
    }
}

impl Ward {
    fn fail_all(&mut self, message: &str) -> usize {
        self.fail_in(QUEUE, message)
    }

    fn fail_in(&mut self, queue: &str, message: &str) -> usize {
        let outcome = Outcome::Fail {
            error: JobError {
                message: message.into(),
                ..JobError::default()
            },
            attempts_left: None,
            variables: Variables::default(),
        };
        let mut failed = 0;
        while let deliveries @ [_, ..] =
            &self.0.call(lease_from(queue, 1000)).unwrap().deliveries()[..]
        {
            let results = deliveries
                .iter()
                .map(|delivery| Ok(finish(delivery, outcome.clone())));
            let ticket = self
                .0
                .submit(Request::new("worker".into(), Mode::Atomic, results.collect()).unwrap());
            failed += self.0.answer(ticket).unwrap().unwrap().len();
        }
        failed
    }

    fn open(&self) -> Vec<Fault> {
        self.0.rows(Fault::TABLE.everything())
    }

    fn try_recover(&mut self, mut fields: Value) -> Result<(), Rejection> {
        fields["all"] = fields.get("all").cloned().unwrap_or(true.into());
        let made = self.0.call(Command::Recover {
            new: serde_json::from_value(fields).unwrap(),
            faults: self.open().iter().map(|fault| fault.id).collect(),
        })?;
        self.1 = made.ids()[0].0;
        Ok(())
    }

    fn recover(&mut self, fields: Value) {
        self.try_recover(fields).unwrap();
    }

    fn steer(&mut self, steering: Steering) {
        self.0
            .call(Command::Steer {
                recovery: self.1,
                steering,
            })
            .unwrap();
    }

    /// The counts of the recovery, its batches and its items must agree.
    fn view(&self) -> View {
        let view = self.0.row::<Recovery>(self.1).unwrap().view();
        let batches: Vec<_> = self
            .0
            .rows::<Round>(Round::span_of(self.1))
            .iter()
            .map(Round::view)
            .collect();
        let of_batches = batches
            .iter()
            .fold([0; 3], |[done, skipped, failed], batch| {
                [
                    done + batch.done,
                    skipped + batch.skipped,
                    failed + batch.failed_again,
                ]
            });
        assert_eq!(of_batches, [view.done, view.skipped, view.failed_again]);
        let outcomes = self.outcomes();
        let count = |wanted| {
            outcomes
                .iter()
                .filter(|outcome| **outcome == wanted)
                .count() as u64
        };
        assert_eq!(count(ItemOutcome::Remaining), view.remaining);
        assert_eq!(count(ItemOutcome::FailedAgain), view.failed_again);
        assert_eq!(count(ItemOutcome::Done), view.done - view.failed_again);
        assert_eq!(outcomes.len() as u64, view.total);
        view
    }

    fn outcomes(&self) -> Vec<ItemOutcome> {
        let portions = self.0.rows::<Portion>(Round::span_of(self.1));
        portions
            .iter()
            .flat_map(Portion::items)
            .map(|item| item.outcome)
            .collect()
    }

    /// When each batch began, and how many it did.
    fn batches(&self) -> Vec<(i64, u64)> {
        let rounds = self.0.rows::<Round>(Round::span_of(self.1));
        rounds
            .iter()
            .map(Round::view)
            .map(|batch| (batch.at.millis() - BEGINNING, batch.done))
            .collect()
    }

    fn progress(&self) -> (RecoveryState, u64) {
        let view = self.view();
        (view.state, view.done)
    }

    fn why(&mut self, what: &str) -> Vec<String> {
        let reasons = self.0.ask(Question::Why(what.into())).why().reasons;
        reasons.into_iter().map(|reason| reason.code).collect()
    }
}

fn after(millis: i64) -> Time {
    Time::from_millis(BEGINNING + millis)
}

#[test]
fn six_faults_at_two_a_minute_are_three_batches_a_minute_apart() {
    with_faults(6, |ward| {
        ward.recover(json!({"rate": "2/1m", "batch": 2}));
        assert_eq!(ward.view().finishes, Some(after(2 * MINUTE)));
        ward.0.advance(10 * MINUTE);
        assert_eq!(ward.batches(), [(0, 2), (MINUTE, 2), (2 * MINUTE, 2)]);
        assert_eq!(ward.progress(), (RecoveryState::Finished, 6));
        assert_eq!(ward.0.row::<Queue>(QUEUE).unwrap().counts().waiting, 6);
    });
}

#[test]
fn fifty_broken_jobs_are_each_retried_once_at_their_pace_through_a_restart() {
    with_faults(50, |ward| {
        ward.recover(json!({"rate": "10/1m", "self_pause": false}));
        for second in 0..400 {
            ward.fail_all("still down");
            match second {
                151 => ward.0.restart(1000),
                _ => ward.0.advance(1000),
            }
        }
        assert_eq!(
            ward.batches(),
            Vec::from_iter((0..50).map(|turn| (turn * 6000, 1)))
        );
        let view = ward.view();
        assert_eq!(
            (view.state, view.done, view.failed_again),
            (RecoveryState::Finished, 50, 50)
        );
        let faults = ward.open();
        assert_eq!(faults.len(), 50);
        assert!(
            faults
                .iter()
                .all(|fault| fault.attempts.len() == 2 && fault.after.unwrap().recovery == ward.1)
        );
    });
}

#[test]
fn downtime_is_not_made_up_for_with_a_flood() {
    with_faults(5, |ward| {
        ward.recover(json!({"rate": "1/1m"}));
        ward.0.restart(60 * MINUTE);
        ward.0.advance(MINUTE);
        assert_eq!(ward.batches(), [(0, 1), (60 * MINUTE, 1), (61 * MINUTE, 1)]);
    });
}

#[test]
fn a_fast_even_rate_is_kept_and_a_large_batch_is_one_batch() {
    with_faults(1500, |ward| {
        ward.recover(json!({"rate": "777/s"}));
        ward.0.advance(1000);
        assert_eq!(ward.view().done, 778);
        ward.steer(Steering::Cancel(None));
        ward.recover(json!({"rate": "700/1h", "batch": 700}));
        assert_eq!(ward.batches(), [(1000, 700)]);
    });
}

#[test]
fn it_pauses_itself_when_most_fail_again_and_a_resume_starts_the_count_afresh() {
    with_faults(100, |ward| {
        ward.recover(json!({"rate": "19/1m", "batch": 19, "name": "night"}));
        ward.fail_all("still down");
        ward.0.advance(MINUTE);
        assert_eq!(ward.progress(), (RecoveryState::Running, 38));
        let late = ward.0.call(lease(10)).unwrap().deliveries();
        ward.fail_all("still down");
        assert!(ward.view().paused_itself);
        assert_eq!(ward.why("night"), ["paused"]);
        ward.steer(Steering::Resume);
        drop(late);
        // The leases of earlier items lapse, which says nothing about how it goes now.
        ward.0.advance(10 * MINUTE);
        let view = ward.view();
        assert_eq!(
            (view.state, view.done, view.failed_again),
            (RecoveryState::Finished, 100, 38)
        );
    });
}

#[test]
fn what_was_resolved_meanwhile_is_skipped_and_takes_no_turn() {
    with_faults(4, |ward| {
        ward.recover(
            json!({"rate": "1/1m", "at": after(MINUTE), "action": "abort", "name": "tidy"}),
        );
        assert_eq!(ward.progress(), (RecoveryState::Scheduled, 0));
        assert_eq!(ward.why("tidy"), ["not_due"]);
        let target = Target::Fault(ward.open()[1].id);
        ward.0
            .call(Command::Abort {
                target,
                reason: None,
            })
            .unwrap();
        ward.0.call(enqueue(vec![job("later")])).unwrap();
        ward.fail_all("it is down");
        ward.0.advance(3 * MINUTE);
        use ItemOutcome::*;
        assert_eq!(ward.outcomes(), [Done, Skipped, Done, Done]);
        assert_eq!(ward.progress(), (RecoveryState::Finished, 3));
        assert_eq!(ward.open().len(), 1);
        let closed = ward.0.rows::<Finished<Fault>>(Fault::TABLE.everything());
        assert_eq!(
            &*closed[0].0.closing.as_ref().unwrap().by,
            "sandbox in recovery tidy"
        );
    });
}

#[test]
fn it_is_paused_repaced_and_ended_by_its_end_time() {
    with_faults(10, |ward| {
        ward.recover(json!({"rate": "1/1h", "until": after(10 * MINUTE)}));
        assert_eq!(ward.why(&ward.1.to_string()), ["rate"]);
        ward.steer(Steering::Pace(
            serde_json::from_value(json!({"rate": "1/1m"})).unwrap(),
        ));
        ward.0.advance(2 * MINUTE);
        ward.steer(Steering::Pause(None));
        ward.0.advance(5 * MINUTE);
        assert_eq!(ward.progress(), (RecoveryState::Paused, 3));
        ward.steer(Steering::Resume);
        ward.0.advance(60 * MINUTE);
        let view = ward.view();
        assert_eq!(
            (view.state, view.remaining, view.ended),
            (RecoveryState::Finished, 4, Some(after(10 * MINUTE)))
        );
        let again = Command::Steer {
            recovery: ward.1,
            steering: Steering::Resume,
        };
        assert_eq!(ward.0.call(again).unwrap_err().code, Code::WrongState);
    });
}

#[test]
fn a_paced_recovery_piles_nothing_up_behind_a_pause() {
    with_faults(3, |ward| {
        let reach = Reach::Queue(QUEUE.into());
        ward.0
            .call(Command::Pause {
                reach: reach.clone(),
                pause: NewPause::default(),
            })
            .unwrap();
        ward.recover(json!({"rate": "1/1m", "name": "night"}));
        ward.0.advance(5 * MINUTE);
        assert_eq!(ward.progress(), (RecoveryState::Running, 0));
        assert_eq!(ward.why("night"), ["paused"]);
        ward.0
            .call(Command::Resume {
                reach,
                reason: None,
            })
            .unwrap();
        ward.0.advance(MINUTE);
        assert_eq!(ward.progress(), (RecoveryState::Running, 1));
    });
}

#[test]
fn an_ended_recovery_leaves_nothing_after_a_week() {
    with_faults(1100, |ward| {
        ward.recover(json!({"rate": "4/s", "batch": 4, "name": "night"}));
        ward.0.advance(8 * 24 * 60 * MINUTE);
        let sizes = ward.0.sizes();
        let left = ["recoveries", "portions", "rounds", "claims"].map(|table| sizes.get(table));
        assert_eq!(left, [None; 4]);
    });
}

#[test]
fn a_bad_recovery_is_refused_with_its_cause() {
    with_faults(1, |ward| {
        ward.recover(json!({"at": after(MINUTE), "name": "night"}));
        for (fields, cause) in [
            (json!({"all": false}), "the filter is empty"),
            (
                json!({"all": false, "filter": {"category": "needs_recovery"}}),
                "the filter is empty",
            ),
            (json!({"batch": 5}), "batch needs a rate"),
            (
                json!({"filter": {"category": "recovered"}}),
                "open faults only",
            ),
            (json!({"until": after(-1)}), "has passed"),
            (json!({"at": after(9), "until": after(8)}), "not later than"),
            (json!({"at": "9999-01-01T00:00:00Z"}), "100 years"),
            (json!({"name": "17"}), "is a number"),
            (json!({"name": "night"}), "has not ended"),
        ] {
            let refusal = ward.try_recover(fields).unwrap_err();
            assert!(refusal.detail.contains(cause), "{refusal}");
        }
    });
}

#[test]
fn a_fault_has_every_attempt_and_a_huge_message_is_cut() {
    with_faults(1, |ward| {
        for _ in 0..8 {
            ward.recover(json!({}));
            ward.fail_all(&"é".repeat(5 << 20));
        }
        let fault = &ward.open()[0];
        let lengths: Vec<_> = fault
            .attempts
            .iter()
            .map(|attempt| attempt.message.len())
            .collect();
        assert_eq!(
            lengths,
            [10, 1024, 1024, 1024, 1024, 1024, 1024, 1024, 16 << 10]
        );
    });
}

#[test]
fn bad_jobs_that_keep_a_breaker_open_do_not_hold_a_paced_recovery_for_ever() {
    with_faults(9, |ward| {
        let breaker = json!({ "failures": 2, "within": "1h", "probe": "1m" });
        let queue = define_queue(json!({ "backoff": "0s", "breaker": breaker }));
        ward.0.call(queue).unwrap();
        ward.recover(json!({"rate": "2/1m", "batch": 2}));
        assert_eq!(ward.fail_all("it is bad"), 2);
        for _ in 0..4 {
            ward.0.advance(MINUTE);
            assert_eq!(ward.progress(), (RecoveryState::Running, 2));
            assert_eq!(ward.fail_all("it is bad"), 1);
        }
        ward.0.advance(5 * MINUTE);
        assert_eq!(ward.progress(), (RecoveryState::Running, 3));
    });
}

#[test]
fn a_batch_ends_at_the_first_item_that_is_barred() {
    with_faults(1, |ward| {
        let moving = json!({ "queues": [QUEUE], "then": { "move": "other" } });
        ward.0.call(define(Policy, "moving", moving)).unwrap();
        ward.0.call(enqueue(vec![job("b"); 4])).unwrap();
        ward.fail_all("it moves");
        ward.0
            .call(define(Policy, "moving", json!({ "attempts": 1 })))
            .unwrap();
        assert_eq!(ward.fail_in("other", "it is down"), 4);
        let (reach, pause) = (Reach::Queue("other".into()), NewPause::default());
        ward.0
            .call(Command::Pause {
                reach: reach.clone(),
                pause,
            })
            .unwrap();
        ward.recover(json!({"rate": "3/1m", "batch": 3}));
        ward.0.advance(5 * MINUTE);
        assert_eq!(ward.progress(), (RecoveryState::Running, 1));
        let reason = None;
        ward.0.call(Command::Resume { reach, reason }).unwrap();
        ward.0.advance(MINUTE / 2);
        assert_eq!(ward.progress(), (RecoveryState::Running, 4));
    });
}
