package cairn;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Answers cairn's requests, one line at a time. A test may drive a game through it. */
public final class Session<S> implements AutoCloseable {
    private final Game<S> game;
    private final Map<Integer, Snapshot> slots = new HashMap<>();
    private Folder folder = new Folder(null);
    private Life life;
    private Run<S> run;

    public Session(Game<S> game) {
        this.game = game;
    }

    public JsonObject answer(String line) {
        try {
            var request = JsonParser.parseString(line).getAsJsonObject();
            var draws = request.has("trace") && request.get("trace").getAsBoolean() ? new JsonArray() : null;
            Dice.draws = draws;
            var reply = replyTo(request);
            if (draws != null) {
                reply.add("draws", draws);
            }
            return reply;
        } catch (Exception | Error fault) {
            var stack = new StringWriter();
            fault.printStackTrace(new PrintWriter(stack));
            return Values.object("error", stack.toString());
        } finally {
            Dice.draws = null;
        }
    }

    @Override
    public void close() {
        try {
            endLife();
        } catch (Exception error) {
            throw new IllegalStateException("the last state could not be closed", error);
        } finally {
            folder.removeIfTemporary();
        }
    }

    private JsonObject replyTo(JsonObject request) throws Exception {
        String op = String.valueOf(Arg.text(request.get("op")));
        return switch (op) {
            case "hello" -> hello();
            case "environment" -> environment();
            case "start" -> start(request);
            case "step" -> step(request);
            case "save" -> save();
            case "keep" -> keep(request.get("slot").getAsInt());
            case "load" -> load(request);
            case "draw" -> Values.object("drawing", offered(game.draw, op).ask(run().state()));
            case "observe" -> Values.object("view",
                offered(game.observer, op).view(run().state(), request.get("player").getAsLong()));
            case "suggest" -> Values.object("ticks",
                offered(game.bot, op).suggest(run().state(), dice(request), number(request, "players", 1)));
            case "world" -> Values.plain(offered(game.world, op).ask(dice(request)), op).getAsJsonObject();
            default -> offered(null, op);
        };
    }

    private JsonObject hello() {
        var reply = Values.with(game.declaration(), "protocol", 1);
        String token = System.getenv("CAIRN_TOKEN");
        return token == null ? reply : Values.with(reply, "token", token);
    }

    private static JsonObject environment() {
        var now = OffsetDateTime.now();
        return Values.object("now", now.toEpochSecond(), "utc_offset", now.getOffset().getTotalSeconds(),
            "locale", Locale.getDefault().toString());
    }

    private JsonObject start(JsonObject request) throws Exception {
        endLife();
        int restarts = number(request, "restarts", 0);
        if (restarts == 0 || request.has("folder")) {
            folder.removeIfTemporary();
            folder = new Folder(request.has("folder") ? Path.of(request.get("folder").getAsString()) : null);
        }
        Map<String, String> pack = new TreeMap<>();
        members(request, "pack").asMap().forEach((file, text) -> pack.put(file, text.getAsString()));
        long seed = Long.parseUnsignedLong(request.get("seed").getAsString());
        var start = new Start(seed, members(request, "setup"), pack, number(request, "rules", 1), restarts, folder);
        life = Life.begin();
        run = new Run<>(game, start, life);
        var reply = run.opening(restarts > 0);
        if (life.hasStores()) {
            reply.addProperty("fallible", true);
        }
        return reply;
    }

    private JsonObject step(JsonObject request) throws Exception {
        var actions = elements(request, "actions").stream().map(each -> new Action(each.getAsJsonObject())).toList();
        var faults = elements(request, "faults").stream().map(Fault::read).toList();
        return run().play(actions, faults, number(request, "release", -1));
    }

    private JsonObject save() {
        var reply = new JsonObject();
        String unsaved = whyUnsaved();
        if (run().isAtRest()) {
            var picture = picture();
            reply.add("state", picture.json());
            unsaved = unsaved == null ? picture.unsaved() : unsaved;
        } else {
            reply.add("state", JsonNull.INSTANCE);
        }
        if (unsaved != null) {
            reply.addProperty("unsaved", unsaved);
        }
        return reply;
    }

    private JsonObject keep(int slot) {
        slots.remove(slot);
        String unsaved = whyUnsaved();
        if (unsaved == null) {
            try {
                slots.put(slot, new Snapshot(run.state()));
                return new JsonObject();
            } catch (Unfit unfit) {
                // A picture's paths have a map's keys, where a snapshot's have the places in its table.
                unsaved = Objects.requireNonNullElse(picture().unsaved(), unfit.getMessage());
            }
        }
        return Values.object("unsaved", unsaved);
    }

    private JsonObject load(JsonObject request) throws Exception {
        var snapshot = slots.get(number(request, "slot", -1));
        if (snapshot == null) {
            return Values.object("error", "a load needs a slot that this run has kept");
        }
        snapshot.restore();
        return run.opening(false);
    }

    private Picture picture() {
        return new Picture(run.state(), game.opaque, life, folder.used());
    }

    private String whyUnsaved() {
        if (!run().isAtRest()) {
            return "state: an action is held";
        }
        return life.hasStores() || folder.used() != null ? "state: part of it is in a store" : null;
    }

    private void endLife() throws Exception {
        var ended = run;
        run = null;
        slots.clear();
        if (life != null) {
            life.end();
        }
        if (ended != null) {
            game.close.close(ended.state());
        }
    }

    private Run<S> run() {
        if (run == null) {
            throw new IllegalStateException("no run has started");
        }
        return run;
    }

    private static <T> T offered(T function, String op) {
        if (function == null) {
            throw new UnsupportedOperationException("this game does not answer the op " + op);
        }
        return function;
    }

    private static Dice dice(JsonObject request) {
        return new Dice(Long.parseUnsignedLong(request.get("random").getAsString()));
    }

    private static int number(JsonObject request, String key, int absent) {
        return request.has(key) ? request.get(key).getAsInt() : absent;
    }

    private static JsonObject members(JsonObject request, String key) {
        return request.get(key) instanceof JsonObject given ? given : new JsonObject();
    }

    private static List<JsonElement> elements(JsonObject request, String key) {
        return request.get(key) instanceof JsonArray given ? given.asList() : List.of();
    }
}
