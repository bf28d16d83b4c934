// The server's seeds and chance, as docs/chance.md defines them: ChaCha20's key stream, with the seed as key and the step as nonce.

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
 * @param {number} step 0 for the set-up, k for the k-th move in effect, and from 2³² for retirements.
 * @returns {Generator<number, never>}
 */
export function* words(seed, step) {
  const bytes = new DataView(Uint8Array.from(seed.match(/../g) ?? [], (pair) => parseInt(pair, 16)).buffer);
  const key = Array.from({ length: 8 }, (_, index) => bytes.getUint32(4 * index, true));
  for (let block = 0;; block++) yield* chachaBlock(Uint32Array.of(...CONSTANTS, ...key, block, 0, step, step / 2 ** 32));
}

const PRIMES = [...Array(312).keys()].filter((n, _, all) => n > 1 && all.slice(2, n).every((divisor) => n % divisor > 0));
/** @type {(root: (prime: number) => number, count: number) => Uint32Array} SHA-256's constants are the fractions of roots of primes. */
const fractions = (root, count) => Uint32Array.from(PRIMES.slice(0, count), (prime) => (root(prime) % 1) * 2 ** 32);
/** @type {(word: number, bits: number) => number} */
const rotated = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @type {(text: string) => string} The SHA-256 of a text, in hex. Web Crypto's would make every caller asynchronous. */
function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  padded.set([...bytes, 0x80]);
  const message = new DataView(padded.buffer);
  message.setBigUint64(padded.length - 8, BigInt(8 * bytes.length));
  const [constants, w] = [fractions(Math.cbrt, 64), new Uint32Array(64)];
  let hash = fractions(Math.sqrt, 8);
  for (let start = 0; start < padded.length; start += 64) {
    let working = hash;
    for (let t = 0; t < 64; t++) {
      const [[a, b, c, d, e, f, g, h], x, y] = [working, w[t - 15], w[t - 2]];
      w[t] = t < 16
        ? message.getUint32(start + 4 * t)
        : w[t - 16] + (rotated(x, 7) ^ rotated(x, 18) ^ (x >>> 3)) + w[t - 7] + (rotated(y, 17) ^ rotated(y, 19) ^ (y >>> 10));
      const first = h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + ((e & f) ^ (~e & g)) + constants[t] + w[t];
      const second = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      working = Uint32Array.of(first + second, a, b, c, d + first, e, f, g);
    }
    hash = hash.map((word, index) => word + working[index]);
  }
  return Array.from(hash, (word) => word.toString(16).padStart(8, "0")).join("");
}

/** @type {(seed: string | number) => string} Reads a seed as the API does: 64 hex digits are the seed, and anything else is hashed. */
export function readSeed(seed) {
  if (typeof seed !== "string" && !Number.isSafeInteger(seed)) throw new TypeError("a seed is a string or a whole number");
  return /^[0-9a-f]{64}$/i.test(String(seed)) ? String(seed) : sha256(String(seed));
}
