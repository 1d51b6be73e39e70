// Text as a row shows it. Nothing here needs a document.

/** The longest name or text that a row holds. */
export const longestName = 300;

/** Collapses white space, and cuts what is too long. @param {string} text @param {number} [limit] */
export function tidy(text, limit = longestName) {
  if (!text) return '';
  const short = text.length > limit * 20 ? text.trim().slice(0, limit * 20) : text;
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
