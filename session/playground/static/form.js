import { find, say } from './dom.js';

const form = find('#order', HTMLFormElement);
const reveal = find('#reveal', HTMLInputElement);

reveal.addEventListener('change', () => {
  find('#password', HTMLInputElement).type = reveal.checked ? 'text' : 'password';
});

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const order = new FormData(form);
  const photo = order.get('photo');
  const details = [
    `${order.get('boxes')} ${order.get('size')} ${order.get('tea')}`,
    `strength ${order.get('strength')}`,
    ...order.getAll('extras'),
    order.has('wrap') && 'wrapped',
    order.get('day'),
    photo instanceof File && photo.name,
  ];
  await fetch('/api/orders', { method: 'POST' });
  say(`Thank you, ${order.get('name')}: ${details.filter(Boolean).join(', ')}`);
});
