package bazaar;

import cairn.Dice;
import cairn.Goods;
import cairn.Rejected;
import cairn.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls. */
final class Bazaar {
    static final int TRADERS = 4;
    static final int BAG_SWORDS = 4;
    static final int ORE_PER_SWORD = 3;
    static final int ORE_PRICE = 7;
    static final int CLOSING_TICK = 300;

    record Sword(long id, int damage) {
        Goods goods() {
            return Goods.of("sword").id(id).rolls(Map.of("damage", damage));
        }
    }

    record Forged(long player, long id, int damage) { }

    record Sold(long player, long id, int gold) { }

    static final class Trader {
        long gold = 20;
        long ore;
        long gems;
        long stallOre;
        long stallPrice;
        final List<Sword> swords = new ArrayList<>();
    }

    final List<Trader> traders = Stream.generate(Trader::new).limit(TRADERS).toList();
    int ticks;
    private long forged;
    private final Dice dice;
    private final transient String bug;

    Bazaar(long seed, String bug) {
        this.dice = new Dice(seed);
        this.bug = bug;
    }

    void mine(Tick tick, long player) {
        Trader miner = trader(tick, player);
        int ore = 1 + dice.below(3);
        int gems = dice.below(4) == 0 ? 1 : 0;
        miner.ore += ore;
        miner.gems += gems;
        tick.enter().made(Goods.of("ore", ore), Goods.of("gem", gems)).source("vein").table("vein").renews();
    }

    void buy(Tick tick, long player, long ore) {
        Trader buyer = trader(tick, player);
        tick.need(1 <= ore && ore <= buyer.gold / ORE_PRICE, "cannot_pay");
        buyer.gold -= ore * ORE_PRICE;
        buyer.ore += ore;
        tick.spent(Goods.of("gold", ore * ORE_PRICE));
        tick.made(Goods.of("ore", ore));
    }

    void forge(Tick tick, long player) {
        Trader smith = trader(tick, player);
        tick.need(smith.ore >= ORE_PER_SWORD && smith.swords.size() < BAG_SWORDS, "cannot_forge");
        var sword = new Sword(++forged, 5 + dice.below(8));
        smith.ore -= ORE_PER_SWORD;
        smith.swords.add(sword);
        tick.enter().spent(Goods.of("ore", ORE_PER_SWORD)).made(sword.goods()).varies();
        tick.emit("forged", new Forged(player, sword.id(), sword.damage()));
    }

    void sell(Tick tick, long player, long item) {
        Trader seller = trader(tick, player);
        Sword sword = seller.swords.stream().filter(each -> each.id() == item).findFirst()
            .orElseThrow(() -> new Rejected("not_held"));
        int gold = (sword.damage() * 3 + (bug.equals("rounding") ? 1 : 0)) / 2;
        seller.swords.remove(sword);
        seller.gold += gold;
        tick.spent(sword.goods());
        tick.made(Goods.of("gold", gold));
        tick.emit("sold", new Sold(player, sword.id(), gold));
    }

    void offer(Tick tick, long player, long ore, long price) {
        Trader seller = trader(tick, player);
        tick.need(seller.stallOre == 0 && 1 <= ore && ore <= seller.ore && 0 <= price && price <= 99, "cannot_offer");
        seller.ore -= ore;
        seller.stallOre = ore;
        seller.stallPrice = price;
    }

    void accept(Tick tick, long player, long seller) {
        Trader buyer = trader(tick, player);
        Trader owner = trader(tick, seller);
        tick.need(owner.stallOre > 0 && buyer.gold >= owner.stallPrice, "cannot_accept");
        buyer.gold -= owner.stallPrice;
        owner.gold += owner.stallPrice;
        buyer.ore += owner.stallOre;
        if (!bug.equals("dupe")) {
            owner.stallOre = 0;
        }
        tick.sometimes(player != seller, "traded");
    }

    void endOfTick(Tick tick) {
        ticks++;
        tick.always(traders.stream().allMatch(each -> each.swords.size() <= BAG_SWORDS), "bags_fit");
        tick.progress("forged", forged);
    }

    private Trader trader(Tick tick, long player) {
        tick.need(1 <= player && player <= TRADERS, "no_such_trader");
        return traders.get((int) player - 1);
    }
}
