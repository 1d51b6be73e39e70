/** The bits for what an element's handlers listen to. main/handlers.js reports them to the isolated world. */
export const Handles = {
  click: 1,
  press: 2,
  hover: 4,
  move: 8,
  wheel: 16,
  dragOver: 32,
  drop: 64,
  animationEnd: 128,
  /** Its click handler takes no event, and so cannot be asking which child was clicked. */
  forItself: 256,
};
