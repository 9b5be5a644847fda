// The reports of a run, a comparison, a command and logs, each copied alone to another folder, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { startChromium } from "./chromium.js";

const HOSTILE = `</script><img src=x onerror=alert(1)>"'&_%$#{\\}~^`;
const KINDS = ["run", "comparison", "command", "logs"];
const A4_TEXT_WIDTH = 700;
const cwd = mkdtempSync(join(tmpdir(), "gcstress-browser-"));
const call = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });
const gcstress = (...words) => call(process.env.GCSTRESS, ...words);
let browser;

before(async () => {
  const work = "--gc gen,marksweep,glibc --workload boll,splay --structure list --live 1M --heap 8x,12x --count 10K --reps 3";
  gcstress("run", ...work.split(" "), "--label", HOSTILE, "-o", "run");
  gcstress("run", ...work.split(" "), "--label", "other", "--no-report", "-o", "other");
  gcstress("compare", "run", "other", "-o", "comparison");
  gcstress("run", "--gc", "glibc,jemalloc", "--reps", "2", "-o", "command", "--", "echo", HOSTILE);
  gcstress("import", ...["g1", "zgc"].map((gc) => resolve(`tests/fixtures/logs/unified-${gc}.log`)), "-o", "logs");
  mkdirSync(join(cwd, "copies"));
  for (const kind of KINDS) copyFileSync(join(cwd, kind, "report.html"), join(cwd, "copies", `${kind}.html`));
  browser = await startChromium();
});

after(async () => {
  await browser?.close();
  rmSync(cwd, { recursive: true });
});

// The test fails if the page throws, opens a dialog, or asks for any other file.
async function withReport(kind, { width = 1280, query = "", ...options }, check) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, ...options });
  page.setDefaultTimeout(15000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(pathToFileURL(join(cwd, "copies", `${kind}.html`)).href + query);
  await check(page);
  await page.close();
  assert.deepEqual(faults, []);
}

const unfold = (page) => page.$$eval("main details", (folds) => folds.forEach((fold) => (fold.open = true)));
const shownTexts = (page, selector) =>
  page.$$eval(selector, (all) => all.filter((one) => one.checkVisibility()).map((one) => one.textContent));
const scrolledTables = (page) =>
  page.$$eval(".table", (all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.querySelector("tr").textContent));
const pageWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth);

for (const kind of KINDS) {
  test(`${kind}: findings come first, and nothing is clipped on a desktop`, () =>
    withReport(kind, {}, async (page) => {
      assert.ok((await page.locator(".finding, .fault").first().boundingBox()).y < 400);
      assert.ok(await page.locator("figure").first().isVisible());
      await unfold(page);
      assert.equal(await pageWidth(page), 1280);
      assert.deepEqual(await scrolledTables(page), []);
      assert.equal(await page.locator("img").count(), 0);
    }));

  test(`${kind}: on a phone, pictures are whole, and rows keep their names`, () =>
    withReport(kind, { width: 390 }, async (page) => {
      await unfold(page);
      assert.equal(await pageWidth(page), 390);
      const boxes = await page.$$eval(".plot", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
      const shown = boxes.filter(({ width }) => width > 0);
      assert.ok(shown.length > 1 && shown.every(({ width, right }) => width > 300 && right <= 390));
      const lefts = await page.$$eval(".table", (all) =>
        all.map((one) => {
          one.scrollLeft = 1000;
          return one.querySelector("td").getBoundingClientRect().left;
        }),
      );
      assert.ok(lefts.length > 0 && lefts.every((left) => left >= 0));
    }));

  test(`${kind}: tables fit the paper`, () =>
    withReport(kind, { width: A4_TEXT_WIDTH }, async (page) => {
      await page.emulateMedia({ media: "print" });
      await unfold(page);
      assert.equal(await pageWidth(page), A4_TEXT_WIDTH);
      assert.deepEqual(await scrolledTables(page), []);
    }));
}

test("the first screen names the winners in time, memory and pauses", () =>
  withReport("run", {}, async (page) => {
    for (const title of ["Fastest", "Smallest", "Shortest pauses"]) {
      const { y, height } = await page.locator(".finding", { has: page.getByRole("heading", { name: title }) }).boundingBox();
      assert.ok(y + height < 800, title);
    }
  }));

test("users' text stays text", async () => {
  await withReport("run", {}, async (page) => assert.ok((await page.textContent("header")).includes(HOSTILE)));
  await withReport("comparison", {}, async (page) => {
    await page.click("[data-facet=machine] summary");
    await page.getByLabel(HOSTILE).first().check();
    assert.deepEqual(new URL(page.url()).searchParams.getAll("machine"), [HOSTILE]);
  });
});

test("filters narrow rows, panels and marks, and their address brings them back", async () => {
  const look = async (page) => {
    await unfold(page);
    return {
      rows: await shownTexts(page, "#tables ~ .fold tr[data-o] > :first-child"),
      panels: await shownTexts(page, "#plot-throughput .panel p"),
      marks: await page.$$eval("#plot-throughput .m", (all) => all.filter((one) => !one.closest("[data-off]")).length),
    };
  };
  let query, narrowed;
  await withReport("run", {}, async (page) => {
    const whole = await look(page);
    for (const [facet, value] of [["collector", "marksweep"], ["workload", "splay"]]) {
      await page.click(`[data-facet=${facet}] summary`);
      await page.check(`[data-facet=${facet}] [value=${value}]`);
    }
    narrowed = await look(page);
    query = new URL(page.url()).search;
    assert.equal(query, "?collector=marksweep&workload=splay");
    assert.ok(narrowed.rows.length > 0 && narrowed.rows.every((row) => /marksweep.*splay/.test(row)));
    assert.ok(narrowed.panels.every((panel) => panel.includes("splay")));
    assert.deepEqual([narrowed.panels.length, narrowed.marks], [2, 2]);
    await page.click("#filters button");
    assert.deepEqual(await look(page), whole);
  });
  await withReport("run", { query }, async (page) => assert.deepEqual(await look(page), narrowed));
});

test("a mark gives its configuration, value and interval, to the pointer and to the keyboard", () =>
  withReport("run", { query: "#plot-throughput" }, async (page) => {
    const mark = page.locator("#plot-throughput .m[tabindex='0']").first();
    await mark.focus();
    const first = await page.textContent("#tip");
    assert.match(first, /gen.*boll.*heap 8x.*\d.*95%/s);
    await page.keyboard.press("ArrowRight");
    assert.match(await page.textContent("#tip"), /glibc/);
    await page.keyboard.press("Escape");
    assert.ok(await page.locator("#tip").isHidden());
    await page.locator("#plot-throughput .m").first().hover();
    assert.equal(await page.textContent("#tip"), first);
  }));

test("each mark's tip belongs to its own colour and place", async () => {
  const SCALES = { n: 1e-9, µ: 1e-6, m: 1e-3, k: 1e3, K: 1e3, M: 1e6, G: 1e9 };
  await withReport("run", {}, async (page) => {
    for (const plot of ["throughput", "rss", "latency", "pauses", "timeline", "time-space"]) {
      const marks = await page.$$eval(`#plot-${plot} .plot >> nth=0 >> .m`, (all) =>
        all.map((one) => ({ tip: one.textContent, colour: one.lastChild.getAttribute("color"), place: one.lastChild.getAttribute("transform") })),
      );
      const isRows = ["throughput", "rss"].includes(plot);
      const read = marks.map(({ tip, colour, place }) => {
        const lines = tip.split("\n").filter((line) => !line.startsWith("95%"));
        const [, digits, prefix] = lines.at(-1).match(/: ([\d.]+) ?(\D?)/);
        const [x, y] = place.match(/[\d.]+/g).map(Number);
        return { name: lines[0].split(",")[0], colour, value: digits * (SCALES[prefix] ?? 1), along: isRows ? x : -y };
      });
      assert.ok(read.length > 1, plot);
      for (const a of read)
        for (const b of read) {
          assert.equal(a.name === b.name, a.colour === b.colour, plot);
          assert.ok(a.value <= b.value || a.along >= b.along, `${plot}: ${a.value} and ${b.value}`);
        }
    }
  });
});

test("a marker's outline is thin enough to tell a hollow one from a filled one", () =>
  withReport("run", {}, async (page) => {
    const widthsInRadii = await page.$$eval(".m use", (all) => all.map((one) => parseFloat(getComputedStyle(one).strokeWidth)));
    assert.ok(widthsInRadii.length > 0 && widthsInRadii.every((width) => width < 0.5));
  }));

test("terms are explained where they stand", () =>
  withReport("run", {}, async (page) => {
    await unfold(page);
    for (const [term, meaning] of [["boll", /long-lived/], ["12x", /times the size/], ["items", /strings/], ["LBO", /Lower-bound/]]) {
      await page.locator("abbr:visible", { hasText: term }).first().hover();
      assert.match(await page.textContent("#tip"), meaning);
    }
  }));

test("the keyboard sorts a table", () =>
  withReport("run", {}, async (page) => {
    await unfold(page);
    const table = page.locator("#tables ~ .fold table").first();
    const values = () => table.locator("td:nth-child(3)").evaluateAll((all) => all.map((cell) => Number(cell.dataset.v)));
    await table.locator("th button").nth(2).press("Enter");
    const rising = await values();
    assert.ok(rising[0] < rising.at(-1));
    assert.deepEqual(rising, rising.toSorted((a, b) => a - b));
    await page.keyboard.press("Enter");
    assert.deepEqual(await values(), rising.toReversed());
  }));

test("downloads work from the page alone", () =>
  withReport("run", { query: "#plot-time-space" }, async (page) => {
    const save = async (name) => {
      const [download] = await Promise.all([page.waitForEvent("download"), page.click(`[download="${name}"]`)]);
      return download.path();
    };
    for (const name of ["time-space.csv", "time-space.png"])
      assert.ok(readFileSync(await save(name)).equals(readFileSync(join(cwd, "run", "plots", name))));
    assert.match(readFileSync(join(cwd, "run/plots/time-space.csv"), "utf8").split("\n")[0], /heap/);
    const column = await save("time-space-column.pdf");
    assert.match(call("pdfinfo", column), /Page size: +2[345]\d\b/);
    const text = call("pdftotext", column, "-");
    assert.ok(text.includes("marksweep") && !text.includes(await page.textContent("#plot-time-space h3")));
  }));

test("without JavaScript, every figure and row is there", async () => {
  let rows;
  await withReport("run", {}, async (page) => (rows = await page.locator("tbody tr").count()));
  await withReport("run", { javaScriptEnabled: false }, async (page) => {
    assert.ok(await page.locator("#filters").isHidden());
    await unfold(page);
    assert.equal((await shownTexts(page, "tbody tr")).length, rows);
    assert.equal((await shownTexts(page, "figure")).length, await page.locator("figure").count());
  });
});

test("the theme follows the reader's", async () => {
  for (const [colorScheme, isDark] of [["dark", true], ["light", false]])
    await withReport("run", { colorScheme }, async (page) => {
      const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(colour.match(/\d+/)[0]) < 64, isDark);
    });
});

test("printing opens the folds, and no page ends with a heading", () =>
  withReport("run", {}, async (page) => {
    const headings = await page.$$eval("h2, h3", (all) => all.map((one) => one.textContent.trim()));
    await page.pdf({ path: join(cwd, "run.pdf"), format: "A4" });
    const pages = call("pdftotext", "-layout", "run.pdf", "-").split("\f").slice(0, -1);
    assert.ok(pages.some((text) => text.includes("Pauses and stalls")));
    for (const text of pages) {
      const last = text.trim().split("\n").at(-1).trim();
      assert.ok(!headings.some((heading) => last.startsWith(heading)), last);
    }
  }));

// Returns LaTeX's log. The result is tables.pdf.
function typeset(packages, body) {
  writeFileSync(join(cwd, "tables.tex"), `\\documentclass{article}\\usepackage{${packages}}\\begin{document}\n${body}\\end{document}\n`);
  return call("pdflatex", "-halt-on-error", "-no-shell-escape", "tables.tex");
}

const TABLES = [["summary", "run"], ["summary", "command"], ["summary", "logs"], ["compare", "run", "other"], ["summary", "run", "--columns", "machine,gc,gcr"]];
const latexOf = (tables) => tables.map((words) => gcstress(...words, "--format", "latex")).join("\n");

test("LaTeX tables compile, with users' text as text", () => {
  const body = latexOf(TABLES);
  typeset("booktabs", body);
  assert.match(body, /\\toprule/);
  assert.match(call("pdftotext", "tables.pdf", "-"), /<img src=x onerror=alert\(1\)>/);
});

test("wide and long LaTeX tables stay on the paper", () => {
  const long = ["summary", resolve("results/reference/speed"), "--columns", "gc,workload,structure,threads,wall_s,wall_s_low,wall_s_high,cpu_s,peak_rss_bytes,pause_max_ms"];
  const log = typeset("booktabs,graphicx", latexOf([...TABLES, long]));
  assert.doesNotMatch(log, /Overfull \\[hv]box \(\d\d+\./);
  const rows = JSON.parse(gcstress(...long, "--format", "json")).filter((row) => row.wall_s).length;
  assert.ok(rows > 80, `${rows} rows`);
  typeset("booktabs,graphicx", latexOf([long]));
  const lines = call("pdftotext", "-layout", "tables.pdf", "-").split("\n");
  assert.equal(lines.filter((line) => /\d (ms|s)\b/.test(line)).length, rows);
});
