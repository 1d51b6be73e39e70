export { aim, align, restingPoint, reveal, steppingStones } from './aim.js';
export { approachValue, focusedNode, inspectField, setPicked, sliderValue } from './fields.js';
export { aimThroughFrame, mapFromFrame } from './frames.js';
export { refusePresses, swallowClick, wantsNudge } from './guard.js';
export { holdKeys, pauseInTyping, refuseKeys } from './keyguard.js';
export { chooseOptions, finishChoosing, optionsOf } from './options.js';
export { awaitSelectAll, checkErasure, checkFirstKey, checkTyping, pasteText, selectContent } from './typing.js';
