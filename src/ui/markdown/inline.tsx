import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, type ReactNode } from 'react';
import { withMarks } from '../visible-text/visible-text.tsx';
import { decodeEntities } from './entities.ts';

const PROTOCOLS = ['http:', 'https:', 'mailto:'];

export function renderInline(tokens: readonly Token[]): ReactNode {
  const nodes = (tokens as MarkedToken[]).map(renderToken);
  return nodes.length === 1 ? nodes[0] : nodes;
}

function renderToken(token: MarkedToken, key: number): ReactNode {
  switch (token.type) {
    case 'text':
      // From the source: `text` has some entities decoded already, and decoding twice would change "&#38;lt;".
      return withMarks(decodeEntities(token.raw));
    case 'escape':
      return token.text;
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, { key }, renderInline(token.tokens));
    case 'codespan':
      return <code key={key}>{withMarks(token.text)}</code>;
    case 'br':
      return '\n';
    case 'checkbox':
      return <input key={key} type="checkbox" checked={token.checked} disabled aria-label="Done" />;
    case 'link':
    case 'image':
      return renderLink(token, key);
    default:
      return withMarks(token.raw);
  }
}

/** An image is a link too: loading it would tell its host that the message was read, and whatever the address holds. */
function renderLink(token: Tokens.Link | Tokens.Image, key: number): ReactNode {
  const isBare = !/^!?\[/.test(token.raw);
  const address = isBare ? token.href : decodeEntities(token.href);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !PROTOCOLS.includes(url.protocol)) return withMarks(token.raw);

  const destination = url.host || url.pathname;
  const speaksForItself = token.text === destination || (isBare && `${token.text}/`.startsWith(`${url.origin}/`));
  // A link cannot hold another, so an image inside one is reduced to its description.
  const label = isBare ? withMarks(token.text) : renderInline(token.tokens.flatMap(withoutImage));
  return (
    <span key={key}>
      <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
        {token.type === 'image' && (token.text ? 'Image: ' : 'Image')}
        {label}
      </a>
      {!speaksForItself && (
        <span className="md-destination">
          {' '}
          <bdi dir="ltr">({destination})</bdi>
        </span>
      )}
    </span>
  );
}

function withoutImage(token: Token): Token[] {
  if (!('tokens' in token) || !token.tokens) return [token];
  const tokens = token.tokens.flatMap(withoutImage);
  return token.type === 'image' || token.type === 'link' ? tokens : [{ ...token, tokens }];
}
