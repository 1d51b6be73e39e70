export * from './calls.js';
export { mapFromFrame } from './frames.js';
export { awaitsPress, refusePresses, swallowClick } from './guard.js';
export { guardsKeys, refuseKeys } from './keyguard.js';
export { matchOption } from './text.js';
