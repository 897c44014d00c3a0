//! Random block-structured models under random commands. Such a model has no deadlock, so every instance must end.

use std::collections::BTreeSet;

use fastrand::Rng;
use weirgate_api::{FaultState, JobState};
use weirgate_engine::Mode;
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::{Awaited, Instance, Step};
use weirgate_engine::queue::Job;

use crate::repairs::{back, skip};
use crate::support::*;

/// No step waits for the last, which a boundary event around it would take again and again.
const MESSAGES: [&str; 4] = ["m0", "m1", "m2", "note"];
/// Fails until a retry sets `ok`.
const BRITTLE: &str = "=assert(1, ok = true)";

struct Drawing<'a> {
    random: &'a mut Rng,
    sketch: String,
    names: usize,
    has_handlers: bool,
}

impl Drawing<'_> {
    fn say(&mut self, statement: String) {
        self.sketch += &(statement + "\n");
    }

    fn name(&mut self, scope: &str, kind: &str) -> String {
        self.names += 1;
        format!("{scope}{kind}{}", self.names)
    }

    fn then(&mut self, scope: &str, from: &str, kind: &str, options: &str) -> String {
        let name = self.name(scope, kind);
        self.say(format!("{from}-> {name}"));
        if !options.is_empty() {
            self.say(format!("{name}: {options}"));
        }
        name + " "
    }

    /// Draws a block after `from`, which ends in a space or a condition, and gives its last element likewise.
    fn block(&mut self, scope: &str, from: &str, depth: u32) -> String {
        let message = MESSAGES[self.random.usize(..3)];
        match self.random.u32(..if depth == 0 { 6 } else { 15 }) {
            0..=2 => {
                let task = self.then(scope, from, "task", "type work | retries 2");
                self.activity(scope, task, depth)
            }
            3 if self.random.bool() => self.then(scope, from, "pass", "out n =n + 1"),
            // Longer than a slice, so that other commands come between its steps.
            3 => {
                let merge = self.then(scope, from, "merge", "");
                self.repeat(scope, &merge, &merge, 100)
            }
            4 => {
                let timer = format!("timer PT{}S", self.random.u32(..20));
                self.then(scope, from, "nap", &timer)
            }
            5 => self.then(scope, from, "wait", &format!("message {message} =key")),
            6 | 7 => {
                let first = self.block(scope, from, depth - 1);
                self.block(scope, &first, depth - 1)
            }
            8 | 9 => {
                let fork = self.then(scope, from, "fork", "");
                let count = self.random.usize(2..4);
                self.branches(scope, &vec![fork; count], "join", depth)
            }
            10 => {
                let gateway = self.then(scope, from, "if", "");
                let exits = ["even(n)", "else"].map(|condition| format!("{gateway}-[{condition}]"));
                self.branches(scope, &exits, "merge", depth)
            }
            11 => {
                let merge = self.then(scope, from, "merge", "");
                let body = self.block(scope, &merge, depth - 1);
                self.repeat(scope, &merge, &body, 3)
            }
            _ => {
                let sub = self.then(scope, from, "sub", "");
                self.contents(&format!("{}.", sub.trim()), depth - 1);
                self.activity(scope, sub, depth)
            }
        }
    }

    /// Leads from `last` back to `first`, until `last` has been reached `times` in all.
    fn repeat(&mut self, scope: &str, first: &str, last: &str, times: u32) -> String {
        let rounds = self.name("", "rounds");
        let count = format!("out {rounds} =get or else({rounds}, 0) + 1");
        let count = self.then(scope, last, "pass", &count);
        let gateway = self.then(scope, &count, "if", "");
        self.say(format!("{gateway}-[{rounds} < {times}]-> {first}"));
        gateway + "-[else]"
    }

    fn branches(&mut self, scope: &str, exits: &[String], kind: &str, depth: u32) -> String {
        let meeting = self.name(scope, kind);
        for exit in exits {
            let last = self.block(scope, exit, depth - 1);
            self.say(format!("{last}-> {meeting}"));
        }
        meeting + " "
    }

    /// Adds mappings and boundary events. The path of an interrupting one merges back.
    fn activity(&mut self, scope: &str, activity: String, depth: u32) -> String {
        let id = activity.trim();
        let mappings = [
            "in n =1",
            "in local =key",
            "out seen =n",
            &format!("in x {BRITTLE}"),
            &format!("out x {BRITTLE}"),
        ];
        if let Some(mapping) = mappings.get(self.random.usize(..8)) {
            self.say(format!("{id}: {mapping}"));
        }
        let merge = self.then(scope, &activity, "merge", "");
        for trigger in [
            "timer PT15S | on",
            "timer PT0S | beside",
            "cycle R2/PT4S | beside",
            "message m0 =key | on",
            "message note =key | beside",
            "error E | on",
            "error | on",
        ] {
            if self.random.u32(..6) > 0 {
                continue;
            }
            let event = self.name(scope, "event");
            self.say(format!("{event}: {trigger} {id}"));
            let mut last = event + " ";
            if self.has_handlers && trigger.starts_with("error") && self.random.bool() {
                let verdict = self
                    .random
                    .choice(["then retry | repeats 1", "then skip"])
                    .unwrap();
                self.then(scope, &last, "end", verdict);
                continue;
            }
            if depth > 0 {
                last = self.block(scope, &last, 0);
            }
            if trigger.ends_with("on") {
                self.say(format!("{last}-> {merge}"));
            } else {
                self.then(scope, &last, "end", "");
            }
        }
        merge
    }

    fn contents(&mut self, scope: &str, depth: u32) {
        for _ in 0..self.random.u32(1..3) {
            let last = self.block(scope, &format!("{scope}start "), depth);
            let ending = ["terminate", "error =code"].get(self.random.usize(..5));
            let ending = ending.filter(|ending| !scope.is_empty() || **ending == "terminate");
            self.then(scope, &last, "end", ending.unwrap_or(&""));
        }
    }
}

fn sketch(random: &mut Rng, has_handlers: bool) -> String {
    let mut drawing = Drawing {
        random,
        sketch: String::new(),
        names: 0,
        has_handlers,
    };
    drawing.contents("", 3);
    drawing.say("start_by -> task0; start_by: message m2; task0: type work".into());
    drawing.sketch
}

fn command(random: &mut Rng, w: &World) -> Option<Command> {
    let key = random.choice(["a", "b"]).unwrap();
    let job = random.choice(w.live::<Job>()).map(|job| job.id);
    let fault = random
        .choice(w.live::<Fault>())
        .map(|fault| Target::Fault(fault.id));
    Some(match random.u32(..40) {
        0..4 => start(instance(
            "p",
            json!({"key": key, "n": random.u8(..), "code": "E"}),
        )),
        4..16 => finish(job?, completion(json!({"n": random.u8(..)}))),
        16..20 => finish(
            job?,
            failure(None, random.i64(0..2) * SECOND, json!({"tried": true})),
        ),
        20..23 => finish(
            job?,
            error(random.choice(["E", "F"]).unwrap(), json!({"why": 1})),
        ),
        23..25 => Command::Lease(order("work")),
        25..33 => {
            let ttl = random.choice([0, 5 * SECOND, MINUTE]).unwrap();
            Command::Publish(message(
                random.choice(MESSAGES).unwrap(),
                key,
                ttl,
                json!({"told": key}),
            ))
        }
        33..37 => Command::Retry {
            target: fault?,
            variables: variables(json!({"ok": random.bool()})),
        },
        37 => Command::Abort {
            target: fault?,
            reason: None,
        },
        38 => cancel(random.choice(w.live::<Instance>())?.id),
        _ => deployment("p", &sketch(random, false)),
    })
}

fn repair(random: &mut Rng, w: &World) -> Option<Command> {
    let instance = random.choice(w.live::<Instance>())?.id;
    let (job, fault) = (
        random.choice(w.live::<Job>()),
        random.choice(w.live::<Fault>()),
    );
    let Some(fault) = fault.filter(|_| random.u32(..4) > 0) else {
        return Some(match random.u32(..6) {
            0 => suspend(instance),
            1 | 2 => resume_instance(instance),
            _ => finish(job?.id, failure(Some(0), 0, json!({}))),
        });
    };
    let place = fault.place?;
    if random.u32(..4) == 0 {
        let flow = format!("flow{}", random.u32(1..40));
        let flow = place.element.contains("if").then_some(&*flow);
        return Some(skip(fault.id, json!({"n": 2}), flow));
    }
    let done = w.done(place.step.instance());
    let earlier = random.choice(BTreeSet::from_iter(done.split_whitespace()))?;
    Some(back(fault.id, earlier, json!({})))
}

/// Gives the instances all that they wait for. Only an error that nothing catches needs an abort.
fn drain(w: &mut World) {
    for instance in w
        .live::<Instance>()
        .iter()
        .filter(|instance| instance.state() == Suspended)
    {
        w.call(resume_instance(instance.id));
    }
    for _ in 0..100 {
        if w.size("instances") + w.size("messages") == 0 {
            return;
        }
        let jobs = w
            .live::<Job>()
            .into_iter()
            .filter(|job| job.state() != JobState::Faulted);
        let mut commands: Vec<_> = jobs
            .map(|job| finish(job.id, completion(json!({}))))
            .collect();
        for fault in w.live::<Fault>() {
            let target = Target::Fault(fault.id);
            commands.push(match (fault.job, &*fault.failure.code) {
                (None, "E") => Command::Abort {
                    target,
                    reason: None,
                },
                (_, "REPEATS_EXHAUSTED") => skip(fault.id, json!(null), None),
                _ => Command::Retry {
                    target,
                    variables: variables(json!({"ok": true})),
                },
            });
        }
        for step in w.live::<Step>() {
            for wait in step
                .waits
                .iter()
                .filter(|wait| wait.element == step.element)
            {
                if let Awaited::Message { name, key } = &wait.awaited {
                    commands.push(Command::Publish(message(name, key, 0, json!({}))));
                }
            }
        }
        send(w, commands);
        w.advance(10 * SECOND);
    }
    panic!("stuck: {:?} {:?}", w.live::<Step>(), w.live::<Fault>());
}

/// An earlier command may take away what a later one names, but none may meet a bug.
fn send(w: &mut World, commands: Vec<Command>) {
    for reply in w.request(Mode::Each, commands).unwrap() {
        assert!(
            !reply
                .as_ref()
                .is_err_and(|refusal| refusal.code == Code::Internal),
            "{reply:?}"
        );
    }
}

/// Gives what became of each fault.
fn run(seed: u64, with_repairs: bool) -> Vec<FaultState> {
    let mut random = Rng::with_seed(seed);
    let sketch = sketch(&mut random, with_repairs);
    let outcome = std::panic::catch_unwind(|| {
        let mut random = random.clone();
        let (mut w, _) = World::running(&sketch, json!({"key": "a", "n": 0, "code": "E"}));
        for _ in 0..if with_repairs { 50 } else { 25 } {
            let commands = (0..random.u32(1..5))
                .filter_map(|_| match with_repairs && random.bool() {
                    true => repair(&mut random, &w),
                    false => command(&mut random, &w),
                })
                .collect();
            send(&mut w, commands);
            if random.u32(..3) == 0 {
                w.advance(random.i64(0..8 * SECOND));
            }
        }
        drain(&mut w);
        let faults = w.finished::<Fault>();
        assert!(
            faults
                .iter()
                .all(|fault| !["INTERNAL", "DELIVERY_FAILED"].contains(&&*fault.failure.code))
        );
        faults.iter().map(Fault::state).collect()
    });
    outcome.unwrap_or_else(|_| panic!("seed {seed}, which begins with:\n{sketch}"))
}

/// `SEEDS=500` tries more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(16, |seeds| seeds.parse().unwrap())
}

#[test]
fn random_models_agree_keep_the_invariants_and_end() {
    // With no cache, seed 34 needs rows to stay known across an undone write.
    for seed in seeds().chain([34]) {
        run(seed, false);
    }
}

#[test]
fn no_repair_or_suspension_strands_an_instance() {
    let ends: Vec<_> = seeds().flat_map(|seed| run(seed, true)).collect();
    assert!(ends.contains(&FaultState::WentBack) && ends.contains(&FaultState::Skipped));
}
