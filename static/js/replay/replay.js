// One view of a whole match, fetched once. After that no step needs the network.

// A link that dies silently would otherwise be waited for without end.
const ANSWER_WITHIN = 30_000;

export async function get(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(ANSWER_WITHIN) });
  if (!response.ok) throw Object.assign(new Error(`${url} answered ${response.status}`), { status: response.status });
  return response;
}

export async function fetchReplay(url, view) {
  const response = await get(`${url}?view=${view}`);
  const { frames, parts, deal, stops, turns } = await response.json();
  let regions = {};
  for (const frame of frames) frame.regions = regions = { ...regions, ...frame.changes };
  const frame = (step) => frames[step - 1];
  return {
    frame,
    parts,
    deal,
    stops,
    turns,
    last: frames.length,
    /** The last step that playback has reached at this time. */
    stepAt: (time) => Math.max(countWhile(frames, (each) => each.time <= time), 1),
  };
}

/** How many items at the front of a sorted list pass the test. */
export function countWhile(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const before = (steps, step) => steps[countWhile(steps, (each) => each < step) - 1] ?? step;
export const after = (steps, step) => steps[countWhile(steps, (each) => each <= step)] ?? step;
