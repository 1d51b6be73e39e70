export { contextsOf } from './context.js'; // SHIM
