export { isRepeatedInPage as isOfAListedKind, isPainted } from './candidates.js'; // SHIM
