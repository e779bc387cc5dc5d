export function handler({ below }) {
  const rows = raisin.sql.query("SELECT title, copies FROM 'shop' WHERE copies < $1", [below]);
  return rows.error ? { error: rows.error } : { books: rows };
}
