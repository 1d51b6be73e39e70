import { onClick } from './dom.js';

onClick('#close', () => window.close());
