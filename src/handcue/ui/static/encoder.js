// A worker that turns a frame into the live socket's message. The page's own thread encodes only when idle.

const LONGEST_SIDE = 640;
const QUALITY = 0.85;
const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });

onmessage = ({ data }) => encode(data).catch(reportError); // the page hears of an error, not of a rejection

async function encode({ picture, time }) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(picture, 0, 0, width, height);
  picture.close();
  const jpeg = await (await canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY })).arrayBuffer();
  const message = new Uint8Array(8 + jpeg.byteLength);
  new DataView(message.buffer).setFloat64(0, time, true);
  message.set(new Uint8Array(jpeg), 8);
  postMessage({ message, time }, [message.buffer]);
}
