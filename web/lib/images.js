/** JPEG and WebP, on the browser's decoders. */

/** @type {WebGL2RenderingContext | null} */
let gl = null;

/**
 * A browser would turn a JPEG as the camera was held, which a texture must not be.
 * @param {Uint8Array} bytes
 */
function hideExif(bytes) {
  const [EXIF, COMMENT, SCAN] = [0xe1, 0xfe, 0xda];
  for (let at = 2; bytes[at] === 0xff && bytes[at + 1] !== SCAN;) {
    if (bytes[at + 1] === EXIF) bytes[at + 1] = COMMENT;
    at += 2 + 256 * bytes[at + 2] + bytes[at + 3];
  }
}

/**
 * The pixels come back through WebGL, since a 2D canvas loses the colour of what is transparent.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<import('./decoders.js').Pixels>}
 */
export async function decodeImage(bytes) {
  hideExif(bytes);
  const bitmap = await createImageBitmap(new Blob([bytes]), {
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none',
  });
  const { width, height } = bitmap;
  if (!gl || gl.isContextLost()) gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  if (!gl) throw new Error('there is no WebGL 2');
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  const rgba = new Uint8Array(width * height * 4);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  bitmap.close();
  if (gl.getError() !== gl.NO_ERROR) throw new Error('WebGL refused the image');
  return { width, height, rgba };
}
