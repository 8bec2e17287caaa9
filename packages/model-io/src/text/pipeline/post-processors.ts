// A post-processor puts special tokens around one text or a pair, and gives each token its type.
import { build, expect, expectId, field, type Settings } from './settings.ts';

/** A place in a result: for the tokens of the first or the second text, or for one special token. */
export type Slot = { type: number } & ({ text: 0 | 1 } | { id: number });

export interface PostProcessor {
  layout?: { single: Slot[]; pair: Slot[] };
  /** It is set if offsets leave out a token's spaces. */
  trim?: { keepsFirstSpace: boolean };
}

function namedId(settings: Settings, name: string): number {
  return expectId(field(settings, name, 'list')[1], `"${name}"`);
}

const trimOf = (settings: Settings): PostProcessor =>
  field(settings, 'trim_offsets', 'boolean', true)
    ? { trim: { keepsFirstSpace: field(settings, 'add_prefix_space', 'boolean', true) } }
    : {};

function bertLayout(settings: Settings, secondType: number, separators: number): PostProcessor {
  const [cls, sep] = [
    { id: namedId(settings, 'cls'), type: 0 },
    { id: namedId(settings, 'sep'), type: 0 },
  ];
  const single: Slot[] = [cls, { text: 0, type: 0 }, sep];
  const second: Slot[] = [
    { text: 1, type: secondType },
    { ...sep, type: secondType },
  ];
  return { layout: { single, pair: [...single, ...(separators > 1 ? [sep] : []), ...second] } };
}

function templateSlots(settings: Settings, name: 'single' | 'pair'): Slot[] {
  return field(settings, name, 'list').flatMap((entry): Slot[] => {
    const { Sequence: text, SpecialToken: special } = expect(entry, 'object', 'A piece of a template');
    const piece = expect(text ?? special, 'object', 'The Sequence or SpecialToken of a template');
    const [label, type] = [field(piece, 'id', 'string'), field(piece, 'type_id', 'number')];
    if (text && label !== 'A' && (label !== 'B' || name === 'single'))
      throw new Error(`The template "${name}" has no text ${label}.`);
    if (text) return [{ text: label === 'A' ? 0 : 1, type }];
    const token = expect(field(settings, 'special_tokens', 'object')[label], 'object', `The special token ${label}`);
    return field(token, 'ids', 'list').map((id) => ({ id: expectId(id, label), type }));
  });
}

const POST_PROCESSORS: Record<string, (settings: Settings) => PostProcessor> = {
  BertProcessing: (settings) => bertLayout(settings, 1, 1),
  ByteLevel: trimOf,
  RobertaProcessing: (settings) => ({ ...bertLayout(settings, 0, 2), ...trimOf(settings) }),
  Sequence(settings) {
    const steps = field(settings, 'processors', 'list').map(postProcessorOf);
    if (steps.filter(({ layout }) => layout).length > 1)
      throw new Error('Two post-processors that both add special tokens are not supported.');
    return Object.assign({}, ...steps) as PostProcessor;
  },
  TemplateProcessing: (settings) => ({
    layout: { single: templateSlots(settings, 'single'), pair: templateSlots(settings, 'pair') },
  }),
};

export const postProcessorOf = (settings: unknown): PostProcessor =>
  settings == null ? {} : build('post-processor', POST_PROCESSORS, settings);

export function slotsOf({ layout }: PostProcessor, isPair: boolean): Slot[] {
  const first: Slot = { text: 0, type: 0 };
  return isPair ? (layout?.pair ?? [first, { text: 1, type: 1 }]) : (layout?.single ?? [first]);
}
