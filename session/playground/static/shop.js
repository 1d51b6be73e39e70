import { find, findAll, onClick, say } from './dom.js';

/** @typedef {{name: string, price: number, category: string, colour: string, art: string}} Product */

const laptopArt = 'M13 7h22v14H13zM9 25h30l-4-4H13z';

/** @type {Product[]} */
const products = [
  {
    name: 'Teapot',
    price: 24,
    category: 'brewing',
    colour: 'teal',
    art: 'M18 11h12c5 5 4 12 0 15H18c-4-3-5-10 0-15zM20 11q4-5 8 0M15 21l-6-9 6 3M33 14c7-2 7 8 0 8',
  },
  {
    name: 'Kettle',
    price: 39,
    category: 'brewing',
    colour: 'red',
    art: 'M18 13h12l4 13H14zM19 13c0-10 10-10 10 0M16 19l-5-5',
  },
  { name: 'Mug', price: 8, category: 'cups', colour: 'amber', art: 'M15 8h15v15l-3 3h-9l-3-3zM30 12c8-1 8 10 0 9' },
  { name: 'Travel laptop', price: 640, category: 'laptops', colour: 'blue', art: laptopArt },
  { name: 'Studio laptop', price: 1290, category: 'laptops', colour: 'violet', art: laptopArt },
  {
    name: 'Keyboard',
    price: 55,
    category: 'keyboards',
    colour: 'green',
    art: 'M8 10h32v14H8zM13 15h2m3 0h2m3 0h2m3 0h2m3 0h2M17 20h14',
  },
];

const shelf = find('#shelf', HTMLElement);
const cart = find('#cart', HTMLElement);
const search = find('#search', HTMLInputElement);
const pay = find('#pay', HTMLButtonElement);

/**
 * Copies a template and fills in the product's price.
 * @param {string} selector
 * @param {Product} product
 * @returns {HTMLElement}
 */
function stamp(selector, product) {
  const copy = document.importNode(find(selector, HTMLTemplateElement).content, true);
  find('.price', HTMLElement, copy).textContent = `£${product.price}`;
  const element = find('*', HTMLElement, copy);
  element.dataset.price = String(product.price);
  return element;
}

function addUp() {
  const total = findAll('#cart li').reduce((sum, line) => sum + Number(line.dataset.price), 0);
  find('#total', HTMLElement).textContent = `Total £${total}`;
  pay.disabled = total === 0;
}

/** @param {Product} product */
function addToCart(product) {
  const line = stamp('#line', product);
  find('.name', HTMLElement, line).textContent = product.name;
  find('button', HTMLElement, line).addEventListener('click', () => {
    line.remove();
    addUp();
    say(`Took ${product.name} out of the cart`);
  });
  cart.append(line);
  addUp();
}

/**
 * @param {Product} product
 * @returns {HTMLElement}
 */
function cardOf(product) {
  const card = stamp('#product', product);
  card.classList.add(product.colour);
  find('h2', HTMLElement, card).textContent = product.name;
  find('path', SVGPathElement, card).setAttribute('d', product.art);
  const add = find('button', HTMLElement, card);
  add.textContent = `Add ${product.name}`;
  add.addEventListener('click', () => {
    addToCart(product);
    say(`Put ${product.name} in the cart`);
  });
  return card;
}

const cards = products.map((product) => ({ product, card: cardOf(product) }));

function fillShelf() {
  const category = location.hash.slice(1) || 'all';
  const words = search.value.trim().toLowerCase();
  const shown = cards.filter(
    ({ product }) => ['all', product.category].includes(category) && product.name.toLowerCase().includes(words),
  );
  shelf.replaceChildren(...shown.map(({ card }) => card));
  return `Showing ${shown.length} of ${cards.length} in ${category}`;
}

addEventListener('hashchange', () => say(fillShelf()));
search.addEventListener('input', () => say(fillShelf()));

for (const button of findAll('[data-order]')) {
  button.addEventListener('click', () => {
    cards.sort((a, b) => (a.product.price - b.product.price) * Number(button.dataset.order));
    fillShelf();
    say(`Order: ${button.textContent}`);
  });
}

onClick('#pay', async () => {
  await fetch('/api/orders', { method: 'POST' });
  cart.replaceChildren();
  addUp();
  say('Paid. Thank you!');
});

fillShelf();
for (const product of products.filter(({ name }) => name === 'Teapot' || name === 'Mug')) addToCart(product);
