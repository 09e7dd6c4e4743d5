use std::{fs, path::Path, process::Command, sync::mpsc};

use super::*;

fn start(script: &str, pty: bool, records: &Path) -> (Process, mpsc::IntoIter<String>) {
    let launch = Launch {
        command: ["sh", "-c", script].map(Into::into).into(),
        directory: records.into(),
        environment: vec![("PATH".into(), std::env::var_os("PATH").unwrap())],
        placement: Placement::Background { pty, records: records.into() },
    };
    let (sender, lines) = mpsc::channel();
    let process = Process::start(&launch, move |lines| lines.into_iter().for_each(|line| drop(sender.send(line.text))));
    (process.unwrap(), lines.into_iter())
}

#[tokio::test]
async fn a_command_gets_a_terminal_only_when_asked() {
    let records = tempfile::tempdir().unwrap();
    for (pty, expected) in [(true, "terminal"), (false, "pipe")] {
        let (process, lines) = start("test -t 1 && printf terminal || printf pipe; exit 3", pty, records.path());
        assert_eq!(process.exited().await, Exit::Code(3));
        assert_eq!(lines.collect::<Vec<_>>(), [expected]);
    }
    assert_eq!(records.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn sigterm_comes_first_unless_time_is_short() {
    let records = tempfile::tempdir().unwrap();
    for (time_left, exit) in [(GRACE, Exit::Code(7)), (Duration::from_secs(2), Exit::Signal(9))] {
        let (process, mut lines) = start("trap 'exit 7' TERM; echo ready; read never", false, records.path());
        lines.next();
        assert_eq!(process.stop(time_left).await, exit);
    }
}

#[tokio::test]
async fn what_a_command_leaves_behind_ends_with_it() {
    let records = tempfile::tempdir().unwrap();
    for script in ["sleep 60 & echo $!", "env -i sleep 60 & echo $!"] {
        let (process, mut lines) = start(script, false, records.path());
        let pid = lines.next().unwrap();
        process.exited().await;
        let status = Command::new("ps").args(["-o", "stat=", "-p", &pid]).output().unwrap().stdout;
        assert!(matches!(status.trim_ascii(), [] | [b'Z', ..]), "{script}");
    }
}

#[tokio::test]
async fn orphans_are_ended_but_a_reused_pid_is_not() {
    let records = tempfile::tempdir().unwrap();
    let (orphan, mut lines) = start("echo ready; read never", false, records.path());
    lines.next();
    let mut command = Command::new("sleep");
    let mut unrelated = std::os::unix::process::CommandExt::process_group(command.arg("60"), 0).spawn().unwrap();
    let pid = unrelated.id();
    let stale = format!(r#"{{"version":1,"mark":"0","leader":{pid},"known":{{"{pid}":1}}}}"#);
    fs::write(records.path().join("stale"), stale).unwrap();
    fs::write(records.path().join("damaged"), "{").unwrap();

    end_orphans(records.path());
    assert_eq!(orphan.exited().await, Exit::Signal(9));
    assert_eq!(unrelated.try_wait().unwrap(), None);
    assert_eq!(records.path().read_dir().unwrap().count(), 0);
    unrelated.kill().unwrap();
    unrelated.wait().unwrap();
}
