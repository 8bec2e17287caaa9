/** A model's configuration may have at most this many bytes or characters. */
export const MAX_CONFIG_SIZE = 100_000_000;
/** Lists and objects in a configuration, and groups in an HDF5 file, may be nested at most this deep. */
export const MAX_NESTING = 100;
export const MAX_LAYERS = 20_000;
/** An HDF5 file may have at most this many groups and arrays, and a zip file this many entries. */
export const MAX_OBJECTS = 200_000;
/** A file of weights may have at most this many bytes once it is unpacked. */
export const MAX_FILE_BYTES = 2 ** 31 - 1;
/** Each axis of a model's input, other than the batch, may have at most this size. */
export const MAX_SIZE = 2 ** 24;
