import { max, sum } from 'd3-array';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { textWidth } from '../chart/frame.ts';
import { formatValue } from '../model/format.ts';

const NAMES_SHARE = 0.3;
/** In pixels: what a cell needs besides its text, and the least that holds a name on its side. */
const CELL_MARGIN = 3;
const LINE_HEIGHT = 12;

/** A confusion matrix that always fits its width. Counts that would be cut are left to a tap or a pointer. */
export function CountsTable({ labels, counts, width }: { labels: string[]; counts: number[][]; width: number }): VNode {
  const [pointed, setPointed] = useState<[truth: number, predicted: number]>();
  const longestName = max(labels, textWidth)!;
  const namesWidth = Math.min(longestName + 8, NAMES_SHARE * width);
  const cellWidth = (width - namesWidth) / labels.length;
  const showsCounts = max(counts.flat(), (count) => textWidth(formatValue(count)))! + CELL_MARGIN <= cellWidth;
  const heads = longestName + CELL_MARGIN <= cellWidth ? 'level' : cellWidth >= LINE_HEIGHT ? 'turned' : 'unseen';
  const describe = (truth: number, predicted: number): string =>
    `${labels[truth]} taken for ${labels[predicted]}: ${formatValue(counts[truth]?.[predicted] ?? 0)}`;
  return (
    <>
      <table class={`${heads}-heads${showsCounts ? '' : ' shades-only'}`}>
        <thead>
          <tr>
            <td style={{ width: `${namesWidth}px` }} />
            {labels.map((label) => (
              <th scope="col" title={label}>
                <span>{label}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {counts.map((row, truth) => (
            <tr>
              <th scope="row">{labels[truth]}</th>
              {row.map((count, predicted) => {
                // The root makes a few mistakes visible beside a full diagonal.
                const shade = count > 0 ? Math.sqrt(count / sum(row)) : 0;
                return (
                  <td
                    class={shade > 0.75 ? 'full' : shade > 0 ? undefined : 'empty'}
                    style={{ '--shade': shade.toFixed(2) }}
                    title={describe(truth, predicted)}
                    onClick={() => setPointed([truth, predicted])}
                  >
                    {formatValue(count)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {!showsCounts && <p role="status">{pointed ? describe(...pointed) : 'Choose a cell to read its count.'}</p>}
    </>
  );
}
