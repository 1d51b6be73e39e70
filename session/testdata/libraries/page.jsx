// Draws the widget that the address names, with a real library. Each logs its outcome.
import { DragDropContext, Draggable, Droppable } from '@hello-pangea/dnd';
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

const columns = { Todo: fruit.slice(0, 3), Doing: ['Xigua'], Done: [] };
const logBoard = (lists) => log(lists.map((names) => names.map((name) => name[0]).join('')).join('|'));

/** Draws columns whose cards have a grip beside their words, and has a library make them sortable. */
function board(makeSortable) {
  const card = (name) => `<div class="card"><i class="grip">::</i><span>${name}</span></div>`;
  const column = ([title, names]) =>
    `<div class="column"><h3>${title}</h3><div class="list">${names.map(card).join('')}</div></div>`;
  root.innerHTML = Object.entries(columns).map(column).join('');
  const lists = [...root.querySelectorAll('.list')];
  const namesIn = (list) => [...list.querySelectorAll('span')].map((span) => span.textContent);
  makeSortable(lists, () => logBoard(lists.map(namesIn)));
}

function SlidingBoard() {
  const drop = ({ source, destination }) => {
    const moved = columns[source.droppableId].splice(source.index, 1);
    columns[destination.droppableId].splice(destination.index, 0, ...moved);
    logBoard(Object.values(columns));
  };
  const card = (name, index) => (
    <Draggable key={name} draggableId={name} index={index}>
      {(item) => (
        <div className="card" ref={item.innerRef} {...item.draggableProps}>
          <i {...item.dragHandleProps}>::</i>
          <span>{name}</span>
        </div>
      )}
    </Draggable>
  );
  const column = ([title, names]) => (
    <div className="column" key={title}>
      <h3>{title}</h3>
      <Droppable droppableId={title}>
        {(list) => (
          <div className="list" ref={list.innerRef} {...list.droppableProps}>
            {names.map(card)}
            {list.placeholder}
          </div>
        )}
      </Droppable>
    </div>
  );
  return <DragDropContext onDragEnd={drop}>{Object.entries(columns).map(column)}</DragDropContext>;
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
  sortableAfterADelay: () => new Sortable(cards(), { forceFallback: true, delay: 200, onEnd: logOrder }),
  sortableAtTheEdges: () => new Sortable(cards(), { invertSwap: true, swapThreshold: 0.5, onEnd: logOrder }),
  sortableInTheMiddle: () => new Sortable(cards(), { swapThreshold: 0.3, onEnd: logOrder }),
  sortableFromAPalette: () => {
    const palette = document.body.insertBefore(document.createElement('ul'), root);
    palette.innerHTML = '<li>Xigua</li>';
    new Sortable(palette, { group: { name: 'all', pull: 'clone' } });
    new Sortable(cards(), {
      group: 'all',
      onAdd: () => log([...root.children].map((el) => el.textContent[0]).join('')),
    });
  },
  sortableBoard: () =>
    board((lists, onEnd) => lists.map((list) => new Sortable(list, { group: 'all', handle: '.grip', onEnd }))),
  dragulaBoard: () => board((lists, onEnd) => dragula(lists).on('dragend', onEnd)),
  slidingBoard: () => createRoot(root).render(<SlidingBoard />),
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
