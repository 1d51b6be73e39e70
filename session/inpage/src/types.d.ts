// The types that nearly every module's JSDoc names, so that none has to import them.

type Point = import('./dom/geometry.js').Point;
type Box = import('./dom/geometry.js').Box;
type Facts = import('./dom/facts.js').Facts;
type Row = import('./list/row.js').Row;
