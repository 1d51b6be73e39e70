// Launches a browser with Playwright, and prints the JSON of each expression on stdin.
// An expression has `browser`, and `open(url, options)`, which makes `context` and `page`.
import { argv, stdin, stdout } from 'node:process';
import { createInterface } from 'node:readline';
import { createContext, runInContext } from 'node:vm';
import { chromium } from 'playwright-core';

const [executablePath, port] = argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: [`--remote-debugging-port=${port}`, '--site-per-process'],
});
const scope = createContext({
  browser,
  /** @param {string} url @param {import('playwright-core').BrowserContextOptions} [options] */
  async open(url, options) {
    scope.context = await browser.newContext({ ...options });
    scope.page = await scope.context.newPage();
    await scope.page.goto(url);
  },
});
for await (const expression of createInterface({ input: stdin })) {
  stdout.write(`${JSON.stringify((await runInContext(expression, scope)) ?? null)}\n`);
}
await browser.close();
