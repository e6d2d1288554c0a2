/** The Video button of each kind of court. What makes the video is loaded only when one is pressed. */

import { ICONS, button } from "../shared/controls.js";
import { serverParts } from "./upload.js";

/** @import {Subject} from "./dialog.js" */
/** @import {Part} from "./takes.js" */

/** @param {() => Subject} subject */
export function videoButton(subject) {
  let isLoading = false; // a second click meanwhile would open a second dialog
  const open = async () => {
    if (isLoading) return;
    isLoading = true;
    const wanted = subject();
    const { VideoDialog } = await import("./dialog.js").finally(() => (isLoading = false));
    new VideoDialog(element, wanted);
  };
  const element = button("Download video", open, {
    icon: ICONS.download,
    text: "Video",
    hint: "An MP4 or a GIF, for a slide",
  });
  return element;
}

/** The possession or run as it was played, without any drag. @param {import("../court/replay.js").Replay} replay */
export const replayVideoButton = (replay) =>
  videoButton(() => {
    const { clip, host } = replay;
    const entry = replay.film.entry.current;
    const run_of = host.data.scene_title; // which only a simulated run has
    const { name: game, period_name, clock_text } = clip.data;
    const name = run_of === undefined ? `q-ball-${game}-${period_name}-${clock_text[0]}` : replay.fileName();
    if (replay.playing) replay.togglePlay();
    /** @param {AbortSignal} signal */
    async function* parts(signal) {
      // The first numbers come a few seconds after the first picture.
      const isWaiting = () => !replay.scores && replay.data.no_scores.endsWith("…") && !signal.aborted;
      while (isWaiting()) await new Promise((resolve) => setTimeout(resolve, 100));
      const ghosts = replay.ghosts.clock === null ? null : replay.data.ghosts;
      /** @type {Part} */
      const part = { kind: "clip", clip: replay.clip.data, scores: replay.scores, entry, ghosts, run_of };
      yield { part: { ...part, note: entry?.note }, of: 1 };
    }
    return { name, geometry: host.data.geometry, parts };
  });

/**
 * Coverages that are compared play one after another.
 * @param {import("../shared/types.js").Host} host of Draw's page
 * @param {() => object} shown `DrawnPlay` in `video/parts.py`
 */
export const drawnVideoButton = (host, shown) =>
  videoButton(() => {
    const [{ geometry, file_stem }, play] = [host.data, shown()];
    return { name: file_stem, geometry, parts: (signal) => serverParts(play, signal) };
  });
