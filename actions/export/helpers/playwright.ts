// biome-ignore-all lint/correctness/noUnusedVariables: exports call these, and are given each piece under a "//-" heading as they need it.
import { type Dialog, expect, type FileChooser, type Locator, type Page, type Request } from '@playwright/test';
import { dropOffset } from './drop.js';
import { handleOf } from './grip.js';

declare const process: { env: Record<string, string | undefined> };

//- drag needs lift drop middleOf
async function drag(source: Locator, place: 'before' | 'on' | 'after', target: Locator) {
  await source.scrollIntoViewIfNeeded();
  const [from, to] = [await middleOf(source), await middleOf(target)];
  const [x, y] = await target.evaluate(dropOffset, { place, dx: from.x - to.x, dy: from.y - to.y });
  await lift(source);
  await target.scrollIntoViewIfNeeded();
  const middle = await middleOf(target);
  await drop(source.page(), { x: middle.x + x, y: middle.y + y });
}

//- dragBy needs lift drop
async function dragBy(source: Locator, x: number, y: number) {
  const from = await lift(source);
  await drop(source.page(), { x: from.x + x, y: from.y + y });
}

//- lift needs middleOf
/** Unlike dragTo, this passes the delay and the distance that drag libraries wait for. */
async function lift(source: Locator) {
  const page = source.page();
  await source.hover(); // a handle may show only then
  const handle = await source.evaluateHandle(handleOf);
  await handle.hover();
  const middle = await middleOf(handle);
  const from = { x: middle.x + 1, y: middle.y + 1 };
  await page.mouse.move(from.x, from.y); // a page may take a press on the very centre for a screen reader's
  await page.mouse.down();
  await page.waitForTimeout(350);
  await page.mouse.move(from.x + 8, from.y + 8, { steps: 4 });
  await page.waitForTimeout(50);
  return from;
}

//- drop
/** A page takes a drop only after it has seen the pointer rest and move on the spot. */
async function drop(page: Page, to: { x: number; y: number }) {
  await page.mouse.move(to.x, to.y, { steps: 12 });
  for (const nudge of [1, 0]) {
    await page.waitForTimeout(100);
    await page.mouse.move(to.x + nudge, to.y);
  }
  await page.mouse.up();
  await page.waitForTimeout(600); // an item may glide into its place before the page takes note
}

//- middleOf
async function middleOf(locator: Pick<Locator, 'boundingBox'>) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not visible`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

//- enter
/** Replaces what a field holds, key by key. Sliders, dates and colours take no typing. */
async function enter(field: Locator, text: string) {
  const type = await field.evaluate((element: HTMLInputElement) => element.type ?? '');
  if (type.startsWith('select')) {
    await field.selectOption(text);
  } else if (/range|color|date|time|month|week/.test(type) || /[\r\n]/.test(text)) {
    await field.fill(text); // and the key for a line break might submit
  } else {
    await field.clear();
    await field.pressSequentially(text);
  }
}

//- watchRequests
/** Returns a function that waits, for 3 seconds at most, until no request has run for so many milliseconds. */
function watchRequests(page: Page) {
  const running = new Set<Request>();
  let lastEnd = 0;
  const end = (request: Request) => {
    if (running.delete(request)) lastEnd = Date.now();
  };
  page.context().on('request', (request) => running.add(request));
  page.context().on('requestfinished', end).on('requestfailed', end);
  return async (quiet: number) => {
    const start = Date.now();
    const busy = () => running.size > 0 || Date.now() < Math.max(start, lastEnd) + quiet;
    while (busy() && Date.now() < start + 3000) await new Promise((wake) => setTimeout(wake, 20));
    running.clear(); // a stream that never ends costs one wait only
  };
}

//- answering
/** Runs action, answers the dialogs that it opens in order, and fails if one does not come. */
async function answering(page: Page, answers: { accept: boolean; text?: string }[], action: () => Promise<void>) {
  const given: Promise<void>[] = [];
  const onDialog = (dialog: Dialog) => {
    const answer = answers[given.length];
    given.push(answer?.accept ? dialog.accept(answer.text ?? dialog.defaultValue()) : dialog.dismiss());
  };
  const onChooser = (chooser: FileChooser) => given.push(chooser.setFiles(answers[given.length]?.text ?? []));
  page.context().on('dialog', onDialog);
  page.on('filechooser', onChooser);
  await action();
  await expect.poll(() => given.length, { message: 'dialogs opened' }).toBe(answers.length);
  await Promise.all(given);
  page.context().off('dialog', onDialog);
  page.off('filechooser', onChooser);
}

//- upload
/** Gives files to a file field, or to a button that asks for them. */
async function upload(locator: Locator, files: string[]) {
  if (await locator.evaluate((element) => element.matches('input[type=file]'))) return locator.setInputFiles(files);
  const [chooser] = await Promise.all([locator.page().waitForEvent('filechooser'), locator.click()]);
  await chooser.setFiles(files);
}

//- numberTabs
/** Numbers tabs from 1 as they open, and returns a function that waits for one. */
function numberTabs(first: Page) {
  const tabs = [first];
  first.context().on('page', (opened) => tabs.push(opened));
  return async (number: number) => {
    await expect.poll(() => tabs.length, { message: 'tabs opened' }).toBeGreaterThanOrEqual(number);
    await tabs[number - 1].bringToFront();
    return tabs[number - 1];
  };
}

//- closeTab
/** Closes a tab and returns the one to go on in. */
async function closeTab(page: Page) {
  const opener = await page.opener();
  await page.close();
  return opener ?? page.context().pages().slice(-1)[0];
}

//- shownValue
/** A field's value, or the labels of a drop-down's chosen options. */
function shownValue(locator: Locator) {
  return locator.evaluate((field: HTMLInputElement | HTMLSelectElement) =>
    'selectedOptions' in field
      ? [...field.selectedOptions].map((option) => option.label).join(', ')
      : (field.value ?? field.textContent),
  );
}

//- env
function env(name: string) {
  const value = process.env[name];
  if (value === undefined) throw new Error(`set ${name} in the environment`);
  return value;
}
