package games;

import static games.Driver.after;
import static games.Driver.assertJson;
import static games.Driver.before;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cairn.Fallible;
import cairn.Game;
import cairn.Goods;
import cairn.Tick;
import cairn.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.junit.jupiter.api.Test;

class FaultTest {
    interface Disk extends AutoCloseable {
        void write(String text) throws IOException;

        default CompletableFuture<Void> send(String text) {
            return CompletableFuture.completedFuture(null);
        }

        default Disk begin() {
            return this::write;
        }

        @Override
        default void close() throws IOException {
            write("closed");
        }
    }

    private final List<String> written = new CopyOnWriteArrayList<>();
    private final Game<Disk> game = new Game<Disk>("disk", start -> Fallible.wrap(Disk.class, written::add))
        .holdings(disk -> Map.of("all", List.of())).verb("twice", FaultTest::twice);

    private static void twice(Disk disk, Tick tick, long player) throws IOException {
        tick.spent(Goods.of("ink"));
        disk.write(player + "a");
        disk.write(player + "b");
        tick.made(Goods.of("page"));
    }

    private void assertWritten(String expected) {
        assertEquals(expected, String.join(" ", written));
        written.clear();
    }

    @Test
    void callsAreNamedByTheGamesLinesAndNeedNoThread() {
        List<Thread> threads = new ArrayList<>();
        game.verb("look", (disk, tick, player) -> threads.add(Thread.currentThread()));
        try (var driver = new Driver(game)) {
            assertJson("{holdings:{all:[]},fallible:true}", driver.start());
            assertJson("[[],['FaultTest.java:55','FaultTest.java:56'],[]]", driver.step("look twice").get("calls"));
            assertFalse(driver.step("look").has("calls"));
            assertEquals(List.of(Thread.currentThread(), Thread.currentThread()), threads);
            assertTrue(driver.ask("{op:save}").has("unsaved"));
        }
    }

    @Test
    void aFailedCallRejectsItsActionButAnotherErrorIsACrash() {
        game.verb("send", (disk, tick, player) -> disk.send("x").join()).verb("lose", (disk, tick, player) -> {
            throw new IOException("the game's own");
        }).endOfTick((disk, tick) -> disk.write("end"));
        try (var driver = Driver.started(game)) {
            var reply = driver.step("twice twice send",
                before(0, 2, "fail"), after(1, 1, "fail"), after(2, 1, "fail"), before(3, 1, "fail"));
            assertJson("[{event:reject,index:0,reason:failed},{event:reject,index:1,reason:failed},"
                + "{event:reject,index:2,reason:failed}]", reply.get("events"));
            assertWritten("1a 2a");
            assertTrue(driver.answer(Driver.request("lose")).has("error"));
        }
    }

    @Test
    void theErrorMayBeTheGamesOwnKind() {
        var own = new Game<Runnable>("own", start -> Fallible.wrap(Runnable.class, () -> { }, ArithmeticException::new))
            .verb("run", (store, tick, player) -> {
                try {
                    store.run();
                } catch (ArithmeticException expected) {
                    tick.emit("caught");
                }
            });
        try (var driver = Driver.started(own)) {
            assertJson("[{event:caught}]", driver.step("run", before(0, 1, "fail")).get("events"));
        }
    }

    @Test
    void aHeldActionGoesOnWhenItIsReleased() {
        try (var driver = Driver.started(game)) {
            var held = driver.step("twice twice", after(0, 1, "hold"), before(1, 1, "hold"), before(1, 2, "fail"));
            held.remove("calls");
            assertJson("{events:[],waiting:2,paused:2}", held);
            assertJson("{state:null,unsaved:'state: an action is held'}", driver.ask("{op:save}"));
            assertJson("{events:[],waiting:2,paused:2}", driver.ask("{op:step,release:2}"));
            assertJson("[{event:reject,later:true,player:2,do:twice,reason:failed}]",
                driver.ask("{op:step,release:1}").get("events"));
            assertJson("{events:[],ledger:[{made:[{kind:page,count:1}],spent:[{kind:ink,count:1}]}],holdings:{all:[]}}",
                driver.ask("{op:step,release:0}"));
            assertWritten("1a 2a 1b");
        }
    }

    @Test
    void aStoppedActionNeverReachesItsStoreAgain() {
        List<Thread> threads = new ArrayList<>();
        game.close(disk -> written.add("over")).verb("careful", (disk, tick, player) -> {
            threads.add(Thread.currentThread());
            tick.made(Goods.of("page"));
            try (Disk transaction = disk.begin()) {
                transaction.write("a");
            } finally {
                disk.write("finally");
            }
        });
        try (var driver = Driver.started(game)) {
            var reply = driver.step("careful careful twice", before(0, 2, "hold"), after(1, 2, "stop"));
            assertEquals(0, reply.remove("calls").getAsJsonArray().get(2).getAsJsonArray().size());
            assertJson("{events:[],waiting:2,paused:1,stopped:true}", reply);
            assertWritten("a");
            driver.restart();
            assertWritten("closed closed closed over");
            assertEquals(List.of(false, false), threads.stream().map(Thread::isAlive).toList());
        }
    }

    @Test
    void aTemporaryFolderLastsAcrossRestartsAndIsNoPartOfTheState() {
        List<Path> folders = new ArrayList<>();
        var shop = new Game<Path>("shop", start -> {
            start.tick().made(Goods.of("stock"));
            folders.add(start.folder());
            return start.folder().resolve("rows");
        });
        try (var driver = new Driver(shop)) {
            assertJson("{}", driver.start());
            assertJson("{ledger:[{made:[{kind:stock,count:1}],spent:[]}]}", driver.restart());
            assertJson("'$folder/rows'", driver.state());
            assertEquals(folders.get(0), folders.get(1));
            driver.start();
            assertEquals(List.of(false, false, true), folders.stream().map(Files::exists).toList());
        }
        assertFalse(Files.exists(folders.get(2)));
    }

    @Test
    void anActionThatWaitsForALockLetsItsHolderGoOn() {
        var monitor = new Object();
        var semaphore = new Semaphore(1);
        checkWaiting(10, (disk, tick, player) -> {
            synchronized (monitor) {
                twice(disk, tick, player);
            }
        });
        checkWaiting(10, (disk, tick, player) -> {
            semaphore.acquire();
            twice(disk, tick, player);
            semaphore.release();
        });
        for (Lock lock : List.of(new ReentrantLock(), new ReentrantReadWriteLock().writeLock(),
                new StampedLock().asWriteLock())) {
            checkWaiting(10, (disk, tick, player) -> {
                lock.lock();
                twice(disk, tick, player);
                lock.unlock();
            });
        }
    }

    @Test
    void aWaitWithNoProofIsFoundByPatience() {
        var pool = new ArrayBlockingQueue<>(1, false, List.of("connection"));
        checkWaiting(1, (disk, tick, player) -> {
            String taken = pool.take();
            twice(disk, tick, player);
            pool.put(taken);
        });
    }

    /** The first holds the lock, and the third waits for it. The second is in nobody's way, and stays held. */
    private void checkWaiting(int rounds, Verb.Of0<Disk> locked) {
        game.verb("locked", locked).verb("long", (disk, tick, player) -> {
            locked.play(disk, tick, player);
            disk.write(player + "c");
        });
        try (var driver = new Driver(game)) {
            for (int round = 0; round < rounds; round++) {
                driver.start();
                written.clear();
                var reply = driver.step("long twice locked twice", after(0, 1, "hold"), after(1, 1, "hold"));
                assertWritten("1a 2a 1b 1c 3a 3b 4a 4b");
                assertJson("1", reply.get("paused"));
            }
        }
    }
}
