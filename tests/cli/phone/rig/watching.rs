use std::io::{BufRead, BufReader};

use super::*;
use crate::phone::wall::Wall;

/// Debian 13's scrcpy, started by its own loader, on a screen of its own.
fn install_desktop(home: &mut Home) -> Running {
    let root = wb_test_support::rig::installed("scrcpy/root/usr");
    let (root, machine) = (root.display(), std::env::consts::ARCH);
    let script = format!(
        "lib='{root}/lib/{machine}-linux-gnu'\n\
         exec \"$lib\"/ld-linux-*.so.? --library-path \"$lib:$lib/pulseaudio:$lib/blas:$lib/lapack\" \
         '{root}/bin/scrcpy' --render-driver=software \"$@\""
    );
    home.install_script("scrcpy", &script);
    let helper = home.write("scrcpy-server", "any file will do");
    let mut xvfb = home.command("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolock", "-nolisten", "unix"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut screen, mut number) = (Running(xvfb.spawn().unwrap()), String::new());
    BufReader::new(screen.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
    home.set_env("DISPLAY", format!(":{}", number.trim())).set_env("SCRCPY_SERVER_PATH", helper);
    home.set_env("SDL_FRAMEBUFFER_ACCELERATION", "0");
    screen
}

#[test]
#[ignore = "rig"]
fn the_real_scrcpy_shows_a_window_that_stays_closed_once_closed() {
    let (mut bench, _server) = behind_adb(&["device"]);
    let _screen = install_desktop(&mut bench.home);
    let state = || bench.run("status --all").records().pop().unwrap();
    let task = bench.open();
    let started = eventually("scrcpy", || Some(state()).filter(|mirror| mirror["state"] != "starting"));
    assert_eq!(started["state"], "showing", "{started}");
    bench.step(&task, ICON).ok();

    // SDL takes SIGTERM as it takes a click on the window's close button.
    bench.home.run("kill $(xdotool search --onlyvisible --name '^wb-phone 127' getwindowpid)").ok();
    eventually("the window to close", || (state()["state"] == "closed").then_some(()));
    bench.step(&task, "text 你好").ok();
    bench.run("stop").ok();
    assert!(bench.run("open --objective x").ok().field("notes/0")[0].contains("the user closed"));
}

#[test]
#[ignore = "rig"]
fn chromium_shows_the_wall_and_keeps_it_fresh() {
    let (bench, _server) = behind_adb(&["device", "unauthorized"]);
    bench.step(&id(&bench.run("open --objective 'Find <b>深色模式</b>'")), ICON).ok();
    let wall = Wall::start(&bench);
    let chromium = "chromium --headless --no-sandbox --disable-gpu --user-data-dir=$HOME/chromium";
    let page = bench.home.run(&format!("{chromium} --dump-dom {}", wall.url)).ok().stdout;
    for part in ["<img alt=\"The screen of 127.0.0.1:", "Find &lt;b&gt;深色模式", ICON, "Allow USB debugging"] {
        assert!(page.contains(part), "{part}");
    }

    let before = bench.phone().calls("screencap").len();
    let mut browser = bench.home.command("sh");
    browser.args(["-c", &format!("exec {chromium} --remote-debugging-port=0 {} 2>/dev/null", wall.url)]);
    let _browser = Running(browser.spawn().unwrap());
    eventually("the page to reload", || (bench.phone().calls("screencap").len() >= before + 3).then_some(()));
}
