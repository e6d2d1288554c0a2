/* Stopwatches that `benchmarks/court.py` runs inside the page. Each acts once a frame, as a pointer does. */

const nextFrame = () => new Promise(requestAnimationFrame);

/** Call `act` on every frame for this long, and return how many there were. */
async function everyFrame(seconds, act) {
  const end = performance.now() + 1000 * seconds;
  let frames = 0;
  for (; performance.now() < end; await nextFrame()) act(++frames);
  return frames;
}

/** Times each pointer event until numbers for it, or for a later one, have been painted. */
function stopwatch() {
  const waiting = new Map();
  const result = { latencies: [], updates: 0 };
  const afterPaint = new MessageChannel();
  let newest = 0;
  afterPaint.port1.onmessage = ({ data: drawn }) => {
    for (const [sequence, start] of waiting) {
      if (sequence > drawn) break;
      result.latencies.push(performance.now() - start);
      waiting.delete(sequence);
    }
  };
  return {
    result,
    start: (sequence, at = performance.now()) => waiting.set(sequence, at),
    /** Call it in the frame that draws them. */
    drawn(sequence) {
      if (sequence <= newest) return;
      newest = sequence;
      result.updates++;
      afterPaint.port2.postMessage(sequence);
    },
  };
}

window.dragLiveCourt = async (court, seconds, player) => {
  const watch = stopwatch();
  const token = court.querySelector(`[data-player="${player}"]`);
  const box = token.getBoundingClientRect();
  let [movedAt, answered] = [0, 0];
  const point = (type, frame) => {
    const [right, down] = frame ? [70 * Math.cos(frame / 15), 70 * Math.sin(frame / 15)] : [0, 0];
    const at = { clientX: box.x + box.width / 2 + right, clientY: box.y + box.height / 2 + down };
    movedAt = performance.now();
    token.dispatchEvent(new PointerEvent(type, { ...at, bubbles: true, composed: true, isPrimary: true }));
  };
  const onAnswer = ({ data }) => (answered = JSON.parse(data).sequence);
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    if (this.url.endsWith("/court/live")) {
      this.addEventListener("message", onAnswer);
      watch.start(JSON.parse(message).sequence, movedAt);
    }
    send.call(this, message);
  };
  const numbers = new MutationObserver(() => watch.drawn(answered));
  numbers.observe(court, { subtree: true, attributeFilter: ["data-probability"] });
  let frames = 0;
  const places = new MutationObserver(() => frames++);
  places.observe(token, { attributeFilter: ["transform"] });
  point("pointerdown", 0);
  await everyFrame(seconds, (frame) => point("pointermove", frame));
  numbers.disconnect();
  places.disconnect();
  WebSocket.prototype.send = send;
  point("pointerup", 0);
  return { ...watch.result, frames };
};

window.dragPlotly = async (seconds) => {
  const watch = stopwatch();
  const shown = () => Number(document.querySelector(".gtitle")?.textContent ?? 0);
  const first = shown();
  let sent = first;
  await everyFrame(seconds, (frame) => {
    if (shown() > first) watch.drawn(shown());
    watch.start(first + frame);
    // More than one at a time would only interrupt the rerun that is under way.
    if (shown() === sent) sendPointer({ sequence: (sent = first + frame), feet: 5 * Math.cos(frame / 15) });
  });
  return watch.result;
};

/** Frames a second in which the players moved: while playing, or with the timeline pushed on every frame. */
window.courtFrameRate = async (court, seconds, scrub) => {
  const slider = court.querySelector('[data-testid="timeline"]');
  let drawn = 0;
  const players = new MutationObserver(() => drawn++);
  players.observe(court, { subtree: true, attributeFilter: ["transform"] });
  await everyFrame(seconds, (frame) => {
    if (!scrub) return;
    slider.value = frame % slider.max;
    slider.dispatchEvent(new Event("input"));
  });
  players.disconnect();
  return drawn / seconds;
};

window.displayFrameRate = async (seconds) => (await everyFrame(seconds, () => {})) / seconds;

/** Milliseconds from a click until the court plays another possession, with its numbers. */
window.timeToOpen = async (court, item) => {
  const curve = () => court.querySelector('[data-testid="curve"]').getAttribute("d");
  const [before, start] = [curve(), performance.now()];
  item.click();
  while (curve() === before) await nextFrame();
  return performance.now() - start;
};

/** The replay's root, once it is on the page. */
window.replayCourt = () =>
  document
    .querySelector(".st-key-replay_court [data-testid=stBidiComponentIsolated]")
    ?.shadowRoot?.querySelector("[data-playing]");

/** Milliseconds from a click on `link` until the replay is drawn. */
window.timeToReturn = async (link) => {
  const start = performance.now();
  link.click();
  while (!replayCourt()) await nextFrame();
  return performance.now() - start;
};
