//! Requests of several commands, and resent ones.

use weirgate_engine::{Answer, Code, Command, Idempotency, Mode, Outcome, Request, Sandbox};

use crate::script::{enqueue, finish, job, lease, only, sandbox};

fn send(
    sandbox: &mut Sandbox,
    mode: Mode,
    commands: Vec<Command>,
    key: Option<(&str, u64)>,
) -> Answer {
    let idempotency = key.map(|(key, fingerprint)| Idempotency {
        key: key.into(),
        fingerprint,
    });
    let request = Request::new("test".into(), mode, commands.into_iter().map(Ok).collect())?
        .idempotent(idempotency)?;
    let ticket = sandbox.submit(request);
    sandbox.answer(ticket).unwrap()
}

fn unknown_job() -> Command {
    Command::Heartbeat {
        job: 999,
        token: "0".into(),
    }
}

#[test]
fn an_atomic_request_takes_effect_whole_or_not_at_all() {
    let mut sandbox = sandbox();
    sandbox.call(enqueue(vec![job("parent")])).unwrap();
    let parent = sandbox.call(lease(1)).unwrap().deliveries().remove(0);
    let commands = vec![
        finish(&parent, Outcome::Complete(None)),
        enqueue(vec![job("child")]),
    ];
    let before = sandbox.sizes();

    let refusal = send(
        &mut sandbox,
        Mode::Atomic,
        [commands.clone(), vec![unknown_job()]].concat(),
        None,
    )
    .unwrap_err();
    assert_eq!(
        refusal.detail,
        "item 2: there is no job 999 in this namespace"
    );
    send(&mut sandbox, Mode::DryRun, commands.clone(), None).unwrap();
    assert_eq!(sandbox.sizes(), before);

    send(&mut sandbox, Mode::Atomic, commands, None).unwrap();
    assert_eq!(
        sandbox.call(lease(9)).unwrap().deliveries()[0]
            .payload
            .text(),
        r#""child""#
    );
}

#[test]
fn in_a_batch_of_results_each_stands_alone() {
    let replies = send(
        &mut sandbox(),
        Mode::Each,
        vec![unknown_job(), enqueue(vec![job("a")])],
        None,
    )
    .unwrap();
    let codes: Vec<_> = replies
        .into_iter()
        .map(|reply| reply.err().map(|refusal| refusal.code))
        .collect();
    assert_eq!(codes, [Some(Code::JobNotFound), None]);
}

#[test]
fn an_idempotency_key_makes_a_resend_harmless_for_an_hour() {
    let mut sandbox = sandbox();
    let resend = |sandbox: &mut Sandbox, fingerprint| {
        only(send(
            sandbox,
            Mode::Atomic,
            vec![enqueue(vec![job("a")])],
            Some(("key", fingerprint)),
        ))
        .map(|reply| reply.ids())
    };
    let first = resend(&mut sandbox, 1).unwrap();
    sandbox.restart(3_599_000);
    assert_eq!(resend(&mut sandbox, 1).unwrap(), first);
    assert!(
        resend(&mut sandbox, 2)
            .unwrap_err()
            .detail
            .contains("was used for a different request")
    );
    assert_eq!(sandbox.sizes()["jobs"], 1);

    sandbox.advance(1000);
    assert_ne!(resend(&mut sandbox, 1).unwrap(), first);
}
