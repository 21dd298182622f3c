// Cuts a file of records into parts that each fit in one request.

const ENCODINGS = { "255,254": "utf-16le", "254,255": "utf-16be" };

/** Each part's `blob`, and how many records come `before` it. Throws if the file cannot be cut between records. */
export async function partsOf(file, mostBytes) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder(ENCODINGS[bytes.subarray(0, 2)] ?? "utf-8", { fatal: true }).decode(bytes);
  const encoder = new TextEncoder();
  const parts = [];
  for (const [number, record] of recordsIn(text).entries()) {
    const line = encoder.encode(`${record}\n`);
    if (line.length > mostBytes) throw new RangeError("A record is too large");
    if (!parts.length || parts.at(-1).size + line.length > mostBytes) parts.push({ before: number, lines: [], size: 0 });
    parts.at(-1).lines.push(line);
    parts.at(-1).size += line.length;
  }
  return parts.map(({ before, lines }) => ({ before, blob: new Blob(lines) }));
}

function recordsIn(text) {
  let whole;
  try {
    whole = JSON.parse(text);
  } catch {
    const lines = text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean);
    // A broken line further on is for the server to name.
    if (!lines[0].endsWith("}")) throw new SyntaxError("The records are not one a line");
    return lines;
  }
  // A list of records, or an account's data.
  const records = Array.isArray(whole) ? whole : whole.account && whole.matches;
  return (records?.length ? records : [whole]).map((record) => JSON.stringify(record));
}
