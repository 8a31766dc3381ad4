package games;

import static games.Driver.assertJson;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cairn.Arg;
import cairn.Dice;
import cairn.Game;
import cairn.Goods;
import cairn.Tick;
import cairn.Ticket;
import cairn.ViewWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProtocolTest {
    private static final class Shop {
        final Dice dice = new Dice(0);
        final List<Ticket> queue = new ArrayList<>();
        Tick kept;

        CompletableFuture<Void> later(Tick tick, long player) {
            return new CompletableFuture<>();
        }
    }

    private final Game<Shop> game = new Game<>("shop", start -> new Shop());

    @Test
    void argumentsComeThroughExactlyOrTheActionIsMalformed() {
        game.verb("echo", (shop, tick, player, count, ratio, word) ->
            tick.emit("echoed", Map.of("all", List.of(player, count, ratio, word))),
            Arg.integer("count", 0, 1), Arg.real("ratio", 0, 1), Arg.name("word"));
        try (var driver = Driver.started(game)) {
            var reply = driver.ask("""
                {op:step,actions:[
                {player:4294967295,do:echo,count:9223372036854775807,ratio:0.30000000000000004,word:'é😀\\n'},
                {player:1,do:echo},{player:1,do:echo,count:9223372036854775808},{player:1,do:echo,count:1.5},
                {player:1,do:echo,word:7},{player:4294967296,do:echo},{player:1,do:dance},{}]}""");
            var events = reply.getAsJsonArray("events");
            assertJson("{event:echoed,all:[4294967295,9223372036854775807,0.30000000000000004,'é😀\\n']}",
                events.get(0));
            assertJson("{event:echoed,all:[1,0,0.0,'']}", events.get(1));
            for (int index = 2; index < 8; index++) {
                assertJson("{event:reject,index:" + index + ",reason:malformed}", events.get(index));
            }
        }
    }

    @Test
    void thePlainCallsOfOneActionAreOneEntry() {
        game.endOfTick((shop, tick) -> {
            tick.made(Goods.of("a"));
            tick.made(Goods.of("b"));
        }).verb("trade", (shop, tick, player) -> {
            tick.spent(Goods.of("ore", 2), Goods.of("none", 0));
            tick.enter().made(Goods.of("gem")).source("vein").recipient("all");
            tick.made(Goods.of("bag").contents(List.of(Goods.of("gem", 3).limit(9))));
        });
        try (var driver = Driver.started(game)) {
            var ledger = driver.step("trade trade").getAsJsonArray("ledger");
            assertEquals(6, ledger.size());
            assertJson("{made:[{kind:bag,count:1,contents:[{kind:gem,count:3,limit:9}]}],spent:[{kind:ore,count:2}]}",
                ledger.get(2));
            assertJson("{made:[{kind:gem,count:1}],spent:[],source:vein,for:all}", ledger.get(3));
        }
    }

    @Test
    void aQueuedActionIsRejectedOnceInItsTickOrLater() {
        game.verb("order", (shop, tick, player) -> shop.queue.add(tick.ticket())).endOfTick((shop, tick) -> {
            if (!shop.queue.isEmpty()) {
                Ticket last = shop.queue.remove(shop.queue.size() - 1);
                tick.rejectQueued(last, "sold_out");
                tick.rejectQueued(last, "twice");
            }
        });
        try (var driver = Driver.started(game)) {
            assertJson("[{event:reject,index:1,reason:sold_out}]", driver.step("order order").get("events"));
            driver.ask("{op:keep,slot:0}");
            for (int round = 0; round < 2; round++) {
                assertJson("[{event:reject,later:true,player:1,do:order,reason:sold_out}]",
                    driver.step("").get("events"));
                driver.ask("{op:load,slot:0}");
            }
        }
    }

    @Test
    void choicesComeWithEachReply() {
        game.verb("order", (shop, tick, player) -> shop.queue.add(tick.ticket()))
            .choices(shop -> Map.of("cancel", Map.of("place", List.of(shop.queue.size()))));
        try (var driver = new Driver(game)) {
            assertJson("{choices:{cancel:{place:[0]}}}", driver.start());
            driver.ask("{op:keep,slot:3}");
            assertJson("{cancel:{place:[1]}}", driver.step("order").get("choices"));
            assertJson("{choices:{cancel:{place:[0]}}}", driver.ask("{op:load,slot:3}"));
        }
    }

    @Test
    void drawsAreListedWithTheGamesLineOnRequest() {
        int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        game.verb("roll", (shop, tick, player) -> shop.dice.below(100));
        try (var driver = Driver.started(game)) {
            assertJson("[{at:'ProtocolTest.java:" + line + "',value:'35'}]",
                driver.ask("{op:step,trace:true,actions:[{player:1,do:roll}]}").get("draws"));
            assertFalse(driver.step("roll").has("draws"));
        }
    }

    @Test
    void aBadRequestOrACrashIsAnErrorAndTheSessionGoesOn() {
        game.verb("boom", (shop, tick, player) -> shop.queue.remove(0));
        try (var driver = new Driver(game)) {
            for (String request : List.of("nonsense", "{op:step}", "{op:dance}", "{op:start}")) {
                assertTrue(driver.answer(request).has("error"), request);
            }
            driver.start();
            assertTrue(driver.answer("{op:load,slot:1}").has("error"));
            assertTrue(driver.answer(Driver.request("boom")).get("error").getAsString().contains("ProtocolTest.java:"));
            driver.start();
        }
    }

    @Test
    void workThatWouldGoUnseenIsAnError() {
        assertThrows(IllegalArgumentException.class, () -> game.verb("later", Shop::later));
        game.verb("keep", (shop, tick, player) -> shop.kept = tick)
            .verb("use", (shop, tick, player) -> shop.kept.made(Goods.of("ore")));
        try (var driver = Driver.started(game)) {
            assertTrue(driver.answer(Driver.request("keep use")).get("error").getAsString().contains("has ended"));
        }
    }

    @Test
    void valuesAreSentAsTheyAreOrNamedByTheirPath() {
        record Rolls(Object a, Object b) { }

        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        var numbers = List.of(new BigDecimal("1.50"), new BigDecimal("2.0"), new BigDecimal("0.123456789012345678901"),
            BigInteger.ONE.shiftLeft(64), Double.NaN, LocalDate.of(2030, 1, 2), Thread.State.NEW);
        game.verb("show", (shop, tick, player) -> tick.emit("shown", new Rolls(numbers, Set.of("c", "a", "b"))));
        try (var driver = Driver.started(game)) {
            assertJson("[{event:shown,a:[1.5,2,'0.123456789012345678901','18446744073709551616','NaN','2030-01-02',"
                + "NEW],b:[a,b,c]}]", driver.step("show").get("events"));
        }
        for (Object unfit : List.of(Thread.currentThread(), cycle, (Runnable) () -> { })) {
            var error = assertThrows(IllegalArgumentException.class, () -> Goods.of("x").rolls(new Rolls(1, unfit)));
            assertTrue(error.getMessage().startsWith("rolls.b"), error.getMessage());
        }
    }

    @Test
    void aViewHoldsOnlyChanges() throws IOException {
        var text = new StringWriter();
        var view = new ViewWriter(text, "shop", "abc", 1, Map.of("lag", 2));
        view.show(List.of(Goods.of("coin", Long.MAX_VALUE)), 0);
        view.show(List.of(Goods.of("coin", Long.MAX_VALUE)), 1);
        view.show(List.of(Goods.of("coin", Long.MAX_VALUE - 1)));
        assertEquals("""
            {"cairn_view":1,"game":"shop","run":"abc","player":1,"lag":2}
            {"tick":0,"holdings":[{"kind":"coin","count":9223372036854775807}]}
            {"holdings":[{"kind":"coin","count":9223372036854775806}]}
            """, text.toString());
    }
}
