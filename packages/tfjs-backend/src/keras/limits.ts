/** Of a model's configuration, in bytes or characters. */
export const MAX_CONFIG_SIZE = 100_000_000;
/** Of lists and objects in a configuration, and of groups in an HDF5 file. */
export const MAX_NESTING = 100;
export const MAX_LAYERS = 20_000;
/** Groups and arrays in an HDF5 file, or entries in a zip file. */
export const MAX_OBJECTS = 200_000;
/** Of a weights file, once it is unpacked. */
export const MAX_FILE_BYTES = 2 ** 31 - 1;
/** Of any whole number among a layer's options or an input's sizes. */
export const MAX_SIZE = 2 ** 24;
