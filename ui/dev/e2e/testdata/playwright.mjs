// Opens a page with Playwright, and clicks the button that each line on stdin names.
import { argv, stdin, stdout } from 'node:process';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const [executablePath, port, url] = argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: [`--remote-debugging-port=${port}`, '--site-per-process'],
});
const page = await browser.newPage({ viewport: { width: 777, height: 555 } });
page.on('dialog', (dialog) => dialog.accept('Playwright'));
await page.goto(String(url));
for await (const name of createInterface({ input: stdin })) {
  await page.getByRole('button', { name }).click();
  stdout.write(`clicked ${name}\n`);
}
await browser.close();
