import type { LocalData } from './local-data.ts';

/** Feedback that is half-written, or that came back with a rejection that was not applied, by card id. */
export const feedbackDrafts = (userData: LocalData): LocalData => userData.within('draft').within('feedback');
