package games;

import static games.Driver.assertJson;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cairn.Game;
import com.google.gson.JsonElement;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.Stack;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class SaveTest {
    private static final class Node {
        int number;
        Node next;
        final List<Node> list = new ArrayList<>();
        final Set<Node> set = new HashSet<>();
        final Map<Node, Node> map = new HashMap<>();
    }

    private static final class Bag extends ArrayDeque<String> {
        private static final long serialVersionUID = 1;
        private int gold;
    }

    private record Pair(Object left, Object right) { }

    private static Driver driverOf(Object state) {
        return Driver.started(new Game<>("any", start -> state));
    }

    private static JsonElement pictureOf(Object state) {
        try (var driver = driverOf(state)) {
            return driver.state();
        }
    }

    /** A change shows in the picture, is undone by a load, and then gives the same again. */
    private static <T> void check(T value, Function<T, Object> change) {
        try (var driver = driverOf(new Pair(value, null))) {
            String saved = driver.ask("{op:save}").toString();
            assertJson("{}", driver.ask("{op:keep,slot:0}"));
            String first = String.valueOf(change.apply(value));
            assertNotEquals(saved, driver.ask("{op:save}").toString());
            for (int round = 0; round < 2; round++) {
                driver.ask("{op:load,slot:0}");
                assertEquals(saved, driver.ask("{op:save}").toString());
                assertEquals(first, String.valueOf(change.apply(value)));
            }
        }
    }

    @Test
    void eachKindOfValueComesBack() {
        check(new Stack<Integer>(), stack -> stack.push(1) + stack.size());
        check(new LinkedList<>(List.of(1, 2)), LinkedList::poll);
        check(new Bag(), bag -> ++bag.gold);
        check(new Bag(), bag -> bag.add("ore") && bag.size() == 1);
        check(new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER), map -> map.put("a", 1));
        check(new PriorityQueue<String>(Comparator.comparing(String::length)), heap -> heap.add("a"));
        check(new ConcurrentHashMap<Pair, Integer>(), map -> map.put(new Pair(1, 2), 3));
        check(new EnumMap<Thread.State, Integer>(Thread.State.class), map -> map.put(Thread.State.NEW, 1));
        check(EnumSet.noneOf(Thread.State.class), set -> set.add(Thread.State.NEW));
        check(new int[2][2], grid -> ++grid[1][1]);
        check(new BitSet(), bits -> {
            bits.flip(70);
            return bits;
        });
        check(new Date(0), date -> {
            date.setTime(date.getTime() + 1);
            return date.getTime();
        });
        check(new StringBuilder("a"), text -> text.append('☃'));
        check(new AtomicLong(Long.MAX_VALUE), AtomicLong::decrementAndGet);
        check(new AtomicReference<>(BigDecimal.ONE), sum -> sum.updateAndGet(BigDecimal.TEN::add));
        check(Optional.of(new Node()), node -> ++node.get().number);
        check(Collections.unmodifiableList(new ArrayList<>(List.of(new Node()))), nodes -> ++nodes.get(0).number);
        check(new Object[] {Instant.EPOCH, new ReentrantLock(), new UUID(1, 2)}, all -> all[0] = Instant.MAX);
        check(new Random(1), Random::nextGaussian);
        check(new SplittableRandom(1), SplittableRandom::nextLong);
        check(RandomGenerator.of("L64X128MixRandom"), RandomGenerator::nextLong);
        int[] captured = {0};
        check((IntSupplier) () -> ++captured[0], IntSupplier::getAsInt);
    }

    @Test
    void aHashTableComesBackWithItsOrder() {
        Set<Integer> set = new HashSet<>(List.of(17, 2));
        try (var driver = driverOf(set)) {
            driver.ask("{op:keep,slot:0}");
            for (int number = 100; number < 200; number++) {
                set.add(number);
            }
            driver.ask("{op:load,slot:0}");
            assertEquals("[17, 2]", set.toString());
        }
    }

    @Test
    void randomGraphsComeBackWithTheirIdentitiesAndLookAlikeWhenBuiltAgain() {
        for (long seed = 0; seed < 100; seed++) {
            List<Node> nodes = graph(seed);
            try (var driver = driverOf(nodes.get(0))) {
                var picture = driver.state();
                assertEquals(picture.toString(), pictureOf(graph(seed).get(0)).toString(), "seed " + seed);
                String links = linksFrom(nodes.get(0));
                driver.ask("{op:keep,slot:0}");
                link(nodes, new Random(~seed));
                driver.ask("{op:load,slot:0}");
                assertEquals(links, linksFrom(nodes.get(0)), "seed " + seed);
                assertEquals(picture, driver.state(), "seed " + seed);
            }
        }
    }

    @Test
    void aPictureIsPlainAndMarksOnlyWhatIsShared() {
        var shared = new ArrayList<>(List.of(1));
        assertJson("{left:{a:[1],b:[]},right:[{$ref:'state.left.a'},[],[1]]}", pictureOf(
            new Pair(Map.of("b", List.of(), "a", shared), List.of(shared, List.of(), List.of(1)))));
    }

    @Test
    void aLongChainIsFlattened() {
        var head = new Node();
        Node tail = head;
        for (int length = 0; length < 10_000; length++) {
            tail.next = new Node();
            tail = tail.next;
        }
        assertTrue(depthOf(pictureOf(head)) <= 60);
        Node last = tail;
        check(head, same -> ++last.number);
    }

    @Test
    void whatCannotBeSavedIsNamedAtEachSave() {
        Map<String, Object> files = new HashMap<>(Map.of("log", new StringReader("")));
        try (var driver = driverOf(new Pair(7, files))) {
            var saved = driver.ask("{op:save}");
            assertJson("{left:7,right:{log:null}}", saved.get("state"));
            assertTrue(saved.get("unsaved").getAsString().startsWith("state.right.log: a java.io.StringReader"));
            assertEquals(saved.get("unsaved"), driver.ask("{op:keep,slot:0}").get("unsaved"));
            files.clear();
            assertJson("{}", driver.ask("{op:keep,slot:0}"));
        }
    }

    @Test
    void aTransientFieldIsNeitherShownNorFollowed() {
        var state = new Object() {
            transient Object cache = new StringReader("");
        };
        try (var driver = driverOf(state)) {
            Object cache = state.cache;
            assertTrue(!driver.state().getAsJsonObject().has("cache"));
            assertJson("{}", driver.ask("{op:keep,slot:0}"));
            state.cache = null;
            driver.ask("{op:load,slot:0}");
            assertEquals(cache, state.cache);
        }
    }

    private static List<Node> graph(long seed) {
        var random = new Random(seed);
        List<Node> nodes = new ArrayList<>();
        for (int count = 1 + random.nextInt(30); count > 0; count--) {
            nodes.add(new Node());
            nodes.get(nodes.size() - 1).number = count;
        }
        link(nodes, random);
        return nodes;
    }

    private static void link(List<Node> nodes, Random random) {
        for (int count = 0; count < 4 * nodes.size(); count++) {
            Node from = nodes.get(random.nextInt(nodes.size()));
            Node to = nodes.get(random.nextInt(nodes.size()));
            switch (random.nextInt(4)) {
                case 0 -> from.next = to;
                case 1 -> from.list.add(to);
                case 2 -> from.set.add(to);
                default -> from.map.put(to, nodes.get(random.nextInt(nodes.size())));
            }
        }
    }

    /** A Node prints as its identity. */
    private static String linksFrom(Node root) {
        var text = new StringBuilder();
        Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        var pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Node node = pending.remove();
            if (seen.add(node)) {
                text.append(node.next).append(node.list).append(node.set).append(node.map);
                Optional.ofNullable(node.next).ifPresent(pending::add);
                List.of(node.list, node.set, node.map.keySet(), node.map.values()).forEach(pending::addAll);
            }
        }
        return text.toString();
    }

    private static int depthOf(JsonElement json) {
        var parts = json.isJsonObject() ? json.getAsJsonObject().asMap().values()
            : json.isJsonArray() ? json.getAsJsonArray().asList() : List.<JsonElement>of();
        return 1 + parts.stream().mapToInt(SaveTest::depthOf).max().orElse(0);
    }
}
