// Speed on boardgame.io, for comparison: single cards, no clocks, and a stall flips at once.
// Usage: node server.js PORT [FOLDER]. With a folder it stores matches in its FlatFile store.

const { FlatFile, Server } = require("boardgame.io/server");
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");

const RANKS = "A23456789TJQK";
const fits = (card, top) => [0, 1, 12].includes((RANKS.indexOf(card[0]) - RANKS.indexOf(top[0]) + 13) % 13);
const canMove = (G, seat) =>
  (G.hands[seat].length < 5 && G.reserves[seat].length > 0) ||
  G.hands[seat].some((card) => G.centre.some((pile) => fits(card, pile[0])));

function breakStall(G, random) {
  for (let tries = 0; tries < 50 && !canMove(G, 0) && !canMove(G, 1); tries += 1) {
    if (!G.sides[0].length || !G.sides[1].length) {
      const cards = random.Shuffle([...G.centre.flat(), ...G.sides.flat()]);
      G.sides = [cards.splice(0, cards.length >> 1), cards];
      G.centre = [[], []];
    }
    G.centre.forEach((pile, side) => pile.unshift(G.sides[side].shift()));
  }
}

const move = (make) => ({
  client: false,
  ignoreStaleStateID: true,
  move({ G, playerID, random }, ...rest) {
    if (make(G, Number(playerID), ...rest) === false) return INVALID_MOVE;
    breakStall(G, random);
  },
});

const speed = {
  name: "speed",
  disableUndo: true,
  turn: { activePlayers: ActivePlayers.ALL },
  setup({ random }) {
    const deck = random.Shuffle([..."SHDC"].flatMap((suit) => [...RANKS].map((rank) => rank + suit)));
    const pair = (count) => [deck.splice(0, count), deck.splice(0, count)];
    const G = { hands: pair(5), reserves: pair(15), sides: pair(5), centre: pair(1) };
    breakStall(G, random);
    return G;
  },
  moves: {
    play: move((G, seat, pile, card) => {
      if (!G.hands[seat].includes(card) || !fits(card, G.centre[pile][0])) return false;
      G.centre[pile].unshift(...G.hands[seat].splice(G.hands[seat].indexOf(card), 1));
    }),
    draw: move((G, seat) => {
      if (G.hands[seat].length === 5 || !G.reserves[seat].length) return false;
      G.hands[seat].push(...G.reserves[seat].splice(0, 5 - G.hands[seat].length));
    }),
  },
  endIf({ G }) {
    const winner = [0, 1].find((seat) => !G.hands[seat].length && !G.reserves[seat].length);
    return winner === undefined ? undefined : { winner };
  },
  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID],
    tops: G.centre.map((pile) => pile[0]),
    hands: G.hands.map((cards) => cards.length),
    reserves: G.reserves.map((cards) => cards.length),
    sides: G.sides.map((cards) => cards.length),
  }),
};

const [port, dir] = process.argv.slice(2);
const server = Server({ games: [speed], origins: [], db: dir ? new FlatFile({ dir }) : undefined });
server.run({ port: { port: Number(port), host: "127.0.0.1" } });
