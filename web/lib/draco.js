/** KHR_draco_mesh_compression, on Draco's own decoder, which has a memory of its own. */

/**
 * By glTF's component type: Draco's name for it, and its size.
 * @type {Record<number, [string, number]>}
 */
const COMPONENTS = {
  5120: ['DT_INT8', 1],
  5121: ['DT_UINT8', 1],
  5122: ['DT_INT16', 2],
  5123: ['DT_UINT16', 2],
  5125: ['DT_UINT32', 4],
  5126: ['DT_FLOAT32', 4],
};

/**
 * @param {import('./program.js').Program} program
 * @returns {Promise<import('./program.js').Imports>}
 */
export async function importsFor(program) {
  const locateFile = (/** @type {string} */ name) =>
    new URL(`../decoders/${name}`, import.meta.url).href;
  const draco = await (await import(locateFile('draco.js'))).default({ locateFile });
  const decoder = new draco.Decoder();
  /** By their addresses there. @type {Map<number, any>} */
  const meshes = new Map();

  /**
   * Has Draco fill a block of its own, and gives that to `take`.
   * @param {number} size
   * @param {(address: number) => boolean} fill
   * @param {(bytes: Uint8Array) => void} take
   */
  function fetchBlock(size, fill, take) {
    const address = draco._malloc(size);
    const isFilled = address !== 0 && fill(address);
    if (isFilled) take(draco.HEAPU8.subarray(address, address + size));
    draco._free(address);
    return isFilled;
  }

  return {
    draco_decode(bytes, size, counts) {
      const mesh = new draco.Mesh();
      try {
        if (
          decoder
            .DecodeArrayToMesh(new Int8Array(program.module.HEAPU8.buffer, bytes, size), size, mesh)
            .ok()
        ) {
          program.module.HEAPU32.set([mesh.num_points(), mesh.num_faces()], counts / 4);
          meshes.set(draco.getPointer(mesh), mesh);
          return draco.getPointer(mesh);
        }
      } catch {
        // Broken data can make it abort.
      }
      draco.destroy(mesh);
      return 0;
    },
    draco_free(handle) {
      draco.destroy(meshes.get(handle));
      meshes.delete(handle);
    },
    draco_indices(handle, indices) {
      const mesh = meshes.get(handle);
      const size = mesh.num_faces() * 3 * 4;
      fetchBlock(
        size,
        (address) => decoder.GetTrianglesUInt32Array(mesh, size, address),
        (bytes) => program.module.HEAPU8.set(bytes, indices),
      );
    },
    draco_attribute(handle, id, component, width, values) {
      const mesh = meshes.get(handle);
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (!draco.getPointer(attribute)) return false;
      const [type, componentSize] = COMPONENTS[component];
      const count = mesh.num_points();
      const [given, wanted] = [attribute.num_components() * componentSize, width * componentSize];
      const size = count * given;
      const fill = (/** @type {number} */ address) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type], size, address);
      return fetchBlock(size, fill, (bytes) => {
        const heap = program.module.HEAPU8;
        if (given === wanted) return heap.set(bytes, values);
        // As on the desktop, a vertex is cut short or filled up with zeros.
        heap.fill(0, values, values + count * wanted);
        for (let i = 0; i < count; i++) {
          heap.set(
            bytes.subarray(i * given, i * given + Math.min(given, wanted)),
            values + i * wanted,
          );
        }
      });
    },
  };
}
