package bazaar;

import cairn.Action;
import cairn.Arg;
import cairn.Dice;
import cairn.Game;
import cairn.Goods;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The bazaar as cairn sees it. `--bug dupe` and `--bug rounding` plant a bug. */
public final class Adapter {
    private Adapter() { }

    static Map<String, List<Goods>> holdings(Bazaar bazaar) {
        Map<String, List<Goods>> held = new HashMap<>();
        for (int player = 1; player <= Bazaar.TRADERS; player++) {
            var trader = bazaar.traders.get(player - 1);
            var bag = new ArrayList<>(
                List.of(Goods.of("gold", trader.gold), Goods.of("ore", trader.ore), Goods.of("gem", trader.gems)));
            trader.swords.forEach(sword -> bag.add(sword.goods()));
            held.put("player " + player, bag);
            held.put("stall " + player, List.of(Goods.of("ore", trader.stallOre)));
        }
        return held;
    }

    static List<List<Action>> suggest(Bazaar bazaar, Dice dice, int players) {
        int player = 1 + dice.below(players) % Bazaar.TRADERS;
        var swords = bazaar.traders.get(player - 1).swords;
        return List.of(List.of(dice.pick(List.of(new Action(player, "mine"), new Action(player, "forge"),
            new Action(player, "offer").with("ore", 1).with("price", 3),
            new Action(player, "accept").with("seller", 1 + dice.below(Bazaar.TRADERS)),
            swords.isEmpty() ? new Action(player, "buy").with("ore", 1)
                : new Action(player, "sell").with("item", swords.get(0).id())))));
    }

    public static void main(String[] words) throws IOException {
        String bug = words.length == 2 && words[0].equals("--bug") ? words[1] : "";
        new Game<>("bazaar", start -> new Bazaar(start.seed(), bug))
            .holdings(Adapter::holdings).ledger().suggest(Adapter::suggest)
            .endOfTick(Bazaar::endOfTick).finished(bazaar -> bazaar.ticks >= Bazaar.CLOSING_TICK)
            .lootEvents("forged", "sold").checks("bags_fit").situations("traded")
            .odds(Map.of("vein", Map.of("ore", 1.0, "gem", 0.25)))
            .verb("mine", Bazaar::mine)
            .verb("buy", Bazaar::buy, Arg.integer("ore", 1, 5))
            .verb("forge", Bazaar::forge)
            .verb("sell", Bazaar::sell, Arg.id("item"))
            .verb("offer", Bazaar::offer, Arg.integer("ore", 1, 5), Arg.integer("price", 0, 20))
            .verb("accept", Bazaar::accept, Arg.integer("seller", 1, Bazaar.TRADERS))
            .serve();
    }
}
