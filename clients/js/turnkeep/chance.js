// The server's chance, as docs/chance.md defines it: ChaCha20's key stream, with the seed as key and the step as nonce.

const CONSTANTS = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574];
/** The quarter rounds of ChaCha20's double round: the columns, and then the diagonals. */
const QUARTERS = [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15], [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9,
  14]];

/** @param {Uint32Array} input */
function chachaBlock(input) {
  const x = input.slice();
  /** @type {(sum: number, addend: number, target: number, bits: number) => void} */
  const mix = (sum, addend, target, bits) => {
    x[sum] += x[addend];
    const mixed = x[target] ^ x[sum];
    x[target] = (mixed << bits) | (mixed >>> (32 - bits));
  };
  for (let round = 0; round < 20; round += 2) {
    for (const [a, b, c, d] of QUARTERS) {
      mix(a, b, d, 16);
      mix(c, d, b, 12);
      mix(a, b, d, 8);
      mix(c, d, b, 7);
    }
  }
  return x.map((word, index) => word + input[index]);
}

/**
 * Yields the 32-bit words of one step's chance.
 * @param {string} seed The game's seed, as 64 hex digits.
 * @param {number} step 0 for the set-up, and k for the k-th move in effect.
 * @returns {Generator<number, never>}
 */
export function* words(seed, step) {
  const bytes = new DataView(Uint8Array.from(seed.match(/../g) ?? [], (pair) => parseInt(pair, 16)).buffer);
  const key = Array.from({ length: 8 }, (_, index) => bytes.getUint32(4 * index, true));
  for (let block = 0;; block++) yield* chachaBlock(Uint32Array.of(...CONSTANTS, ...key, block, 0, step, 0));
}
