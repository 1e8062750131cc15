// Values as they cross to dryfit.

/** @typedef {Record<string, any>} Members */

const MAX_DEPTH = 8;

/**
 * @param {unknown} value
 * @returns {value is Members}
 */
export function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Copies a value for JSON without making a wrong one look right, as toJSON and the
 * null for NaN would. What JSON cannot hold becomes an empty object.
 * @param {unknown} value
 * @param {unknown[]} [ancestors]
 * @returns {unknown}
 */
export function plain(value, ancestors = []) {
  if (value === null || value === undefined) return null;
  if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (typeof value !== 'object' || ancestors.includes(value) || ancestors.length === MAX_DEPTH) return {};
  const path = [...ancestors, value];
  if (Array.isArray(value)) return Array.from(value, item => plain(item, path));
  return Object.fromEntries(members(value).map(([key, member]) => [key, plain(member, path)]));
}

/**
 * Lists what a host written in JavaScript could read from an object: its own
 * members, and the getters and data that it inherits, but no methods of its class.
 * @param {Members} object
 * @returns {[string, unknown][]}
 */
function members(object) {
  const found = new Map(Object.entries(object));
  for (let parent = Object.getPrototypeOf(object); parent && parent !== Object.prototype; parent = Object.getPrototypeOf(parent)) {
    for (const key of Object.getOwnPropertyNames(parent)) {
      if (found.has(key) || key === '__proto__') continue;
      const member = object[key];
      if (typeof member !== 'function') found.set(key, member);
    }
  }
  return [...found];
}

/**
 * Copies a descriptor for JSON, with true in the place of a create that is a function.
 * @param {any} descriptor
 * @returns {unknown}
 */
export function plainDescriptor(descriptor) {
  const copy = plain(descriptor);
  if (!isRecord(descriptor)) return typeof descriptor === 'function' ? 'a function' : copy;
  return Object.assign(Object(copy), { create: typeof descriptor.create === 'function' });
}
