import * as v from 'valibot';
import { RECORDING_VERSION, type Recording, recordingSchema } from '../../domain/recording.ts';
import { messageOf } from '../../raisin/errors.ts';
import { readText } from '../config/read-text.ts';

function parseJson(file: string): unknown {
  const text = readText(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : `:${text.slice(0, Number(position)).split('\n').length}`;
    throw new Error(`${file}${line}: It is not valid JSON. ${messageOf(error)}`);
  }
}

export async function loadRecording(file: string): Promise<Recording> {
  const json = parseJson(file);
  if (!v.is(v.object({ format: recordingSchema.entries.format, version: v.number() }), json)) {
    throw new Error(`${file}: It is not a recording. Make one with "Save as test" in the test chat.`);
  }
  if (json.version > RECORDING_VERSION) {
    throw new Error(
      `${file}: It has version ${json.version}, and this Countersign reads version ${RECORDING_VERSION}. Upgrade Countersign.`,
    );
  }
  const result = v.safeParse(recordingSchema, json);
  if (!result.success) throw new Error(`${file}: ${v.getDotPath(result.issues[0])}: ${result.issues[0].message}`);
  return result.output;
}
