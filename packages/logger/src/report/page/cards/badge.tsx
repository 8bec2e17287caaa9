import type { VNode } from 'preact';
import type { Status } from '../model/status.ts';

export function Badge({ word, tone }: Status): VNode {
  return <span class={`status ${tone}`}>{word}</span>;
}
