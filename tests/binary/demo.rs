use std::process::Command;

use rustix::process::Signal;

use crate::support::{Ran, Shell, text};

#[test]
fn each_command_of_the_tour_works_as_printed_and_nothing_is_left_behind() {
    let mut shell = Shell::new();
    let temporary = shell.path("tmp");
    std::fs::create_dir(&temporary).unwrap();
    shell.env.push(("TMPDIR", temporary.display().to_string()));
    let mut demo = shell.spawn("demo --listen 127.0.0.1:0");
    shell.env.push(("WEIRGATE_URL", demo.listening()));

    for expected in [
        "2 faults are open",
        "Remedy: weirgate faults retry",
        "faulted",
        "PAYMENT_DOWN",
        "Attempt 3 failed",
        "Retried fault",
        "retried",
        "which reached instance",
        "parcel",
        "shipping",
    ] {
        let mut lines = std::iter::repeat_with(|| demo.line());
        let printed = lines.find(|line| line.starts_with("  ")).unwrap();
        let mut pasted = Command::new("/bin/sh");
        pasted.args(["-c", &printed]).env_clear();
        pasted.env("PATH", std::env::var_os("PATH").unwrap());
        let status = printed.contains(" doctor").into();
        Ran::of(pasted.env("XDG_STATE_HOME", shell.home.path())).exits(status, expected);
    }

    for (order, end) in [("A-1", "shipped"), ("A-2", "refused"), ("A-6", "shipped")] {
        let list = format!("instances list --business-key {order}");
        let found = shell.until(&list, |list| list["items"][0]["state"] == "completed");
        let trace = format!("instances trace {}", text(&found["items"][0]["id"]));
        shell.run(&trace).exits(0, end);
    }
    assert!(demo.stop(Signal::INT).success());
    assert_eq!(temporary.read_dir().unwrap().count(), 0);
}
