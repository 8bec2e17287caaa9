import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

/** A box that is filled once it comes near the screen, so that a page of thousands opens at once. */
export function Sized({ children }: { children: (width: number) => ComponentChildren }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const sizes = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    const measureIfNear: IntersectionObserverCallback = (entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) sizes.observe(box.current!);
    };
    const nearness = new IntersectionObserver(measureIfNear, { rootMargin: '1500px' });
    nearness.observe(box.current!);
    return () => [sizes, nearness].forEach((observer) => observer.disconnect());
  }, []);
  return (
    <div class="sized" ref={box}>
      {width > 0 && children(width)}
    </div>
  );
}
