// Draws the widget that the address names, with a real library. Each logs its outcome.
import { DragDropProvider } from '@dnd-kit/react';
import { useSortable } from '@dnd-kit/react/sortable';
import dragula from 'dragula';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import Sortable from 'sortablejs';

const fruit = ['Apples', 'Bananas', 'Cherries', 'Dates'];
const root = document.body.appendChild(document.createElement('div'));
const logOrder = () => log([...root.querySelectorAll('p')].map((card) => card.textContent[0]).join(''));

function cards() {
  root.innerHTML = fruit.map((name) => `<p class="card">${name}</p>`).join('');
  return root;
}

function Card({ name, index }) {
  const { ref } = useSortable({ id: name, index });
  return (
    <p ref={ref} className="card">
      {name}
    </p>
  );
}

function Echo() {
  const [text, setText] = useState('');
  const [length, setLength] = useState(0);
  useEffect(() => setLength(text.length), [text]);
  return (
    <>
      <input aria-label="Text" value={text} onChange={(event) => setText(event.target.value)} />
      {/* biome-ignore lint/a11y: a plain div with a handler is the case under test */}
      <div onClick={() => log(length)}>Count</div>
    </>
  );
}

const widgets = {
  sortable: () => new Sortable(cards(), { animation: 150, onEnd: logOrder }),
  sortableByPointer: () => new Sortable(cards(), { forceFallback: true, delay: 200, animation: 150, onEnd: logOrder }),
  dragula: () => dragula([cards()]).on('drop', logOrder),
  dndKit: () =>
    createRoot(root).render(
      <DragDropProvider onDragEnd={() => setTimeout(logOrder, 500)}>
        {fruit.map((name, index) => (
          <Card key={name} name={name} index={index} />
        ))}
      </DragDropProvider>,
    ),
  reactSelect: () =>
    createRoot(root).render(
      <Select
        aria-label="Fruit"
        isSearchable={false}
        options={fruit.map((label) => ({ label, value: label }))}
        onChange={(option) => log(option.value)}
      />,
    ),
  react: () => createRoot(root).render(<Echo />),
};

widgets[location.search.slice(1)]();
