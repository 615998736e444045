// Playing a video in the large view, or else in the user's own player.

import { openPhoto } from "../actions.js";
import { videoAddress } from "../api.js";
import { el, iconButton } from "../dom.js";
import { toast } from "../toast.js";

const keepOwn = (event) => event.stopPropagation();

/** This lies over a video's picture. Nothing of the file is read until it is asked to play. */
export class Player {
  #photo;
  #video = null;
  #button = iconButton("Play (K)", () => this.toggle(), "play");
  // The stage would take a press for the start of a drag, and a double click for a zoom.
  element = el(".player", { onpointerdown: keepOwn, ondblclick: keepOwn }, this.#button);

  /** Playing ends with `signal`. */
  constructor(photo, signal) {
    this.#photo = photo;
    signal.addEventListener("abort", () => this.stop());
  }

  toggle() {
    if (!this.#video) this.#start();
    else if (this.#video.paused) this.#video.play().catch(() => {});
    else this.#video.pause();
  }

  /** Loading nothing makes the browser let go of the file. */
  stop() {
    const video = this.#video;
    this.#video = null;
    video?.removeAttribute("src");
    video?.load();
    video?.replaceWith(this.#button);
  }

  #start() {
    const src = videoAddress(this.#photo.id);
    if (!src) return;
    // A browser that knows only the sound's codec plays that, and reports no error.
    const onloadedmetadata = () => video.videoWidth || handOver();
    const handOver = () => {
      if (video !== this.#video) return;
      this.stop();
      toast("This browser cannot play it, so it opens in your video player");
      openPhoto(this.#photo);
    };
    const video = el("video", {
      src,
      controls: true,
      autoplay: true,
      // Casting would tell another device the gallery's address.
      disableremoteplayback: true,
      onloadedmetadata,
      onerror: handOver,
    });
    this.#video = video;
    this.#button.replaceWith(video);
  }
}
