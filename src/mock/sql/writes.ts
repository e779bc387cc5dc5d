import { outboxFolder, parentPath } from '../../domain/paths.ts';
import { invalid } from '../api-error.ts';
import { LIMITS } from '../limits.ts';
import { invoke } from '../messaging/functions.ts';
import { isNodeName, textOf } from '../messaging/messages.ts';
import type { Handler, Query } from './reads.ts';

const REQUIRED_IN_MESSAGE = ['message_type', 'body', 'sender_id', 'status'];

function writablePath({ caller, $ }: Query, what: string, isDenied = false): string {
  const path = $.text(1);
  const isOwn = path.startsWith(`${caller.home}/inbox/`) || path.startsWith(`${outboxFolder(caller.home)}/`);
  if (!isOwn || isDenied) throw invalid(`Permission denied: Cannot ${what} at path '${path}'`);
  if (path.length > LIMITS.pathCharacters || !path.split('/').slice(1).every(isNodeName)) {
    throw invalid('A path is made of names of at most 255 letters, digits and the characters . _ - : @ ~');
  }
  return path;
}

function insertContainer(nodeType: string): Handler {
  return (query) => {
    const path = writablePath(query, `create ${nodeType}`, query.backend.faults.denies('create-conversations'));
    query.nodes.insert(path, nodeType, query.$.object(2));
    return [{ affected_rows: 1 }];
  };
}

export const writes = {
  insertFolder: insertContainer('raisin:Folder'),
  insertConversation: insertContainer('raisin:Conversation'),

  insertMessage(query) {
    const { backend, caller, nodes, $ } = query;
    const properties = $.object(2);
    const isDenied = properties.message_type === 'countersign_note' && backend.faults.denies('write-notes');
    const path = writablePath(query, 'create raisin:Message', isDenied);
    const missing = REQUIRED_IN_MESSAGE.find((name) => properties[name] === undefined);
    if (missing) throw invalid(`Missing required property '${missing}' for raisin:Message`);
    const { length } = textOf(properties);
    if (length > LIMITS.messageCharacters) {
      throw invalid(`The message has ${length} characters, and the limit is ${LIMITS.messageCharacters}.`);
    }
    nodes.insert(path, 'raisin:Message', properties);
    const isToSend = properties.message_type === 'chat' && properties.status === 'pending';
    if (isToSend && parentPath(path) === outboxFolder(caller.home)) {
      backend.jobs.enqueue({ kind: 'outbox', userId: caller.id, path });
    }
    return [{ affected_rows: 1 }];
  },

  update(query) {
    const path = writablePath(query, 'update the node');
    if (!query.nodes.update(path, query.$.object(2))) throw invalid(`Node at path '${path}' not found`);
    return [{ affected_rows: 1 }];
  },

  remove: (query) => [{ affected_rows: Number(query.nodes.remove(writablePath(query, 'delete the node'))) }],

  // With no FROM, the server returns an object as a JSON string.
  invoke: ({ backend, caller, $ }) => [{ invoke: JSON.stringify(invoke(backend, caller, $.text(1), $.object(2))) }],
} satisfies Record<string, Handler>;
