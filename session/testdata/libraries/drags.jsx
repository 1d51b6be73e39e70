// Draws lists, boxes or a diagram with a real library, as the address says, and shows what the library reports.
import { DragDropProvider } from '@dnd-kit/react';
import { isSortable, useSortable } from '@dnd-kit/react/sortable';
import { DragDropContext, Draggable, Droppable } from '@hello-pangea/dnd';
import { ReactFlow } from '@xyflow/react';
import flowStyles from '@xyflow/react/dist/base.css';
import dragula from 'dragula';
import { useState } from 'react';
import { Button, GridList, GridListItem, useDragAndDrop } from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import Sortable from 'sortablejs';

const jQuery = require('jquery');
window.jQuery = jQuery;
require('jquery-ui/dist/jquery-ui.js');

const scene = JSON.parse(decodeURIComponent(location.search.slice(1)));
const { layout, sizes, gap, handles } = scene;
const across = layout === 'row' || layout === 'grid';

document.body.innerHTML = `<style>${flowStyles}
  body {margin:30px;font:10px/10px sans-serif} output {position:fixed;right:0;bottom:0}
  main {display:flex;gap:30px;align-items:start}
  .list {position:relative;width:${{ row: 900, grid: 3 * (sizes?.[0] + 30 + gap) + 5 }[layout] ?? 220}px;background:#dde}
  .list {${{ row: 'display:flex', grid: 'display:flex;flex-wrap:wrap', pane: 'height:300px;overflow:auto', board: 'min-height:500px' }[layout]}}
  .item {box-sizing:border-box;flex:none;margin:0 ${across ? gap : 0}px ${gap}px 0;border:1px solid;background:#eee;user-select:none}
  .grip {cursor:grab;padding:0 2px;border:0;font:inherit} .gu-mirror {position:fixed} .gu-hide {display:none}
  .react-aria-DropIndicator {outline:1px solid}
  </style><main></main><output>Reported nothing</output>`;
const root = document.querySelector('main');
const report = (text) => {
  document.querySelector('output').textContent = `Reported ${text}`;
};
const reportLists = (lists) => report(lists.map((names) => names.join(' ')).join(' | '));

function sizeOf(name) {
  const size = sizes[scene.lists.flat().indexOf(name) % sizes.length];
  return across
    ? { width: `${size + 30}px`, height: layout === 'row' ? '30px' : `${size}px` }
    : { height: `${size}px` };
}

/** Draws the lists as plain HTML, and has a library make them sortable. */
function plain(makeSortable) {
  const item = (name) => `<div class="item">${handles ? '<i class="grip">::</i>' : ''}<span>${name}</span></div>`;
  root.innerHTML = scene.lists.map((names) => `<div class="list">${names.map(item).join('')}</div>`).join('');
  for (const span of root.querySelectorAll('span')) Object.assign(span.parentElement.style, sizeOf(span.textContent));
  const lists = [...root.children];
  const namesIn = (list) => [...list.querySelectorAll('span')].map((span) => span.textContent);
  makeSortable(lists, () => reportLists(lists.map(namesIn)));
}

/** Lists that show nothing until the drop. `side` says on which side of a row the held one goes. */
function sortedAtTheDrop(side) {
  plain((_, done) => {
    let held;
    for (const item of root.querySelectorAll('.item')) {
      (item.querySelector('.grip') ?? item).draggable = true;
      item.ondragstart = () => {
        held = item;
      };
      item.ondragover = () => false;
      item.ondrop = (event) => done(item !== held && item[side(item, held, event)](held));
    }
  });
}

const handle = handles ? '.grip' : undefined;
const sortable = (options) =>
  plain((lists, onEnd) => lists.map((list) => new Sortable(list, { group: 'all', handle, onEnd, ...options })));

/** The lists as state, and a function that moves an item to an index in one of them. */
function useLists() {
  const [lists, setLists] = useState(scene.lists);
  const move = (name, list, index) => {
    const next = lists.map((names) => names.filter((other) => other !== name));
    next[list].splice(index, 0, name);
    setLists(next);
    reportLists(next);
  };
  return [lists, move];
}

function KitItem({ name, index }) {
  const { ref, handleRef } = useSortable({ id: name, index });
  return (
    <div ref={ref} className="item" style={sizeOf(name)}>
      {handles && (
        <i ref={handleRef} className="grip">
          ::
        </i>
      )}
      <span>{name}</span>
    </div>
  );
}

function Kit() {
  const [[names], move] = useLists();
  const drop = ({ operation: { source }, canceled }) =>
    !canceled && isSortable(source) && move(source.id, 0, source.index);
  return (
    <DragDropProvider onDragEnd={drop}>
      <div className="list">
        {names.map((name, index) => (
          <KitItem key={name} name={name} index={index} />
        ))}
      </div>
    </DragDropProvider>
  );
}

function Pangea() {
  const [lists, move] = useLists();
  const item = (name, index) => (
    <Draggable key={name} draggableId={name} index={index}>
      {({ innerRef, draggableProps, dragHandleProps }) => (
        <div
          className="item"
          ref={innerRef}
          {...draggableProps}
          {...(handles ? {} : dragHandleProps)}
          style={{ ...sizeOf(name), ...draggableProps.style }}
        >
          {handles && <i {...dragHandleProps}>::</i>}
          <span>{name}</span>
        </div>
      )}
    </Draggable>
  );
  const list = (id) => (
    <Droppable key={id} droppableId={id} direction={across ? 'horizontal' : 'vertical'}>
      {({ innerRef, droppableProps, placeholder }) => (
        <div className="list" ref={innerRef} {...droppableProps}>
          {lists[id].map(item)}
          {placeholder}
        </div>
      )}
    </Droppable>
  );
  const drop = ({ draggableId, destination: to }) => to && move(draggableId, to.droppableId, to.index);
  return <DragDropContext onDragEnd={drop}>{Object.keys(lists).map(list)}</DragDropContext>;
}

function AriaList({ names, move }) {
  const put = (name, { key, dropPosition }) =>
    move(name, names.filter((other) => other !== name).indexOf(key) + (dropPosition === 'after' ? 1 : 0));
  const { dragAndDropHooks } = useDragAndDrop({
    getItems: (keys) => [...keys].map((key) => ({ 'text/plain': key })),
    onReorder: ({ keys: [name], target }) => name !== target.key && put(name, target),
    onInsert: async ({ items, target }) => put(await items[0].getText('text/plain'), target),
  });
  return (
    <GridList
      aria-label="List"
      className="list"
      layout={layout === 'grid' ? 'grid' : 'stack'}
      orientation={layout === 'row' ? 'horizontal' : 'vertical'}
      dragAndDropHooks={dragAndDropHooks}
    >
      {names.map((name) => (
        <GridListItem key={name} id={name} textValue={name} className="item" style={sizeOf(name)}>
          <Button slot="drag" className="grip">
            ::
          </Button>
          <span>{name}</span>
        </GridListItem>
      ))}
    </GridList>
  );
}

function Aria() {
  const [lists, move] = useLists();
  return Object.keys(lists).map((id) => (
    <AriaList key={id} names={lists[id]} move={(name, index) => move(name, id, index)} />
  ));
}

/** Draws a pin and a room, both of which can be dragged anywhere. */
function boxes() {
  const box = (name, { x, y }, size, z) =>
    `<div class="item" style="position:absolute;left:${x}px;top:${y}px;width:${size}px;height:${size}px;z-index:${z}">${name}</div>`;
  root.innerHTML = box('Pin', scene.from, sizes[0], 2) + box('Room', scene.to, sizes[0] + 12, 1);
  const stop = () => {
    const [pin, room] = [...root.children].map((el) => el.getBoundingClientRect());
    const inside = pin.left > room.left && pin.right < room.right && pin.top > room.top && pin.bottom < room.bottom;
    report(inside ? 'inside' : 'outside');
  };
  jQuery(root.children).draggable({ stop });
}

function Diagram() {
  const node = (id, type, position) => ({ id, type, position, data: { label: id }, className: 'item' });
  const size = `${sizes[0]}px`;
  return (
    <div style={{ width: 1000, height: 600 }}>
      <style>{`.react-flow__node {padding:20px} .react-flow__handle {width:${size};height:${size}}`}</style>
      <ReactFlow
        defaultNodes={[node('Start', 'input', scene.from), node('End', 'output', scene.to)]}
        defaultEdges={[]}
        connectionRadius={1}
        onConnect={({ source, target }) => report(`${source} to ${target}`)}
      />
    </div>
  );
}

const render = (Widget) => createRoot(root).render(<Widget />);
const libraries = {
  jQueryUI: () => plain((lists, stop) => jQuery(lists).sortable({ connectWith: '.list', handle, stop })),
  sortable: () => sortable({ animation: 100 }),
  sortableFallback: () => sortable({ forceFallback: true }),
  dragula: () =>
    plain((lists, done) => {
      const moves = (_item, _list, pressed) => !handles || pressed.matches(handle);
      dragula(lists, { moves, direction: across ? 'horizontal' : 'vertical' }).on('dragend', done);
    }),
  dndKit: () => render(Kit),
  pangea: () => render(Pangea),
  reactAria: () => render(Aria),
  byHalf: () =>
    sortedAtTheDrop((item, _, { x, y }) => {
      const { left, top, width, height } = item.getBoundingClientRect();
      return (across ? x < left + width / 2 : y < top + height / 2) ? 'before' : 'after';
    }),
  byIndex: () =>
    sortedAtTheDrop((item, held) => {
      const rows = [...item.parentElement.children];
      return rows.includes(held) && rows.indexOf(held) < rows.indexOf(item) ? 'after' : 'before';
    }),
  boxes,
  reactFlow: () => render(Diagram),
};

libraries[scene.library]();
