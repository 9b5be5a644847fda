import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/**
 * Starts the Chromium that is on the PATH. Playwright turns its background networking off.
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function startChromium() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
