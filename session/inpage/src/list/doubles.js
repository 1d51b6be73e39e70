export { isHiddenValueField as isUnderstudy } from './merge.js'; // SHIM
