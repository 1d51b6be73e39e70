export { isDisabled } from './markup.js'; // SHIM
export { wordSet } from './strings.js'; // SHIM

/** @typedef {import('./markup.js').Markup} Markup // SHIM */
