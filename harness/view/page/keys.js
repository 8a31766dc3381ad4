// The keys of a run's page.
import { byId } from "./dom.js";
/** @import { Player } from "./player.js" */
/** @import { Steps } from "./steps.js" */
/** @import { StoryPanel } from "./story.js" */

/** Whether the element that has the focus needs this key for itself. @param {KeyboardEvent} event @param {boolean} wasClicked */
function isTaken({ target, key }, wasClicked) {
  if (!(target instanceof Element) || key === "Escape") return false;
  return target.matches("select, [type=search], [type=number]") || (key === " " && !wasClicked && target.matches("button, summary, [type=checkbox]"));
}

/** @param {Player} player @param {Steps} steps @param {StoryPanel} story */
export function listenToKeys(player, steps, story) {
  /** @type {Record<string, (stride: number) => void>} */
  const deeds = {
    " ": () => player.playOrPause(),
    ArrowLeft: (stride) => player.goTo(player.tick - stride),
    ArrowRight: (stride) => player.goTo(player.tick + stride),
    Home: () => player.goTo(0),
    End: () => player.goTo(Infinity),
    j: () => player.goTo(steps.neighbour(1, false)),
    k: () => player.goTo(steps.neighbour(-1, false)),
    n: () => player.goTo(steps.neighbour(1, true)),
    p: () => player.goTo(steps.neighbour(-1, true)),
    "+": () => player.changeSpeed(1),
    "-": () => player.changeSpeed(-1),
    "/": () => byId("filter").focus(),
    Escape: () => (document.activeElement instanceof HTMLInputElement ? byId("steps").focus() : story.close()),
  };
  // Space presses a button only for one who has come to it by keyboard.
  let wasClicked = false;
  addEventListener("pointerdown", () => (wasClicked = true));
  addEventListener("keyup", (event) => event.key === " " && !isTaken(event, wasClicked) && event.preventDefault());
  addEventListener("keydown", (event) => {
    wasClicked &&= event.key !== "Tab";
    if (isTaken(event, wasClicked) || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(deeds, event.key)) return;
    event.preventDefault();
    deeds[event.key](event.shiftKey ? 100 : 1);
  });
}
