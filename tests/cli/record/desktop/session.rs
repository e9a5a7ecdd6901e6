//! A desktop of the test's own, with a user at it who is played by xdotool.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use wb_test_support::{Home, Run, eventually};

pub struct Session {
    pub home: Home,
    /// Each leads a process group, so that what it starts ends with it.
    programs: Vec<Child>,
    _turn: MutexGuard<'static, ()>,
}

pub struct Window {
    pub id: String,
}

impl Session {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        wb_test_support::rig::installed("todomvc");
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut session = Self { home: Home::new(), programs: Vec::new(), _turn: turn };
        let run = session.home.path("tmp");
        session.home.set_env("XDG_RUNTIME_DIR", run).set_env("GSETTINGS_BACKEND", "memory");
        let display = session.first_line("Xvfb -displayfd 1 -screen 0 1280x900x24 -nolisten tcp -noreset");
        session.home.set_env("DISPLAY", format!(":{display}"));
        let bus = session.first_line("dbus-daemon --session --nofork --print-address --address unix:runtime=yes");
        session.home.set_env("DBUS_SESSION_BUS_ADDRESS", bus);
        session.spawn("/usr/libexec/at-spi-bus-launcher --launch-immediately");
        eventually("the accessibility bus", || session.try_run("xprop -root AT_SPI_BUS | grep unix:"));
        session.spawn("openbox");
        eventually("the window manager", || session.try_run("xdotool get_num_desktops"));
        session
    }

    fn spawn(&mut self, line: &str) -> &mut Child {
        let mut command = self.home.command("sh");
        command.args(["-c", &format!("exec {line}")]).process_group(0).stdout(Stdio::piped()).stderr(Stdio::null());
        self.programs.push_mut(command.spawn().unwrap())
    }

    fn first_line(&mut self, line: &str) -> String {
        BufReader::new(self.spawn(line).stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    fn try_run(&self, line: &str) -> Option<String> {
        let output = self.home.command("sh").args(["-c", line]).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Starts an app, and puts its window at this place.
    pub fn open(&mut self, line: &str, x: u32, y: u32) -> Window {
        let pid = self.spawn(line).id();
        let id = eventually(line, || self.try_run(&format!("xdotool search --onlyvisible --pid {pid}")));
        self.user(&format!("windowmove {id} {x} {y} windowactivate --sync {id}"));
        Window { id }
    }

    pub fn close(&mut self, window: &Window) {
        self.home.run(&format!("kill $(xdotool getwindowpid {})", window.id)).ok();
        self.wait_until_gone(window);
    }

    pub fn wait_until_gone(&self, window: &Window) {
        let name = format!("xdotool getwindowname {}", window.id);
        eventually("the window to close", || self.try_run(&name).is_none().then_some(()));
    }

    pub fn record(&self, flags: &str) {
        self.home.run(&format!("wb-record start --title Task --desktop {flags}")).ok();
    }

    /// Stops the recording, keeps its Workflow for [`Self::replay`], and gives its steps in words.
    pub fn stop(&self) -> Vec<String> {
        self.home.run("wb-record stop | wb-record workflow - > workflow.json").ok();
        self.replay("--dry-run").field("text")
    }

    pub fn replay(&self, flags: &str) -> Run {
        self.home.run(&format!("wb-record replay - {flags} < workflow.json"))
    }

    /// The place is counted from the corner of the window's inside.
    pub fn point(&self, window: &Window, (x, y): (u32, u32)) {
        self.user(&format!("mousemove --window {} {x} {y}", window.id));
    }

    pub fn click(&self, window: &Window, at: (u32, u32)) {
        self.point(window, at);
        self.user("click 1");
    }

    /// Runs xdotool, and then waits as a person does for the screen to answer.
    pub fn user(&self, commands: &str) {
        self.home.run(&format!("xdotool {commands}")).ok();
        let mut calm_since = Instant::now();
        eventually("the desktop to come to rest", || {
            if self.is_anything_running() {
                calm_since = Instant::now();
            }
            (calm_since.elapsed() > Duration::from_millis(400)).then_some(())
        });
    }

    /// Whether any thread of any process with this home has a core, or waits for one.
    fn is_anything_running(&self) -> bool {
        let home = format!("\0HOME={}\0", self.home.root().display());
        let inside = |folder: std::path::PathBuf| fs_err::read_dir(folder).into_iter().flatten().flatten();
        let read = |file| String::from_utf8_lossy(&fs_err::read(file).unwrap_or_default()).into_owned();
        inside("/proc".into())
            .filter(|process| format!("\0{}", read(process.path().join("environ"))).contains(&home))
            .flat_map(|process| inside(process.path().join("task")))
            .any(|thread| read(thread.path().join("stat")).contains(") R "))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.home.command("wb-record").arg("stop").output();
        for program in self.programs.iter_mut().rev() {
            // Asked politely, Xvfb removes its socket.
            let _ = kill_process_group(Pid::from_child(program), Signal::TERM);
            let _ = program.wait();
        }
    }
}
