// Declines what the browser would ask in a prompt of its own. No terminal shows such a prompt, CDP
// cannot answer it, and most take all of the tab's input. The page gets what a person's Cancel gives it.

import { apply, dispatch, getOwnPropertyDescriptor, precededBy, sendText, withoutOwnFrames, wrap } from './bridge.js';
import { beginWork, completeWork } from './causes.js';
import { globals, optionOf, wrapPromises } from './work.js';

const { Promise: NativePromise, DOMException: NativeException, Event: NativeEvent } = window;
const { resolve: fulfilledWith, reject: rejectedWith } = Promise;

/** Methods that open a chooser after a press: what they ask for, and the error of a cancelled one, if it is one. */
const choosers = [
  ['MediaDevices', 'getDisplayMedia', 'to capture the screen', 'NotAllowedError'],
  ['USB', 'requestDevice', 'for a USB device', 'NotFoundError'],
  ['Bluetooth', 'requestDevice', 'for a Bluetooth device', 'NotFoundError'],
  ['Serial', 'requestPort', 'for a serial port', 'NotFoundError'],
  ['HID', 'requestDevice', 'for an input device', ''],
  ['PresentationRequest', 'start', 'for a display to present on', 'NotAllowedError'],
  ['PaymentRequest', 'show', 'for a payment', 'AbortError'],
  ['Navigator', 'share', 'to share', 'AbortError'],
  ['EyeDropper', 'open', 'for a colour from the screen', 'AbortError'],
];

const credentialKinds = [
  ['publicKey', 'for a passkey'],
  ['identity', 'to sign in through the browser'],
  ['digital', 'for a digital credential'],
];

/** @param {string} what @param {string} error */
function cancel(what, error) {
  sendText('declined', what);
  if (!error) return apply(fulfilledWith, NativePromise, [[]]);
  return apply(rejectedWith, NativePromise, [withoutOwnFrames(new NativeException('The user cancelled.', error))]);
}

function declineChoosers() {
  const { userActivation } = navigator;
  const isActive = /** @type {Function} */ (getOwnPropertyDescriptor(UserActivation.prototype, 'isActive')?.get);
  for (const [owner, name, what, error] of choosers) {
    wrap(globals[owner]?.prototype, name, (native, self, args) =>
      // Without a press the browser refuses by itself. A payment alone may begin without one.
      apply(isActive, userActivation, []) || name === 'show' ? cancel(what, error) : apply(native, self, args),
    );
  }
  for (const name of ['get', 'create']) {
    wrap(globals.CredentialsContainer?.prototype, name, (native, self, args) => {
      const asked = credentialKinds.find(([kind]) => optionOf(args[0], kind));
      // A conditional request only adds to a field's suggestions.
      const prompts = asked && optionOf(args[0], 'mediation') !== 'conditional';
      return prompts ? cancel(asked[1], 'NotAllowedError') : apply(native, self, args);
    });
  }
}

function declinePrinting() {
  const print = () => {
    sendText('declined', 'to print');
    apply(dispatch, window, [new NativeEvent('beforeprint')]);
    apply(dispatch, window, [new NativeEvent('afterprint')]);
    return true;
  };
  wrap(window, 'print', () => void print());
  wrap(Document.prototype, 'execCommand', (native, self, args) =>
    typeof args[0] === 'string' && args[0].toLowerCase() === 'print' ? print() : apply(native, self, args),
  );
}

/** The browser refuses permissions by itself. That is logged, and its answer is waited for. */
function followPermissions() {
  /** @param {string} permission */
  const ask = (permission) => {
    sendText('permission', permission);
    return beginWork('request', `the permission for ${permission}`);
  };
  wrapPromises(globals.Notification, 'requestPermission', () => ask('notifications'));
  wrapPromises(globals.PushManager?.prototype, 'subscribe', () => ask('notifications'));
  wrapPromises(globals.Clipboard?.prototype, 'read readText', () => ask('clipboard-read'));
  wrapPromises(Navigator.prototype, 'requestMIDIAccess', () => ask('midi'));
  wrapPromises(window, 'queryLocalFonts', () => ask('local-fonts'));
  wrapPromises(window, 'getScreenDetails', () => ask('window-management'));
  wrapPromises(globals.IdleDetector, 'requestPermission', () => ask('idle-detection'));
  wrapPromises(globals.MediaDevices?.prototype, 'getUserMedia', (_, args) =>
    ask(optionOf(args[0], 'video') ? 'camera' : 'microphone'),
  );
  for (const name of ['getCurrentPosition', 'watchPosition']) {
    wrap(Geolocation.prototype, name, (native, self, args) => {
      const found = args[0];
      const failed = args[1] ?? (() => {});
      if (typeof found !== 'function' || typeof failed !== 'function') return apply(native, self, args);
      const done = () => completeWork(work);
      const id = apply(native, self, [precededBy(found, done), precededBy(failed, done), args[2]]);
      const work = ask('geolocation');
      return id;
    });
  }
}

export function declinePrompts() {
  declineChoosers();
  declinePrinting();
  followPermissions();
}
