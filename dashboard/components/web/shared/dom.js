/** Small helpers for building and updating elements. Text only ever goes in as text. */

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * Set attributes, touching only those that change. Null and false remove one.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value === null || value === false) element.removeAttribute(name);
    else {
      const text = value === true ? "" : String(value);
      if (element.getAttribute(name) !== text) element.setAttribute(name, text);
    }
  }
  return element;
}

/** @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** @returns {(...inputs: unknown[]) => boolean} tells whether its inputs differ from those of its last call */
export function changeDetector() {
  let last = /** @type {unknown[]} */ ([]);
  return (...inputs) => {
    const before = last;
    last = inputs;
    return inputs.some((input, index) => input !== before[index]);
  };
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {number[]} point @returns {string} pixels, as SVG reads them */
export const pair = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** @param {number[][]} points @returns {string} an SVG path through them */
export const through = (points) => (points.length ? `M${points.map(pair).join("L")}` : "");

/** @param {number[]} from @param {number[]} to @param {number} head its length in pixels */
export function arrow(from, to, head) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const [left, right] = [-0.5, 0.5].map((turn) => [
    to[0] - head * Math.cos(angle + turn),
    to[1] - head * Math.sin(angle + turn),
  ]);
  return through([from, to]) + through([left, to, right]);
}
