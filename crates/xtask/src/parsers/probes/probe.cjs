// usage: probe.cjs (js-yaml-3 | js-yaml-4 | js-yaml-5 | rewrite). Answers for the one-line documents on standard input.
"use strict";

const { readFileSync } = require("node:fs");

const mode = process.argv[2];
const yaml = require(mode === "rewrite" ? "js-yaml-4" : mode);
const load = mode === "js-yaml-3" ? yaml.safeLoad : yaml.load;

/**
 * @param {unknown} value
 * @returns {string}
 */
function describe(value) {
  if (value === null) return "null";
  if (value instanceof Date) return "timestamp";
  if (typeof value === "string" || value instanceof Uint8Array) return "str";
  if (typeof value === "boolean") return `bool ${value}`;
  return `${typeof value} ${value}`;
}

/**
 * @param {string} document
 * @returns {string}
 */
function answer(document) {
  try {
    const loaded = load(`${document}\n`);
    return mode === "rewrite" ? JSON.stringify(yaml.dump(loaded)) : describe(loaded.k);
  } catch {
    return "error";
  }
}

console.log(readFileSync(0, "utf8").split("\n").slice(0, -1).map(answer).join("\n"));
