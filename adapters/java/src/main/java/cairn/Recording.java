package cairn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** One live run in the text form. Its lines are numbered, and one closes each tick, so that any loss shows. */
final class Recording {
    private static final String BUILD = "cairn-java 1.0";
    /** Each takes at most six bytes, escaped. */
    private static final int PART_CHARACTERS = 600;

    final String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong());

    private final Recorder recorder;
    private final JsonArray storedEvents;
    private JsonObject holdings;
    private long ticks;
    private long lines;
    private boolean open = true;

    Recording(Recorder recorder, JsonObject declaration, Start start, JsonObject holdings) {
        this.recorder = recorder;
        this.storedEvents = declaration.getAsJsonArray("loot_events");
        this.holdings = holdings;
        var header = Values.object("cairn", 1, "run", id, "build", BUILD);
        header.asMap().putAll(declaration.asMap());
        header.asMap().putAll(Values.object("rules", start.rules(), "seed", Long.toUnsignedString(start.seed()),
            "setup", start.setup(), "pack", start.pack(), "line", 1).asMap());
        if (holdings != null) {
            header.add("holdings", holdings);
        }
        open = send(List.of(header), false);
    }

    /** A malformed action is null. */
    void beforeTick(List<Action> actions) {
        if (!send(stamped(actions.stream().filter(Objects::nonNull).map(Action::json).toList()), false)) {
            stop("salvaged");
        }
    }

    void afterTick(List<Action> actions, JsonObject results) {
        List<JsonObject> told = new ArrayList<>();
        for (JsonElement each : results.getAsJsonArray("events")) {
            var event = each.getAsJsonObject();
            if (storedEvents.contains(event.get("event"))) {
                told.add(event);
            } else if (event.get("event").getAsString().equals("reject") && event.has("index")) {
                int index = event.get("index").getAsInt();
                if (actions.get(index) != null) {
                    int malformed = Collections.frequency(actions.subList(0, index), null);
                    told.add(Values.object("event", "reject", "index", index - malformed));
                }
            }
        }
        var changes = holdings == null ? new JsonObject() : changesTo(results.getAsJsonObject("holdings"));
        if (changes.size() > 0) {
            told.add(Values.object("holdings_changed", changes));
        }
        told.add(Values.object("line", lines + told.size() + 1));
        endTick(told);
    }

    void crash() {
        endTick(List.of(Values.object("unanswered", true)));
        stop("crashed");
    }

    void stop(String reason) {
        if (open) {
            send(stamped(List.of(Values.object("stop", reason, "line", lines + 1))), true);
            open = false;
        }
    }

    private JsonObject changesTo(JsonObject now) {
        var changes = new JsonObject();
        holdings.keySet().stream().filter(holder -> !now.has(holder))
            .forEach(holder -> changes.add(holder, new JsonArray()));
        // As text, since Gson compares large numbers as doubles.
        now.asMap().forEach((holder, goods) -> {
            if (!goods.toString().equals(String.valueOf(holdings.get(holder)))) {
                changes.add(holder, goods);
            }
        });
        holdings = now.deepCopy();
        return changes;
    }

    private void endTick(List<JsonObject> told) {
        send(stamped(told), true);
        ticks++;
    }

    private List<JsonObject> stamped(List<JsonObject> told) {
        return told.stream().map(line -> Values.with(line, "tick", ticks)).toList();
    }

    private boolean send(List<JsonObject> told, boolean pastLimit) {
        if (open && recorder.offer(told.stream().map(this::parts).toList(), pastLimit)) {
            lines += told.size();
            return true;
        }
        recorder.drop(told.size());
        return false;
    }

    private List<byte[]> parts(JsonObject members) {
        String text = line(members);
        byte[] whole = text.getBytes(UTF_8);
        if (whole.length < Recorder.MOST_BYTES) {
            return List.of(whole);
        }
        List<byte[]> parts = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            int end = Math.min(text.length(), at + PART_CHARACTERS);
            end += Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
            parts.add(line(Values.object("part", text.substring(at, end))).getBytes(UTF_8));
            at = end;
        }
        return parts;
    }

    private String line(JsonObject members) {
        var line = Values.object("cairn_run", id);
        line.asMap().putAll(members.asMap());
        return line + "\n";
    }
}
