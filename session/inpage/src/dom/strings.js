// Text as a row shows it. Nothing here needs a document.

/** The longest name or text that a row holds. */
const longestName = 300;
/** White space is taken to make a text at most this many times as long, so that a huge one need not all be read. */
const mostPadding = 20;

/** Collapses white space, and cuts what is too long. @param {string} text @param {number} [limit] */
export function tidy(text, limit = longestName) {
  if (!text) return '';
  const short = text.length > limit * mostPadding ? text.trim().slice(0, limit * mostPadding) : text;
  const plain = /[^\S ]| {2}|^ | $/.test(short) ? short.replace(/\s+/g, ' ').trim() : short;
  return plain.length > limit ? `${plain.slice(0, limit - 1).toWellFormed()}…` : plain;
}

/** An icon font draws its pictures for characters of the private use areas, which mean nothing elsewhere. */
const iconGlyphs = /\p{Co}/gu;

/** Tidies text that is to be read, and takes the icons out of it. @param {string} text @param {number} [limit] */
export function readable(text, limit) {
  return text && tidy(text.replace(iconGlyphs, ' '), limit);
}

/** Whether text has more than white space and icons. @param {string} text */
export function hasText(text) {
  return /[^\s\uE000-\uF8FF\uDB80-\uDFFF]/.test(text);
}

/** @param {string} words */
export function wordSet(words) {
  return new Set(words.trim().split(/\s+/));
}
