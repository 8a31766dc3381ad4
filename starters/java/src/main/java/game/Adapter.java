package game;

import cairn.Arg;
import cairn.Dice;
import cairn.Game;
import cairn.Goods;
import cairn.Start;
import cairn.Tick;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The game as cairn sees it. Put your own state, verbs and holders in the place of these. */
public final class Adapter {
    private final Camp camp = new Camp();
    private final Dice dice;

    private Adapter(Start start) {
        dice = new Dice(start.seed());
    }

    private void dig(Tick tick, long player) {
        tick.need(camp.purses.containsKey(player), "no_such_player");
        int found = 1 + dice.below(6);
        camp.dig(player, found);
        // Tell the ledger wherever the rules mean to make or spend something. Moving needs no entry.
        tick.made(Goods.of("coin", found));
    }

    private void deposit(Tick tick, long player, long coins) {
        tick.need(camp.deposit(player, coins), "cannot_pay");
    }

    private void withdraw(Tick tick, long player, long coins) {
        tick.need(camp.withdraw(player, coins), "not_in_chest");
    }

    /** Every place in which goods can be. */
    private Map<String, List<Goods>> holdings() {
        Map<String, List<Goods>> held = new HashMap<>();
        camp.purses.forEach((player, coins) -> held.put("player " + player, List.of(Goods.of("coin", coins))));
        held.put("chest", List.of(Goods.of("coin", camp.chest)));
        return held;
    }

    public static void main(String[] words) throws IOException {
        new Game<>("camp", Adapter::new).holdings(Adapter::holdings).ledger()
            .verb("dig", Adapter::dig)
            .verb("deposit", Adapter::deposit, Arg.integer("coins", 1, 9))
            .verb("withdraw", Adapter::withdraw, Arg.integer("coins", 1, 9))
            .serve();
    }
}
