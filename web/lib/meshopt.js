/** EXT_meshopt_compression, on meshoptimizer's own decoder. */

/**
 * @param {import('./program.js').Program} program
 * @returns {Promise<import('./program.js').Imports>}
 */
export async function importsFor(program) {
  const { MeshoptDecoder } = await import(new URL('../decoders/meshopt.js', import.meta.url).href);
  await MeshoptDecoder.ready;
  return {
    meshopt(values, count, stride, bytes, size, mode, filter) {
      const heap = program.module.HEAPU8;
      try {
        MeshoptDecoder.decodeGltfBuffer(
          heap.subarray(values, values + count * stride),
          count,
          stride,
          heap.subarray(bytes, bytes + size),
          program.text(mode),
          program.text(filter),
        );
        return true;
      } catch {
        return false;
      }
    },
  };
}
