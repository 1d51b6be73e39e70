import { say } from './dom.js';

addEventListener('message', (event) => {
  if (event.origin === location.origin) say(`The frame sent: ${event.data}`);
});
