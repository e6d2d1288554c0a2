/** Streamlit calls a component again on every change of data or theme: build it once, then update it. */

import { whenConnected } from "./connection.js";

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

/**
 * A host whose reports wait for the server. A value may be a function, which is called when it is sent.
 * @param {Host & {key?: string}} host @returns {Host}
 */
function patient(host) {
  /** @param {Host["setStateValue"]} send @returns {Host["setStateValue"]} */
  const holding = (send) => (name, value) =>
    whenConnected(`${host.key} ${name}`, () => send(name, typeof value === "function" ? value() : value));
  return { ...host, setStateValue: holding(host.setStateValue), setTriggerValue: holding(host.setTriggerValue) };
}

/** @param {new (host: Host) => Widget} Kind @returns {(host: Host) => () => void} */
export function mounter(Kind) {
  return (given) => {
    const host = patient(given);
    const widget = widgets.get(host.parentElement) ?? new Kind(host);
    widgets.set(host.parentElement, widget);
    if (!widget.root.parentNode) host.parentElement.append(widget.root);
    widget.update(host);
    sweep();
    return () => void setTimeout(sweep);
  };
}
