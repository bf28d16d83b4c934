// Goofspiel's board: the prize, a row for each player with their last bid and this one, and a hand in which one tap bids.

/** @import { View, Options, Round } from "./rules.js" */
/** @typedef {import("../../src/cli/template/turnkeep.js").Game<View, Options>} Game */
/** @typedef {Required<import("../../src/cli/template/turnkeep.js").BoardScript<View, Options>>} BoardScript */

/** @type {(tag: string, properties?: Partial<HTMLElement & HTMLTableCellElement>, ...children: (Node | string)[]) => HTMLElement} */
function create(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @type {(game: Game, seat: number) => string} A name between marks that keep its writing direction out of the sentence. */
const nameOf = ({ you, players }, seat) => (seat === you ? "You" : `\u2068${players[seat].name}\u2069`);
const listOf = (/** @type {string[]} */ names) => new Intl.ListFormat("en").format(names);
const points = (/** @type {number} */ count) => `${count} point${count === 1 ? "" : "s"}`;

/** @type {(look: string, value: number | string, label?: string) => HTMLElement} */
const card = (look, value, label = `${value}`) =>
  create("span", { className: `goofspiel-card ${look}`, role: "img", ariaLabel: label }, `${value}`);

/** @type {(game: Game, round: Round) => string} */
function tell(game, { pot, bids, winner }) {
  if (winner !== null) return `${nameOf(game, winner)} took ${points(pot)} with the ${bids[winner]}.`;
  return `A tie, so ${pot} is ${game.state.prize === null ? "lost" : "carried over"}.`;
}

/** @param {Game} game */
function promptOf(game) {
  const { turns, you, state } = game;
  if (you !== null && turns.includes(you)) return `Bid for ${points(state.pot)}`;
  return `Waiting for ${turns.length > 2 ? `${turns.length} players` : listOf(turns.map((seat) => nameOf(game, seat)))}`;
}

/** @type {(game: Game, seat: number) => HTMLElement} */
function drawSeat(game, seat) {
  const { hand, points, hasBid } = game.state.seats[seat];
  const last = game.state.rounds.at(-1);
  const hasWon = last?.winner === seat;
  const own = seat === game.state.you ? game.state.bid : null;
  const now = own ? card("", own) : hasBid ? card("back", "✓", "Has bid") : card("empty", "", "Has not bid");
  const row = create("tr", { className: seat === game.you ? "own" : "" },
    create("th", { scope: "row" }, create("b", {}, nameOf(game, seat)), create("small", {}, hand.join(" "))),
    create("td", { className: "last" },
      last ? card(hasWon ? "gold" : "", last.bids[seat], `${last.bids[seat]}${hasWon ? ", won" : ""}`) : ""),
    create("td", {}, game.status === "active" ? now : ""), create("td", { className: hasWon ? "points gained" : "points" }, `${points}`));
  row.style.setProperty("--seat", `${seat}`);
  return row;
}

/** @type {BoardScript["createBoard"]} */
export function createBoard({ options }, actions) {
  const prize = create("div", { className: "goofspiel-prize" });
  const prompt = create("strong");
  const progress = create("small");
  const offer = create("div", { className: "goofspiel-offer" }, prize, create("p", {}, prompt, progress));
  const rows = create("tbody");
  const headings = ["Cards in hand", "Last", "Now", "Points"].map((text) => create("th", { scope: "col" }, text));
  const news = create("p", { className: "goofspiel-news", role: "status" });

  // A spent card keeps its place, so that a second tap cannot land on another.
  const buttons = Array.from({ length: options.cards },
    (_, index) => create("button", { ariaLabel: `Bid ${index + 1}`, onclick: () => bid(index) }, `${index + 1}`));
  const hand = create("div", { className: "goofspiel-hand", role: "group", ariaLabel: "Your hand", hidden: !actions }, ...buttons);
  const table = create("table", {}, create("thead", {}, create("tr", {}, ...headings)), rows);
  const element = create("div", { className: "goofspiel" }, table, news, offer, hand);
  let isBidding = false;

  /** Plays a card, unless one is on its way: the page would queue it, and it could become the bid of the next round. */
  async function bid(/** @type {number} */ index) {
    if (isBidding) return;
    isBidding = true;
    await actions?.move(`${index + 1}`);
    isBidding = false;
  }

  hand.onkeydown = ({ key, target }) => {
    const index = buttons.findIndex((button) => button === target);
    const onward = key === "ArrowRight" ? buttons.slice(index + 1) : key === "ArrowLeft" ? buttons.slice(0, index).reverse() : [];
    onward.find((button) => button.className !== "spent")?.focus();
  };

  return {
    element,
    async show(game, events) {
      const { state, legal_moves } = game;
      const last = state.rounds.at(-1);
      const carried = state.pot - (state.prize ?? 0);
      offer.hidden = game.status !== "active";
      offer.classList.toggle("yours", legal_moves.length > 0);
      prize.replaceChildren(card("gold", state.prize ?? "", `The prize is ${state.prize}`),
        carried ? card("gold carried", `+${carried}`, `and ${carried} carried over`) : "");
      prompt.textContent = promptOf(game);
      progress.textContent = state.coming.length > 0 ? `To come: ${state.coming.join(" ")}` : "The last prize";
      rows.replaceChildren(...state.seats.map((_, seat) => drawSeat(game, seat)));
      // A screen reader says the news again whenever it is set.
      const told = last ? `Round ${state.rounds.length}: ${tell(game, last)}` : "The highest bid takes the prize.";
      if (news.textContent !== told) news.textContent = told;

      hand.hidden = !actions || game.status !== "active";
      buttons.forEach((button, index) => {
        button.className = state.bid === index + 1 ? "chosen" : state.seats[state.you ?? 0].hand.includes(index + 1) ? "" : "spent";
        button.ariaDisabled = String(!legal_moves.includes(`${index + 1}`));
      });

      element.classList.toggle("revealing", events.some(({ type }) => type === "reveal"));
      await Promise.allSettled(element.getAnimations({ subtree: true }).map(({ finished }) => finished));
    },
  };
}

/** @type {BoardScript["describeMove"]} */
export const describeMove = (move) => `bids ${move}`;
