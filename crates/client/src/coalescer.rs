//! Turns concurrent single calls into batches, with no timer: a call goes out at once when its lane
//! is idle, and calls that arrive while a request is in flight share the next one.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Serialize;
use tokio::sync::oneshot;
use weirgate_api::{Json, MAX_REQUEST_BYTES};

use crate::transport::invalid;
use crate::{Error, MAX_BATCH_ITEMS};

/// Well below the request limit. A larger item goes alone.
const MAX_BATCH_BYTES: usize = MAX_REQUEST_BYTES / 4;

type SendBatch<A> =
    dyn Fn(String, Vec<Json>) -> BoxFuture<'static, Result<Vec<A>, Error>> + Send + Sync;

struct Waiting<A> {
    item: Json,
    answer: oneshot::Sender<Result<A, Error>>,
}

/// Only items of one lane, such as a queue, can share a request.
pub(crate) struct Coalescer<A> {
    send: Box<SendBatch<A>>,
    /// A lane is here exactly while a task drains it.
    lanes: Mutex<HashMap<String, VecDeque<Waiting<A>>>>,
}

impl<A: Send + 'static> Coalescer<A> {
    /// `send` takes a lane and its items, and gives one answer for each item, in order.
    pub fn new<F>(send: impl Fn(String, Vec<Json>) -> F + Send + Sync + 'static) -> Arc<Self>
    where
        F: Future<Output = Result<Vec<A>, Error>> + Send + 'static,
    {
        Arc::new(Self {
            send: Box::new(move |lane, items| send(lane, items).boxed()),
            lanes: Mutex::default(),
        })
    }

    pub async fn submit(self: &Arc<Self>, lane: &str, item: &impl Serialize) -> Result<A, Error> {
        let item = Json::of(item).map_err(invalid)?;
        let (answer, answered) = oneshot::channel();
        let waiting = Waiting { item, answer };
        match self.lanes().entry(lane.to_owned()) {
            Entry::Occupied(busy) => busy.into_mut().push_back(waiting),
            Entry::Vacant(idle) => {
                idle.insert(VecDeque::from([waiting]));
                // A task of its own, so that a caller who gives up does not take the others along.
                tokio::spawn(self.clone().drain(lane.to_owned()));
            }
        }
        answered
            .await
            .map_err(|_| invalid("the batch of this call ended with no answer for it"))?
    }

    fn lanes(&self) -> MutexGuard<'_, HashMap<String, VecDeque<Waiting<A>>>> {
        self.lanes.lock().expect("nothing panics under this lock")
    }

    async fn drain(self: Arc<Self>, lane: String) {
        while let Some(batch) = self.next_batch(&lane) {
            self.deliver(&lane, batch).await;
        }
    }

    fn next_batch(&self, lane: &str) -> Option<Vec<Waiting<A>>> {
        let mut lanes = self.lanes();
        let waiting = lanes.get_mut(lane)?;
        if waiting.is_empty() {
            lanes.remove(lane);
            return None;
        }
        let mut bytes = 0;
        let fitting = waiting.iter().take(MAX_BATCH_ITEMS).take_while(|waiting| {
            bytes += waiting.item.text().len();
            bytes <= MAX_BATCH_BYTES
        });
        let count = fitting.count().max(1);
        Some(waiting.drain(..count).collect())
    }

    /// The server takes a batch whole or not at all, so a refused one is halved until the bad items stand alone.
    async fn deliver(&self, lane: &str, batch: Vec<Waiting<A>>) {
        let mut parts = vec![batch];
        while let Some(mut part) = parts.pop() {
            let items = part.iter().map(|waiting| waiting.item.clone()).collect();
            match (self.send)(lane.to_owned(), items).await {
                Ok(answers) => {
                    for (waiting, answer) in part.into_iter().zip(answers) {
                        let _ = waiting.answer.send(Ok(answer));
                    }
                }
                Err(error) if part.len() > 1 && may_concern_one_item(&error) => {
                    parts.push(part.split_off(part.len() / 2));
                    parts.push(part);
                }
                Err(error) => {
                    for waiting in part {
                        let _ = waiting.answer.send(Err(error.clone()));
                    }
                }
            }
        }
    }
}

fn may_concern_one_item(error: &Error) -> bool {
    error
        .problem()
        .is_some_and(|problem| !problem.retryable && !matches!(problem.status, 401 | 403))
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use tokio::sync::{Semaphore, mpsc};
    use weirgate_api::Problem;

    use super::*;

    fn refusal(status: u16) -> Error {
        Error::Refused(Box::new(Problem {
            title: String::new(),
            status,
            code: "REFUSED".into(),
            detail: String::new(),
            retryable: false,
            problems: Vec::new(),
        }))
    }

    /// Answers each text with its length once `gate` lets it, and reports the size of each batch.
    fn measuring(gate: Arc<Semaphore>) -> (Arc<Coalescer<usize>>, mpsc::UnboundedReceiver<usize>) {
        let (report, sizes) = mpsc::unbounded_channel();
        let coalescer = Coalescer::new(move |_, items: Vec<Json>| {
            report.send(items.len()).unwrap();
            let gate = gate.clone();
            async move {
                drop(gate.acquire().await);
                let lengths = items.iter().map(|item| match item.parse().unwrap() {
                    "bad" => Err(refusal(400)),
                    "no token" => Err(refusal(401)),
                    text => Ok(text.len()),
                });
                lengths.collect()
            }
        });
        (coalescer, sizes)
    }

    async fn submit_together(texts: &[&str]) -> (Vec<Option<usize>>, Vec<usize>) {
        let (coalescer, mut reports) = measuring(Arc::new(Semaphore::new(1)));
        let calls = texts.iter().map(|text| coalescer.submit("", text));
        let answers = join_all(calls).await.into_iter().map(Result::ok).collect();
        let mut sizes = Vec::new();
        reports.recv_many(&mut sizes, usize::MAX).await;
        (answers, sizes)
    }

    #[tokio::test]
    async fn a_lone_call_goes_at_once_and_later_ones_share_the_next_request() {
        let gate = Arc::new(Semaphore::new(0));
        let (coalescer, mut sizes) = measuring(gate.clone());
        let mut lone = Box::pin(coalescer.submit("", &"a"));
        assert!((&mut lone).now_or_never().is_none());
        assert_eq!(sizes.recv().await, Some(1));
        drop(lone);

        let later = join_all([&"bb", &"ccc"].map(|text| coalescer.submit("", text)));
        let (answers, ()) = tokio::join!(biased; later, async { gate.add_permits(1) });
        assert_eq!(answers.into_iter().flatten().collect::<Vec<_>>(), [2, 3]);
        assert_eq!(sizes.recv().await, Some(2));
    }

    #[tokio::test]
    async fn a_bad_item_fails_alone() {
        let (answers, _) = submit_together(&["a", "bad", "bb", "cccc", "bad"]).await;
        assert_eq!(answers, [Some(1), None, Some(2), Some(4), None]);
    }

    #[tokio::test]
    async fn a_refused_token_is_not_searched_for_among_the_items() {
        let outcome = submit_together(&["no token", "a"]).await;
        assert_eq!(outcome, (vec![None, None], vec![2]));
    }

    #[tokio::test]
    async fn batches_keep_to_the_limits() {
        let (_, sizes) = submit_together(&vec!["a"; MAX_BATCH_ITEMS + 1]).await;
        assert_eq!(sizes, [MAX_BATCH_ITEMS, 1]);

        let large = "a".repeat(MAX_BATCH_BYTES);
        let (_, sizes) = submit_together(&["a", "a", &large, "a"]).await;
        assert_eq!(sizes, [2, 1, 1]);
    }
}
