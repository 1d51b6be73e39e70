// Compares what a step asks for with what a page shows. It needs no DOM.

/** What a field shows when it holds nothing: zeros, a dialling code, a mask, a prefix such as https://. */
const blankForm = /^[\W0]*$|^\s*\+\d{1,3}\W*$|_|[:/#-]\s*$/;

/** @param {string} text */
export function isBlankForm(text) {
  return blankForm.test(text);
}

/** A text's letters and digits, which are what stays when a page reformats it. @param {string} text */
export function fold(text) {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * The index of the option that a text names, or -1. A label goes before a value, and both before a label in another
 * letter case. Of options that match equally well, one that is not disabled goes first.
 * @param {{label: string, value?: string, disabled?: boolean}[]} options
 * @param {string} wanted
 */
export function matchOption(options, wanted) {
  const words = wanted.trim().replace(/\s+/g, ' ');
  const ranks = options.map(({ label, value, disabled }) => {
    const ways = [label === words, !!wanted && value === wanted, label.toLowerCase() === words.toLowerCase()];
    return ways.includes(true) ? 2 * ways.indexOf(true) + Number(!!disabled) : Number.NaN;
  });
  return ranks.indexOf(Math.min(...new Set(ranks.filter((rank) => rank >= 0))));
}
