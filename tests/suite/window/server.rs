//! Runs a test in a process of its own, beside a display server of its own.
//!
//! A process can have only one event loop, and finds its server through the environment.

use crate::process::{alone, is_alone};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Asked to stop, a server removes its socket and ends its own clients.
        run("kill", &[&self.0.id().to_string()]);
        self.0.wait().unwrap();
    }
}

/// Runs `test` under Xvfb, with these variables set.
pub fn under_x11(variables: &[(&str, &str)], test: impl FnOnce()) {
    if is_alone() {
        return test();
    }
    let mut xvfb = Command::new("Xvfb");
    xvfb.args("-displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset".split(' ')).stdout(Stdio::piped());
    let mut server = Server(xvfb.stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    assert!(!number.is_empty(), "Xvfb did not start");
    alone(&[&[("DISPLAY", &*format!(":{}", number.trim()))], variables].concat());
}

/// Runs `test` under a headless Weston, whose desktop is plain white.
pub fn under_wayland(test: impl FnOnce()) {
    if is_alone() {
        return test();
    }
    let folder = tempfile::tempdir().unwrap();
    let (config, socket) = (folder.path().join("weston.ini"), folder.path().join("wayland"));
    let shell = "[shell]\nbackground-color=0xffffffff\npanel-position=none\nstartup-animation=none\n";
    fs::write(&config, shell).unwrap();
    let mut weston = Command::new("weston");
    weston
        .args("--backend=headless-backend.so --use-pixman --width=640 --height=480 --idle-time=0".split(' '))
        // Debugging allows screenshots.
        .args(["--debug", "--socket=wayland", &format!("--config={}", config.display())])
        .env("XDG_RUNTIME_DIR", folder.path());
    let _server = Server(weston.stderr(Stdio::null()).spawn().expect("weston is installed"));
    eventually("Weston listens", || socket.exists());
    alone(&[("XDG_RUNTIME_DIR", folder.path().to_str().unwrap()), ("WAYLAND_DISPLAY", "wayland")]);
}

/// Asks until the answer is yes, since a server works at its own pace.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for attempt in 0..100 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(5 * attempt));
    }
    panic!("it never came true that {what}");
}

/// What a program prints.
pub fn run(program: &str, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(program).args(arguments).output();
    let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
    assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
