/** The bits for what an element's handlers listen to. main/handlers.js reports them to the isolated world. */
export const Handles = {
  click: 1,
  press: 2,
  hover: 4,
  drag: 8,
  drop: 16,
  animationEnd: 32,
  move: 64,
  dragOver: 128,
  /** Its click handler does the same wherever the click falls. */
  forItself: 256,
  /** Its handler acts on whichever child is clicked. */
  forAnyChild: 512,
  /** An ancestor's handler asks for it by a selector. */
  byAncestor: 1024,
  wheel: 2048,
};
