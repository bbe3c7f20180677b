#!/usr/bin/env node
// The real server, killed at the first status request.
import { spawn } from "node:child_process";
import process from "node:process";

const server = spawn(`${import.meta.dirname}/../dist/yamlens`, process.argv.slice(2), {
  stdio: ["pipe", "inherit", "inherit"],
});
server.on("exit", (status) => process.exit(status));
process.stdin.on("data", (chunk) => {
  if (chunk.includes("yamlens/status")) server.kill("SIGKILL");
  else server.stdin.write(chunk);
});
