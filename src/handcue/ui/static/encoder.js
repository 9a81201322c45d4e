// A worker that turns a frame into the live socket's message. The page's own thread encodes only when idle.

const QUALITY = 0.8;
const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let previous = new Uint8Array();

onmessage = ({ data }) => encode(data).catch(reportError); // the page hears of an error, not of a rejection

async function encode({ picture, time, longest }) {
  const scale = Math.min(1, longest / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(picture, 0, 0, width, height);
  picture.close();
  const jpeg = new Uint8Array(await (await canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY })).arrayBuffer());
  // A working sensor's noise makes every picture differ from the last.
  const repeated = jpeg.length === previous.length && jpeg.every((byte, place) => byte === previous[place]);
  previous = jpeg;
  const message = new Uint8Array(8 + jpeg.length);
  new DataView(message.buffer).setFloat64(0, time, true);
  message.set(jpeg, 8);
  postMessage({ message, time, repeated }, [message.buffer]);
}
