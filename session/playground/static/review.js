import { find, say } from './dom.js';

const form = find('#rating', HTMLFormElement);

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const review = new FormData(form);
  parent.postMessage([review.get('verdict'), review.get('comment')].filter(Boolean).join(', '), location.origin);
  say('Review sent');
});
