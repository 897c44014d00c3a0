//! Seeded runs with crashes, takeovers, failed and doubtful commits, clock steps and a tiny cache.
//!
//! `WEIRGATE_SEEDS=100..200` picks the seeds.

pub mod audit;
mod log;
pub mod operator;
mod policies;
mod purge;
mod recoveries;
mod repairs;
mod schedules;
mod users;
mod watcher;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use weirgate_api::Variables;
use weirgate_engine::hospital::Fault;
use weirgate_engine::queue::Job;
use weirgate_engine::{Command, Fate, Mode, Outcome, Question, Request, Target, Ticket};
use weirgate_store::{Namespace, Store};

use self::users::{QUEUES, Users};
use crate::faulty::{Faulty, Mishap};
use crate::node::Node;
use crate::support::Place;

const BEGINNING: i64 = 1_800_000_000_000;
const STEPS: usize = 4000;

struct World {
    rng: Rng,
    now: i64,
    /// How many of a thousand steps go wrong.
    trouble: u32,
    store: Store,
    namespace: Namespace,
    database: Arc<Faulty>,
    owner: Node,
    /// Earlier owners that froze with a commit under way, and the callers who still wait for them.
    frozen: Vec<(Node, Vec<Ticket>)>,
    users: Users,
    /// Its users write records, in place of jobs and instances.
    is_about_log: bool,
}

impl World {
    async fn new(place: &Place, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (store, mut namespace) = place.open().await;
        let database = Faulty::wrap(&mut namespace);
        let (now, mut owner) = (
            BEGINNING,
            Node::new(&store, &namespace, cache_bytes(&mut rng)),
        );
        owner.open(rng.u64(..), now).await;
        for command in operator::set_up().into_iter().chain([users::deployment()]) {
            owner.call(command).await.unwrap();
        }
        for command in watcher::set_up() {
            owner.call(command).await.unwrap();
        }
        let (trouble, users) = (rng.u32(2..30), Users::new(rng.fork()));
        Self {
            rng,
            now,
            trouble,
            store,
            namespace,
            database,
            owner,
            frozen: Vec::new(),
            users,
            is_about_log: false,
        }
    }

    async fn step(&mut self) {
        if self.rng.u32(..1000) < self.trouble {
            self.go_wrong().await;
        }
        if self.rng.u8(..100) == 0 {
            let command = recoveries::act(&self.namespace, &mut self.rng, self.now).await;
            let (ticket, request) = self.users.command(command, 0);
            self.owner.engine.submit(ticket, request);
        }
        if self.rng.u8(..40) == 0
            && let Some(command) = repairs::act(&self.namespace, &mut self.rng).await
        {
            let (ticket, request) = self.users.command(command, 0);
            self.owner.engine.submit(ticket, request);
        }
        if self.rng.u8(..50) == 0 {
            self.watch().await;
        }
        match self.rng.u8(..20) {
            0..6 if self.is_about_log => {
                let (ticket, request) = self.users.command(log::act(&mut self.rng), 0);
                self.owner.engine.submit(ticket, request);
            }
            0..6 => {
                let (ticket, request) = self.users.call(self.now);
                self.owner.engine.submit(ticket, request);
            }
            6..9 => {
                self.owner.batch.iter().for_each(audit::check_capacity);
                self.owner.send_commit().await;
            }
            9..12 => self.owner.hear_commit(),
            12..15 => self.owner.send_load().await,
            15..18 => self.owner.hear_load(),
            _ if !self.owner.is_open => self.owner.open(self.rng.u64(..), self.now).await,
            _ => {
                self.now += self.rng.i64(0..600);
                self.owner.engine.advance(self.now);
            }
        }
        if self.rng.bool() {
            self.owner.poll();
        }
        for (ticket, answer) in self.owner.engine.take_answers() {
            match self.rng.u32(..1000) < self.trouble {
                true => self.users.lose(ticket),
                false => self.users.hear(ticket, answer),
            }
        }
    }

    async fn go_wrong(&mut self) {
        match self.rng.u8(..12) {
            0 => self.database.plan(Some(Mishap::Failure)),
            1 => self.database.plan(Some(Mishap::LostAnswer)),
            2 => self.database.plan(Some(Mishap::Straggler)),
            3 => assert_eq!(
                self.database.land_stragglers().await,
                0,
                "a commit landed after it was given up"
            ),
            4 => {
                self.users
                    .unanswered()
                    .into_iter()
                    .for_each(|ticket| self.users.lose(ticket));
                self.take_over().await;
            }
            5 => self.take_over().await,
            6 => self.wake_frozen().await,
            7 => self.now += self.rng.i64(-20_000..40_000),
            8 if self.owner.is_open && !self.owner.is_committing() => {
                self.owner.close(Fate::NotApplied, "a load failed")
            }
            9 => {
                let left = self
                    .rng
                    .choice(self.users.unanswered())
                    .filter(|ticket| self.owner.engine.cancel(*ticket));
                left.into_iter().for_each(|ticket| self.users.lose(ticket));
            }
            10 => self.check_why().await,
            _ => self.check().await,
        }
    }

    /// Once a worker is left waiting, `why` must have a reason for every job of its queue.
    async fn check_why(&mut self) {
        let queue = self.rng.choice(QUEUES).unwrap();
        self.database.plan(None);
        loop {
            let (ticket, request) = self.users.poll(queue);
            self.owner.engine.submit(ticket, request);
            self.settle().await;
            if self.users.unanswered().contains(&ticket) {
                break;
            }
        }
        let mut jobs = audit::all::<Job>(&self.namespace).await;
        self.rng.shuffle(&mut jobs);
        for job in jobs.iter().filter(|job| *job.queue == *queue).take(30) {
            let why = self
                .owner
                .call(Command::Ask(Question::Why(job.id.to_string())))
                .await
                .unwrap()
                .told()
                .why();
            let codes: Vec<_> = why.reasons.iter().map(|reason| &*reason.code).collect();
            assert!(
                !codes.is_empty() && !codes.contains(&"no_worker") && !codes.contains(&"busy"),
                "{codes:?} for {job:?}"
            );
        }
    }

    async fn settle(&mut self) {
        loop {
            self.owner
                .settle()
                .await
                .into_iter()
                .for_each(|(ticket, answer)| self.users.hear(ticket, answer));
            if self.owner.is_open {
                return;
            }
            self.owner.open(self.rng.u64(..), self.now).await;
        }
    }

    async fn take_over(&mut self) {
        let new = Node::new(&self.store, &self.namespace, cache_bytes(&mut self.rng));
        self.frozen.push((
            std::mem::replace(&mut self.owner, new),
            self.users.unanswered(),
        ));
        self.now += self.rng.i64(0..20_000);
        self.owner.open(self.rng.u64(..), self.now).await;
        if self.rng.bool() {
            self.wake_frozen().await;
        }
        self.check().await;
    }

    async fn check(&self) {
        match self.is_about_log {
            true => log::check(&self.namespace).await,
            false => audit::check(&self.namespace, &self.users).await,
        }
    }

    async fn wake_frozen(&mut self) {
        self.database.plan(None);
        for (mut node, callers) in std::mem::take(&mut self.frozen) {
            assert!(
                !node.send_commit().await,
                "an earlier owner's commit went through"
            );
            node.hear_commit();
            node.engine
                .take_answers()
                .into_iter()
                .for_each(|(ticket, answer)| self.users.hear(ticket, answer));
            callers
                .into_iter()
                .for_each(|ticket| self.users.lose(ticket));
        }
    }

    /// With nothing going wrong any more, honest workers and an operator must be able to finish all work.
    async fn finish(&mut self) {
        self.take_over().await;
        self.wake_frozen().await;
        let resumes = recoveries::resume_all(&self.namespace).await;
        for command in resumes.into_iter().chain(operator::lift_all()) {
            self.owner.call(command).await.unwrap();
        }
        for _ in 0..40 {
            self.set_retentions("100d").await;
            self.now += 12 * 3_600_000;
            self.owner.engine.advance(self.now);
            self.owner.settle().await;
            for resume in repairs::resumes(&self.namespace).await {
                self.owner.call(resume).await.unwrap();
            }
            for selection in watcher::selections(&self.namespace).await {
                self.owner.call(selection).await.unwrap();
            }
            for fault in audit::all::<Fault>(&self.namespace).await {
                let retry = Command::Retry {
                    target: Target::Fault(fault.id),
                    variables: Variables::default(),
                };
                self.owner.call(retry).await.unwrap();
            }
            for queue in QUEUES.into_iter().chain([schedules::QUEUE, watcher::QUEUE]) {
                while let deliveries @ [_, ..] = &self
                    .owner
                    .call(users::lease(queue, 1000, 1000))
                    .await
                    .unwrap()
                    .deliveries()[..]
                {
                    let results = deliveries
                        .iter()
                        .map(|delivery| Ok(users::finish(delivery, Outcome::Complete(None))));
                    self.owner.engine.submit(
                        0,
                        Request::new("user".into(), Mode::Atomic, results.collect()).unwrap(),
                    );
                    self.owner.settle().await.remove(0).1.unwrap();
                }
            }
            if audit::leftovers(&self.namespace).await.is_empty() {
                schedules::check_ended(&audit::with_history(&self.namespace).await);
                return audit::check(&self.namespace, &self.users).await;
            }
        }
        panic!(
            "rows are left in {:?}",
            audit::leftovers(&self.namespace).await
        );
    }
}

fn cache_bytes(rng: &mut Rng) -> usize {
    [0, 4 << 10, 32 << 10, 64 << 20][rng.usize(..4)]
}

/// Returns how often each kind of answer came.
async fn run(place: Place, seed: u64) -> BTreeMap<&'static str, usize> {
    // The test harness shows this only if the test fails.
    println!("replay with WEIRGATE_SEEDS={seed}..{}", seed + 1);
    let mut world = World::new(&place, seed).await;
    for _ in 0..STEPS {
        world.step().await;
    }
    world.finish().await;
    world.purge_everything().await;
    world.users.seen
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(chosen) = std::env::var("WEIRGATE_SEEDS") else {
        return usual;
    };
    let (first, end) = chosen
        .split_once("..")
        .expect("seeds are written as 100..200");
    first.parse().unwrap()..end.parse().unwrap()
}

#[tokio::test]
async fn sqlite_keeps_every_promise() {
    for seed in seeds(0..16) {
        run(Place::sqlite(), seed).await;
    }
}

#[tokio::test]
async fn postgres_keeps_every_promise() {
    for seed in seeds(16..20) {
        run(Place::postgres().await, seed).await;
    }
}

#[tokio::test]
async fn a_seed_gives_the_same_answers_on_both_stores() {
    let seen = run(Place::sqlite(), 20).await;
    assert_eq!(seen, run(Place::postgres().await, 20).await);
    assert!(
        ["OK", "LEASE_LOST", "UNAVAILABLE"]
            .iter()
            .all(|code| seen.contains_key(code)),
        "{seen:?}"
    );
}
