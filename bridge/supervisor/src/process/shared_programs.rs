//! Programs that a script may happen to start, but that go on to serve the user or other projects.
//!
//! They are known by name. Nothing else tells them from a dev server's own detached children, which also leave the
//! process group, outlive their parent and listen on sockets.

use sysinfo::Process;

const MULTIPLEXERS: [&str; 5] = ["tmux", "screen", "zellij", "abduco", "dtach"];
const DAEMONS: [&str; 10] = [
    "adb",
    "dbus-daemon",
    "dbus-launch",
    "dirmngr",
    "gpg-agent",
    "keyboxd",
    "sccache",
    "scdaemon",
    "ssh-agent",
    "watchman",
];
/// Daemons that run under a general name such as `java` or `node`, by the end of one of their arguments.
const DAEMON_ARGUMENTS: [&str; 5] = [
    "org.gradle.launcher.daemon.bootstrap.GradleDaemon",
    "org.jetbrains.kotlin.daemon.KotlinCompileDaemon",
    "org.mvndaemon.mvnd.common.MavenDaemon",
    "nx/src/daemon/server/start.js",
    "credential-cache--daemon",
];
const BROWSERS: [&str; 10] = [
    "brave",
    "chrome",
    "chrome_crashpad",
    "chromium",
    "epiphany",
    "firefox",
    "google-chrome",
    "msedge",
    "opera",
    "vivaldi",
];
const EDITORS: [&str; 14] = [
    "code",
    "codium",
    "cursor",
    "emacs",
    "gedit",
    "goland",
    "gvim",
    "idea",
    "kate",
    "pycharm",
    "sublime_text",
    "webstorm",
    "windsurf",
    "zed",
];
/// Endings of a program's name that only tell its build, as in `firefox-esr`. Linux cuts names at 15 bytes.
const BUILD_SUFFIXES: [&str; 7] = ["-bin", "-browse", "-browser", "-editor", "-esr", "-insiders", "-oss"];
/// A browser with one of these is driven by the script, or is a helper whose main process decides.
const NOT_THE_USERS: [&str; 7] =
    ["--headless", "-headless", "--enable-automation", "--marionette", "-juggler-pipe", "--type=", "-contentproc"];

/// What multiplexers and editors set for the programs that run inside them.
#[cfg(unix)]
pub const TERMINAL_VARIABLES: [&str; 5] = ["TMUX=", "STY=", "ZELLIJ_SESSION_NAME=", "TERM_PROGRAM=", "INSIDE_EMACS="];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SharedProgram {
    /// Such as tmux. The script may run its own server in one of its windows.
    Multiplexer,
    Daemon,
    /// A browser or an editor.
    Desktop,
}

impl SharedProgram {
    /// The process must have been read with its command line.
    pub fn of(process: &Process) -> Option<Self> {
        let arguments: Vec<_> = process.cmd().iter().map(|argument| argument.to_string_lossy()).collect();
        Self::named(&process.name().to_string_lossy(), &arguments.join(" "))
    }

    fn named(process_name: &str, command_line: &str) -> Option<Self> {
        // As in "tmux: server" and "firefox.exe".
        let lower = process_name.to_lowercase();
        let name = lower.split([':', '.']).next().unwrap_or_default();
        let name = BUILD_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        let words: Vec<_> = command_line.split(' ').collect();

        if MULTIPLEXERS.contains(&name) {
            return Some(Self::Multiplexer);
        }
        if BROWSERS.contains(&name) || EDITORS.contains(&name) {
            let is_driven = words.iter().any(|word| NOT_THE_USERS.iter().any(|flag| word.starts_with(flag)));
            return (!is_driven).then_some(Self::Desktop);
        }
        let has_daemon_argument = words.iter().any(|word| DAEMON_ARGUMENTS.iter().any(|end| word.ends_with(end)));
        (DAEMONS.contains(&name) || has_daemon_argument).then_some(Self::Daemon)
    }
}

#[cfg(test)]
mod tests {
    use super::{SharedProgram::*, *};

    #[test]
    fn shared_programs_are_told_from_a_script_s_own() {
        let cases = [
            ("tmux: server", "tmux new-session -d", Some(Multiplexer)),
            ("SCREEN", "SCREEN -dm", Some(Multiplexer)),
            ("ssh-agent", "ssh-agent -s", Some(Daemon)),
            ("java", "java -cp a.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 8.5", Some(Daemon)),
            ("firefox-esr", "firefox-esr http://localhost:3000", Some(Desktop)),
            ("code", "/usr/share/code/code .", Some(Desktop)),
            ("chromium", "chromium --headless=new", None),
            ("chrome", "/opt/google/chrome/chrome --type=renderer", None),
            ("java", "java -jar app.jar", None),
            ("code-generator", "code-generator --watch", None),
            ("node", "node scripts/tmux.js", None),
        ];
        for (name, command_line, expected) in cases {
            assert_eq!(SharedProgram::named(name, command_line), expected, "{command_line}");
        }
    }
}
