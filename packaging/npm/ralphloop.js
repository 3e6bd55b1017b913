#!/usr/bin/env node
// Starts the program from the package for this platform. Hooks do not come through here:
// `ralphloop install` copies the program itself.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const name = `ralphloop-${process.platform}-${process.arch}`;
const isWindows = process.platform === "win32";

function fail(cause) {
  console.error(`ralphloop: ${cause}`);
  process.exit(1);
}

function program() {
  try {
    return require.resolve(`${name}/bin/ralphloop${isWindows ? ".exe" : ""}`);
  } catch {
    return fail(`${name} is missing. Install again with optional dependencies, or build ralphloop with cargo.`);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
// The terminal sends Ctrl-C to the program too, which needs time to pause its loop.
process.on("SIGINT", () => {});
for (const signal of isWindows ? [] : ["SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
