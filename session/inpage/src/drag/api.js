export * from './drag.js';
