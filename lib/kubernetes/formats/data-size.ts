/** The bytes that the values of one ConfigMap or Secret may take together. */
export const LARGEST_DATA = 1024 * 1024;
