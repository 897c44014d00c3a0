//! A request: the commands that one caller sends together.

use serde::{Deserialize, Serialize};

use crate::audit;
use crate::command::Command;
use crate::confinement;
use crate::data::Text;
use crate::limits;
use crate::receipt;
use crate::rejection::{Handled, Rejection, Stop};
use crate::reply::Reply;
use crate::tx::Tx;

/// Steps of processes that one request runs itself. The rest goes on as due work.
const STEPS_PER_REQUEST: usize = 32_768;

/// Names a request until it is answered. Later requests have higher tickets.
pub type Ticket = u64;

/// One result for each command. Only in [`Mode::Each`] is an inner one an error.
pub type Answer = Result<Vec<Result<Reply, Rejection>>, Rejection>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// All commands take effect, or none.
    Atomic,
    /// Each command is accepted or rejected by itself.
    Each,
    /// Answers as `Atomic` would, and changes nothing.
    DryRun,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Idempotency {
    pub key: Text,
    /// A hash of what was asked, to catch a key that is used for something else.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    commands: Vec<Result<Command, Rejection>>,
    mode: Mode,
    by: Text,
    wait: i64,
    idempotency: Option<Idempotency>,
    only_queues: Option<Vec<String>>,
}

impl Request {
    /// Checks all that needs no stored row, so that the caller's thread pays for it. `by` names the caller.
    pub fn new(
        by: Text,
        mode: Mode,
        commands: Vec<Result<Command, Rejection>>,
    ) -> Result<Self, Rejection> {
        let commands: Vec<_> = commands
            .into_iter()
            .map(|command| command.and_then(|command| command.check().map(|()| command)))
            .collect();
        limits::batch(
            commands
                .iter()
                .map(|command| command.as_ref().map_or(1, Command::items))
                .sum(),
        )?;
        let request = Self {
            commands,
            mode,
            by,
            wait: 0,
            idempotency: None,
            only_queues: None,
        };
        let first_bad = request
            .commands
            .iter()
            .enumerate()
            .find_map(|(index, command)| Some((index, command.as_ref().err()?)));
        match first_bad {
            Some((index, rejection)) if mode != Mode::Each => {
                Err(request.locate(index, rejection.clone()))
            }
            _ => Ok(request),
        }
    }

    pub fn one(by: Text, command: Command) -> Result<Self, Rejection> {
        Self::new(by, Mode::Atomic, vec![Ok(command)])
    }

    /// Holds the answer back for up to `wait` while a lease finds no job, or an awaited instance has not ended.
    pub fn waiting(self, wait: i64) -> Result<Self, Rejection> {
        limits::wait(wait)?;
        Ok(Self { wait, ..self })
    }

    pub fn idempotent(self, idempotency: Option<Idempotency>) -> Result<Self, Rejection> {
        idempotency
            .iter()
            .try_for_each(|idempotency| limits::idempotency_key(&idempotency.key))?;
        Ok(Self {
            idempotency,
            ..self
        })
    }

    /// Refuses each command on a job or fault of any other queue.
    pub fn only_in(self, only_queues: Option<Vec<String>>) -> Self {
        Self {
            only_queues,
            ..self
        }
    }

    pub fn waits(&self) -> bool {
        self.wait > 0
    }

    /// For a request that has waited elsewhere already.
    pub fn shorten_wait(&mut self, by: i64) {
        self.wait = (self.wait - by).max(0);
    }

    /// Whether a second copy does no harm and gets a true answer, if the first may have taken effect.
    pub fn can_be_resent(&self) -> bool {
        use Command::{AwaitEnd, Heartbeat, Lease};
        let mut commands = self.commands.iter().flatten();
        self.idempotency.is_some()
            || self.mode == Mode::DryRun
            || commands.all(|it| matches!(it, Lease(_) | Heartbeat { .. } | AwaitEnd { .. }))
    }

    /// It is answered from what the engine holds now, which may include changes that are not yet committed.
    pub(crate) fn is_question(&self) -> bool {
        matches!(self.commands[..], [Ok(Command::Ask(_))])
    }

    pub(crate) fn worker(&self) -> &str {
        match &self.commands[..] {
            [Ok(Command::Lease(order))] => order.worker.as_deref().unwrap_or_default(),
            _ => "",
        }
    }

    fn locate(&self, index: usize, rejection: Rejection) -> Rejection {
        match self.commands.len() {
            1 => rejection,
            _ => rejection.within(format_args!("item {index}")),
        }
    }

    pub(crate) fn execute(&self, tx: &mut Tx) -> Handled<Vec<Result<Reply, Rejection>>> {
        if let Some(idempotency) = &self.idempotency
            && let Some(replies) = receipt::find(tx, &self.by, idempotency)?
        {
            return Ok(replies);
        }
        tx.steps_left = STEPS_PER_REQUEST;
        let start = tx.mark();
        let mut replies = Vec::with_capacity(self.commands.len());
        tx.each(self.commands.iter().enumerate(), |tx, (index, command)| {
            let reply = match command {
                Ok(command) => tx.attempt(|tx| {
                    if let Some(queues) = &self.only_queues {
                        confinement::check(tx, command, queues)?;
                    }
                    audit::apply(tx, command, &self.by)
                }),
                Err(rejection) => Err(rejection.clone().into()),
            };
            replies.push(match reply.map_err(Stop::rejection) {
                Ok(reply) => Ok(reply),
                Err(None) => return Err(Stop::Miss),
                Err(Some(rejection)) if self.mode == Mode::Each => Err(rejection),
                Err(Some(rejection)) => return Err(self.locate(index, rejection).into()),
            });
            Ok(())
        })?;
        if self.mode == Mode::DryRun {
            tx.roll_back(start);
        } else if let Some(idempotency) = &self.idempotency {
            receipt::keep(tx, &self.by, idempotency, &replies);
        }
        Ok(replies)
    }
}

/// A request that has no answer yet.
pub(crate) struct Pending {
    pub ticket: Ticket,
    pub request: Request,
    pub until: i64,
}

impl Pending {
    pub fn new(ticket: Ticket, request: Request, now: i64) -> Self {
        Self {
            ticket,
            until: now + request.wait,
            request,
        }
    }
}
