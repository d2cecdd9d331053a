// What the table says in words, on screen and to a screen reader.

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Partners by both names, or by one when a bot plays both seats. */
export const sideName = (names, side) => [...new Set(names.filter((_, seat) => seat % 2 === side))].join(" & ");

export function resultOf({ over, winner, scores }, names) {
  if (!over) return "";
  if (winner === null) return `A draw, ${scores[0]} to ${scores[1]}`;
  return `${sideName(names, winner)} won, ${scores[winner]} to ${scores[1 - winner]}`;
}

export function narrate(scene, names, result) {
  const { last, calls, scores } = scene;
  const scored = calls.length > 0 || last?.takes.length > 0;
  return [
    last && `${names[last.seat]} ${last.text}`,
    ...calls.map(({ text, side, points }) => `${text}, ${count(points, "point")} to ${sideName(names, side)}`),
    result || (scored && scores.map((score, side) => `${sideName(names, side)} ${score}`).join(", ")),
  ]
    .filter(Boolean)
    .map((sentence) => `${sentence}.`)
    .join(" ");
}
