// The board of Liar's Dice: a row for each player with their dice and bid, and a button for each face, so that one tap raises.

/** @import { Claim, Ending, Options, Reveal, View } from "./rules.js" */
/** @typedef {import("../../src/cli/template/turnkeep.js").Game<View, Options>} Game */
/** @typedef {Required<import("../../src/cli/template/turnkeep.js").BoardScript<View, Options>>} BoardScript */

/** How long the next bid waits, so that everyone can count the dice that were shown. */
const REVEAL_MS = 3500;
/** Where each face has its pips, on a grid of three by three. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @type {(tag: string, properties?: Partial<HTMLElement>, ...children: (Node | string)[]) => HTMLElement} */
function create(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @type {(game: Game, seat: number) => string} A name between marks that keep its writing direction out of the sentence. */
const nameOf = ({ you, players }, seat) => (seat === you ? "You" : `\u2068${players[seat].name}\u2069`);
const inWords = (/** @type {Claim} */ { count, face }) =>
  `${count} ${["one", "two", "three", "four", "five", "six"][face - 1]}${count === 1 ? "" : face === 6 ? "es" : "s"}`;
const totalOf = (/** @type {Game} */ { state }) => state.counts.reduce((sum, count) => sum + count);

/** @type {(face: number, look?: string) => HTMLElement} A die, whose face is 0 if it is hidden. */
function die(face, look = "") {
  const pips = Array.from({ length: 9 }, (_, place) => create("i", { className: PIPS[face].includes(place) ? "pip" : "" }));
  return create("span", { className: `liars-dice-die face-${face} ${look}` }, ...pips);
}

/** @type {(faces: number[], lookOf?: (face: number) => string) => HTMLElement} */
function dice(faces, lookOf) {
  const ariaLabel = faces[0] ? faces.join(", ") : `${faces.length} hidden`;
  return create("span", { className: "liars-dice-dice", role: "img", ariaLabel }, ...faces.map((face) => die(face, lookOf?.(face))));
}

/** @type {(bid: Claim, look: string) => HTMLElement} */
const bubble = (bid, look) =>
  create("span", { className: `liars-dice-said ${look}`, role: "img", ariaLabel: `Bid ${inWords(bid)}` }, `${bid.count} ×`, die(bid.face));

/** @type {(game: Game, ending: Ending) => string} */
function tell(game, ending) {
  if (ending.type === "left") return `${nameOf(game, ending.seat)} left, so the dice were rolled again.`;
  const { bid, caller, cups, found, loser } = ending;
  const count = found === 1 ? "was 1" : `were ${found || "none"}`;
  const loss = cups[loser].length === 1 ? "went out" : "lost a die";
  return `${nameOf(game, caller)} called ${inWords(bid)} a lie. There ${count}. ${nameOf(game, loser)} ${loss}.`;
}

/** @type {(game: Game, seat: number, reveal: Reveal | null) => HTMLElement} A player's row, in this round or as the last one ended. */
function drawSeat(game, seat, reveal) {
  const { you, cup, counts, bids } = game.state;
  const faces = reveal?.cups[seat] ?? (seat === you ? cup : Array(counts[seat]).fill(0));
  const counted = (
    /** @type {number} */ face,
  ) => (face === reveal?.bid.face || (face === 1 && game.options.wild_ones) ? "counted" : "passed");
  const bid = (reveal ? [reveal.bid] : bids).findLast((bid) => bid.seat === seat);
  const said = bid ? bubble(bid, reveal || bid === bids.at(-1) ? "standing" : "") : "";
  const row = create("li", {}, create("b", {}, nameOf(game, seat)),
    faces.length > 0 ? dice(faces, reveal ? counted : undefined) : create("small", {}, game.players[seat].retired ? "Left" : "Out"),
    reveal?.caller === seat ? create("span", { className: "liars-dice-said call" }, "Liar!") : said);
  row.className = reveal?.loser === seat ? "loser" : !reveal && game.turns.includes(seat) ? "on-turn" : "";
  row.style.setProperty("--seat", `${seat}`);
  return row;
}

/** @param {Game} game */
function promptOf(game) {
  const bid = game.state.bids.at(-1);
  if (game.turn === game.you) return bid ? `Your turn: beat ${inWords(bid)}, or call` : "Your turn: open the bidding";
  return `${nameOf(game, game.turn ?? 0)} ${bid ? `must answer ${inWords(bid)}` : "opens the bidding"}`;
}

/** @type {(options: Options, move: (move: string) => void) => {element: HTMLElement, show: (game: Game) => void}} */
function createControls(options, move) {
  const faces = options.wild_ones ? [2, 3, 4, 5, 6] : [1, 2, 3, 4, 5, 6];
  /** @type {(text: string, onclick: () => void, properties?: Partial<HTMLElement>) => HTMLElement} */
  function button(text, onclick, properties) {
    const element = create("button", { ...properties, onclick: () => element.ariaDisabled !== "true" && onclick() }, text);
    return element;
  }
  const raises = faces.map((face) => button("", () => move(`${countFor(face)}x${face}`)));
  const fewer = button("−", () => draw(wanted - 1), { ariaLabel: "Bid fewer dice" });
  const more = button("+", () => draw(wanted + 1), { ariaLabel: "Bid more dice" });
  const amount = create("output");
  const liar = button("Liar!", () => move("liar"), { className: "liar" });
  const element = create("div", { className: "liars-dice-controls", role: "group", ariaLabel: "Your move" },
    create("div", { className: "raises" }, ...raises), create("div", {}, fewer, amount, more, liar));
  /** @type {Game} */
  let game;
  let wanted = 1;

  /** The least count that beats the standing bid with a face. */
  function leastFor(/** @type {number} */ face) {
    const bid = game.state.bids.at(-1);
    return bid ? bid.count + Number(face <= bid.face) : 1;
  }
  const countFor = (/** @type {number} */ face) => Math.max(wanted, leastFor(face));

  function draw(/** @type {number} */ count) {
    wanted = Math.min(count, totalOf(game));
    const isYours = game.legal_moves.length > 0;
    faces.forEach((face, index) => {
      raises[index].replaceChildren(`${countFor(face)} ×`, die(face));
      raises[index].ariaLabel = `Bid ${inWords({ count: countFor(face), face })}`;
      raises[index].ariaDisabled = String(!game.legal_moves.includes(`${countFor(face)}x${face}`));
    });
    amount.textContent = `${wanted} of ${totalOf(game)}`;
    amount.ariaLive = isYours ? "polite" : "off";
    fewer.ariaDisabled = String(!isYours || wanted <= leastFor(6));
    more.ariaDisabled = String(!isYours || wanted >= totalOf(game));
    liar.ariaDisabled = String(!game.legal_moves.includes("liar"));
  }

  return {
    element,
    show(next) {
      game = next;
      // An opening bid starts a little below what the table is likely to hold.
      draw(game.state.bids.length > 0 ? leastFor(6) : Math.max(1, Math.floor(totalOf(game) / (options.wild_ones ? 4 : 8))));
    },
  };
}

/** @type {BoardScript["createBoard"]} */
export function createBoard(game, actions) {
  const rows = create("ol", { ariaLabel: "Dice and bids" });
  const news = create("p", { role: "status" });
  const lookBack = create("button", { onclick: () => drawTable(!isLookingBack) }, "Last round");
  const prompt = create("strong");
  const cup = create("div", { className: "liars-dice-cup" });
  const controls = createControls(game.options, (move) => actions?.move(move));
  const panel = create("div", { className: "liars-dice-panel" }, prompt, cup, controls.element);
  const element = create("div", { className: "liars-dice" }, rows, create("div", { className: "liars-dice-news" }, news, lookBack), panel);
  let isLookingBack = false;

  /** @param {boolean} looksBack Whether to show how the last round ended. Until the first bid, that is shown anyway. */
  function drawTable(looksBack) {
    const { last, bids, counts } = game.state;
    const bid = bids.at(-1);
    isLookingBack = looksBack;
    const ending = looksBack || !bid ? last : null;
    rows.replaceChildren(...counts.map((_, seat) => drawSeat(game, seat, ending?.type === "reveal" ? ending : null)));
    const standing = bid ? `${nameOf(game, bid.seat)} bid ${inWords(bid)}.` : "A bid counts everyone's dice.";
    news.textContent = ending ? tell(game, ending) : standing;
    lookBack.hidden = !bid || !last;
    lookBack.ariaPressed = String(looksBack);
  }

  return {
    element,
    async show(next, events) {
      game = next;
      const { cup: faces } = game.state;
      const isRevealing = events.some(({ type }) => type === "reveal");
      element.classList.toggle("revealing", isRevealing);
      drawTable(false);
      panel.hidden = game.status !== "active";
      panel.classList.toggle("yours", game.legal_moves.length > 0);
      prompt.textContent = promptOf(game);
      const caption = `${totalOf(game)} in play${game.options.wild_ones ? ", ones wild" : ""}`;
      const heading = faces.length > 0
        ? create("b", {}, game.state.last && game.state.bids.length === 0 ? "Your new dice" : "Your dice")
        : "";
      cup.replaceChildren(create("small", {}, heading, caption), faces.length > 0 ? dice(faces) : "");
      controls.element.hidden = !actions || faces.length === 0;
      controls.show(game);
      if (isRevealing && game.status === "active") await new Promise((resolve) => setTimeout(resolve, REVEAL_MS));
    },
  };
}

/** @type {BoardScript["canResign"]} A seat that is out has earned its place, which resigning would make the last. */
export const canResign = ({ state }) => state.cup.length > 0;

/** @type {BoardScript["describeMove"]} */
export function describeMove(move) {
  const [count, face] = move.split("x").map(Number);
  return move === "liar" ? "Liar!" : inWords({ count, face });
}
