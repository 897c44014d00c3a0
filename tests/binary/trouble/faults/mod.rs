//! Three nodes and their PostgreSQL under load, while owners die, freeze and are cut off, and the database restarts.
//!
//! `WEIRGATE_TEST_FAULTS` is how many faults to stage, by default one of each kind. `WEIRGATE_TEST_SEED` picks them.

mod history;
mod load;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use rustix::process::Signal;
use serde_json::json;
use tokio::runtime::Runtime;

use self::history::{CAPACITY, Delivery, History, Outcome};
use self::load::{LIMITED, Load, NAMESPACES, ORDERED};
use super::postgres::{Postgres, url_of};
use super::proxy::{Line, Proxy};
use super::{LEASE, Node, eventually, number_from};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Kill,
    Freeze,
    FreezeInsideTransaction,
    /// From the database, while clients and other nodes still reach it. Its last commit goes through unanswered.
    CutOff,
    DatabaseRestart,
    DatabaseCrash,
}

const KINDS: [Fault; 6] = [
    Fault::Kill,
    Fault::Freeze,
    Fault::FreezeInsideTransaction,
    Fault::CutOff,
    Fault::DatabaseRestart,
    Fault::DatabaseCrash,
];
const KEYS: usize = 3;

struct Stage {
    nodes: Vec<(Node, Proxy)>,
    postgres: Postgres,
    load: Arc<Load>,
    rng: Rng,
}

impl Stage {
    /// Waits until all nodes agree on it.
    fn owner(&self, namespace: &str) -> usize {
        let mut owner = None;
        eventually(&format!("an owner of {namespace}"), || {
            let mut views = self.nodes.iter().map(|(node, _)| {
                let shown = node.api.call(&format!("GET /namespaces/{namespace}"), "").1;
                let is_owner = |(node, _): &(Node, _)| shown["owner"] == node.name;
                self.nodes
                    .iter()
                    .position(is_owner)
                    .filter(|_| shown["unavailable"].is_null())
            });
            owner = views.next().flatten();
            owner.is_some() && views.all(|view| view == owner)
        });
        owner.unwrap()
    }

    /// Waits for so many results that were sent from now on to be accepted. Gives the time of the first.
    fn until_work_flows(&self, namespace: &str, results: usize) -> Duration {
        let (since, seen, mut first) =
            (self.load.now(), self.load.history().deliveries.len(), None);
        eventually(&format!("work to flow in {namespace}"), || {
            let history = self.load.history();
            let of_namespace = |it: &&Delivery| history.jobs[it.job].namespace == namespace;
            let deliveries = history.deliveries[seen..].iter().filter(of_namespace);
            let completions = deliveries.filter_map(|delivery| delivery.completion);
            let times: Vec<_> = completions
                .filter(|it| it.sent > since)
                .map(|it| it.confirmed)
                .collect();
            first = times.iter().min().copied();
            times.len() >= results
        });
        first.unwrap()
    }

    /// Gives how long no job was completed, unless the fault is `brief`: then it may end in the midst of the takeover.
    fn suffer(&mut self, fault: Fault, brief: Option<Duration>) -> Option<Duration> {
        let namespace = NAMESPACES[self.rng.usize(..NAMESPACES.len())];
        let owner = self.owner(namespace);
        println!(
            "{:?}: {fault:?} {brief:?}, node {owner} owning {namespace}",
            self.load.now()
        );
        let (node, proxy) = &mut self.nodes[owner];
        match fault {
            Fault::Kill => drop(node.process.stop(Signal::KILL)),
            Fault::Freeze => node.process.signal(Signal::STOP),
            Fault::FreezeInsideTransaction => {
                proxy.cut_at_commit(Line::CutInsideCommit);
                node.process.signal(Signal::STOP);
            }
            Fault::CutOff => proxy.cut_at_commit(Line::CutAfterCommit),
            Fault::DatabaseRestart => self.postgres.stop(),
            Fault::DatabaseCrash => self.postgres.crash(),
        }
        let began = self.load.now();
        brief.into_iter().for_each(std::thread::sleep);
        if matches!(fault, Fault::DatabaseRestart | Fault::DatabaseCrash) {
            self.postgres.start();
        }
        let gap = brief
            .is_none()
            .then(|| self.until_work_flows(namespace, 1) - began);
        let (node, proxy) = &mut self.nodes[owner];
        proxy.set(Line::Open);
        match fault {
            Fault::Kill => node.restart(),
            _ => node.process.signal(Signal::CONT),
        }
        for namespace in NAMESPACES {
            let results = self.rng.usize(10..40);
            self.until_work_flows(namespace, results);
        }
        gap
    }

    /// Waits until the servers have no unfinished job, and the workers know of as many completions as they do.
    fn drain(&self) {
        let api = &self.nodes[0].0.api;
        eventually("the queues to drain", || {
            let (mut completed, mut unfinished) = (0, 0);
            for namespace in NAMESPACES {
                for queue in [ORDERED, LIMITED] {
                    let counts = &api
                        .insist(&format!("GET /queues/{queue}?namespace={namespace}"), "")["counts"];
                    let count = |state: &str| counts[state].as_u64().unwrap() as usize;
                    completed += count("completed");
                    unfinished += count("waiting") + count("leased");
                }
            }
            unfinished == 0 && completions(&self.load.history()) >= completed
        });
    }
}

fn completions(history: &History) -> usize {
    history
        .deliveries
        .iter()
        .filter(|it| it.completion.is_some())
        .count()
}

#[test]
fn three_nodes_keep_every_promise_through_kills_freezes_cuts_and_restarts() {
    let (faults, seed) = (number_from("FAULTS", KINDS.len()), number_from("SEED", 1));
    let (postgres, mut rng) = (Postgres::started(), Rng::with_seed(seed as u64));
    let nodes = Vec::from_iter((0..3).map(|_| {
        let proxy = Proxy::to(postgres.port);
        let mut node = Node::spawn(&url_of(&[proxy.port]), &[]);
        node.process.listening();
        (node, proxy)
    }));
    let load = Load::new(nodes.iter().map(|(node, _)| node.api.url.clone()).collect());
    let (api, runtime, mut producers) = (&nodes[0].0.api, Runtime::new().unwrap(), Vec::new());
    for namespace in NAMESPACES {
        api.insist(&format!("PUT /namespaces/{namespace}"), "");
        for (queue, mut settings) in [
            (ORDERED, json!({"order": "key"})),
            (LIMITED, json!({"capacity": CAPACITY})),
        ] {
            (settings["lease"], settings["attempts"]) =
                (json!(format!("{}s", LEASE.as_secs())), json!(1000));
            api.insist(
                &format!("PUT /queues/{queue}?namespace={namespace}"),
                settings,
            );
            for _ in 0..CAPACITY + 2 {
                runtime.spawn(load.client(namespace, rng.fork()).work(queue));
            }
        }
        for key in (0..KEYS).flat_map(|key| [Some(key), None]) {
            producers.push(runtime.spawn(load.client(namespace, rng.fork()).produce(key)));
        }
    }

    let mut stage = Stage {
        nodes,
        postgres,
        load: load.clone(),
        rng: rng.fork(),
    };
    let mut gaps: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for namespace in NAMESPACES {
        stage.until_work_flows(namespace, 20);
    }
    for number in 0..faults {
        let fault = KINDS
            .get(number)
            .copied()
            .unwrap_or_else(|| KINDS[rng.usize(..KINDS.len())]);
        let brief =
            (number >= KINDS.len() && rng.bool()).then(|| Duration::from_millis(rng.u64(..5000)));
        gaps.entry(fault)
            .or_default()
            .push(stage.suffer(fault, brief));
    }
    load.is_closing.store(true, Relaxed);
    eventually("the producers to end", || {
        producers.iter().all(|it| it.is_finished())
    });
    for producer in producers {
        runtime.block_on(producer).unwrap();
    }
    stage.drain();

    let history = load.history().clone();
    report(&history, gaps, load.now());
    assert_eq!(history.violations(), [""; 0], "seed {seed}");
}

fn report(history: &History, gaps: BTreeMap<Fault, Vec<Option<Duration>>>, took: Duration) {
    let sent = |outcome: Outcome| {
        history
            .jobs
            .iter()
            .filter(|job| job.outcome == outcome)
            .count()
    };
    let (refused, unknown) = (sent(Outcome::Refused), sent(Outcome::Unknown));
    let (confirmed, completed) = (history.jobs.len() - refused - unknown, completions(history));
    println!(
        "In {took:.0?}: {confirmed} jobs confirmed, {refused} refused, {unknown} unanswered; {completed} completed"
    );
    println!(
        "{} late results were refused",
        history.deliveries.len() - completed
    );
    for (fault, gaps) in gaps {
        let mut full: Vec<_> = gaps.iter().flatten().collect();
        full.sort();
        let (median, worst) = (full[full.len() / 2], full[full.len() - 1]);
        let (all, full) = (gaps.len(), full.len());
        println!(
            "{fault:?}: {all}; in the {full} full ones work flowed again after {median:.1?}, at worst {worst:.1?}"
        );
    }
}
