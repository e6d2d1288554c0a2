/** A playlist's Video button. The server sends its plays when it is pressed. */

import { html } from "../shared/dom.js";
import { mounter } from "../shared/mount.js";
import { videoButton } from "./buttons.js";
import { serverParts } from "./upload.js";

/** @import {Host} from "../shared/types.js" */

class PlaylistVideo {
  /** @param {Host} host */
  constructor(host) {
    const button = videoButton(() => {
      const { id, stem, geometry } = host.data;
      return { name: stem, geometry, listing: (signal) => serverParts(id, signal) };
    });
    button.ariaLabel = "Download playlist as video";
    this.root = html("div", { class: "court" }, button);
  }

  update() {}
}

export default mounter(PlaylistVideo);
