export const REPOSITORY = 'demo';
export const TENANT = 'default';
