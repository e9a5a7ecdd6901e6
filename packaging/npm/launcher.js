// Starts one of wb's programs from the npm package that holds them for this platform.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const tty = require("node:tty");

/**
 * @param {string} family The name of this package, with which the names of the platforms' packages start.
 * @param {string} name The program, such as `wb-history`.
 */
exports.run = function run(family, name) {
  const holder = `${family}-${process.platform}-${process.arch}`;
  const args = process.argv.slice(2);
  let program;
  try {
    program = path.join(path.dirname(require.resolve(`${holder}/package.json`)), "bin", name);
    fs.accessSync(program, fs.constants.X_OK);
  } catch {
    fail(
      `${name}: the package ${holder} is missing or damaged. Install ${family} with its optional dependencies.\n` +
        "They exist for Linux with glibc and for macOS, on x64 and arm64.",
    );
  }
  // From Node 22.15 on, the program can take this process's place.
  process.execve?.(program, [program, ...args], process.env);
  runAsChild(program, args);
};

/**
 * Runs the program, passes signals on to it, and ends as it ends.
 * @param {string} program
 * @param {string[]} args
 */
function runAsChild(program, args) {
  // A terminal sends Ctrl-C and Ctrl-\ to the child as well, and it must not get them twice.
  const fromTerminal = [0, 1, 2].some(tty.isatty) ? ["SIGINT", "SIGQUIT"] : [];
  for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"])) {
    process.on(signal, () => fromTerminal.includes(signal) || child.kill(signal));
  }
  const child = spawn(program, args, { stdio: "inherit" });
  child.on("error", (error) => fail(`${program} could not be started: ${error.message}`));
  child.on("exit", (status, signal) => {
    if (signal) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
    process.exit(signal ? 128 + os.constants.signals[signal] : status);
  });
}

/**
 * Exits as a shell does. Our usual 2 would tell a harness that its hook had blocked the agent.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  fs.writeSync(2, `${message}\n`);
  process.exit(127);
}
