// What Go may call in a document. Each function has its stub in package inpage.

export * from './dom/api.js';
export * from './drag/api.js';
export * from './input/api.js';
export * from './list/api.js';
export * from './query/api.js';
export * from './settle/api.js';
export * from './view/api.js';
