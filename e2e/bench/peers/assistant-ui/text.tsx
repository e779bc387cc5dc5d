import { MarkdownTextPrimitive, memoizeMarkdownComponents } from '@assistant-ui/react-markdown';
import { createElement, memo } from 'react';
import remarkGfm from 'remark-gfm';

const PLUGINS = [remarkGfm];
const BLOCKS = memoizeMarkdownComponents(
  Object.fromEntries(
    ['h1', 'h2', 'h3', 'p', 'ul', 'ol', 'li', 'table', 'tr', 'pre'].map((tag) => [
      tag,
      (props: object) => createElement(tag, props),
    ]),
  ),
);

// Without the typing animation, which renders every frame.
export const Text = memo(() => <MarkdownTextPrimitive smooth={false} remarkPlugins={PLUGINS} components={BLOCKS} />);
