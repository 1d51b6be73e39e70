// 1,000 cards of 5 controls, nested as a component library nests them. Two of
// the controls are plain elements with React handlers.
import { createElement as h, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

/** @param {{children?: import('react').ReactNode}} props */
function Stack({ children }) {
  return h('div', { style: { padding: 2 } }, h('div', { style: { display: 'flex', gap: 8 } }, children));
}

/** @param {{number: number}} props */
function Card({ number }) {
  const [stars, setStars] = useState(0);
  return h(
    'article',
    { style: { border: '1px solid #ccc', margin: 4 } },
    h(Stack, null, h('a', { href: `#task-${number}` }, h('b', null, `Task ${number}`)), `${stars} stars`),
    h(
      Stack,
      null,
      h('label', null, h('input', { type: 'checkbox' }), 'Done'),
      h('div', { onClick: () => setStars(stars + 1) }, h('span', null, 'Star')),
      h('div', { onClick: () => setStars(0) }, h('span', null, 'Clear')),
      h('button', { type: 'button' }, h('span', null, 'Archive')),
    ),
  );
}

const root = createRoot(document.body.appendChild(document.createElement('main')));
flushSync(() => root.render(Array.from({ length: 1000 }, (_, number) => h(Card, { key: number, number }))));
