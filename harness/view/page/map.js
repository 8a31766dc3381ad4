// The cave, with its piles, enemies and players.
/* exported CaveMap */
/* global run, RARITIES, valueAt, placeAt, namesOf, rarityOf, colourOf, playerColour, context2d */

class CaveMap {
  /** @param {HTMLCanvasElement} canvas @param {Scenery} scenery */
  constructor(canvas, scenery) {
    const [columns, rows] = [scenery.map[0].length, scenery.map.length];
    const cell = Math.min(96, Math.floor(2048 / Math.max(columns, rows)));
    canvas.width = columns * cell;
    canvas.height = rows * cell;
    this.scenery = scenery;
    this.pen = context2d(canvas);
    this.pen.scale(cell / scenery.tile, cell / scenery.tile);
    this.pen.textAlign = "center";
    this.pen.textBaseline = "middle";
    this.pen.font = "bold 26px system-ui, sans-serif";
    this.piles = namesOf(run.tracks, "pile");
    this.enemies = namesOf(run.paths, "enemy");
    this.players = namesOf(run.paths, "player");
    this.ground = this.outlineGround();
  }

  outlineGround() {
    const { map, tile } = this.scenery;
    const ground = { floor: new Path2D(), exit: new Path2D() };
    map.forEach((glyphs, row) => {
      [...glyphs].forEach((glyph, column) => {
        if (glyph === "#") return;
        ground[glyph === "X" ? "exit" : "floor"].rect(column * tile + 1, row * tile + 1, tile - 2, tile - 2);
      });
    });
    return ground;
  }

  /** @param {number} tick */
  draw(tick) {
    const { pen, scenery } = this;
    pen.fillStyle = "#0c0d10";
    pen.fillRect(0, 0, scenery.map[0].length * scenery.tile, scenery.map.length * scenery.tile);
    pen.fillStyle = "#343a45";
    pen.fill(this.ground.floor);
    pen.fillStyle = "#2a7a4d";
    pen.fill(this.ground.exit);
    for (const name of this.piles) this.drawPile(/** @type {?Pile} */ (valueAt(name, tick)));
    for (const name of this.enemies) {
      const kind = scenery.enemies[Number(name.split(" ")[1]) - 1];
      this.drawBody(name, tick, kind.glyph, colourOf("bad"), kind.health);
    }
    for (const name of this.players) {
      const gear = /** @type {?Gear} */ (valueAt(name, tick));
      if (gear) this.drawBody(name, tick, name.split(" ")[1], playerColour(name), gear.max_health);
    }
  }

  /** In the colour of its best item. @param {?Pile} pile */
  drawPile(pile) {
    if (!pile) return;
    const { pen } = this;
    const { x, y } = pile;
    pen.beginPath();
    if (pile.chest) pen.roundRect(x - 18, y - 13, 36, 26, 5);
    else for (const [dx, dy] of [[0, -15], [15, 0], [0, 15], [-15, 0]]) pen.lineTo(x + dx, y + dy);
    pen.fillStyle = pile.items.length > 0 ? colourOf(RARITIES[rarityOf(pile.items.map(([id]) => id))]) : "#4a515d";
    pen.fill();
    pen.fillStyle = "#0c0d10";
    if (pile.chest) pen.fillRect(x - 18, y - 5, 36, 3);
  }

  /**
   * @param {string} name @param {number} tick @param {string} label @param {string} colour
   * @param {number} fullHealth
   */
  drawBody(name, tick, label, colour, fullHealth) {
    const at = placeAt(name, tick);
    if (!at) return;
    const { pen } = this;
    pen.beginPath();
    pen.roundRect(at.x - 18, at.y - 18, 36, 36, name.startsWith("player") ? 18 : 6);
    pen.fillStyle = colour;
    pen.fill();
    pen.fillStyle = "#0c0d10";
    pen.fillText(label, at.x, at.y + 2, 30);
    const health = Number(valueAt(`health of ${name}`, tick)) / fullHealth;
    if (health >= 1) return;
    pen.fillRect(at.x - 20, at.y - 29, 40, 7);
    pen.fillStyle = colourOf(health > 0.35 ? "good" : "bad");
    pen.fillRect(at.x - 20, at.y - 29, 40 * health, 7);
  }
}
