// Usage: node report.js GCSTRESS DIR
// Times how long the report of the run in DIR takes to open, and one of 10,000 trials to be filtered.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { startChromium } from "../tests/browser/chromium.js";

const [gcstress, run] = process.argv.slice(2);
const TRIALS = 10000;
const REPETITIONS = 5;
const TIMES = 9;

/**
 * Repeats the first rounds of the run with other numbers of threads, so that there are many cases.
 * @param {string} folder
 * @returns {void}
 */
function writeLargeRun(folder) {
  const lines = readFileSync(join(run, "trials.jsonl"), "utf8").trim().split("\n");
  const first = lines.map((line) => JSON.parse(line)).filter(({ rep, threads }) => rep < REPETITIONS && threads === 1);
  const copies = Array.from({ length: TRIALS }, (_, i) => {
    const threads = 1 + Math.floor(i / first.length);
    const trial = first[i % first.length];
    return JSON.stringify({ ...trial, id: `${trial.id}-${threads}`, threads, threads_spec: String(threads) }) + "\n";
  });
  writeFileSync(join(folder, "trials.jsonl"), copies.join(""));
  copyFileSync(join(run, "manifest.json"), join(folder, "manifest.json"));
  symlinkSync(resolve(run, "trials"), join(folder, "trials"));
  execFileSync(gcstress, ["report", folder]);
}

/**
 * Runs in the page. It ticks or clears one box, if asked to, and waits for the next picture.
 * @param {string | null} box
 * @returns {Promise<number>} The milliseconds since the click, or else since the page was asked for.
 */
async function timeToPicture(box) {
  const start = box ? performance.now() : 0;
  if (box) /** @type {HTMLElement} */ (document.querySelector(box)).click();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}

/**
 * @param {string} what
 * @param {() => Promise<number>} measure
 * @returns {Promise<void>}
 */
async function print(what, measure) {
  const times = [];
  for (let i = 0; i < TIMES; i++) times.push(Math.round(await measure()));
  times.sort((a, b) => a - b);
  console.log(`| ${what} | ${times[TIMES >> 1]} ms | ${times.at(-1)} ms |`);
}

const large = mkdtempSync(join(tmpdir(), "gcstress-report-"));
writeLargeRun(large);
const browser = await startChromium();
const page = await browser.newPage();

/**
 * @param {string} folder
 * @returns {Promise<number>}
 */
async function open(folder) {
  await page.goto("about:blank");
  await page.goto(pathToFileURL(join(folder, "report.html")).href);
  return page.evaluate(timeToPicture, null);
}

console.log("| | Median | Longest |\n|---|---|---|");
await print("Opening the run's report", () => open(run));
await print("Opening that of 10,000 trials", () => open(large));
const filter = () => page.evaluate(timeToPicture, "[data-facet=collector] input");
await print("Filtering it", filter);
await page.evaluate(() => document.querySelectorAll(".fold").forEach((fold) => fold.setAttribute("open", "")));
await page.evaluate(timeToPicture, null);
await print("Filtering it with every fold open", filter);
await browser.close();
rmSync(large, { recursive: true });
