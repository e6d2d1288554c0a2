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

/**
 * The possession or run as it was played, without any drag. A simulated one gives its own part.
 * @param {import("../court/replay.js").Replay & {videoPart?: () => Part}} replay
 */
export const replayVideoButton = (replay) =>
  videoButton(() => {
    const { clip, host } = replay;
    const { name: game, period_name, clock_text } = clip.data;
    const entry = replay.film.entry.current;
    const name = replay.videoPart
      ? replay.fileName()
      : `q-ball-${game}-${period_name}-${clock_text[entry?.first ?? 0]}`;
    if (replay.playing) replay.togglePlay();
    /** @param {AbortSignal} signal */
    async function listing(signal) {
      // The first numbers come a few seconds after the first picture, and so do those of the other model.
      const isLoading = () => !replay.scores && replay.data.no_scores.endsWith("…");
      const isWaiting = () => isLoading() || replay.data.cue.motion !== replay.motion;
      while (isWaiting() && !signal.aborted) await new Promise((resolve) => setTimeout(resolve, 100));
      const ghosts = replay.ghosts.clock === null ? null : replay.data.ghosts;
      const { scores, motion } = replay;
      /** @type {Part} */
      const part = replay.videoPart?.() ?? {
        kind: "clip",
        clip: clip.data,
        scores,
        entry,
        ghosts,
        factors: !motion,
      };
      return { count: 1, seconds: 0, parts: [part] };
    }
    return { name, geometry: host.data.geometry, listing };
  });

/**
 * Coverages that are compared play one after another.
 * @param {import("../shared/types.js").Host} host of Draw's page
 * @param {() => object} shown `DrawnPlay` in `video/parts.py`
 */
export const drawnVideoButton = (host, shown) =>
  videoButton(() => {
    const [{ geometry, file_stem }, play] = [host.data, shown()];
    return { name: file_stem, geometry, listing: (signal) => serverParts(play, signal) };
  });
