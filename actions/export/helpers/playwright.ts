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

//- drag needs lift release perform middleOf steerDrag
/** Drops source before, on or after target, and fails if it ends elsewhere. */
async function drag(source: Locator, place: 'before' | 'on' | 'after', target: Locator) {
  const page = source.page();
  await point(source, 'hover'); // a handle may show only then
  const item = await source.elementHandle();
  const lifted = (await target.isVisible()) ? null : await lift(source); // and a drop zone only now
  const zone = await target.elementHandle();
  await zone?.waitForElementState('visible');
  const inOneFrame = (await item?.ownerFrame()) === (await zone?.ownerFrame());
  const routine = await target.evaluateHandle(routines, ['steerDrag', place, inOneFrame ? item : null]);
  await routine.evaluate((steps) => steps.next());
  if (!lifted) await lift(source);
  await zone?.scrollIntoViewIfNeeded();
  let at = await middleOf(zone ?? target);
  await page.mouse.move(at.x, at.y, { steps: 12 });
  await perform(
    page,
    routine,
    async ([x, y]) => {
      at = { x: at.x + x, y: at.y + y };
      await page.mouse.move(at.x, at.y, { steps: 3 });
    },
    () => release(page),
  );
}

//- dragBy needs lift release
async function dragBy(source: Locator, x: number, y: number) {
  await point(source, 'hover'); // a handle may show only then
  const from = await lift(source);
  const to = { x: from.x + x, y: from.y + y };
  await source.page().mouse.move(to.x, to.y, { steps: 12 });
  // A page takes a drop only after it has seen the pointer rest and move on the spot.
  for (const nudge of [1, 0]) {
    await source.page().waitForTimeout(100);
    await source.page().mouse.move(to.x + nudge, to.y);
  }
  await release(source.page());
}

//- lift needs point middleOf handleOf
/** Unlike dragTo, this passes the delay and the distance that drag libraries wait for. */
async function lift(source: Locator) {
  const page = source.page();
  const handle = (await source.evaluateHandle(routines, ['handleOf'])).asElement() as unknown as ElementHandle<Element>;
  await handle.hover({ force: Boolean(await handle.evaluate(routines, ['passesThrough'])) });
  const middle = await middleOf(handle);
  const from = { x: middle.x + 1, y: middle.y + 1 };
  await page.mouse.move(from.x, from.y); // a page may take a press on the very centre for a screen reader's
  await page.mouse.down();
  await page.waitForTimeout(350);
  await page.mouse.move(from.x + 8, from.y + 8, { steps: 4 });
  await page.waitForTimeout(50);
  return from;
}

//- point needs Routines passesThrough
/** Also reaches text that leaves pointer events to the card that it is drawn on. */
async function point(locator: Locator, method: 'click' | 'dblclick' | 'hover', options: { button?: 'right' } = {}) {
  await locator.waitFor();
  await locator[method]({ ...options, force: Boolean(await locator.evaluate(routines, ['passesThrough'])) });
}

//- release
async function release(page: Page) {
  await page.mouse.up();
  await page.waitForTimeout(600); // an item may glide into its place before the page takes note
}

//- middleOf
async function middleOf(locator: Pick<Locator, 'boundingBox'>) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not visible`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

//- enter needs perform typeText
/** Replaces what a field holds, key by key. */
async function enter(field: Locator, text: string) {
  await perform(field.page(), await field.evaluateHandle(routines, ['typeText', text]));
}

//- choose needs perform selectOptions
/** Chooses in a drop-down, a list box or a combobox, and fails if the choice does not hold. */
async function choose(field: Locator, ...options: string[]) {
  await perform(field.page(), await field.evaluateHandle(routines, ['selectOptions', options]));
}

//- perform needs Routines
/** Does what a routine in the page asks for, until it ends. */
async function perform(
  page: Page,
  routine: JSHandle<AsyncGenerator>,
  move?: (offset: number[]) => Promise<void>,
  letGo?: () => Promise<void>,
) {
  for (let mayLeave = false; ; ) {
    const next = await routine
      .evaluateHandle(async (steps) => (await steps.next()).value)
      .catch((error) => {
        if (!mayLeave || !/context was destroyed|Cannot find context|detached|has been closed/.test(error.message))
          throw error;
      });
    const element = next?.asElement();
    const step = element ? null : await next?.jsonValue();
    if (element) await element.click();
    else if (!step) return;
    else if (Array.isArray(step)) await move?.(step);
    else if (step === 'release') await letGo?.();
    else if (step === 'check') mayLeave = true;
    else await page.keyboard.press(step);
  }
}

//- Routines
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
