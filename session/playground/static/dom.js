/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function findAll(selector) {
  return [...document.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * @param {string} selector
 * @param {() => void} handler
 */
export function onClick(selector, handler) {
  find(selector, HTMLElement).addEventListener('click', handler);
}

/**
 * Shows what just happened at the foot of the page.
 * @param {string} text
 */
export function say(text) {
  find('#status', HTMLElement).textContent = text;
}
