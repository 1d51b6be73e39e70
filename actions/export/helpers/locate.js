// The function that rod and SeleniumBase exports carry, since neither finds
// elements by role, label or text. It is pasted into a Go raw string and a Python
// one, so it may hold no backtick and no run of three double quotes.

/** @typedef {string | {like: string} | {regex: string, flags: string}} Pattern */
/** @typedef {Record<string, any>} Step */

/**
 * @param {(Step | string)[]} steps each searches below what the one before found, or narrows it; a string is CSS
 * @param {boolean} orFileField whether a hidden file field counts, as it takes files all the same
 * @returns {Element[] | null} null while the page loads; else the visible elements that the last step leaves
 */
export function locate(steps, orFileField = true) {
  /** @type {(text: string | null | undefined) => string} */
  const fold = (text) =>
    (text ?? '')
      .replace(/[\u200b\u00ad]/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  /** @type {(text: string | null, want: Pattern) => boolean} */
  const matches = (text, want) => {
    if (text === null) return false;
    if (typeof want === 'string') return fold(text) === fold(want);
    if ('like' in want) return fold(text).toLowerCase().includes(fold(want.like).toLowerCase());
    return new RegExp(want.regex, want.flags).test(fold(text));
  };
  /** @type {(node: any) => any[]} */
  const rootsIn = (node) => {
    const hosts = [node, ...node.querySelectorAll('*')].filter((e) => e.shadowRoot);
    return [node, ...hosts.flatMap((e) => rootsIn(e.shadowRoot))];
  };
  /** @type {(e: any) => boolean} */
  const isDrawn = (e) => e.checkVisibility({ visibilityProperty: true }) || getComputedStyle(e).display === 'contents';
  /** @type {(e: any) => boolean} */
  const isVisible = (e) => isDrawn(e) && [...e.getClientRects()].some((box) => box.width > 0 && box.height > 0);
  /** @type {(e: any) => string} */
  const textOf = (e) => {
    if (e.nodeType === Node.TEXT_NODE) return e.data;
    if (e.matches?.('script, style, noscript, head')) return '';
    if (e.matches?.('input[type=submit], input[type=button]')) return e.value;
    return [...e.childNodes, ...(e.shadowRoot?.childNodes ?? [])].map(textOf).join('');
  };

  const roles = Object.entries({
    link: 'a[href], area[href]',
    button: 'button, [type=button], [type=submit], [type=reset], input[type=image], input[type=file]',
    checkbox: 'input[type=checkbox]',
    radio: 'input[type=radio]',
    slider: 'input[type=range]',
    spinbutton: 'input[type=number]',
    listbox: 'select[multiple], select[size]:not([size="1"])',
    combobox: 'select, input[list]',
    searchbox: 'input[type=search]',
    textbox: 'input, textarea',
    heading: 'h1, h2, h3, h4, h5, h6',
    list: 'ul, ol, menu',
    listitem: 'li',
    row: 'tr',
    rowgroup: 'thead, tbody, tfoot',
    rowheader: 'th[scope=row]',
    columnheader: 'th',
    gridcell: '[role=grid] td',
    cell: 'td',
    navigation: 'nav',
    banner: 'header:not(:is(article, aside, main, nav, section) *)',
    contentinfo: 'footer:not(:is(article, aside, main, nav, section) *)',
    complementary: 'aside',
    region: 'section[aria-label], section[aria-labelledby]',
    group: 'fieldset, details, optgroup',
    img: 'img, svg',
    paragraph: 'p',
    status: 'output',
    progressbar: 'progress',
    separator: 'hr',
    term: 'dt',
    definition: 'dd',
  });
  /** @type {(e: Element) => string} */
  const roleOf = (e) =>
    e.getAttribute('role')?.split(' ')[0] || roles.find(([, css]) => e.matches(css))?.[0] || e.localName;
  /** @type {(e: any, named: any) => string} */
  const spoken = (e, named) => {
    if (e.nodeType === Node.TEXT_NODE) return e.data;
    if (e === named || e.nodeType !== Node.ELEMENT_NODE || e.ariaHidden === 'true') return '';
    if (!isDrawn(e)) return e.localName === 'title' ? e.textContent : '';
    const words =
      e.ariaLabel || (e.matches('img') ? e.alt : e.matches('input, select') ? e.value : contentOf(e, named));
    return ['inline', 'contents'].includes(getComputedStyle(e).display) && e.localName !== 'br'
      ? words
      : ' '.concat(words, ' ');
  };
  /** @type {(e: any, named?: any) => string} */
  const contentOf = (e, named) => {
    const slotted = e.assignedNodes?.({ flatten: true });
    const [before, after] = ['::before', '::after'].map(
      (at) => getComputedStyle(e, at).content.match(/"([^"]*)"$/)?.[1],
    );
    return [
      before,
      ...[...(slotted ?? (e.shadowRoot ?? e).childNodes)].map((child) => spoken(child, named)),
      after,
    ].join('');
  };
  /** @type {(e: any) => string[]} */
  const labelIds = (e) => e.getAttribute('aria-labelledby')?.split(' ') ?? [];
  /** @type {(e: any) => any[]} */
  const labellers = (e) => labelIds(e).flatMap((id) => e.getRootNode().getElementById(id) ?? []);
  const namedByContent =
    /^(button|link|checkbox|radio|switch|option|tab|row|heading|tooltip|treeitem|menuitem.*|.*cell|.*header)$/;
  /** @type {(e: any) => string} */
  const nameOf = (e) => {
    const labels = [...(e.labels ?? e.querySelectorAll(':scope > :is(legend, caption, figcaption)'))];
    const sources = [
      labellers(e).map((label) => label.ariaLabel || (isDrawn(label) ? contentOf(label) : label.textContent)),
      [e.ariaLabel],
      labels.map((label) => contentOf(label, e)),
      [e.matches('input:is([type=button], [type=submit], [type=reset])') ? e.value : e.getAttribute('alt')],
      [namedByContent.test(roleOf(e)) ? contentOf(e) : ''],
      [e.title || e.placeholder],
    ];
    return sources.map((words) => fold(words.join(' '))).find(Boolean) ?? '';
  };
  /** @type {(e: any, state: string) => string} */
  const stateOf = (e, state) => {
    if (state === 'value')
      return e.selectedOptions ? [...e.selectedOptions].map((o) => o.label).join(', ') : (e.value ?? e.textContent);
    if (state === 'level') return e.ariaLevel ?? e.localName.slice(1);
    return (
      e.getAttribute('aria-'.concat(state)) ?? String(state === 'disabled' ? e.matches(':disabled') : e[state] === true)
    );
  };

  /** @type {Record<string, (e: any, want: any, step: Step) => boolean>} */
  const tests = {
    role: (e, role, step) =>
      roleOf(e) === role && (step.includeHidden === 'true' || (isDrawn(e) && !e.closest('[aria-hidden=true]'))),
    name: (e, want) => matches(nameOf(e), want),
    label: (e, want) =>
      [e.ariaLabel, ...[...labellers(e), ...(e.labels ?? [])].map(textOf)].some((text) => matches(text, want)),
    attribute: (e, name, step) => matches(e.getAttribute(name), step.is),
    text: (e, want) =>
      matches(textOf(e), want) &&
      ![...e.children, ...(e.shadowRoot?.children ?? [])].some((child) => matches(textOf(child), want)),
    ownText: (e, want) =>
      [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && matches(node.data, want)),
    hasText: (e, want) => matches(textOf(e), want),
    hasNotText: (e, want) => !matches(textOf(e), want),
    has: (e, inner) => run(inner, e).length > 0,
    hasNot: (e, inner) => run(inner, e).length === 0,
    visible: (e, want) => isVisible(e) === want,
  };
  for (const state of ['checked', 'disabled', 'expanded', 'pressed', 'selected', 'level', 'value']) {
    tests[state] = (e, want) => stateOf(e, state) === want;
  }
  /** @type {(node: any, step: Step) => any[]} */
  const search = (node, step) => {
    if (step.xpath) {
      const path = node === document ? step.xpath : step.xpath.replace(/^\//, './');
      const found = document.evaluate(path, node, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
    }
    if (!['css', 'role', 'label', 'attribute', 'text', 'ownText'].some((key) => key in step)) return [node];
    const own = node !== document && !step.css && ('text' in step || 'ownText' in step) ? [node] : [];
    const roots = rootsIn(node);
    const found = [...own, ...roots.flatMap((root) => [...root.querySelectorAll(step.css ?? '*')])];
    // A space in CSS may cross into a shadow root, which the browser's own search does not.
    const [, outer, inner] = step.css?.match(/^([^\s,(\\[]+)\s+([^\s>+~,][^,]*)$/) ?? [];
    if (!inner || roots.length === 1 || outer === ':scope' || /[>+~]$/.test(outer)) return found;
    return [...found, ...run([{ css: outer }, { css: inner }], node)];
  };
  /** @type {(chain: Step[], scope: any) => any[]} */
  const run = (chain, scope) => {
    let found = [scope];
    for (const step of chain) {
      found = [...new Set([...found.flatMap((node) => search(node, step)), ...(step.or ? run(step.or, scope) : [])])];
      for (const key of Object.keys(tests))
        if (key in step) found = found.filter((e) => tests[key](e, step[key], step));
      if (step.and || step.andNot) {
        const others = new Set(run(step.and ?? step.andNot, document));
        found = found.filter((e) => others.has(e) === 'and' in step);
      }
      if (step.or) found.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
      if ('nth' in step) found = found.slice(step.nth, step.nth + 1 || undefined);
    }
    return found;
  };
  /** @type {(e: any) => boolean} */
  const isUsable = (e) => (orFileField && e.type === 'file') || [e, ...(e.labels ?? [])].some(isVisible);
  const chain = steps.map((step) => (typeof step === 'string' ? { css: step } : step));
  return document.readyState === 'loading' ? null : run(chain, document).filter(isUsable);
}
