// A small game with one duplication. Put your own in its place: it need not know of cairn.
export const PLAYERS = [1, 2];
const LEAST_PARCEL = 30;

export class Refused extends Error {}

export class Town {
  // A parcel holds the coins that a player has posted, and the other has not collected.
  players = new Map(PLAYERS.map((number) => [number, { coins: 0, parcel: 0 }]));

  dig(player) {
    const found = 1 + Math.floor(Math.random() * 6);
    this.players.get(player).coins += found;
    return found;
  }

  post(player, coins) {
    const sender = this.players.get(player);
    if (sender.parcel > 0 || coins < LEAST_PARCEL || coins > sender.coins) throw new Refused("cannot_post");
    sender.coins -= coins;
    sender.parcel = coins;
  }

  collect(player) {
    const sender = this.players.get(3 - player);
    if (sender.parcel === 0) throw new Refused("no_parcel");
    this.players.get(player).coins += sender.parcel;
    sender.parcel = 0;
  }

  takeBack(player) {
    const sender = this.players.get(player);
    if (sender.parcel === 0) throw new Refused("no_parcel");
    sender.coins += sender.parcel;
    // sender.parcel = 0; // MEND
  }
}
