export const MAX_FIELD_LENGTH = 1_000_000;
export const MAX_ROW_LENGTH = 8_000_000;
export const MAX_COLUMNS = 20_000;
export const MAX_CELLS = 250_000_000;
/** In a column that is given the type "category". */
export const MAX_CATEGORIES = 10_000;
/** In a column whose type is inferred. One with more is left out. */
export const MAX_INFERRED_CATEGORIES = 1000;
/** Numbers in an encoded row. */
export const MAX_FEATURES = 100_000;
/** In a record of a JSON file. */
export const MAX_RECORD_BYTES = 64_000_000;
export const MAX_RECORD_DEPTH = 100;
/** In a workbook, once it is unpacked. */
export const MAX_WORKBOOK_BYTES = 250_000_000;
