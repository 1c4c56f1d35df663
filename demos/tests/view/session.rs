//! The viewer on a display server of its own, driven by xdotool and seen by screenshots.

use drawstate::glam::DMat4;
use drawstate::scene_file::{Node, View};
use drawstate::state::Color;
use drawstate::{MeshData, SceneFile, StateSet};
use image::RgbImage;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends with the test.
pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked to stop, a server removes its socket.
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        }
        let _ = self.0.wait();
    }
}

/// A display, and a working directory that holds `scene.json` with a red tile.
pub struct Desktop {
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 1280x960x24 -nolisten tcp -noreset".split(' '));
        let mut server = Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        let desktop =
            Self { _server: server, display: format!(":{}", number.trim()), folder: TempDir::new().unwrap() };
        desktop.save("scene.json", Color::RED);
        desktop
    }

    /// Starts a headless compositor, whose socket is `wayland` in the folder.
    pub fn start_weston(&self) -> Process {
        let mut weston =
            self.command("weston", "--backend=headless-backend.so --use-pixman --socket=wayland --no-config");
        weston.env("XDG_RUNTIME_DIR", self.folder.path()).stderr(Stdio::null());
        let weston = Process(weston.spawn().expect("weston"));
        assert!(eventually(|| UnixStream::connect(self.path("wayland")).is_ok()), "Weston did not start");
        weston
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a scene on blue: a tile of this colour in the middle, and a white one above it and to the left.
    pub fn save(&self, name: &str, color: Color) {
        let tile = MeshData::new(&[[-0.5f32, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]);
        let mut scene = SceneFile::new(View::look_at([0.0, 0.0, 6.0], [0.0; 3]));
        scene.clear_color = Color::BLUE.to_array();
        scene.meshes.insert("tile".into(), (&tile.indices(&[0u8, 1, 2, 2, 3, 0])).into());
        let matrix = Some(DMat4::from_translation([-0.6, 1.2, 0.0].into()).to_cols_array());
        scene.root.children = vec![
            Node::drawing("tile", StateSet::new().with(color)),
            Node { matrix, ..Node::drawing("tile", StateSet::new()) },
        ];
        scene.save(self.path(name)).unwrap();
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.folder).env("DISPLAY", &self.display);
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn drawstate(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_drawstate"), arguments)
    }

    fn run(&self, program: &str, arguments: &str) -> Output {
        self.command(program, arguments).output().unwrap_or_else(|error| panic!("{program}: {error}"))
    }

    /// What `drawstate render` makes of `scene.json`.
    pub fn rendered(&self, backend: &str, [width, height]: [u32; 2]) -> RgbImage {
        let mut render =
            self.drawstate(&format!("render scene.json -b {backend} --size {width}x{height} -o a.png"));
        assert!(render.status().unwrap().success());
        image::open(self.path("a.png")).unwrap().into_rgb8()
    }

    /// Starts a viewer, with its window at the top left of the screen and the keyboard on it.
    pub fn open(&self, command: &mut Command) -> Session<'_> {
        let viewer = Process(command.stderr(File::create(self.path("errors")).unwrap()).spawn().unwrap());
        let mut session = Session { desktop: self, viewer, window: String::new() };
        session.until("a window opens", |session| {
            let found = self.run("xdotool", "search --onlyvisible --name drawstate$").stdout;
            session.window = String::from_utf8(found).unwrap().trim().into();
            !session.window.is_empty()
        });
        session.input(&format!("windowfocus --sync {}", session.window));
        session
    }
}

pub struct Session<'a> {
    desktop: &'a Desktop,
    viewer: Process,
    pub window: String,
}

impl Session<'_> {
    /// Sends real events, as xdotool's commands.
    pub fn input(&self, commands: &str) {
        let output = self.desktop.run("xdotool", commands);
        assert!(output.status.success(), "{commands}: {output:?}");
    }

    pub fn click(&self, [x, y]: [u32; 2]) {
        self.input(&format!("mousemove {x} {y} click 1"));
    }

    pub fn drop_file(&self, name: &str) {
        crate::drag::drop_file(&self.desktop.display, self.window.parse().unwrap(), &self.desktop.path(name))
            .unwrap();
    }

    pub fn errors(&self) -> String {
        fs::read_to_string(self.desktop.path("errors")).unwrap()
    }

    /// Waits until the window shows something, and returns that picture.
    #[track_caller]
    pub fn see(&mut self, what: &str, holds: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.see_while(what, |_| {}, holds)
    }

    /// As [`see`](Self::see), acting before each look.
    #[track_caller]
    pub fn see_while(
        &mut self,
        what: &str,
        act: impl Fn(&Self),
        holds: impl Fn(&RgbImage) -> bool,
    ) -> RgbImage {
        let mut shown = RgbImage::default();
        self.until(what, |session| {
            assert!(session.viewer.0.try_wait().unwrap().is_none(), "the viewer ended: {}", session.errors());
            act(session);
            let shot = session
                .desktop
                .run("import", &format!("-silent -window {} -quality 10 png24:-", session.window));
            image::load_from_memory(&shot.stdout).map(|image| shown = image.into_rgb8()).is_ok()
                && holds(&shown)
        });
        shown
    }

    /// Presses Escape, which must end the viewer with success.
    #[track_caller]
    pub fn quit(mut self) {
        self.input("key Escape");
        self.until("the viewer quits", |session| session.viewer.0.try_wait().unwrap().is_some());
        assert!(self.viewer.0.wait().unwrap().success(), "{}", self.errors());
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        assert!(eventually(|| holds(self)), "it never came true that {what}: {}", self.errors());
    }
}

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    false
}
