// biome-ignore-all lint/correctness/noUnusedVariables: exports call these, and are given each piece under a "//-" heading as they need it.
import {
  type Dialog,
  type ElementHandle,
  expect,
  type FileChooser,
  type Frame,
  type JSHandle,
  type Locator,
  type Page,
  type Request,
} from '@playwright/test';

declare const process: { env: Record<string, string | undefined> };
declare const routines: Routines;

//- drag needs point perform drag.js
/** Drops source before, on or after target, and fails if it ends elsewhere. */
async function drag(source: Locator, place: 'before' | 'on' | 'after', target: Locator) {
  await point(source, 'hover'); // a handle may show only then
  const item = (await source.elementHandle()) as ElementHandle<Element>;
  const inItsFrame = async (other: ElementHandle | null) => (await other?.ownerFrame()) === (await item.ownerFrame());
  let zone = (await target.isVisible()) ? await target.elementHandle() : null;
  await perform(
    source.page(),
    await item.evaluateHandle(routines, ['lift', (await inItsFrame(zone)) ? zone : null, place]),
  );
  if (!zone) await target.waitFor(); // and a drop zone only now
  zone ??= (await target.elementHandle()) as ElementHandle<HTMLElement>;
  await perform(
    source.page(),
    await zone.evaluateHandle(routines, ['drop', (await inItsFrame(zone)) ? item : null, place]),
  );
}

//- dragBy needs point perform drag.js
async function dragBy(source: Locator, x: number, y: number) {
  await point(source, 'hover'); // a handle may show only then
  await perform(source.page(), await source.evaluateHandle(routines, ['dragBy', x, y]));
}

//- point needs Routines
/** Also reaches text that leaves pointer events to the card that it is drawn on. */
async function point(locator: Locator, method: 'click' | 'dblclick' | 'hover', options: { button?: 'right' } = {}) {
  await locator.waitFor();
  await locator[method]({ ...options, force: Boolean(await locator.evaluate(routines, ['passesThrough'])) });
}

//- enter needs perform fields.js
/** Replaces what a field holds, key by key. */
async function enter(field: Locator, text: string) {
  await perform(field.page(), await field.evaluateHandle(routines, ['typeText', text]));
}

//- choose needs perform fields.js
/** Chooses in a drop-down, a list box or a combobox, and fails if the choice does not hold. */
async function choose(field: Locator, ...options: string[]) {
  await perform(field.page(), await field.evaluateHandle(routines, ['selectOptions', options]));
}

//- perform needs Routines
/** Does what a routine in the page asks for, until it ends. */
async function perform(page: Page, routine: JSHandle<AsyncGenerator>) {
  for (let mayLeave = false; ;) {
    const next = await routine
      .evaluateHandle(async (requests) => (await requests.next()).value)
      .catch((error) => {
        if (!mayLeave || !/context was destroyed|Cannot find context|detached|has been closed/.test(error.message))
          throw error;
      });
    const element = next?.asElement();
    const request = element ? null : await next?.jsonValue();
    if (element) await element.click();
    else if (!request) return;
    else if (Array.isArray(request)) {
      const corner = await (await routine.evaluateHandle(() => document.documentElement)).boundingBox();
      for (const [x, y] of request) await page.mouse.move(x + (corner?.x ?? 0), y + (corner?.y ?? 0));
    } else if (request === 'mouseDown') await page.mouse.down();
    else if (request === 'mouseUp') await page.mouse.up();
    else if (request === 'check') mayLeave = true;
    else await page.keyboard.press(request);
  }
}

//- Routines needs aim.js
type Routines = (element: Element, call: unknown[]) => AsyncGenerator;

//- expectHidden
/** Waits until nothing visible matches, in the page or in a frame that it shows. */
async function expectHidden(page: Page, locate: (frame: Frame) => Locator) {
  const count = async (frame: Frame): Promise<number> => {
    let found = await locate(frame).filter({ visible: true }).count();
    for (const child of frame.childFrames())
      if (await (await child.frameElement()).isVisible()) found += await count(child);
    return found;
  };
  const message = `visible matches of ${locate(page.mainFrame())}`;
  await expect(async () => expect(await count(page.mainFrame()), message).toBe(0)).toPass({ timeout: 5000 });
}

//- settle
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

//- tab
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
