/** Streamlit calls a component again on every change of data or theme: build it once, then update it. */

/** @import {Host} from "./types.js" */
/** @typedef {{root: HTMLElement, update(host: Host): void, dispose?(): void}} Widget */

/** @type {Map<ShadowRoot, Widget>} */
const widgets = new Map();

/** A clean-up can fire while its component is still mounted, so only the page says which are gone. */
function sweep() {
  for (const [parent, widget] of widgets) {
    if (parent.isConnected) continue;
    widget.dispose?.();
    widget.root.remove();
    widgets.delete(parent);
  }
}

/** @param {new (host: Host) => Widget} Kind @returns {(host: Host) => () => void} */
export function mounter(Kind) {
  return (host) => {
    const widget = widgets.get(host.parentElement) ?? new Kind(host);
    widgets.set(host.parentElement, widget);
    if (!widget.root.parentNode) host.parentElement.append(widget.root);
    widget.update(host);
    sweep();
    return () => void setTimeout(sweep);
  };
}
