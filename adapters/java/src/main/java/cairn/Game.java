package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a game declares about itself. A run's state is of type S. */
public final class Game<S> {
    /** A function of the game's, which may throw. */
    public interface Query<A, R> {
        R ask(A given) throws Exception;
    }

    public interface Rule<S> {
        void play(S state, Tick tick) throws Exception;
    }

    public interface Closer<S> {
        void close(S state) throws Exception;
    }

    /** Gives the actions of some coming ticks. */
    public interface Bot<S> {
        List<List<Action>> suggest(S state, Dice dice, int players) throws Exception;
    }

    public interface Observer<S> {
        Object view(S state, long player) throws Exception;
    }

    record Declared<S>(List<Arg<?>> arguments, Verb.Any<S> verb) { }

    final Query<Start, S> start;
    final Map<String, Declared<S>> verbs = new LinkedHashMap<>();
    final Set<String> opaque = new HashSet<>();
    Map<String, String> pack = Map.of();
    Query<S, Map<String, List<Goods>>> holdings;
    Query<S, Map<String, ?>> choices;
    Query<S, Boolean> finished = state -> false;
    Query<S, ?> draw;
    Query<Dice, Map<String, ?>> world;
    Rule<S> endOfTick = (state, tick) -> { };
    Closer<S> close = state -> { };
    Bot<S> bot;
    Observer<S> observer;

    private final JsonObject declared = new JsonObject();
    private final Set<String> atomicVerbs = new HashSet<>();
    private final Set<String> abilities = new LinkedHashSet<>(
        List.of("save", "keep", "hash_by_save", "trace", "environment", "faults"));

    public Game(String name, Query<Start, S> start) {
        this.start = start;
        declare("game", name).lootEvents();
    }

    public Game<S> verb(String name, Verb.Of0<S> verb) {
        return add(name, verb, List.of(), (state, tick, action) -> verb.play(state, tick, action.player()));
    }

    public <A> Game<S> verb(String name, Verb.Of1<S, A> verb, Arg<A> a) {
        return add(name, verb, List.of(a),
            (state, tick, action) -> verb.play(state, tick, action.player(), action.get(a)));
    }

    public <A, B> Game<S> verb(String name, Verb.Of2<S, A, B> verb, Arg<A> a, Arg<B> b) {
        return add(name, verb, List.of(a, b),
            (state, tick, action) -> verb.play(state, tick, action.player(), action.get(a), action.get(b)));
    }

    public <A, B, C> Game<S> verb(String name, Verb.Of3<S, A, B, C> verb, Arg<A> a, Arg<B> b, Arg<C> c) {
        return add(name, verb, List.of(a, b, c), (state, tick, action) ->
            verb.play(state, tick, action.player(), action.get(a), action.get(b), action.get(c)));
    }

    /** For any number of arguments, which the verb reads with {@link Action#get}. */
    public Game<S> verb(String name, Verb.Any<S> verb, List<Arg<?>> arguments) {
        return add(name, verb, List.copyOf(arguments), verb);
    }

    public Game<S> holdings(Query<S, Map<String, List<Goods>>> query) {
        holdings = query;
        return can("holdings");
    }

    public Game<S> ledger() {
        return can("ledger");
    }

    /** The values that are worth trying now: a verb's name, to an argument's name, to a collection. */
    public Game<S> choices(Query<S, Map<String, ?>> query) {
        choices = query;
        return this;
    }

    public Game<S> endOfTick(Rule<S> rule) {
        endOfTick = rule;
        return this;
    }

    public Game<S> finished(Query<S, Boolean> query) {
        finished = query;
        return this;
    }

    public Game<S> suggest(Bot<S> suggester) {
        bot = suggester;
        return can("suggest");
    }

    public Game<S> observe(Observer<S> viewer) {
        observer = viewer;
        return can("observe");
    }

    public Game<S> draw(Query<S, ?> query) {
        draw = query;
        return can("draw");
    }

    public Game<S> world(Query<Dice, Map<String, ?>> query) {
        world = query;
        return can("world");
    }

    public Game<S> players(long... numbers) {
        for (long number : numbers) {
            if (!Action.isPlayer(number)) {
                throw new IllegalArgumentException("players: " + number + " is not from 0 to 2^32 - 1");
            }
        }
        return declare("players", numbers);
    }

    public Game<S> lootEvents(String... kinds) {
        return declare("loot_events", kinds);
    }

    public Game<S> checks(String... names) {
        return can("check").can("held").declare("checks", names);
    }

    public Game<S> situations(String... names) {
        return declare("situations", names);
    }

    public Game<S> odds(Map<String, Map<String, Double>> tables) {
        return declare("odds", tables);
    }

    public Game<S> pack(Map<String, String> files) {
        pack = Map.copyOf(files);
        return declare("pack", pack);
    }

    public Game<S> opaque(String... fields) {
        opaque.addAll(List.of(fields));
        return declare("opaque", opaque);
    }

    public Game<S> withoutSave() {
        abilities.removeAll(Set.of("save", "keep", "hash_by_save"));
        return this;
    }

    public Game<S> freshProcess() {
        return declare("fresh_process", true);
    }

    /** The state can be thrown away, and made again from {@link Start#folder}. */
    public Game<S> restart() {
        return declare("restart", true);
    }

    /** What an action did to these holders, or to all, is stored by its end. A * stands for any text. */
    public Game<S> durable(String... holders) {
        return declare("durable", holders.length == 0 ? true : holders);
    }

    /** Handlers overlap in production. */
    public Game<S> concurrent() {
        return declare("concurrent", true);
    }

    public Game<S> atomic(String... names) {
        for (String name : names) {
            if (!verbs.containsKey(name)) {
                throw new IllegalArgumentException("atomic: no verb " + name + " has been declared");
            }
            atomicVerbs.add(name);
        }
        return this;
    }

    /** Is given each state that is thrown away. */
    public Game<S> close(Closer<S> closer) {
        close = closer;
        return this;
    }

    /** Sets any key of the declaration. */
    public Game<S> declare(String key, Object value) {
        declared.add(key, Values.plain(value, key));
        return this;
    }

    /** Answers cairn until it hangs up, on the standard streams or else at CAIRN_ADDRESS. */
    public void serve() throws IOException {
        try (var line = Line.open(); var session = new Session<>(this)) {
            for (String request = line.read(); request != null; request = line.read()) {
                line.write(session.answer(request));
            }
        }
    }

    JsonObject declaration() {
        var listed = new JsonArray();
        verbs.forEach((name, verb) -> {
            var arguments = verb.arguments().stream().map(Arg::declaration).toList();
            var entry = Values.object("name", name, "args", arguments);
            if (atomicVerbs.contains(name)) {
                entry.addProperty("atomic", true);
            }
            listed.add(entry);
        });
        var whole = Values.object("verbs", listed, "can", abilities, "automatic_save", abilities.contains("save"));
        whole.asMap().putAll(declared.asMap());
        return whole;
    }

    private Game<S> can(String ability) {
        abilities.add(ability);
        return this;
    }

    private Game<S> add(String name, Verb given, List<Arg<?>> arguments, Verb.Any<S> verb) {
        if (Fields.returnsFuture(given)) {
            throw new IllegalArgumentException(
                "the verb " + name + " returns a future, whose outcome would be lost: join it in a lambda");
        }
        verbs.put(name, new Declared<>(arguments, verb));
        return this;
    }
}
