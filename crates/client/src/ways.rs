//! Which node of a cluster a call goes to: the namespace's owner if it can be reached, or else one that was given.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use url::Url;
use weirgate_api::NODE_HEADER;

/// How long a call waits before its node is probed, and again between probes.
const QUIET: Duration = Duration::from_secs(1);
const PROBE: Duration = Duration::from_millis(2500);
/// An owner that could not be used is tried again after this long.
const SHUNNED: Duration = Duration::from_secs(60);

/// A node's URL.
pub(crate) type Way = Arc<Url>;

pub(crate) struct Ways {
    http: reqwest::Client,
    given: Vec<Way>,
    is_direct: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    turn: usize,
    owner: Option<Way>,
    /// The last hint that was followed up, and when.
    hint: Option<(String, Instant)>,
}

impl Ways {
    pub fn new(http: reqwest::Client, given: Vec<Url>, is_direct: bool) -> Arc<Self> {
        Arc::new(Self {
            http,
            given: given.into_iter().map(Arc::new).collect(),
            is_direct,
            state: Mutex::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    /// Calls are written for this one.
    pub fn first(&self) -> &Way {
        &self.given[0]
    }

    pub fn pick(&self) -> Way {
        let state = self.state();
        (state.owner.as_ref().unwrap_or(&self.given[state.turn])).clone()
    }

    /// Turns the URL of a call into one that goes this way.
    pub fn steer(&self, call: &mut Url, way: &Way) {
        if !Arc::ptr_eq(way, self.first()) {
            let mut steered = below(way, &call.path()[prefix(self.first()).len()..]);
            steered.set_query(call.query());
            *call = steered;
        }
    }

    /// The next call goes another way, if there is one.
    pub fn failed(&self, way: &Way) {
        let mut state = self.state();
        if state.owner.take_if(|owner| owner == way).is_some() {
            state.hint = None;
        }
        if self.given[state.turn] == *way {
            state.turn = (state.turn + 1) % self.given.len();
        }
    }

    /// For an owner that does not know the token. False if this way is one that was given.
    pub fn shun(&self, way: &Way) -> bool {
        let mut state = self.state();
        state.owner.take_if(|owner| owner == way);
        if let Some((_, at)) = &mut state.hint {
            *at = Instant::now();
        }
        !self.given.iter().any(|given| Arc::ptr_eq(given, way))
    }

    /// `hint` is the header of a forwarded answer. No call waits for the probe, or goes there unless the right node answers.
    pub fn learn(self: &Arc<Self>, hint: &str, from: &Way) {
        let is_known = |(last, at): &(String, Instant)| last == hint && at.elapsed() < SHUNNED;
        let mut state = self.state();
        if !self.is_direct || state.hint.as_ref().is_some_and(is_known) {
            return;
        }
        state.hint = Some((hint.into(), Instant::now()));
        let Some((id, Ok(owner))) = hint.split_once(' ').map(|(id, url)| (id, Url::parse(url)))
        else {
            return;
        };
        if from.scheme() == "https" && owner.scheme() != "https" {
            return;
        }
        let (ways, id) = (self.clone(), id.to_owned());
        tokio::spawn(async move {
            if ways.probe(&owner).await == Some(id) {
                ways.state().owner = Some(owner.into());
            }
        });
    }

    /// The node's id, or `None` if nothing answers. It sends no token.
    async fn probe(&self, way: &Url) -> Option<String> {
        let request = self.http.get(below(way, "/healthz")).timeout(PROBE);
        let response = request.send().await.ok()?;
        let id = response.headers().get(NODE_HEADER);
        Some(
            id.and_then(|id| id.to_str().ok())
                .unwrap_or_default()
                .into(),
        )
    }

    /// A node that is frozen or cut off closes no connection. It never returns if there is no other way.
    pub async fn until_silent(&self, way: &Way) {
        if self.given.len() == 1 && Arc::ptr_eq(way, self.first()) {
            return std::future::pending().await;
        }
        sleep(QUIET).await;
        while Box::pin(self.probe(way)).await.is_some() {
            sleep(QUIET).await;
        }
    }
}

fn prefix(base: &Url) -> &str {
    base.path().trim_end_matches('/')
}

pub(crate) fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", prefix(base)));
    url
}
