//! Runs exports under the programs that they are for.

use wb_test_support::rig::installed;
use wb_test_support::{Home, Run};

const PUPPETEER: &str = r#"
import { readFileSync } from "node:fs";
import { createRunner, parse, PuppeteerRunnerExtension } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";
const downloadBehavior = { policy: "allow", downloadPath: process.env.DOWNLOADS };
const browser = await puppeteer.launch({ executablePath: "/usr/bin/chromium", args: ["--no-sandbox"], defaultViewport: { width: 1280, height: 900 }, downloadBehavior });
try {
  const page = await browser.newPage();
  const runner = await createRunner(parse(JSON.parse(readFileSync("flow.json"))), new PuppeteerRunnerExtension(browser, page, { timeout: 20000 }));
  await runner.run();
  // A page that listens for news is never idle.
  await page.waitForNetworkIdle({ timeout: 3000 }).catch(() => {});
} finally {
  await browser.close();
}
"#;

const PLAYWRIGHT: &str = r#"
export default { timeout: 60000, expect: { timeout: 15000 }, use: { actionTimeout: 15000, launchOptions: { executablePath: "/usr/bin/chromium" } } };
"#;

/// Exports `home`'s workflow.json with these `NAME=VALUE`s, and runs it. The files have values in them, so they go
/// into another home. Downloads end up where a replay's do.
pub fn play(home: &Home, scratch: &Home, format: &str, values: &[String]) -> Run {
    let mut export = home.command("wb-record");
    export.args(["export", "workflow.json", "--to", format]).args(values.iter().flat_map(|value| ["--var", value]));
    let exported = home.finish(export, b"");
    if exported.status != 0 {
        return exported;
    }
    let node = installed("node22/env/bin/node");
    let downloads = home.path("Downloads");
    let command = if format == "recorder" {
        scratch.write("player/flow.json", &exported.stdout);
        scratch.write("player/play.mjs", PUPPETEER);
        format!("DOWNLOADS={downloads:?} {node:?} play.mjs")
    } else {
        scratch.write("player/chore.spec.js", &exported.stdout);
        scratch.write("player/playwright.config.mjs", PLAYWRIGHT);
        let collect = format!(
            "mkdir -p {downloads:?} && find test-results -type f ! -name '.*' -exec mv -t {downloads:?} {{}} +"
        );
        format!("{node:?} node_modules/@playwright/test/cli.js test --reporter line && {collect}")
    };
    let folder = scratch.path("player");
    scratch.run(&format!("cd {folder:?} && ln -sfn {:?} node_modules && {command}", installed("players/node_modules")))
}
