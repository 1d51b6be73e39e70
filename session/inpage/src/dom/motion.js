// The animations that are worth waiting for.

import { allRoots, flatContains, shadowOf } from './dom.js';
import { factsOf, styleOf } from './facts.js';
import { Handles } from './handles.js';
import { markupOf } from './markup.js';

/** Properties that change how an element is painted, and neither where it is nor whether it shows. */
const cosmetic =
  /color$|^(background|boxShadow|textShadow|outline|textDecoration|fill|stroke|filter|backdropFilter)|Radius$/i;
const keyframeFields = new Set(['offset', 'computedOffset', 'easing', 'composite']);
/** An animation with longer than this to run is not waited for; the press guard copes with it. */
const longestMove = 2000;

/** Finite animations that are running, in every root. */
export function runningAnimations() {
  return allRoots()
    .flatMap((root) => root.getAnimations())
    .filter(isUnderWay);
}

/** @param {Animation} animation */
export function isUnderWay(animation) {
  const { playState, timeline } = animation;
  return playState === 'running' && timeline instanceof DocumentTimeline && timeLeft(animation) < Infinity;
}

/** @param {Animation} animation */
export function timeLeft(animation) {
  return Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime ?? 0);
}

/** @param {Animation} animation */
export function animatedElement(animation) {
  return animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
}

/** The properties that an animation changes, less the cosmetic ones. @param {Animation} animation */
function layoutProperties(animation) {
  const frames = animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes() : [];
  return frames.flatMap(Object.keys).filter((name) => !keyframeFields.has(name) && !cosmetic.test(name));
}

/**
 * A ripple, a glow or a countdown: it holds nothing, and either takes no input or takes long.
 * @param {Element} el
 * @param {Animation} animation
 */
function isDecoration(el, animation) {
  const empty = !el.firstChild && !shadowOf(el) && !markupOf(el).control;
  return empty && (styleOf(el).pointerEvents === 'none' || timeLeft(animation) > longestMove);
}

/** Whether an animation's end could change the list. @param {Animation} animation */
export function mayChangeList(animation) {
  const el = animatedElement(animation);
  if (el && isDecoration(el, animation)) return false;
  if (el && factsOf(el).handlers & Handles.animationEnd) return true;
  return !(animation instanceof CSSTransition) || layoutProperties(animation).length > 0;
}

/** Whether an animation that will soon end is moving an element. @param {Element} el */
export function isMoving(el) {
  return runningAnimations().some((animation) => {
    const moved = animatedElement(animation);
    if (!moved || timeLeft(animation) > longestMove || !flatContains(moved, el)) return false;
    const { pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
    return !pseudoElement && layoutProperties(animation).some((name) => name !== 'opacity');
  });
}
