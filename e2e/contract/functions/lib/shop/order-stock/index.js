export async function handler({ item }) {
  if (item === 'saffron') return { error: 'The supplier has no saffron' };
  if (item === 'dynamite') throw new Error('The supplier hung up');
  return { ordered: item };
}
