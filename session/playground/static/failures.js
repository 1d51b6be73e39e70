import { find, findAll, onClick, say } from './dom.js';

for (const button of findAll('[data-says]')) {
  button.addEventListener('click', () => say(button.dataset.says ?? ''));
}

onClick('#close-offer', () => find('#promo', HTMLElement).remove());

onClick('#terms', () => {
  find('#ship', HTMLButtonElement).disabled = !find('#terms', HTMLInputElement).checked;
});

onClick('#more', () => {
  const hidden = find('#refund', HTMLElement).toggleAttribute('hidden');
  find('#more', HTMLElement).ariaExpanded = String(!hidden);
});

// The delay is longer than any timer that a step waits for, so the list that
// the click returns is out of date two seconds later.
const ticketDelay = 2000;
const ticket = find('#ticket', HTMLElement);
let ticketNumber = 1;
onClick('#queue', () => {
  say('Calling the next ticket');
  setTimeout(() => {
    ticketNumber += 1;
    ticket.textContent = `Ticket ${ticketNumber}`;
  }, ticketDelay);
});
onClick('#ticket', () => say(`Served ticket ${ticketNumber}`));

onClick('#nag', () => alert('Nothing else works until you answer.'));

onClick('#freeze', () => {
  while (performance.now() > 0) {
    // An endless loop, for the stop step to end.
  }
});

onClick('#log-error', () => console.error('The price list is out of date'));

onClick('#throw', () => {
  throw new TypeError('the basket has no owner');
});

onClick('#stock', async () => {
  const response = await fetch('/api/stock');
  say(`The stock service answered ${response.status}`);
});
