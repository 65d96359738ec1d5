const quoted = (field) => (/[",\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);

exports.write = (rows) => rows.map((row) => row.map(quoted).join(",")).join("\n");
exports.read = (text) => {
  const rows = [[]];
  for (const [, inside, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n|$)/g)) {
    rows.at(-1).push(bare ?? inside.replaceAll('""', '"'));
    if (end === "") break;
    if (end === "\n") rows.push([]);
  }
  return rows;
};
