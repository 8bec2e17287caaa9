/** For each message, its fields by number, as `name kind`. A kind that ends in `[]` is repeated. */
const MESSAGES: Record<string, Record<number, string>> = {
  Model: {
    ...{ 1: 'irVersion int', 2: 'producerName string', 3: 'producerVersion string', 7: 'graph Graph' },
    ...{ 8: 'opsetImport Opset[]', 14: 'metadataProps Entry[]', 25: 'functions Function[]' },
  },
  Opset: { 1: 'domain string', 2: 'version int' },
  Entry: { 1: 'key string', 2: 'value string' },
  Function: {
    ...{ 1: 'name string', 4: 'input string[]', 5: 'output string[]', 6: 'attribute string[]', 7: 'node Node[]' },
    ...{ 9: 'opsetImport Opset[]', 10: 'domain string', 11: 'attributeProto Attribute[]', 13: 'overload string' },
  },
  Graph: {
    ...{ 1: 'node Node[]', 2: 'name string', 5: 'initializer Tensor[]', 11: 'input ValueInfo[]' },
    ...{ 12: 'output ValueInfo[]', 13: 'valueInfo ValueInfo[]', 15: 'sparseInitializer SparseTensor[]' },
    16: 'metadataProps Entry[]',
  },
  Node: {
    ...{ 1: 'input string[]', 2: 'output string[]', 3: 'name string', 4: 'opType string' },
    ...{ 5: 'attribute Attribute[]', 7: 'domain string', 8: 'overload string', 9: 'metadataProps Entry[]' },
  },
  Attribute: {
    ...{ 1: 'name string', 2: 'f float', 3: 'i int', 4: 's string', 5: 't Tensor', 6: 'g Graph' },
    ...{ 7: 'floats float[]', 8: 'ints int[]', 9: 'strings string[]', 10: 'tensors Tensor[]', 11: 'graphs Graph[]' },
    ...{ 20: 'type int', 21: 'refAttrName string', 22: 'sparseTensor SparseTensor' },
  },
  Tensor: {
    ...{ 1: 'dims int[]', 2: 'dataType int', 4: 'floatData float[]', 5: 'int32Data int[]', 6: 'stringData string[]' },
    ...{ 7: 'int64Data int[]', 8: 'name string', 9: 'rawData bytes', 10: 'doubleData double[]' },
    ...{ 11: 'uint64Data unsigned[]', 13: 'externalData Entry[]', 14: 'dataLocation int' },
  },
  SparseTensor: { 1: 'values Tensor', 2: 'indices Tensor', 3: 'dims int[]' },
  ValueInfo: { 1: 'name string', 2: 'type Type', 4: 'metadataProps Entry[]' },
  Type: { 1: 'tensorType TensorType' },
  TensorType: { 1: 'elemType int', 2: 'shape Shape' },
  Shape: { 1: 'dim Dimension[]' },
  Dimension: { 1: 'dimValue int', 2: 'dimParam string' },
};

export interface Field {
  name: string;
  kind: string;
  isRepeated: boolean;
}

function parse(text: string): Field {
  const [name, kind] = text.split(' ') as [string, string];
  return { name, kind: kind.replace('[]', ''), isRepeated: kind.endsWith('[]') };
}

export const schema: Record<string, Map<number, Field>> = Object.fromEntries(
  Object.entries(MESSAGES).map(([message, fields]) => [
    message,
    new Map(Object.entries(fields).map(([tag, text]) => [Number(tag), parse(text)])),
  ]),
);
