// Prints, for each selector read from stdin, the elements that Playwright finds: node playwright.mjs BROWSER URL
import { json } from 'node:stream/consumers';
import process from 'node:process';
import { chromium } from 'playwright-core';

const [executablePath, url] = process.argv.slice(2);
const selectors = /** @type {string[]} */ (await json(process.stdin));
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(url);
  const answers = [];
  for (const text of selectors) {
    const locator = text.startsWith('page.') ? new Function('page', `return ${text}`)(page) : page.locator(text);
    const found = locator.evaluateAll((/** @type {Element[]} */ all) => all.map((el) => `${el.localName}#${el.id}`));
    answers.push(await found.catch((/** @type {Error} */ error) => [error.message]));
  }
  console.log(JSON.stringify(answers));
} finally {
  await browser.close();
}
