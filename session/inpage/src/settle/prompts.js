// Keeps the browser's own prompts from opening, and tells Go what was asked: see main/prompts.js and session/prompt.go.

import { onMain, tellMain } from '../dom/link.js';

/**
 * Runs once a document, and only in a browser that dowser launched.
 * @param {string[]} ownSchemes those of the addresses that the browser opens itself
 */
export function declinePrompts(ownSchemes) {
  onMain('declined', (event) => dowserNotify(`declined ${event.detail}`));
  onMain('permission', async ({ detail: name }) => {
    const status = await navigator.permissions.query({ name }).catch(() => null);
    if (status?.state !== 'granted') dowserNotify(`declined for the permission "${name}"`);
  });
  tellMain('decline');
  window.navigation?.addEventListener('navigate', (event) => {
    const { url } = event.destination;
    if (ownSchemes.includes(url.split(':', 1)[0])) return;
    event.preventDefault();
    dowserNotify(`application ${url}`);
  });
}
