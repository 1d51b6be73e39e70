// A Slate editor, which keeps a selection of its own. The button logs its paragraphs.
import { createRoot } from 'react-dom/client';
import { createEditor, Node } from 'slate';
import { Editable, Slate, withReact } from 'slate-react';

const editor = withReact(createEditor());
const paragraphs = ['old one', 'old two'].map((text) => ({ children: [{ text }] }));

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <Slate editor={editor} initialValue={paragraphs}>
    <Editable aria-label="F" placeholder="Write" />
    <button type="button" onClick={() => log(editor.children.map(Node.string).join('/'))}>
      Read
    </button>
  </Slate>,
);
