/** Plotly itself, from the copy that its Python package ships, and the two things that slides ask of it. */

/** @typedef {{ box: [number, number, number, number], name: string }} Link */
/** @typedef {{ data: object[], layout: { width: number, height: number, paper_bgcolor: string, meta?: { title?: string, links?: Link[] } } }} Figure */

const PNG_WIDTH = 2560; // sharp on any projector

/** @type {Promise<any> | undefined} */
let loading;

function plotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("../../plotly/plotly.min.js", import.meta.url).href;
    script.onload = () => resolve(/** @type {any} */ (window).Plotly);
    script.onerror = () => {
      loading = undefined;
      reject(new Error("Q-Ball's server did not send Plotly."));
    };
    document.head.append(script);
  });
  return loading;
}

/** @param {HTMLElement} element @param {Figure} figure */
export async function draw(element, figure) {
  await (await plotly()).react(element, figure.data, figure.layout, { staticPlot: true });
}

/** @param {Figure} figure @param {"png" | "svg"} format @param {string} filename */
export async function download(figure, format, filename) {
  const { width, height } = figure.layout;
  const scale = format === "png" ? PNG_WIDTH / width : 1;
  await (await plotly()).downloadImage(figure, { format, filename, width, height, scale });
}
